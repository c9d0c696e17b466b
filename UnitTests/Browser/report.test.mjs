// The workflow from Orthanc Explorer to a signed report, in a browser without WebGL.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Orthanc } from '../Integration/harness.mjs';
import { createDamagedPhantom, createPhantom, findMatchingPolyp } from '../Integration/phantoms.mjs';
import { extractPdfText, Reader } from '../Integration/reader.mjs';
import { createAcknowledgment, MllpReceiver } from '../Integration/receivers.mjs';
import { locateButton, locateCard, launchBrowser, getStudyUrl, runInPage, waitForReview } from './browser.mjs';

let orthanc, browser;
const ris = new MllpReceiver();
before(async (t) => {
  await ris.start(t);
  const Destinations = { ris: { Protocol: 'Mllp', Host: '127.0.0.1', Port: ris.port, IncludePdf: false } };
  const Ctc = { Destinations, Report: { Phrases: { Comment: ['Redundant  colon.'] } } };
  [orthanc, browser] = await Promise.all([Orthanc.start({ Ctc }), launchBrowser()]);
});
after(() => Promise.all([orthanc.kill(), browser.close()]));

const locateTextbox = (page, name) => page.getByRole('textbox', { name, exact: true });
const waitForSection = (page, title, text) => page.locator(`[data-section="${title}"]`, { hasText: text }).waitFor();
const openTab = (page, name) => page.getByRole('tab', { name }).click();

function openFromExplorer(reader, runTest, options) {
  const explorerUrl = `${orthanc.url}/app/explorer.html#study?uuid=${reader.study}`;
  const readStudy = async (page) => {
    await page.locator('#study a.ctc-link').click();
    await runTest(page);
  };
  return runInPage(browser, explorerUrl, readStudy, options);
}

async function decideMarks(page, reader) {
  await openTab(page, 'Findings');
  for (const lesion of (await reader.getReview()).Lesions.filter(({ Marked }) => Marked)) {
    const isPolyp = findMatchingPolyp(lesion, reader.groundTruth);
    await locateButton(locateCard(page, lesion.Number), isPolyp ? 'Accept' : 'Reject').click();
    if (!isPolyp) await page.getByRole('dialog').getByRole('button', { name: 'Fold' }).click();
  }
  await openTab(page, 'Report');
}

/** Signs the report as `category`, and returns the text of the PDF that the page then links to. */
async function signReport(page, reader, category) {
  await locateTextbox(page, 'Signer').fill('Dr Reader');
  assert.ok(await locateButton(page, `Sign as ${category}`).isDisabled());
  await page.getByLabel('I have read the whole colon').check();
  await locateButton(page, `Sign as ${category}`).click();
  await page.getByText(`Signed: ${category}`).waitFor();
  assert.equal((await reader.getWorklistRow()).Review.Category, category);
  const targetUrl = await page.getByRole('link', { name: 'PDF', exact: true }).getAttribute('href');
  return extractPdfText(await (await page.request.get(targetUrl)).body());
}

test('a normal study is signed as C1, markup in its text is escaped, and the report can be copied', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--no-polyps'));
  const indication = '<img src=x onerror=alert(1)> スクリーニング';
  const readStudy = async (page) => {
    await decideMarks(page, reader);
    await locateTextbox(page, 'Indication').fill(indication);
    await waitForSection(page, 'Indication', indication);
    await waitForSection(page, 'Extracolonic findings', 'Not assessed');
    assert.match(
      await signReport(page, reader, 'C1'),
      /onerror=alert\(1\)> スクリーニング[^]*No polyp of 6 mm or more/,
    );
    assert.ok(await locateTextbox(page, 'Indication').isDisabled());
    await locateButton(page, 'Copy as text').click();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), (await reader.getReview()).Text);
  };
  await openFromExplorer(reader, readStudy, { permissions: ['clipboard-read'] });
});

test('a study with large polyps is signed as C3 once its marks are decided, and can be amended', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom());
  await openFromExplorer(reader, async (page) => {
    await openTab(page, 'Report');
    await locateTextbox(page, 'Signer').fill('Dr Reader');
    await page.getByLabel('I have read the whole colon').check();
    assert.ok(await locateButton(page, 'Sign').isDisabled());
    await page.getByLabel('I have read the whole colon').uncheck();
    await decideMarks(page, reader);
    await page.getByRole('form', { name: 'Signing' }).getByText('supine not tracked, prone not tracked').waitFor();
    await page.getByLabel('Phrases for Comment').selectOption({ index: 1 });
    await page.getByLabel('Diverticulosis, Sigmoid').selectOption('Moderate');
    await page.getByLabel('Tagging, Cecum').selectOption('Limited');
    await waitForSection(page, 'Comment', 'Redundant colon.');
    await waitForSection(page, 'Quality', 'Tagging: limited (cecum)');
    await waitForSection(page, 'Diverticulosis', 'moderate (sigmoid colon)');
    ris.createResponse = (message) => createAcknowledgment(message, 'AE', '<b>No order</b>');
    assert.match(await signReport(page, reader, 'C3'), /(Lesion \d+: \d+ mm[^]*){3}Colonoscopy[^]*Lesion \d+, Supine/);
    const delivery = page.getByRole('region', { name: 'Delivery' });
    await delivery.getByText('AE: <b>No order</b>').waitFor();
    const worklist = await page.context().newPage();
    await worklist.goto(`${orthanc.url}/ctc/app/`);
    await worklist.getByRole('row', { name: 'Signed: C3 Delivery refused' }).waitFor();
    await worklist.close();
    ris.createResponse = createAcknowledgment;
    await locateButton(delivery, 'Send again').click();
    await delivery.getByText('Delivered', { exact: true }).waitFor();

    await page.keyboard.type('fu');
    await page.getByText('Nothing was changed, as the report is signed').waitFor();
    assert.equal((await reader.getReview()).State, 'Signed');

    await openTab(page, 'Report');
    await locateButton(page, 'Amend').click();
    await page.getByLabel('Extracolonic category').selectOption('E4');
    await page.getByText('Changed since signing: decisions or entries').waitFor();
    await page.getByText('E3 and E4 need an extracolonic finding with a recommendation.').waitFor();
    await locateButton(page, 'Add an extracolonic finding').click();
    await page.getByLabel('Description').fill('Aortic aneurysm');
    await page.getByLabel('Largest diameter, in mm').fill('54,5');
    await page.getByLabel('Recommended work-up').fill('Vascular referral.');
    await locateButton(page, 'Save').click();
    await waitForSection(page, 'Recommendation', 'Aortic aneurysm, 54.5 mm: Vascular referral.');
    await locateTextbox(page, 'Reason for the amendment').fill('The aorta was overlooked.');
    assert.match(
      await signReport(page, reader, 'C3'),
      /The aorta was overlooked[^]*Category E4[^]*Replaces the report/,
    );
  });
});

test("a supervised reader's report is countersigned, and shows both names and logins", async (t) => {
  const server = await Orthanc.startForTest(t, {
    AuthenticationEnabled: true,
    RegisteredUsers: { senior: 'a', junior: 'b' },
    Ctc: { Users: { Signers: ['senior'], SupervisedSigners: ['junior'] } },
  });
  const { study } = await Reader.createForPhantom(server, await createDamagedPhantom());
  for (const [username, name, buttonName, confirmation] of [
    ['junior', 'Dr Junior', 'Submit for countersignature', 'Submitted by Dr Junior (login junior).'],
    [
      'senior',
      'Dr Senior',
      'Countersign as C0',
      'Reported by Dr Junior (login junior). Countersigned by Dr Senior (login senior)',
    ],
  ]) {
    const signAsUser = async (page) => {
      await openTab(page, 'Report');
      await locateTextbox(page, 'Signer').fill(name);
      await page.getByLabel('I have read the whole colon').check();
      await locateButton(page, buttonName).click();
      await page.getByLabel('Signing').getByText(confirmation).waitFor();
    };
    const httpCredentials = { username, password: server.config.RegisteredUsers[username] };
    await runInPage(browser, getStudyUrl(server, study), signAsUser, { httpCredentials });
  }
  assert.match(
    await extractPdfText(await new Reader(server, study).getPdf()),
    /Reported by Dr Junior \(login junior\)\.\s+Countersigned by Dr Senior \(login senior\)/,
  );
});

test('a limited study suggests C0, and the reader can override it', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--no-polyps', '--positions', 'supine'));
  await openFromExplorer(reader, async (page) => {
    await decideMarks(page, reader);
    await waitForSection(page, 'Assessment', 'category C0');
    await page.getByLabel('C-RADS category').selectOption('C1');
    await page.getByText('You chose C1, but C0 is suggested').waitFor();
    await page.getByText('A category other than the suggested one needs a reason.').waitFor();
    await locateTextbox(page, 'Reason for your choice').fill('Well distended.');
    await locateTextbox(page, 'Recommendation').fill('No follow-up.');
    await page.getByText('The usual one for C1 is: Continue routine screening').waitFor();
    assert.match(await signReport(page, reader, 'C1'), /Limitations[^]*suggested C0\.\s+Well\s+distended/);
  });
});

test('a failed study suggests C0, and accepts a manually entered lesion', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createDamagedPhantom());
  await openFromExplorer(reader, async (page) => {
    await openTab(page, 'Report');
    await waitForSection(page, 'Assessment', 'category C0');
    await locateButton(page, 'Add a lesion by hand').click();
    await page.getByLabel('Largest diameter').fill('12,4');
    await page.getByRole('dialog').getByLabel('Segment').selectOption('Cecum');
    await locateButton(page, 'Add').click();
    assert.match(
      await signReport(page, reader, 'C3'),
      /analysis of a series failed[^]*12 mm sessile polyp in the cecum/,
    );
  });
});

test('the reader resolves a changed size and a possible double count on the cards', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--polyp', 'transverse:sessile:8'));
  const { Id, Number, DiameterMm, Sightings } = (await reader.decideAllMarks()).Lesions.find(
    ({ Decision }) => Decision === 'Accepted',
  );
  await reader.applyAction({ Action: 'Split', Lesion: Id });
  await reader.applyAction({ Action: 'Accept', Lesion: Sightings[1].Id });
  // Stores what a reader leaves who accepted each position as it arrived, with an earlier analysis of the first one.
  const metadataUri = `/studies/${reader.study}/metadata/4300`;
  const stored = JSON.parse(await orthanc.fetchBytes(metadataUri));
  const first = stored.Lesions.find((lesion) => lesion.Number === Number);
  delete first.DistinctFrom;
  first.Sightings[0].DiameterMm = DiameterMm + 4;
  await orthanc.put(metadataUri, stored);
  assert.deepEqual((await reader.getReview()).Blockers.map(({ Code }) => Code).sort(), [
    'PossibleDuplicate',
    'SizeChanged',
  ]);
  await runInPage(browser, getStudyUrl(orthanc, reader.study), async (page) => {
    await locateButton(page, 'Use the new size').click();
    await page.getByText('A new analysis measures').waitFor({ state: 'detached' });
    await locateButton(page, 'Keep separate').click();
    await waitForReview(orthanc, reader.study, ({ Blockers, Category }) => Blockers.length === 0 && Category === 'C2a');
  });
});

test('pairing a prior lesion shows its growth', async () => {
  const createStudyOnDate = async (date) => {
    const options = ['--patient-id', 'FOLLOW-UP', '--date', date, '--polyp', 'transverse:sessile:8'];
    return Reader.createForPhantom(orthanc, await createPhantom(...options));
  };
  const [priorReader, currentReader] = [await createStudyOnDate('20240131'), await createStudyOnDate('20270104')];
  for (const [reader, DiameterMm] of [
    [priorReader, 6],
    [currentReader, 8],
  ]) {
    const { Id } = (await reader.decideAllMarks()).Lesions.find(({ Decision }) => Decision === 'Accepted');
    await reader.applyAction({ Action: 'Correct', Lesion: Id, DiameterMm });
  }
  await runInPage(browser, getStudyUrl(orthanc, currentReader.study), async (page) => {
    await page.getByText('The earlier study of 2024-01-31 is not compared: it has no signed report.').waitFor();
    await priorReader.signReport();
    await page.reload();
    await page
      .getByRole('listitem')
      .filter({ hasText: /6\.0 mm \w+, transverse.*not paired.*Look there/ })
      .waitFor();
    await openTab(page, 'Report');
    await waitForSection(page, 'Assessment', 'category C2a');
    const prior = page.getByRole('region', { name: 'Earlier study of 2024-01-31' });
    await prior.getByRole('combobox').selectOption({ index: 1 });
    await prior.getByText('Grown: +2.0 mm').waitFor();
    await waitForSection(page, 'Assessment', 'category C3');
    await prior.getByRole('link', { name: 'Compare' }).click();
    await page.getByRole('tab', { name: 'Inspect', selected: true }).waitFor();
    await page.waitForURL(new RegExp(`prior=${priorReader.study}`));
  });
});
