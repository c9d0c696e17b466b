// The measuring tools, slabs and oblique planes, without WebGL.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { locateButton, locateCard, locatePane } from './browser.mjs';
import {
  computeMean,
  convertHuToGray,
  dragMouse,
  findPolyp,
  inspectLesion,
  locateSelectedRing,
  moveToDistance,
  readDistanceMm,
  readPathPoints,
  readPixelsPerMm,
  readRulerMm,
  runInStudy,
  scans,
} from './inspector.mjs';
import { assertNear, createOffsetGrid, getElementCenter, readScreenColors } from './pixels.mjs';

/** Returns the mean and the standard deviation that the ROI in `view` displays. */
async function readRoi(view) {
  const text = (await view.locator('.roi text').first().textContent()).replace('−', '-');
  return /^(-?\d+) HU, SD (\d+)$/.exec(text).slice(1).map(Number);
}

/** Returns the mean and the standard deviation of the pixels of `scan` within `radiusMm` of `center`, over `sliceCount` slices. */
function computeRoi(scan, center, radiusMm, sliceCount) {
  const { origin, spacing } = scan.findNearestSlice(center[2]);
  const snapToGrid = (axis) => origin[axis] + Math.round((center[axis] - origin[axis]) / spacing[0]) * spacing[0];
  const zOffsets = Array.from({ length: sliceCount }, (_, i) => (i - (sliceCount - 1) / 2) * 1.2);
  const values = createOffsetGrid(radiusMm + spacing[0], spacing[0])
    .map(([dx, dy]) => [snapToGrid(0) + dx, snapToGrid(1) + dy])
    .filter(([x, y]) => Math.hypot(x - center[0], y - center[1]) <= radiusMm)
    .map(([x, y]) => computeMean(zOffsets.map((dz) => scan.sampleHu([x, y, origin[2] + dz]))));
  const mean = computeMean(values);
  return [mean, Math.sqrt(computeMean(values.map((value) => (value - mean) ** 2)))];
}

describe('the tools', () => {
  test('an ROI gives the mean and the deviation of the scan, and of a slab', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Descending', 0);
      const axial = locatePane(page, 'Axial');
      await inspectLesion(page, lesion, 0);
      const [[x, y], scale] = [await getElementCenter(locateSelectedRing(axial)), await readPixelsPerMm(axial)];
      await page.keyboard.press('z');
      await dragMouse(page, [x, y], [x + 9 * scale, y]);
      for (const [slab, caption, sliceCount] of [
        ['Mean 10 mm', /10\.8 mm mean$/, 9],
        ['Thin slices', /^image \d+$/, 1],
      ]) {
        await page.getByLabel('Slab').selectOption(slab);
        await axial.getByText(caption).waitFor();
        const [actual, expected] = [await readRoi(axial), computeRoi(scans[0], center, 9, sliceCount)];
        assertNear(actual[0], expected[0], 2, `The mean of "${slab}"`);
        assertNear(actual[1], expected[1], 2, `The deviation of "${slab}"`);
      }
    }));

  test('the offer of a ruler exists only while the ruler is on screen', () =>
    runInStudy(async (page) => {
      const { lesion } = findPolyp('Descending', 0);
      const axial = locatePane(page, 'Axial');
      const offer = page.getByRole('button', { name: /^Set lesion/ });
      await inspectLesion(page, lesion, 0);
      const [x, y] = await getElementCenter(locateSelectedRing(axial));
      await page.keyboard.press('l');
      await dragMouse(page, [x - 10, y], [x + 10, y]);
      await offer.waitFor();
      await page.keyboard.press('ArrowDown');
      await offer.waitFor({ state: 'detached' });
      await page.keyboard.press('ArrowUp');
      await offer.waitFor();
      await locateButton(page, 'Enlarge Coronal').click();
      await offer.waitFor({ state: 'detached' });
      await locateButton(page, 'Show all views').click();
      await offer.waitFor();
      await page.keyboard.press('l');
      await offer.waitFor({ state: 'detached' });
      assert.equal(await page.locator('.ruler').count(), 0);
    }));

  test('the calipers start at the size on the card, in a plane through the long axis, and correct it', () =>
    runInStudy(async (page) => {
      const { lesion } = findPolyp('Ascending', 1);
      const { DiameterMm } = lesion.Sightings.find(({ Series }) => Series === 1);
      const view = locatePane(page, 'Long axis');
      await inspectLesion(page, lesion, 1);
      await page.keyboard.press('v');
      assert.equal(await readRulerMm(view), DiameterMm);
      assert.equal(await page.getByRole('button', { name: /^Set lesion/ }).count(), 0);
      const [[start, end], scale] = [await readPathPoints(view.locator('.ruler path')), await readPixelsPerMm(view)];
      assertNear((end[0] - start[0]) / scale, DiameterMm, 0.01, 'The horizontal extent');
      const above = (x, mm) => [x, start[1] - mm * scale];
      const middleX = (start[0] + end[0]) / 2;
      const [[polyp], [tip], [beside]] = await readScreenColors(page, [
        above(middleX, 2),
        above(middleX, 9),
        above(end[0], 6),
      ]);
      assert.ok(polyp > convertHuToGray(-100), 'The polyp stands on its diameter');
      assert.ok(Math.max(tip, beside) < convertHuToGray(-700), 'Gas is above it');

      await dragMouse(page, end, [end[0] + 3 * scale, end[1]]);
      const correctedMm = (DiameterMm + 3).toFixed(1);
      await locateButton(page, `Set lesion ${lesion.Number} to ${correctedMm} mm`).click();
      await locateCard(page, lesion.Number).getByText(`${correctedMm} mm sessile`).waitFor();
      await page.keyboard.press('u');
      await locateButton(page, 'Dismiss').click();
    }));

  test('the cross-section is centered in a round lumen, and scrolls along the centerline', () =>
    runInStudy(async (page) => {
      const view = locatePane(page, 'Cross-section');
      await inspectLesion(page, findPolyp('Transverse', 0).lesion, 0);
      await locatePane(page, 'Axial').getByLabel('View').selectOption('Cross-section');
      await moveToDistance(page, 300);
      await view.getByText('at 30 cm').waitFor();
      const [[x, y], scale] = [await getElementCenter(view.locator('.viewport')), await readPixelsPerMm(view)];
      await page.keyboard.press('e');
      const angles = Array.from({ length: 12 }, (_, i) => (i * Math.PI) / 6);
      const readCircle = async (radiusMm) =>
        (
          await readScreenColors(
            page,
            angles.map((angle) => [
              x + radiusMm * scale * Math.cos(angle + 0.2),
              y + radiusMm * scale * Math.sin(angle + 0.2),
            ]),
          )
        ).map(([gray]) => gray);
      assert.ok(Math.max(...(await readCircle(6))) < convertHuToGray(-700), 'Gas surrounds the center');
      assert.ok(Math.min(...(await readCircle(24))) > convertHuToGray(-300), 'Tissue surrounds the lumen');
      await view.hover();
      await page.keyboard.press('PageUp');
      await view.getByText('at 32 cm').waitFor();
      assert.equal(await readDistanceMm(page), 320);
      await page.keyboard.press('e');
      await view.getByLabel('View').selectOption('Axial');
    }));
});
