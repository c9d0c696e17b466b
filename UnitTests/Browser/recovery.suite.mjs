// What the inspector shows over a slow network, during an outage, and after it.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { waitUntil } from '../Integration/harness.mjs';
import { locateButton, locateCard, locatePane } from './browser.mjs';
import { findPolyp, locateSelectedRing, readDistanceMm, runInStudy, waitForImages } from './inspector.mjs';
import { createOffsetGrid, getElementCenter, readScreenColors } from './pixels.mjs';

/** Runs in the browser. Returns the names of the visible controls that a notice overlaps. */
function findCoveredControls() {
  const notices = [...document.querySelectorAll('.notice')];
  const isCovered = (control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    const elements = document.elementsFromPoint(left + width / 2, top + height / 2);
    return (
      elements.includes(control) && notices.some((notice) => elements.includes(notice) && !notice.contains(control))
    );
  };
  return [...document.querySelectorAll('button, select, input')].filter(isCovered).map((control) => control.outerHTML);
}

async function assertSnapshotRefused(page, view) {
  await locateButton(page, `Snapshot of ${view}`).dispatchEvent('click');
  const message = page.getByRole('alert').filter({ hasText: 'This view has no complete image yet.' });
  await message.getByRole('button').dispatchEvent('click');
}

describe('a slow network', () => {
  test('a lesion’s slice and wall appear before the whole files, and do not change when those arrive', () =>
    runInStudy(
      async (page) => {
        const [axial, endoluminal] = [locatePane(page, 'Axial'), locatePane(page, 'Endoluminal')];
        const { promise: release, resolve: releaseFiles } = Promise.withResolvers();
        const wholeFilesPattern = /\/volumes\/(?!.*count=)|wall\.bin(?!.*ranges=)/;
        await page.route(wholeFilesPattern, (route) => release.then(() => route.continue()));
        await page.reload();
        await locateCard(page, findPolyp('Transverse', 0).lesion.Number).getByAltText('Axial CT').first().click();
        await endoluminal.locator('[aria-busy=false]').waitFor();
        await locateCard(page, findPolyp('Descending', 0).lesion.Number).click();
        await locateSelectedRing(endoluminal).waitFor();
        await axial.locator('.viewport:not(:has(.slice-gap)) [aria-current=true] .contour').waitFor();
        await endoluminal.locator('[aria-busy=false]').waitFor();
        const points = [];
        for (const [x, y] of [await getElementCenter(axial), await getElementCenter(endoluminal)])
          points.push(...createOffsetGrid(140, 20).map(([dx, dy]) => [x + dx, y + dy]));
        const earlyColors = await readScreenColors(page, points);

        await assertSnapshotRefused(page, 'Coronal');

        releaseFiles();
        await waitForImages(page);
        await page.getByLabel('Wall loaded').waitFor({ state: 'detached' });
        assert.deepEqual(earlyColors, await readScreenColors(page, points));
        await page.unrouteAll();
      },
      { webGl: true },
    ));
});

describe('an outage', () => {
  test('each pane says that it is loading, then why it failed, and recovers by itself', () =>
    runInStudy(
      async (page) => {
        const { lesion } = findPolyp('Transverse', 0);
        const [axial, endoluminal] = [locatePane(page, 'Axial'), locatePane(page, 'Endoluminal')];
        const filesPattern = /\/volumes\/|\.(bin|png)\?|C\d+\.json/;
        const { promise: outage, resolve: startOutage } = Promise.withResolvers();
        await page.route(filesPattern, (route) => outage.then(() => route.abort()));
        await page.reload();
        await locateCard(page, lesion.Number).getByRole('button', { name: 'Inspect' }).click();
        await axial.getByText('Reading the series…').waitFor();
        await endoluminal.getByText('Loading the wall…').waitFor();
        await locatePane(page, 'Height profile').getByText('Loading…').waitFor();
        await endoluminal.locator('[aria-busy=true] canvas').waitFor();
        await assertSnapshotRefused(page, 'Endoluminal');
        const distanceMm = await readDistanceMm(page);
        await page.getByRole('button', { name: 'To cecum' }).click();
        for (let frame = 0; frame < 20; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
        assert.equal(await readDistanceMm(page), distanceMm, 'The flight must wait for the wall');
        await locateCard(page, lesion.Number).getByText('mm').first().click();

        await page.route(/\/review\/stamp/, (route) => route.abort());
        startOutage();
        for (const scope of [axial, endoluminal, page.locator('.message-bar')])
          await scope.getByRole('alert').getByText('Orthanc cannot be reached.').waitFor();
        assert.deepEqual(await page.evaluate(findCoveredControls), []);

        await page.unrouteAll();
        await waitForImages(page);
        await axial.locator('[aria-current=true] .contour').waitFor();
        await endoluminal.locator('[aria-busy=false]').waitFor();
        await locatePane(page, 'Height profile').getByRole('figure').waitFor();
        await page.getByRole('alert').first().waitFor({ state: 'detached' });
        await page.keyboard.press('f');
        const thumbnail = locateCard(page, lesion.Number).getByAltText('Axial CT').first();
        await waitUntil('the thumbnail', () => thumbnail.evaluate((image) => image.naturalWidth > 0));
      },
      { webGl: true },
    ));
});
