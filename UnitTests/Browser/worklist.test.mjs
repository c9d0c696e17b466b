// The worklist, and the entry points of the viewer.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, before, describe, test } from 'node:test';
import { Orthanc, waitUntil } from '../Integration/harness.mjs';
import { getCachedPhantom } from '../Integration/phantoms.mjs';
import { Reader } from '../Integration/reader.mjs';
import { analyzePhantom, locateButton, locateCard, launchBrowser, waitForReview, runInPage } from './browser.mjs';

const MARKUP_NAME = '<img><script>alert(1)</script><b>';
const ONE_POSITION = ['--positions', 'supine'];
const CREDENTIALS = { username: 'reader', password: 'secret' };

/** Starts a reverse proxy that serves `orthanc` only under /pacs/, and returns its URL. */
async function startProxy(t, orthanc) {
  const proxy = http.createServer((request, response) => {
    if (!request.url.startsWith('/pacs/')) return response.writeHead(404).end();
    const headers = { ...request.headers, host: new URL(orthanc.url).host };
    const forwarded = http.request(orthanc.url + request.url.slice('/pacs'.length), {
      method: request.method,
      headers,
      agent: false,
    });
    forwarded.on('response', (upstreamResponse) =>
      upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
    );
    forwarded.on('error', () => response.destroy());
    return request.pipe(forwarded);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    proxy.close();
    proxy.closeAllConnections();
  });
  return `http://127.0.0.1:${proxy.address().port}/pacs`;
}

describe('the worklist', () => {
  let orthanc, browser, markedStudy, normalStudy;
  const openPath = (path, runTest) => runInPage(browser, orthanc.url + path, runTest, { httpCredentials: CREDENTIALS });
  const waitForRows = (page, ...ids) =>
    waitUntil(
      `the rows ${ids}`,
      async () => `${await page.locator('tbody td:nth-child(2)').allTextContents()}` === `${ids}`,
    );

  before(async () => {
    browser = await launchBrowser();
    orthanc = await Orthanc.start({
      AuthenticationEnabled: true,
      RegisteredUsers: { [CREDENTIALS.username]: CREDENTIALS.password },
    });
    markedStudy = await analyzePhantom(
      orthanc,
      ...ONE_POSITION,
      '--patient-name',
      '山田^太郎',
      '--patient-id',
      'A',
      '--date',
      '20240301',
    );
    normalStudy = await analyzePhantom(
      orthanc,
      ...ONE_POSITION,
      '--no-polyps',
      '--patient-name',
      MARKUP_NAME,
      '--patient-id',
      'B',
      '--date',
      '20250301',
    );
  });
  after(() => Promise.all([browser?.close(), orthanc.kill()]));

  test('it sorts, searches and filters, exports the filtered rows, and persists the query', () =>
    openPath('/ctc/app/', async (page) => {
      await waitForRows(page, 'B', 'A');
      await locateButton(page, 'Date').click();
      await waitForRows(page, 'A', 'B');
      await page.getByLabel('From').fill('2025-01-01');
      await waitForRows(page, 'B');
      await page.getByLabel('From').fill('');
      await page.getByLabel('Search').fill('山田');
      await waitForRows(page, 'A');

      const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export CSV').click()]);
      const [, ...rows] = fs
        .readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n');
      assert.deepEqual(
        rows.map((row) => row.includes('山田')),
        [true],
      );

      await page.getByRole('link', { name: '山田, 太郎' }).click();
      await page.getByRole('link', { name: 'Worklist' }).click();
      await waitForRows(page, 'A');
    }));

  test('a page past the end is replaced by the last page', () =>
    openPath('/ctc/app/', async (page) => {
      await page.evaluate(() => sessionStorage.setItem('ctc-worklist', 'limit=1&offset=5'));
      await page.reload();
      await waitForRows(page, 'A');
    }));

  test('the connection error of a command ends with the outage', () =>
    openPath('/ctc/app/', async (page) => {
      await waitForRows(page, 'B', 'A');
      await page.route('**/ctc/studies**', (route) => route.abort());
      await page.route('**/analyze', (route) => route.abort());
      await locateButton(page.getByRole('row', { name: MARKUP_NAME }), 'Analyse again').click();
      const notice = page.getByText('Orthanc cannot be reached.');
      await notice.waitFor();
      await page.unroute('**/ctc/studies**');
      await notice.waitFor({ state: 'hidden' });
    }));

  test('markup in a patient name is escaped', () =>
    openPath('/ctc/app/', async (page) => {
      await page.getByRole('link', { name: MARKUP_NAME }).click();
      await page.getByRole('heading', { name: MARKUP_NAME }).waitFor();
      await page.getByRole('tab', { name: 'Findings' }).waitFor();
      assert.equal(await page.locator('h1 img, h1 b').count(), 0);
    }));

  test('a study is analyzed again on request', () =>
    openPath('/ctc/app/', async (page) => {
      await locateButton(page.getByRole('row', { name: MARKUP_NAME }), 'Analyse again').click();
      await waitUntil(
        'a new result',
        async () => (await orthanc.waitForAnalysis(normalStudy.id)).ResultId !== normalStudy.result.ResultId,
      );
    }));

  test('Orthanc Explorer links to the worklist, and from a study or a series to the study page', async () => {
    await openPath('/app/explorer.html', async (page) => {
      await page.getByText('Colon CAD worklist').click();
      await waitForRows(page, 'B', 'A');
    });
    for (const targetUrl of [`#study?uuid=${markedStudy.id}`, `#series?uuid=${markedStudy.result.Series[0].ID}`])
      await openPath(`/app/explorer.html${targetUrl}`, async (page) => {
        await page.locator('.ui-page-active a.ctc-link').click();
        await locateCard(page, 1).waitFor();
      });
  });

  test('the viewer works under a proxy’s path prefix, with authentication, and without a trailing slash', async (t) => {
    const runTest = async (page) => {
      await page.getByRole('link', { name: '山田, 太郎' }).click();
      await locateButton(locateCard(page, 1), 'Accept').click();
      await waitForReview(orthanc, markedStudy.id, (review) => review.Lesions[0].Decision === 'Accepted');
      await page.keyboard.press('i');
      await page.locator('.axial [aria-current=true] .contour').waitFor();
    };
    await runInPage(browser, `${await startProxy(t, orthanc)}/ctc/app`, runTest, { httpCredentials: CREDENTIALS });
  });

  test('decisions can be exported as labels and imported again', () =>
    openPath('/ctc/app/', async (page) => {
      const reader = new Reader(orthanc, markedStudy.id, markedStudy.groundTruth);
      const [{ Id }] = (await reader.decideAllMarks()).Lesions;
      await locateButton(page, 'Labels').click();
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export all').click()]);
      await reader.applyAction({ Action: 'Reset', Lesion: Id });
      await page.getByLabel('Import labels').setInputFiles(await download.path());
      await page.getByText(/Imported \d+ label/).waitFor();
      // Only an empty input reports the same file again.
      assert.equal(await page.getByLabel('Import labels').inputValue(), '');
      assert.equal((await reader.getReview()).Lesions[0].Decision, 'Accepted');
    }));

  test('a long list is paginated', async () => {
    let stored;
    for (let i = 0; i < 11; i++)
      stored = await orthanc.post('/tools/create-dicom', { Tags: { PatientID: `empty-${i}`, Modality: 'CT' } });
    const { Status } = await orthanc.waitForAnalysis(stored.ParentStudy);
    await openPath('/ctc/app/', async (page) => {
      await page.getByLabel('Analysis').selectOption(Status);
      await page.getByLabel('Rows').selectOption('10');
      await page.getByText('1–10 of 11 studies').waitFor();
      assert.equal(await page.getByRole('link', { name: 'No name' }).count(), 10);
      await locateButton(page, 'Next').click();
      await page.getByText('11–11 of 11 studies').waitFor();
    });
  });

  test('it reports an invalid setting, recovers after a restart, and shows the results of a backfill', async (t) => {
    const archive = await Orthanc.startForTest(t, { Plugins: [] });
    await archive.uploadInstances(await getCachedPhantom(...ONE_POSITION));
    await archive.stop();
    await archive.start({ Plugins: orthanc.config.Plugins, Ctc: { Threshold: 'high' } });
    await runInPage(browser, `${archive.url}/ctc/app/`, async (page) => {
      await page.getByRole('alert').getByText('Threshold').waitFor();
      await archive.stop();
      await page.getByRole('alert').getByText('Orthanc cannot be reached').waitFor();
      await archive.start({ Ctc: { Threshold: undefined } });
      await page.getByRole('alert').first().waitFor({ state: 'detached' });
      await locateButton(page, 'Analyse the archive').click();
      await locateButton(page, 'Start').click();
      await page.getByRole('cell', { name: 'Analysed', exact: true }).waitFor();
    });
  });
});
