// Benchmarks of the inspector against the build in `options.reference`. Each selector matches in both versions.
import { getStudyUrl, launchBrowser, runInPage } from '../Browser/browser.mjs';
import { uploadAndAnalyze } from '../Integration/archive.mjs';
import { BUILD, listDicomFiles, Orthanc } from '../Integration/harness.mjs';
import {
  createMinRow,
  createTimeRatioRow,
  formatDuration,
  formatNumber,
  getUncompressedScan,
  measureAlternately,
  options,
} from './measurement.mjs';

/** Each matches once the canvas in it has been given its image. */
export const FIRST_SLICE = '[aria-label=Axial]:has(canvas):not(:has(p.slice-gap, p.absence))';
export const ALL_SLICES = `.inspector:not(:has(progress)) ${FIRST_SLICE}`;
export const WALL = '[aria-label=Endoluminal] [aria-busy=false]:has(.overlay)';

export const SLOW_NETWORK = { offline: false, latency: 5, downloadThroughput: 50e6 / 8, uploadThroughput: 50e6 / 8 };
const FLIGHT_RANGE_MM = [500, 600];
const SCROLL_STEP_COUNT = 60;

/** Runs in the browser. Returns the seconds from the next click until the canvas in `selector` is on the screen. */
async function measureClickToPixels(selector) {
  const click = await new Promise((resolve) => addEventListener('click', resolve, { capture: true, once: true }));
  do if ((await new Promise(requestAnimationFrame)) > click.timeStamp + 120_000) throw new Error(`No ${selector}`);
  while (!document.querySelector(selector));
  // Drawing is asynchronous. Reading a pixel waits for it, and the next frame starts after this one has been painted.
  const canvas = document.querySelector(selector).querySelector('canvas');
  const gl = canvas.getContext('webgl2');
  if (gl) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  else canvas.getContext('2d').getImageData(0, 0, 1, 1);
  await new Promise(requestAnimationFrame);
  return (performance.now() - click.timeStamp) / 1000;
}

/** Clicks the first thumbnail as soon as it is there, and returns the seconds until `selector` is on the screen. */
export async function openLesion(page, selector, network) {
  if (network) await (await page.context().newCDPSession(page)).send('Network.emulateNetworkConditions', network);
  const thumbnail = page.getByAltText('Axial CT').first();
  await thumbnail.waitFor();
  const [seconds] = await Promise.all([page.evaluate(measureClickToPixels, selector), thumbnail.click()]);
  return seconds;
}

/** Runs in the browser. Returns true once requests for `count` different matches of `pattern` have completed. */
function hasLoadedResources([pattern, count]) {
  const matches = performance.getEntriesByType('resource').flatMap(({ name }) => pattern.exec(name) ?? []);
  return new Set(matches).size >= count;
}

/** Waits until both positions have loaded and, in a version with coverage, that of `sideCount` sides is up to date. */
async function waitUntilIdle(page, sideCount = 1) {
  for (const selector of [ALL_SLICES, WALL])
    await page
      .locator(selector)
      .nth(sideCount - 1)
      .waitFor();
  await page.waitForFunction(hasLoadedResources, [/volumes\/\d+(?!.*count)/, 2]);
  if ((await page.locator('.coverage').count()) === 0) return;
  await page.waitForFunction(hasLoadedResources, [/unfolded\/\d+/, sideCount]);
  await page.getByText(/^\d+ missed/).waitFor();
}

/** Runs in the browser. Flies from the current position to `endMm`, and returns the mean seconds per frame. */
async function measureFlightFrames(endMm) {
  const slider = document.querySelector('[aria-label="Distance from the anus"]');
  const button = [...document.querySelectorAll('button')].find(({ textContent }) => textContent.includes('To cecum'));
  button.click();
  const startTime = await new Promise(requestAnimationFrame);
  let frameCount = 0;
  for (; slider.valueAsNumber < endMm; frameCount++) await new Promise(requestAnimationFrame);
  return (performance.now() - startTime) / 1000 / frameCount;
}

/** Returns the seconds per frame of a flight at the fast speed, with the planes following it. */
export async function measureFlight(page) {
  await openLesion(page, WALL);
  await waitUntilIdle(page);
  await page.getByLabel('Speed').selectOption('Fast');
  await page.getByLabel('Distance from the anus').fill(String(FLIGHT_RANGE_MM[0]));
  return page.evaluate(measureFlightFrames, FLIGHT_RANGE_MM[1]);
}

/**
 * Runs in the browser. Presses the down key at the start of each frame, and returns the mean seconds until that frame
 * has been painted. The interval between frames would show only the display's refresh rate.
 */
async function measureScrollSteps(stepCount) {
  let totalMs = 0;
  for (let step = 0; step < stepCount; step++) {
    await new Promise(requestAnimationFrame);
    const startTime = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true }));
    await scheduler.postTask(() => {}, { priority: 'user-blocking' });
    totalMs += performance.now() - startTime;
  }
  return totalMs / 1000 / stepCount;
}

/** Returns the seconds per axial slice, in the default layout or, if `isPaired`, in both positions side by side. */
export async function measureScrolling(page, isPaired) {
  await openLesion(page, WALL);
  if (isPaired) await page.keyboard.press('7');
  await waitUntilIdle(page, isPaired ? 2 : 1);
  await page.getByLabel('Axial', { exact: true }).first().hover();
  const sliders = await page.getByLabel('Axial slice').all();
  const readIndices = () => Promise.all(sliders.map(async (slider) => Number(await slider.inputValue())));
  const startIndices = await readIndices();
  const seconds = await page.evaluate(measureScrollSteps, SCROLL_STEP_COUNT);
  if ((await readIndices()).some((index, side) => Math.abs(startIndices[side] - index - SCROLL_STEP_COUNT) > 1))
    throw new Error(`An axial plane did not scroll by ${SCROLL_STEP_COUNT} slices`);
  return seconds;
}

async function startServer(buildDirectory, files) {
  const orthanc = await Orthanc.startWithBuild(buildDirectory, { Ctc: { AutoAnalyze: false } });
  const study = await uploadAndAnalyze(orthanc, files);
  await orthanc.waitUntilSettled(study);
  return { orthanc, url: getStudyUrl(orthanc, study) };
}

function createSpeedupRow(name, [seconds, referenceSeconds]) {
  const detail = `${formatDuration(seconds)} against ${formatDuration(referenceSeconds)}`;
  return createMinRow(`${name}: speed against the reference`, referenceSeconds / seconds, 4, '×', detail);
}

function createFrameRateRow(name, [seconds, referenceSeconds]) {
  const detail = `${formatNumber(1 / seconds)} against ${formatNumber(1 / referenceSeconds)} frames a second`;
  return createMinRow(name, referenceSeconds / seconds, 1, '×', detail);
}

export async function benchmarkInspector() {
  if (!options.reference) throw new Error('The group needs --reference DIR, the build to compare with');
  const files = [await getUncompressedScan('b-supine'), await getUncompressedScan('b-prone')].flatMap(listDicomFiles);
  const servers = [await startServer(BUILD, files), await startServer(options.reference, files)];
  const [browser, webGlBrowser] = [await launchBrowser(), await launchBrowser({ webGl: true })];

  /** Calls `measurePage(page, isReference)` in new tabs of each build in turn, and returns the two medians. */
  async function compareBuilds(tabBrowser, measurePage) {
    const jobs = servers.map(({ url }, index) => async () => {
      let seconds;
      await runInPage(tabBrowser, url, async (page) => (seconds = await measurePage(page, index === 1)));
      return { seconds };
    });
    return (await measureAlternately(options.repeats, ...jobs)).map(({ seconds }) => seconds);
  }
  const compareOpening = (tabBrowser, selector, network) =>
    compareBuilds(tabBrowser, (page) => openLesion(page, selector, network));
  const rows = [
    createSpeedupRow('A lesion’s first slice', await compareOpening(browser, FIRST_SLICE)),
    createSpeedupRow('The same over 50 Mbit/s', await compareOpening(browser, FIRST_SLICE, SLOW_NETWORK)),
    createSpeedupRow('A lesion’s 3D view, without a GPU', await compareOpening(webGlBrowser, WALL)),
    createSpeedupRow('The same over 50 Mbit/s', await compareOpening(webGlBrowser, WALL, SLOW_NETWORK)),
    createTimeRatioRow('All slices: time against the reference', ...(await compareOpening(browser, ALL_SLICES)), 1),
    createFrameRateRow(
      'Flight without a GPU: frame rate against the reference',
      await compareBuilds(webGlBrowser, measureFlight),
    ),
    createTimeRatioRow(
      'Scrolling both positions: time against one position in the reference',
      ...(await compareBuilds(webGlBrowser, (page, isReference) => measureScrolling(page, !isReference))),
      1,
    ),
  ];
  await Promise.all([browser.close(), webGlBrowser.close(), ...servers.map(({ orthanc }) => orthanc.kill())]);
  return rows;
}
