// The planes and the fly-through, without WebGL.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { listDicomFiles, waitUntil } from '../Integration/harness.mjs';
import { createDamagedPhantom } from '../Integration/phantoms.mjs';
import { getStudyUrl, locateButton, locateCard, locatePane, runInPage, waitForReview } from './browser.mjs';
import {
  assertRingOnPolyp,
  browser,
  convertHuToGray,
  dragMouse,
  findPolyp,
  inspectLesion,
  locateSelectedRing,
  ORIENTATION_LABELS,
  orthanc,
  readPixelsPerMm,
  runInStudy,
  scans,
  SERIES_NAMES,
  study,
  waitForImages,
} from './inspector.mjs';
import { assertNear, getElementCenter, readScreenColors } from './pixels.mjs';

describe('the planes', () => {
  async function assertRingsInPlanes(page, series) {
    for (const segment of ['Transverse', 'Ascending']) {
      const { lesion, center } = findPolyp(segment, series);
      await inspectLesion(page, lesion, series);
      await locatePane(page, 'Axial')
        .getByText(`image ${scans[series].findNearestSlice(center[2]).number}`)
        .waitFor();
      for (const name of Object.keys(ORIENTATION_LABELS)) await assertRingOnPolyp(page, name, scans[series], center);
    }
  }

  test('prone: the mark is centered on the polyp in each plane', () =>
    runInStudy((page) => assertRingsInPlanes(page, 0)));

  test('decubitus: the mark is centered on the polyp in each plane, at device pixel ratio 1.5', () =>
    runInPage(browser, getStudyUrl(orthanc, study.id), (page) => assertRingsInPlanes(page, 1), {
      deviceScaleFactor: 1.5,
    }));

  test('the mark is centered on the polyp in the overview and in the cards’ thumbnails', () =>
    runInStudy(async (page) => {
      for (const [series, name] of SERIES_NAMES.entries()) {
        const { lesion, groundTruth } = findPolyp('Descending', series);
        await locateCard(page, lesion.Number).getByRole('heading').click();
        const panel = page.locator('aside').getByRole('region', { name });
        const mark = await locateSelectedRing(panel).evaluate((circle) => [
          circle.cx.baseVal.value,
          circle.cy.baseVal.value,
        ]);
        const {
          Overview: { X, Y },
        } = await orthanc.get(`/ctc/studies/${study.id}/files/${series}/colon.json`);
        const expected = [X, Y].map((row) =>
          [...groundTruth.Center, 1].reduce((sum, coordinate, i) => sum + coordinate * row[i], 0),
        );
        assertNear(computeDistance(mark, expected) / X[0], 0, 2, 'The overview’s error in mm');
        assert.ok(X[0] > 0 && Y[2] < 0, 'The overview has the patient’s left on the right, and superior at the top');

        const thumbnails = await locateCard(page, lesion.Number).getByRole('region', { name }).getByRole('img').all();
        for (const thumbnail of thumbnails) await thumbnail.evaluate((image) => image.decode());
        const [[x, y], view] = [await getElementCenter(thumbnails[0]), await getElementCenter(thumbnails[1])];
        const [slice, polyp, wall] = await readScreenColors(page, [[x, y], view, [view[0], view[1] + 70]]);
        assert.ok(slice[0] > 100 && slice[0] < 220, 'Tissue, not gas or tagging, is at the center of the slice');
        assert.ok(polyp[1] / polyp[0] > wall[1] / wall[0] + 0.05, 'The tinted polyp is at the center of the view');
      }
    }));

  test('the HU readout matches the scan, a key selects a window, and the ruler corrects a diameter', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Descending', 0);
      const axial = locatePane(page, 'Axial');
      await inspectLesion(page, lesion, 0);
      const [[x, y], scale] = [await getElementCenter(locateSelectedRing(axial)), await readPixelsPerMm(axial)];
      await page.mouse.move(x, y);
      await axial.getByRole('status').getByText('HU').waitFor();
      assertNear(
        parseInt((await axial.getByRole('status').textContent()).replace('−', '-')),
        scans[0].sampleHu(center),
        60,
      );

      await page.keyboard.press('2');
      await axial.getByText('W 400 L 40').waitFor();
      await page.keyboard.press('l');
      await dragMouse(page, [x - 3 * scale, y - 4 * scale], [x + 3 * scale, y + 4 * scale]);
      await locateButton(page, `Set lesion ${lesion.Number} to 10.0 mm`).click();
      await waitForReview(
        orthanc,
        study.id,
        (review) => review.Lesions.find(({ Id }) => Id === lesion.Id).DiameterMm === 10,
      );
      await page.keyboard.press('u');
      await page.getByText(`Undone: correct lesion ${lesion.Number}.`).waitFor();
      await locateButton(page, 'Dismiss').click();
    }));

  test('the mark stays on the polyp when a plane is enlarged, zoomed and panned', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Transverse', 1);
      const coronal = locatePane(page, 'Coronal');
      await inspectLesion(page, lesion, 1);
      const scale = await readPixelsPerMm(coronal);
      await coronal.hover();
      await page.keyboard.type('x++');
      await waitUntil('the larger pane', async () => (await coronal.locator('canvas').getAttribute('height')) > 500);
      assertNear((await readPixelsPerMm(coronal)) / scale, 1.25 ** 2, 0.01);
      const [x, y] = await getElementCenter(locateSelectedRing(coronal));
      await dragMouse(page, [x, y], [x + 90, y - 40], 'middle');
      assertNear(computeDistance(await getElementCenter(locateSelectedRing(coronal)), [x + 90, y - 40]), 0, 1);
      await assertRingOnPolyp(page, 'Coronal', scans[1], center);
      await dragMouse(page, [x, y], [x, y + 20], 'right');
      await coronal.getByText('W 2000 L 100').waitFor();
    }));

  test('the planes scroll through the whole series, and follow a click in another', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Transverse', 0);
      const [axial, coronal] = [locatePane(page, 'Axial'), locatePane(page, 'Coronal')];
      const waitForSlice = (slice) => axial.getByText(new RegExp(`image ${slice.number}\\b`)).waitFor();
      await inspectLesion(page, lesion, 0);
      const [[x, y], scale] = [await getElementCenter(locateSelectedRing(coronal)), await readPixelsPerMm(coronal)];
      await page.mouse.click(x, y + 12 * scale);
      await waitForSlice(scans[0].findNearestSlice(center[2] - 12));
      await axial.hover();
      await page.mouse.wheel(0, -100);
      await waitForSlice(scans[0].findNearestSlice(center[2] - 12 + 1.2));
      await page.getByLabel('Axial slice').press('Home');
      await waitForSlice(scans[0].slices[0]);
      await page.getByLabel('Axial slice').press('End');
      await waitForSlice(scans[0].slices.at(-1));
    }));

  test('cleansing turns tagged fluid into gas, and leaves the polyp', () =>
    runInStudy(async (page) => {
      const { lesion } = findPolyp('Descending', 1);
      const axial = locatePane(page, 'Axial');
      await inspectLesion(page, lesion, 1);
      const [[x, y], scale] = [await getElementCenter(locateSelectedRing(axial)), await readPixelsPerMm(axial)];
      // In the left decubitus position, the fluid lies on the left wall, opposite the polyp.
      const samplePoints = Array.from({ length: 32 }, (_, mm) => [x + mm * scale, y]);
      await page.keyboard.press('h');
      const scanned = (await readScreenColors(page, samplePoints)).map(([gray]) => gray);
      await locateButton(page, 'Cleansing').click();
      await axial.getByText('cleansed').waitFor();
      const cleansed = (await readScreenColors(page, samplePoints)).map(([gray]) => gray);
      const fluid = scanned.indexOf(Math.max(...scanned));
      assert.ok(
        scanned[fluid] > convertHuToGray(250) && cleansed[fluid] < convertHuToGray(-800),
        `${scanned} became ${cleansed}`,
      );
      assert.equal(cleansed[0], scanned[0]);
      await page.keyboard.type('eh');
    }));

  test('the fly-through reaches both ends, and updates the planes and the overview', () =>
    runInStudy(async (page) => {
      await locateButton(page.getByRole('region', { name: 'Prone' }), 'Fly through').click();
      await waitForImages(page);
      const slider = page.getByLabel('Distance from the anus');
      const readCameraTransform = () => page.locator('.overview .camera').getAttribute('transform');
      const [start, centerline] = [await readCameraTransform(), study.groundTruth.Series[0].Centreline];
      await page.getByLabel('Speed').selectOption('Fast');
      await slider.fill(String((await slider.getAttribute('max')) - 30));
      await locateButton(page, 'To cecum ›').click();
      await waitUntil('the cecum', async () => (await slider.inputValue()) === (await slider.getAttribute('max')));
      await locatePane(page, 'Endoluminal')
        .getByText(/cecum, \d+ cm from the anus/)
        .waitFor();
      assert.notEqual(await readCameraTransform(), start);
      const z = scans[0].slices[await page.getByLabel('Axial slice').inputValue()].origin[2];
      assertNear(z, centerline.at(-1).Point[2], 25, 'The axial plane’s level');

      await slider.fill('30');
      await page.keyboard.press('t');
      await page.keyboard.press('Space');
      await locatePane(page, 'Endoluminal').getByText('rectum, 0 cm from the anus, towards the rectum').waitFor();
    }));

  test('switching series moves to the matched observation, or else to the corresponding location', () =>
    runInStudy(async (page) => {
      await inspectLesion(page, findPolyp('Ascending', 0).lesion, 0);
      await page.keyboard.press('o');
      await page.getByRole('button', { name: SERIES_NAMES[1], pressed: true }).waitFor();
      await waitForImages(page);
      await assertRingOnPolyp(page, 'Axial', scans[1], findPolyp('Ascending', 1).center);

      const [targetObservation, sourceObservation] = [0, 1].map((series) =>
        findPolyp('Transverse', series).lesion.Sightings.find((item) => item.Series === series),
      );
      await page.getByLabel('Distance from the anus').fill(String(Math.round(sourceObservation.DistanceFromAnusMm)));
      await page.keyboard.press('o');
      await page.getByText('Estimated along the centreline').waitFor();
      assertNear(
        Number(await page.getByLabel('Distance from the anus').inputValue()),
        targetObservation.DistanceFromAnusMm,
        25,
      );
    }));

  test('a failed series can be read manually, and its missing slices are labeled', async () => {
    const files = listDicomFiles((await createDamagedPhantom('--step', '2')).directory);
    files.splice(60, 10);
    const id = await orthanc.uploadInstances(files);
    await runInPage(browser, getStudyUrl(orthanc, id), async (page) => {
      await page.getByRole('alert').getByText('The analysis failed').waitFor();
      await locateButton(page, 'Show images').click();
      await waitForImages(page);
      const coronal = locatePane(page, 'Coronal');
      const bands = await coronal
        .locator('.slice-gap.missing rect')
        .evaluateAll((rectangles) => rectangles.map((band) => band.getBBox().height));
      const scale = await readPixelsPerMm(coronal);
      assert.deepEqual(bands.map((height) => Math.round(height / scale / 2)).sort(), [1, 10]);

      const [x, y] = await getElementCenter(locatePane(page, 'Axial'));
      await page.keyboard.press('l');
      await dragMouse(page, [x, y], [x + 9 * (await readPixelsPerMm(locatePane(page, 'Axial'))), y]);
      await locateButton(page, 'Add a lesion of 9.0 mm here').click();
      await locateCard(page, 1).getByText('9.0 mm').first().waitFor();

      const band = await getElementCenter(coronal.locator('.slice-gap.missing rect').first());
      await page.keyboard.press('Escape');
      await page.mouse.click(...band);
      await locatePane(page, 'Axial').getByText('This slice is missing').waitFor();
    });
  });
});
