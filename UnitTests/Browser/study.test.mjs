// The study page without WebGL: cards, warnings and decisions.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { Orthanc } from '../Integration/harness.mjs';
import { findMatchingPolyp } from '../Integration/phantoms.mjs';
import {
  analyzePhantom,
  locateButton,
  locateCard,
  launchBrowser,
  waitForReview,
  getStudyUrl,
  runInPage,
} from './browser.mjs';
import { assertNear, getElementCenter } from './pixels.mjs';

describe('the study page', () => {
  let orthanc, browser, study;
  const openStudy = (runTest, options) => runInPage(browser, getStudyUrl(orthanc, study.id), runTest, options);
  const waitForLesions = (predicate) => waitForReview(orthanc, study.id, ({ Lesions }) => predicate(Lesions));

  before(async () => {
    [orthanc, browser] = [await Orthanc.start(), await launchBrowser()];
    study = await analyzePhantom(orthanc);
  });
  after(() => Promise.all([browser?.close(), orthanc.kill()]));

  test('each polyp has one card, with thumbnails and measurements for both positions', () =>
    openStudy(async (page) => {
      const { Lesions } = await waitForLesions(() => true);
      for (const groundTruth of study.groundTruth.Series[0].Polyps) {
        const lesion = Lesions.find(
          (item) => findMatchingPolyp(item, study.groundTruth)?.Number === groundTruth.Number,
        );
        const polyp = locateCard(page, lesion.Number);
        await polyp.waitFor();
        for (const [index, { Position, Candidates }] of study.result.Series.entries()) {
          const { Center } = study.groundTruth.Series[index].Polyps.find((item) => item.Number === groundTruth.Number);
          const { DiameterMm, HeightMm, WidthMm, Score } = Candidates.find(
            (item) => computeDistance(item.Center, Center) < 5,
          );
          const observation = polyp.getByRole('region', { name: Position });
          const measurements = await observation.getByRole('definition').allTextContents();
          assert.deepEqual(
            measurements.slice(0, 3),
            [DiameterMm, HeightMm, WidthMm].map((mm) => `${mm.toFixed(1)} mm`),
          );
          const { Threshold } = study.result.Engine;
          const [score, sign, threshold] = measurements.at(-1).split(' ');
          assertNear(Number(score), Score, 0.006, 'The score');
          assertNear(Number(threshold), Threshold, 0.006, 'The threshold');
          assert.equal(sign, Score < Threshold ? '<' : '≥');
          await observation.scrollIntoViewIfNeeded();
          await observation.locator('img[src]').first().waitFor();
          const decodeImages = (images) => Promise.all(images.map((image) => image.decode().then(() => image.alt)));
          assert.deepEqual(await observation.getByRole('img').evaluateAll(decodeImages), [
            'Axial CT',
            'Endoluminal view',
            'Height map',
          ]);
        }
      }
    }));

  test('the thumbnails below the first screen load only once the reader has selected a lesion', () =>
    openStudy(
      async (page) => {
        await locateCard(page, 1).locator('img[src]').first().waitFor();
        const lastThumbnail = page.locator('.thumbnails img').last();
        assert.equal(await lastThumbnail.getAttribute('src'), null);
        await locateCard(page, 1).getByRole('heading').click();
        await lastThumbnail.and(page.locator('[src]')).waitFor();
      },
      { viewport: { width: 1366, height: 500 } },
    ));

  test('the first screen loads under 100 kB of code, and no image data', () =>
    openStudy(async (page) => {
      await locateCard(page, 1).waitFor();
      const resources = await page.evaluate(() =>
        performance.getEntriesByType('resource').map((entry) => entry.toJSON()),
      );
      const bundleSizes = resources
        .filter(({ name }) => /\.(js|css)$/.test(name))
        .map((entry) => entry.decodedBodySize);
      assert.ok(bundleSizes.length > 0 && bundleSizes.reduce((sum, bytes) => sum + bytes) < 100_000, `${bundleSizes}`);
      assert.deepEqual(
        resources.filter(({ name }) => /volumes|\.bin/.test(name)),
        [],
      );
    }));

  test('a mark in the overview selects its card, and a button shows the unmarked candidates', () =>
    openStudy(async (page) => {
      await page.locator('.overview .mark', { hasText: 'Lesion 3' }).first().click();
      await locateCard(page, 3).and(page.locator('[aria-current=true]')).waitFor();
      const unmarked = page.getByRole('article', { name: 'Unmarked' });
      assert.equal(await unmarked.count(), 0);
      await page.getByRole('button', { name: /Show \d+ unmarked/ }).click();
      await unmarked.first().waitFor();
    }));

  test('rapid key presses decide consecutive lesions, and the decisions persist after a reload', () =>
    openStudy(async (page) => {
      await locateCard(page, 1).waitFor();
      await page.keyboard.type('arsa');
      // The page stores an undo step only when it has the response.
      await locateCard(page, 3).getByText('Accepted').waitFor();
      await page.reload();
      await locateCard(page, 1).getByText('Accepted').waitFor();
      await locateCard(page, 2).getByText('Rejected: stool').waitFor();
      await page.keyboard.type('uuu');
      await waitForLesions((lesions) => lesions.every((lesion) => lesion.Decision === null));
    }));

  test('diameter, morphology and segment can be corrected and restored, and a decimal comma is accepted', () =>
    openStudy(async (page) => {
      const heading = locateCard(page, 1).getByRole('heading');
      const measured = await heading.textContent();
      await page.keyboard.type('c9,5');
      await page.getByLabel('Shape').selectOption('Flat');
      await page.getByLabel('Segment').selectOption('Cecum');
      await locateButton(page, 'Save').click();
      await heading.getByText('9.5 mm flat, cecum').waitFor();
      await locateCard(page, 1).getByText('Counts as 10 mm').waitFor();
      await locateButton(locateCard(page, 1), 'Correct').click();
      await locateButton(page, 'Restore the measured values').click();
      await heading.getByText(measured).waitFor();
    }));

  test('a match is split, and joined again', () =>
    openStudy(async (page) => {
      await locateButton(locateCard(page, 1), 'Match').click();
      await page.getByRole('button', { name: 'Split' }).click();
      await locateCard(page, 1).getByText('No match in').waitFor();
      await locateButton(locateCard(page, 1), 'Match').click();
      await page
        .getByRole('dialog')
        .getByRole('button', { name: /^Lesion \d/ })
        .first()
        .click();
      const { Lesions } = await waitForLesions((lesions) => lesions[0].Sightings.length === 2);
      assert.deepEqual(Lesions[0].Sightings.map(({ Series }) => Series).sort(), [0, 1]);
    }));

  test('removing the selected lesion clears the selection', async () => {
    const { Revision } = await waitForLesions(() => true);
    const { Lesions, Added } = await orthanc.post(`/ctc/studies/${study.id}/review`, {
      Action: 'Add',
      DiameterMm: 7,
      Revision,
    });
    await openStudy(async (page) => {
      const added = locateCard(page, Lesions.find(({ Id }) => Id === Added).Number);
      await added.getByRole('heading').click();
      await locateButton(added, 'Remove').click();
      await locateButton(page, 'Remove').waitFor({ state: 'detached' });
      assert.equal(await page.locator('article[aria-current=true]').count(), 0);
      await page.keyboard.press('n');
      await locateCard(page, 1).and(page.locator('[aria-current=true]')).waitFor();
    });
  });

  test('warnings are displayed above the cards', async () => {
    const { id, result } = await analyzePhantom(orthanc, '--positions', 'supine', '--collapse', 'sigmoid');
    const warnings = [...result.Warnings, ...result.Series[0].Warnings];
    assert.ok(warnings.some(({ Code }) => Code === 'SinglePosition'));
    await runInPage(browser, getStudyUrl(orthanc, id), async (page) => {
      const cardTop = (await locateCard(page, 1).boundingBox()).y;
      for (const { Message } of warnings) assert.ok((await page.getByText(Message).boundingBox()).y < cardTop);
    });
  });

  test('in second-reader mode, marks stay hidden until they are revealed, also after the reader adds a polyp', async (t) => {
    const secondReaderOrthanc = await Orthanc.startForTest(t, { Ctc: { SecondReader: true } });
    const { id, result, groundTruth } = await analyzePhantom(secondReaderOrthanc, '--positions', 'supine');
    const { Size, Origin, Spacing } = result.Series[0].Geometry;
    const polyp = groundTruth.Series[0].Polyps[0];
    const voxel = polyp.Center.map((coordinate, axis) => (coordinate - Origin[axis]) / Spacing[axis]);
    await runInPage(browser, `${secondReaderOrthanc.url}/ctc/app/`, async (page) => {
      await page.getByRole('cell', { name: 'hidden' }).click();
      await locateButton(page, 'Fly through').first().click();
      await page.locator('.axial canvas').waitFor();
      assert.equal(await page.locator('.mark, article').count(), 0);

      await page.getByLabel('Axial slice').fill(String(Math.round(voxel[2])));
      const { x, y, width, height } = await page.locator('.axial canvas').boundingBox();
      const scale = height / Size[1];
      await locateButton(page, 'Add polyp').click();
      const clickVoxel = ([column, row]) =>
        page.mouse.click(x + width / 2 + (column + 0.5 - Size[0] / 2) * scale, y + (row + 0.5) * scale);
      await clickVoxel(voxel);
      await page.locator('.axial .measurement').waitFor();
      assert.equal((await secondReaderOrthanc.get(`/ctc/studies/${id}/review`)).State, 'Unread');
      await locateButton(page, 'Confirm').click();
      await page.locator('.axial .accepted .contour').waitFor();
      const [, sizeMm] = /([\d.]+) mm/.exec(await locateCard(page, 1).innerText());
      assertNear(Number(sizeMm), polyp.DiameterMm, 2.5, 'The size');
      assert.equal(await page.getByRole('article').count(), 1);

      await page.keyboard.press('r');
      await page.keyboard.press('f');
      await page.locator('.axial .rejected').waitFor();
      const [ringX, ringY] = await getElementCenter(page.locator('.axial .rejected circle'));
      await locateButton(page, 'Add polyp').click();
      await page.mouse.click(ringX, ringY);
      await page.getByText('(rejected: fold)').waitFor();
      await locateButton(page, 'Reverse the rejection').click();
      await page.locator('.axial .accepted').waitFor();

      await locateButton(page, 'Show the marks').click();
      await locateCard(page, 3).waitFor();
    });
  });
});
