// Two series side by side, the layouts, and the address.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { waitUntil } from '../Integration/harness.mjs';
import { createPhantom } from '../Integration/phantoms.mjs';
import { Reader } from '../Integration/reader.mjs';
import { getStudyUrl, locateButton, locateCard, locatePane } from './browser.mjs';
import {
  assertRingOnPolyp,
  findPolyp,
  inspectLesion,
  locateSelectedRing,
  locateSide,
  moveToDistance,
  orthanc,
  PATIENT_OPTIONS,
  readDistanceMm,
  runInStudy,
  scans,
  SERIES_NAMES,
  study,
  waitForImages,
} from './inspector.mjs';
import { assertNear, getElementCenter } from './pixels.mjs';

const readSliceIndex = async (side) => Number(await side.getByLabel('Axial slice').inputValue());
const readCameraMm = async (side) =>
  10 * /(\d+) cm from the anus/.exec(await locatePane(side, 'Endoluminal').innerText())[1];

describe('two sides', () => {
  test('both positions show a selected lesion, scroll together, and fly together until they are unlinked', () =>
    runInStudy(async (page) => {
      const sides = SERIES_NAMES.map((name) => locateSide(page, name));
      await inspectLesion(page, findPolyp('Ascending', 0).lesion, 0);
      await page.keyboard.press('7');
      await locateCard(page, findPolyp('Descending', 0).lesion.Number).click();
      await sides[1].locator('.axial canvas').waitFor();
      await waitForImages(page);
      for (const [series, side] of sides.entries())
        await assertRingOnPolyp(page, 'Axial', scans[series], findPolyp('Descending', series).center, side);

      const readSliceIndices = () => Promise.all(sides.map(readSliceIndex));
      const initialIndices = await readSliceIndices();
      await locatePane(sides[1], 'Axial').hover();
      await page.keyboard.press('PageUp');
      assert.deepEqual(
        await readSliceIndices(),
        initialIndices.map((index) => index + 10),
      );

      const { Sightings } = findPolyp('Transverse', 0).lesion;
      const distancesMm = [0, 1].map((series) => Sightings.find(({ Series }) => Series === series).DistanceFromAnusMm);
      await moveToDistance(page, distancesMm[1]);
      const followerMm = await readCameraMm(sides[0]);
      assertNear(followerMm, distancesMm[0], 25);

      await page.keyboard.press('k');
      await moveToDistance(page, distancesMm[1] - 100);
      assert.equal(await readCameraMm(sides[0]), followerMm);
      await page.keyboard.press('k');
      await moveToDistance(page, distancesMm[1] - 50);
      assertNear(await readCameraMm(sides[0]), followerMm + 50, 20, 'The distance after relinking');

      await page.keyboard.press('o');
      assert.equal(await page.locator('.side').first().getAttribute('aria-label'), SERIES_NAMES[1]);
      assertNear(await readCameraMm(sides[1]), distancesMm[1] - 50, 6, 'The distance after swapping');
    }));

  test('a click on a mark in the unfolded wall of either position shows that polyp in the planes', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Transverse', 1);
      await inspectLesion(page, lesion, 0);
      await page.keyboard.press('9');
      const strip = page.getByRole('img', { name: `Unfolded wall, ${SERIES_NAMES[1]}` });
      // A mark is also drawn one circumference above and below, for the overlap at the seam.
      const ring = strip
        .locator('.mark', { hasText: String(lesion.Number) })
        .locator('circle')
        .nth(1);
      await page.locator('.strip').nth(1).waitFor();
      await page.mouse.click(...(await getElementCenter(ring)));
      await page.waitForURL(/series=1.*point=|point=.*series=1/);
      const point = new URLSearchParams(page.url().split('?')[1]).get('point').split(',').map(Number);
      assertNear(computeDistance(point, center), 0, lesion.DiameterMm / 2, 'The distance from the center');
      await locateSelectedRing(locatePane(locateSide(page, SERIES_NAMES[1]), 'Axial')).waitFor();
    }));

  test('a reload returns to the tab, the layout, the position and the location', () =>
    runInStudy(async (page) => {
      await inspectLesion(page, findPolyp('Transverse', 1).lesion, 1);
      await page.keyboard.press('8');
      await page.getByLabel('Compare').selectOption('Alone');
      await locatePane(page, 'Cross-section').getByLabel('View').selectOption('Sagittal');
      await moveToDistance(page, 234);
      await page.keyboard.press('t');
      await page.waitForURL(/series=1.*distance=234.*toward=rectum/);
      await page.reload();
      await locatePane(locateSide(page, SERIES_NAMES[1]), 'Sagittal').locator('canvas').waitFor();
      await page.getByText('23 cm from the anus, towards the rectum').waitFor();
      assert.equal(await readDistanceMm(page), 234);
      assert.equal(await page.locator('.side').count(), 1);
      await page.getByRole('button', { name: '3D', pressed: true }).waitFor();
      await locateCard(page, findPolyp('Transverse', 1).lesion.Number)
        .and(page.locator('[aria-current=true]'))
        .waitFor();

      await page.goto(
        `${getStudyUrl(orthanc, study.id)}?tab=inspect&series=0&point=${findPolyp('Ascending', 0).center}`,
      );
      const { number } = scans[0].findNearestSlice(findPolyp('Ascending', 0).center[2]);
      await locateSide(page, SERIES_NAMES[0]).getByText(`image ${number}`).waitFor();
    }));

  test('a prior study opens beside this one, at the lesion that was paired', async () => {
    const options = [...PATIENT_OPTIONS, '--date', '20240131', '--positions', 'supine', '--seed', '2'];
    const prior = await Reader.createForPhantom(orthanc, await createPhantom(...options));
    await prior.signReport();
    const reader = new Reader(orthanc, study.id, study.groundTruth);
    const { lesion } = findPolyp('Descending', 0);
    const priorLesion = (await reader.getReview()).Priors[0].Lesions.find(({ Segment }) => Segment === 'Descending');
    await reader.applyAction({ Action: 'Pair', Lesion: lesion.Id, Prior: priorLesion.Id });
    await runInStudy(async (page) => {
      const side = locateSide(page, 'Prior 2024-01-31, supine');
      await page.getByText('Found on 2024-01-31').waitFor();
      await inspectLesion(page, lesion, 0);
      await page.getByLabel('Compare').selectOption('With prior 2024-01-31');
      await locateSelectedRing(locatePane(side, 'Axial')).waitFor();
      await side.locator('.axial [aria-current=true] .contour').waitFor();
      await page.waitForURL(new RegExp(`prior=${prior.study}`));

      const { Sightings } = findPolyp('Transverse', 0).lesion;
      await moveToDistance(page, Sightings.find(({ Series }) => Series === 0).DistanceFromAnusMm);
      const { DistanceFromAnusMm } = prior.groundTruth.Series[0].Polyps.find(({ Segment }) => Segment === 'Transverse');
      assertNear(await readCameraMm(side), DistanceFromAnusMm, 25);

      await page.goto(`${getStudyUrl(orthanc, study.id)}?tab=inspect&prior=${study.id}`);
      await waitUntil('the prior to close', async () => (await side.count()) === 0);
      await locateSide(page, SERIES_NAMES[1]).waitFor();
      await locateButton(page, 'Link').waitFor();
    });
  });
});
