// The server, the phantom and the pages that all tests of the inspector share, because each is slow to start.
// The phantom has a feet-first prone series and a decubitus one.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { computeDistance } from '../Integration/geometry.mjs';
import { Orthanc } from '../Integration/harness.mjs';
import {
  analyzePhantom,
  getStudyUrl,
  launchBrowser,
  locateButton,
  locateCard,
  locatePane,
  openPage,
} from './browser.mjs';
import {
  assertNear,
  createOffsetGrid,
  getElementCenter,
  readImageColors,
  readScreenColors,
  readSeries,
} from './pixels.mjs';

export const PATIENT_OPTIONS = ['--patient-id', 'INSPECTED'];
export const SERIES_NAMES = ['Prone', 'Left decubitus'];
const DIRECTIONS = { L: [1, 0, 0], P: [0, 1, 0], H: [0, 0, 1], R: [-1, 0, 0], A: [0, -1, 0], F: [0, 0, -1] };
/** The standard radiological orientation: the labels at the right and at the bottom of each plane. */
export const ORIENTATION_LABELS = { Axial: ['L', 'P'], Coronal: ['L', 'F'], Sagittal: ['P', 'F'] };
/** Applies the polyp window: width 2000, level 0. */
export const convertHuToGray = (hu) => Math.min(Math.max(((hu + 1000) / 2000) * 255, 0), 255);

export const locateSelectedRing = (scope) => scope.locator('.mark[aria-current=true] circle');
export const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export async function dragMouse(page, from, to, mouseButton = 'left') {
  await page.mouse.move(...from);
  await page.mouse.down({ button: mouseButton });
  await page.mouse.move(...to);
  await page.mouse.up({ button: mouseButton });
}

export let orthanc, study, scans, browser;
let lesions, webGlBrowser;
/** The results of openPage(), by whether they have WebGL. */
const tabs = new Map();

before(async () => {
  orthanc = await Orthanc.start();
  // The slice spacing differs from the pixel spacing, so that swapped axis scales fail the tests.
  const scanOptions = ['--positions', 'prone,leftdecubitus', '--feet-first', '--step', '1.2', '--date', '20270104'];
  study = await analyzePhantom(orthanc, ...PATIENT_OPTIONS, ...scanOptions);
  lesions = (await orthanc.get(`/ctc/studies/${study.id}/review`)).Lesions;
  scans = [];
  for (const series of study.result.Series) scans.push(await readSeries(orthanc, series.ID));
  browser = await launchBrowser();
});
after(() => Promise.all([browser?.close(), webGlBrowser?.close(), orthanc.kill()]));

/** Restores the default tool, window, zoom and layout, and opens the findings. Tests restore what else they change. */
async function resetInspector(page) {
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.type('i');
  await page.keyboard.press('Escape');
  await page.keyboard.type('16');
  if ((await locateButton(page, 'Fit').getAttribute('aria-pressed')) === 'false') await page.keyboard.press('0');
  await page.keyboard.press('f');
}

/** Calls `runTest(page)` in a shared tab that shows the findings. After a failure, the next test gets a new tab. */
export async function runInStudy(runTest, { webGl = false } = {}) {
  if (webGl) webGlBrowser ??= await launchBrowser({ webGl });
  const tab = tabs.get(webGl) ?? (await openPage(webGl ? webGlBrowser : browser, getStudyUrl(orthanc, study.id)));
  tabs.delete(webGl);
  await runTest(tab.page);
  await resetInspector(tab.page);
  tab.assertNoErrors();
  tabs.set(webGl, tab);
}

export const locateSide = (page, name) => page.getByRole('group', { name, exact: true });

export const readDistanceMm = async (page) => Number(await page.getByLabel('Distance from the anus').inputValue());

/** Moves the fly-through's slider, which then must not keep the focus: it would consume the arrow keys. */
export async function moveToDistance(page, distanceMm) {
  await page.getByLabel('Distance from the anus').fill(String(Math.round(distanceMm)));
  await page.getByLabel('Distance from the anus').blur();
}

/** Returns the phantom's polyp in `segment` of `series`, and the lesion that the engine detected there. */
export function findPolyp(segment, series) {
  const groundTruth = study.groundTruth.Series[series].Polyps.find((polyp) => polyp.Segment === segment);
  const isOnPolyp = (observation) =>
    observation.Series === series && computeDistance(observation.Center, groundTruth.Center) < 2;
  const lesion = lesions.find((item) => item.Sightings.some(isOnPolyp));
  return { groundTruth, lesion, center: lesion.Sightings.find(isOnPolyp).Center };
}

export async function waitForImages(page) {
  await locatePane(page, 'Axial').locator('canvas').first().waitFor();
  await page.locator('.plane :is(.load-status, progress)').first().waitFor({ state: 'detached' });
}

export async function inspectLesion(page, lesion, series) {
  await page.getByRole('tab', { name: 'Findings' }).click();
  await locateCard(page, lesion.Number)
    .getByRole('region', { name: SERIES_NAMES[series] })
    .getByAltText('Axial CT')
    .click();
  await waitForImages(page);
  await locateSelectedRing(locatePane(page, 'Axial')).first().waitFor();
}

export async function readPixelsPerMm(view) {
  const lengthMm = parseFloat(await view.locator('.scale-bar text').textContent());
  return (await view.locator('.scale-bar path').evaluate((bar) => bar.getBBox().width)) / lengthMm;
}

/** Asserts that pane `name` shows `scan` around `center` at its ring, in the labeled orientation and scale. */
export async function assertRingOnPolyp(page, name, scan, center, side = page) {
  const view = locatePane(side, name);
  const labels = [
    await view.locator('.orientation-label.right').textContent(),
    await view.locator('.orientation-label.bottom').textContent(),
  ];
  assert.deepEqual(labels, ORIENTATION_LABELS[name]);
  const [rowDirection, columnDirection] = labels.map((letter) => DIRECTIONS[letter]);
  const [[x, y], scale] = [await getElementCenter(locateSelectedRing(view)), await readPixelsPerMm(view)];
  // The displayed slice is the one nearest to `center`.
  const { origin, spacing } = scan.findNearestSlice(center[2]);
  const snapToGrid = (coordinate, axis) =>
    axis === 2 ? origin[2] : origin[axis] + Math.round((coordinate - origin[axis]) / spacing[0]) * spacing[0];
  const sliceCenter = center.map((coordinate, axis) =>
    rowDirection[axis] || columnDirection[axis] ? coordinate : snapToGrid(coordinate, axis),
  );
  const pixelRatio = await page.evaluate(() => devicePixelRatio);
  const snapToDevicePixel = (mm, from) =>
    ((Math.floor((from + mm * scale) * pixelRatio) + 0.5) / pixelRatio - from) / scale;
  const sampleOffsets = createOffsetGrid(14, 1).map(([u, v]) => [snapToDevicePixel(u, x), snapToDevicePixel(v, y)]);
  await page.keyboard.press('h');
  const actualColors = await readScreenColors(
    page,
    sampleOffsets.map(([u, v]) => [x + u * scale, y + v * scale]),
  );
  await page.keyboard.press('h');
  const computeExpectedGray = (u, v) =>
    convertHuToGray(
      scan.sampleHu(
        sliceCenter.map((coordinate, axis) => coordinate + u * rowDirection[axis] + v * columnDirection[axis]),
      ),
    );
  const shifts = createOffsetGrid(1, 0.2);
  const errors = shifts.map(([du, dv]) =>
    computeMean(sampleOffsets.map(([u, v], i) => Math.abs(actualColors[i][0] - computeExpectedGray(u + du, v + dv)))),
  );
  assertNear(Math.min(...errors), 0, 3, `The mean gray-level error in ${name}`);
  // The tolerance is below half a voxel, which is at least 0.6 mm.
  assertNear(Math.hypot(...shifts[errors.indexOf(Math.min(...errors))]), 0, 0.45, `The shift in ${name}`);
}

/** Returns the first two points of an SVG `path` in a pane's overlay, in page coordinates. */
export async function readPathPoints(path) {
  const { x, y } = await path.evaluate((element) => element.ownerSVGElement.getBoundingClientRect().toJSON());
  const points = (await path.getAttribute('d')).split(/[ML]/).slice(1, 3);
  return points.map((point) => point.split(',').map((coordinate, axis) => Number(coordinate) + [x, y][axis]));
}

export const readRulerMm = async (view) => parseFloat(await view.locator('.ruler text').textContent());

/** Returns the colors of the only snapshot, which is of pane `view`, at `points` in page coordinates. */
export async function readSnapshotColors(page, view, points) {
  const url = await locateButton(page, 'Go to snapshot').locator('img').getAttribute('src');
  const { x, y } = await view.locator('.viewport').boundingBox();
  const offsets = points.map((point) => [point[0] - x, point[1] - y]);
  return JSON.parse(await page.evaluate(readImageColors, JSON.stringify([url, offsets])));
}
