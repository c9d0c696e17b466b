// Bookmarks, snapshots and corrections of the centerline.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { locateButton, locatePane, waitForReview } from './browser.mjs';
import {
  dragMouse,
  findPolyp,
  inspectLesion,
  locateSelectedRing,
  locateSide,
  moveToDistance,
  orthanc,
  readDistanceMm,
  readSnapshotColors,
  runInStudy,
  scans,
  SERIES_NAMES,
  study,
} from './inspector.mjs';
import { assertNear, createOffsetGrid, getElementCenter, readScreenColors } from './pixels.mjs';

describe('annotations', () => {
  test('a bookmark is labeled, leads back to its position and slice, and is removed', () =>
    runInStudy(async (page) => {
      const { lesion, center } = findPolyp('Ascending', 1);
      await inspectLesion(page, lesion, 1);
      await page.keyboard.press('b');
      const label = page.getByLabel('Label of the bookmark');
      assert.equal(await label.inputValue(), `Lesion ${lesion.Number}`);
      await label.fill('<b>Check again</b>');
      await label.press('Enter');
      const { Bookmarks } = await waitForReview(
        orthanc,
        study.id,
        (review) => review.Bookmarks[0].Text === '<b>Check again</b>',
      );
      assertNear(computeDistance(Bookmarks[0].Point, center), 0, 0.1);

      await inspectLesion(page, findPolyp('Descending', 0).lesion, 0);
      await locateButton(page, 'Go to bookmark').click();
      await locateSide(page, SERIES_NAMES[1])
        .getByText(`image ${scans[1].findNearestSlice(center[2]).number}`)
        .waitFor();
      await locateButton(page, 'Remove bookmark').click();
      await label.waitFor({ state: 'detached' });
    }));

  test('a snapshot has the pixels of its plane, and the ruler', () =>
    runInStudy(async (page) => {
      const axial = locatePane(page, 'Axial');
      await inspectLesion(page, findPolyp('Descending', 0).lesion, 0);
      const [x, y] = await getElementCenter(locateSelectedRing(axial));
      await page.keyboard.type('hl');
      await dragMouse(page, [x - 30, y + 100], [x + 30, y + 100]);
      await page.keyboard.press('g');
      const points = createOffsetGrid(60, 30).map(([dx, dy]) => [x + dx, y + dy]);
      const [actual, expected] = [await readSnapshotColors(page, axial, points), await readScreenColors(page, points)];
      for (const [index, [gray]] of actual.entries()) assertNear(gray, expected[index][0], 10, 'The gray level');
      const rulerColors = await readSnapshotColors(
        page,
        axial,
        [-1, 0, 1].map((dy) => [x, y + 100 + dy]),
      );
      assert.ok(
        rulerColors.some(([red, , blue]) => blue > red + 15),
        `The ruler is cyan, not ${rulerColors}`,
      );
      await locateButton(page, 'Remove snapshot').click();
      await page.keyboard.press('h');
    }));

  test('a segment boundary moves to the cursor, and the inspector stays there', () =>
    runInStudy(async (page) => {
      const { Centreline } = await orthanc.get(`/ctc/studies/${study.id}/files/1/colon.json`);
      const boundaryMm = Centreline.find(({ Segment }) => Segment === 'Transverse').DistanceMm - 40;
      const caption = locatePane(locateSide(page, SERIES_NAMES[1]), 'Endoluminal');
      await inspectLesion(page, findPolyp('Descending', 1).lesion, 1);
      await moveToDistance(page, boundaryMm);
      await caption.getByText(/^descending, /).waitFor();
      await page.waitForURL(new RegExp(`distance=${Math.round(boundaryMm)}`));
      await locateButton(page, 'Correct centreline').click();
      await page.getByRole('dialog').getByRole('combobox').selectOption('Transverse');
      await locateButton(page, 'Move boundary').click();
      await caption.getByText(/^transverse, /).waitFor();
      assertNear(await readDistanceMm(page), boundaryMm, 2, 'The distance from the anus');
      await locateButton(page, 'Correct centreline').click();
      await page.getByText('Left decubitus: start of the transverse moved').waitFor();
      await page.keyboard.press('Escape');
    }));
});
