// The unfolded wall of a phantom: its route, what it shows, and one pass through it in a browser without WebGL.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { decodeUnfoldedFile } from '../../WebViewer/Api/unfoldedFile.ts';
import { createTemporaryDirectory, ENGINE, Orthanc, runProgram } from '../Integration/harness.mjs';
import { ScriptedEngine } from '../Integration/scripted-engine.mjs';
import { analyzePhantom, getStudyUrl, launchBrowser, locateButton, runInPage, waitForReview } from './browser.mjs';
import { assertNear } from './pixels.mjs';
import { readArrayBuffer, WallFaces } from './wall-visibility.mjs';

const engine = new ScriptedEngine('unfold');
const directory = createTemporaryDirectory();
let orthanc, study, studyUri;

before(async () => {
  orthanc = await Orthanc.start({ Ctc: { Engine: engine.path } });
  study = await analyzePhantom(orthanc);
  studyUri = `/ctc/studies/${study.id}`;
  for (const name of ['wall.bin', 'colon.json'])
    fs.writeFileSync(path.join(directory, name), await orthanc.fetchBytes(`${studyUri}/files/0/${name}`));
  await runProgram(ENGINE, ['unfold', directory, '--threads', '1']);
});
after(() => orthanc.kill());

test('all requests for one wall share one run of the engine, which gives the file of the command line', async () => {
  const downloadFile = () => orthanc.fetchBytes(`${studyUri}/unfolded/0`);
  const files = [...(await Promise.all([downloadFile(), downloadFile(), downloadFile()])), await downloadFile()];
  for (const file of files) assert.ok(file.equals(fs.readFileSync(path.join(directory, 'unfolded.bin'))));
  const etag = (await orthanc.fetch(`${studyUri}/unfolded/0`)).headers.get('ETag');
  assert.equal((await orthanc.fetch(`${studyUri}/unfolded/0`, { headers: { 'If-None-Match': etag } })).status, 304);
  assert.equal(engine.getAnalysisPids().length, 1);
  assert.equal((await orthanc.fetch(`${studyUri}/unfolded/7`)).status, 404);
  for (const name of ['unfolded.png', 'unfolded-heights.png'])
    assert.equal(fs.readFileSync(path.join(directory, name)).readUInt32BE(20), 512 + 2 * 32, `The height of ${name}`);
});

test('the image shows 98% of the faces, and the check rejects one that is mirrored, shrunk or cropped', () => {
  const wall = decodeUnfoldedFile(readArrayBuffer(path.join(directory, 'unfolded.bin')));
  const { getPoint } = wall.image;
  const mesh = new WallFaces(path.join(directory, 'wall.bin'));
  function measurePercent(getImagePoint, rowCount) {
    for (const face of mesh.faces) face.isShown = false;
    mesh.showImage(getImagePoint, wall.columns.length, rowCount);
    return mesh.computeShownPercent();
  }
  assert.ok(measurePercent(getPoint, wall.rowCount) >= 98);
  const bandPercent = measurePercent(getPoint, wall.rowCount / 8);
  assertNear(bandPercent, 100 / 8, 5, 'The percentage in an eighth of the rows');
  assert.ok(measurePercent((column, row) => getPoint(column, -row), wall.rowCount / 8) < bandPercent / 10);
  assert.ok(measurePercent((column, row) => getPoint(column, 16 * row), wall.rowCount / 16) < 20);
});

test('one pass covers both positions, is stored with the review, and a missed region can be visited', async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  await runInPage(browser, getStudyUrl(orthanc, study.id), async (page) => {
    async function openUnfoldedView() {
      await page.getByRole('tab', { name: 'Inspect' }).click();
      await locateButton(page, 'Unfolded').click();
      await view.getByRole('img').nth(1).waitFor();
    }
    const view = page.getByRole('region', { name: 'Unfolded colon' });
    const readPercents = async () =>
      (await view.locator('output').allTextContents()).map((text) => Number(/[\d.]+/.exec(text)));
    await openUnfoldedView();
    const partial = await waitForReview(orthanc, study.id, ({ Coverage }) => Coverage.length === 2);
    for (const { Percent } of partial.Coverage) assert.ok(Percent > 0 && Percent < 90, `${Percent}% before the pass`);

    const previousUrl = page.url();
    await locateButton(view, 'Next missed region').last().click();
    await page.waitForURL((url) => url.href !== previousUrl && /series=1/.test(url.href) && /point=/.test(url.href));

    await view.focus();
    await page.keyboard.press('Home');
    await view.getByLabel('Scrolling speed').selectOption('Fast');
    // Both keys arrive before the next frame, so the dialog opens before the scrolling can end.
    await view.evaluate((element) => {
      for (const key of [' ', '?']) element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    });
    await page.getByRole('dialog').waitFor();
    await view.locator('.play', { hasText: 'Scroll' }).waitFor();
    const slider = view.locator('input[type=range]');
    assert.ok(
      Number(await slider.inputValue()) < Number(await slider.getAttribute('max')),
      'A dialog stops the scrolling',
    );
    await page.keyboard.press('Escape');
    await view.focus();
    await page.keyboard.press(' ');
    const review = await waitForReview(orthanc, study.id, ({ Coverage }) =>
      Coverage.every(({ Percent }) => Percent >= 98),
    );
    assert.equal(review.Revision, partial.Revision);

    await page.reload();
    await openUnfoldedView();
    for (const percent of await readPercents()) assert.ok(percent >= 98, `${percent}% after a reload`);
  });
});
