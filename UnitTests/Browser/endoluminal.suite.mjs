// The endoluminal view, with software-rendered WebGL.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { waitUntil } from '../Integration/harness.mjs';
import { locateButton, locatePane, waitForReview } from './browser.mjs';
import {
  dragMouse,
  findPolyp,
  inspectLesion,
  locateSelectedRing,
  moveToDistance,
  orthanc,
  readPathPoints,
  readRulerMm,
  readSnapshotColors,
  runInStudy,
  study,
} from './inspector.mjs';
import { assertNear, createOffsetGrid, getElementCenter, readScreenColors } from './pixels.mjs';

const runIn3d = (runTest) => runInStudy(runTest, { webGl: true });

/** Opens the polyp in `segment` of `series`, and waits for its stored camera and for the wall. */
async function inspectPolyp(page, segment, series) {
  const polyp = findPolyp(segment, series);
  await inspectLesion(page, polyp.lesion, series);
  await locatePane(page, 'Endoluminal').locator('[aria-busy=false]').waitFor();
  await page.getByLabel('Wall loaded').waitFor({ state: 'detached' });
  await locatePane(page, 'Height profile').getByRole('figure').waitFor();
  return { ...polyp, observation: polyp.lesion.Sightings.find((item) => item.Series === series) };
}

describe('the endoluminal view', () => {
  test('the mark is centered on the polyp in 3D, where a click measures it', () =>
    runIn3d(async (page) => {
      for (const [series, segment] of ['Ascending', 'Descending'].entries()) {
        const { lesion, groundTruth } = await inspectPolyp(page, segment, series);
        const view = locatePane(page, 'Endoluminal');
        const [x, y] = await getElementCenter(locateSelectedRing(view));
        const radius =
          ((await locateSelectedRing(view).boundingBox()).width / (groundTruth.DiameterMm + 8)) *
          (groundTruth.DiameterMm / 2);
        // A hemisphere that is lit from the camera is brightest at its center and dark at its edge.
        const sampleOffsets = createOffsetGrid(1.2, 0.08).filter((offset) => Math.hypot(...offset) < 1.2);
        await page.keyboard.press('h');
        const intensities = (
          await readScreenColors(
            page,
            sampleOffsets.map(([u, v]) => [x + u * radius, y + v * radius]),
          )
        ).map(([red]) => red);
        await page.keyboard.press('h');
        const brightest = Math.max(...intensities);
        assert.ok(
          Math.hypot(...sampleOffsets[intensities.indexOf(brightest)]) < 0.6,
          'The highlight is near the center',
        );
        for (const side of [-1, 1])
          assert.ok(
            intensities.some((red, i) => side * sampleOffsets[i][0] > 0.6 && red < 0.6 * brightest),
            'Each edge is dark',
          );

        await locateButton(page, 'Add polyp').click();
        await page.mouse.click(x, y);
        await view.locator('.measurement').waitFor();
        await locateButton(page, 'Confirm').click();
        await waitForReview(
          orthanc,
          study.id,
          (review) => review.Lesions.find(({ Id }) => Id === lesion.Id).Decision === 'Accepted',
        );
      }
    }));

  test('tracing the dotted diameter gives the size on the card, also when it is foreshortened', () =>
    runIn3d(async (page) => {
      const { observation } = await inspectPolyp(page, 'Descending', 1);
      const view = locatePane(page, 'Endoluminal');
      const traceDiameter = async () => {
        const ends = await readPathPoints(view.locator('.mark .caliper'));
        await page.keyboard.press('l');
        await dragMouse(page, ...ends);
        assertNear(await readRulerMm(view), observation.DiameterMm, 0.2);
        await page.keyboard.press('l');
        return ends;
      };
      const [start, end] = await traceDiameter();
      await dragMouse(
        page,
        start,
        start.map((coordinate, axis) => coordinate + 1.3 * (end[axis] - coordinate)),
      );
      const lengthRatio = computeDistance(...(await traceDiameter())) / computeDistance(start, end);
      assert.ok(Math.abs(lengthRatio - 1) > 0.05, 'One of the two views foreshortens the diameter');
    }));

  test('the calipers are seen at a right angle, and an end moves by as much as the pointer', () =>
    runIn3d(async (page) => {
      const { observation } = await inspectPolyp(page, 'Descending', 1);
      const view = locatePane(page, 'Endoluminal');
      await page.keyboard.press('v');
      await locatePane(page, 'Long axis').locator('.ruler').waitFor();
      assert.equal(await readRulerMm(view), observation.DiameterMm);
      const [start, end] = await readPathPoints(view.locator('.ruler path'));
      const center = await getElementCenter(view.locator('.viewport'));
      // Only a segment that is parallel to the screen has its projected midpoint where its true midpoint is.
      assertNear(computeDistance(start, center), computeDistance(end, center), 0.5);
      await dragMouse(
        page,
        end,
        end.map((coordinate, axis) => coordinate + (coordinate - start[axis]) / 4),
      );
      assertNear(await readRulerMm(view), 1.25 * observation.DiameterMm, 0.2);
    }));

  test('the wide view shrinks a polyp by the ratio of the tangents, and attenuation colors it as soft tissue', () =>
    runIn3d(async (page) => {
      await inspectPolyp(page, 'Descending', 1);
      const ring = locateSelectedRing(locatePane(page, 'Endoluminal'));
      const radius = Number(await ring.getAttribute('r'));
      await page.keyboard.type('wyh');
      await page.getByText('soft tissue', { exact: true }).waitFor();
      assertNear((await ring.getAttribute('r')) / radius, 1 / Math.tan(Math.PI / 3), 1e-6);
      const [x, y] = await getElementCenter(ring);
      const [polyp, wall] = await readScreenColors(page, [
        [x + 0.1 * radius, y],
        [x, y + 0.65 * radius],
      ]);
      assert.ok(polyp[0] > 1.9 * polyp[1], `The polyp is red, not ${polyp}`);
      assert.ok(wall[1] > wall[0], `The wall, with fat under it, is green, not ${wall}`);
      await page.keyboard.type('wyh');
    }));

  test('without cleansing, tagged fluid covers the wall, and a snapshot shows it', () =>
    runIn3d(async (page) => {
      const view = locatePane(page, 'Endoluminal');
      const { observation } = await inspectPolyp(page, 'Descending', 1);
      await moveToDistance(page, observation.DistanceFromAnusMm);
      const [x, y] = await getElementCenter(view.locator('.viewport'));
      const points = createOffsetGrid(120, 40).map(([dx, dy]) => [x + dx, y + dy]);
      // Mucosa has at most 0.75 of its red in green, and the ivory of tagged fluid has 0.97.
      const countFluidPixels = (colors) => colors.filter(([red, green]) => red > 20 && green > 0.9 * red).length;
      await page.keyboard.press('h');
      assert.equal(countFluidPixels(await readScreenColors(page, points)), 0);
      await page.keyboard.press('q');
      await view.getByText('not cleansed').waitFor();
      const colors = await readScreenColors(page, points);
      assert.ok(countFluidPixels(colors) >= 5, JSON.stringify(colors));

      await locateButton(page, 'Snapshot of Endoluminal').click();
      const snapshotColors = await readSnapshotColors(page, view, points);
      for (const [index, [red]] of snapshotColors.entries())
        assertNear(red, colors[index][0], 30, 'The snapshot’s red');
      await locateButton(page, 'Remove snapshot').click();
      await page.keyboard.type('qh');
    }));

  test('a flight is counted as coverage', () =>
    runIn3d(async (page) => {
      const readPercent = async () =>
        parseFloat((await page.getByText(/^Seen \d/).textContent()).slice('Seen '.length));
      await inspectPolyp(page, 'Transverse', 0);
      const initialPercent = await readPercent();
      await moveToDistance(page, 100);
      await waitUntil('the coverage to grow', async () => (await readPercent()) > initialPercent + 2);
    }));
});
