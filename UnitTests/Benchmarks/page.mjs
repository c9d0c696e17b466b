// Benchmarks of the study page, on a real study in two positions.
import { launchBrowser, getStudyUrl, runInPage } from '../Browser/browser.mjs';
import { uploadAndAnalyze } from '../Integration/archive.mjs';
import { computeDistance } from '../Integration/geometry.mjs';
import { ENGINE, listDicomFiles, Orthanc, runProgram } from '../Integration/harness.mjs';
import { Reader } from '../Integration/reader.mjs';
import {
  measureAlternately,
  measureAnalysis,
  createMaxRow,
  options,
  getUncompressedScan,
  measureSeconds,
  createTimeRatioRow,
} from './measurement.mjs';

/** The minimum distance from every stored candidate, so that Add measures the point instead of accepting a candidate. */
const CLEARANCE_MM = 20;

/** Runs in the browser. Waits until `selector` and all visible images are rendered, and returns the time and bytes. */
async function waitForRender(selector) {
  const isInViewport = ({ top, bottom }) => top < innerHeight && bottom > 0;
  // An SVG <image> has no `complete` property, so its resource timing entry is checked instead.
  const isLoaded = (image) =>
    image.complete ?? performance.getEntriesByName(new URL(image.href.baseVal, location.href).href).length > 0;
  const isPending = (image) =>
    !isLoaded(image) && image.checkVisibility() && isInViewport(image.getBoundingClientRect());
  const deadline = performance.now() + 60_000;
  do if ((await new Promise(requestAnimationFrame)) > deadline) throw new Error(`The page never showed ${selector}`);
  while (!document.querySelector(selector) || [...document.querySelectorAll('img, image')].some(isPending));
  await new Promise(requestAnimationFrame);
  const bytes = performance.getEntries().reduce((total, entry) => total + (entry.transferSize ?? 0), 0);
  return { seconds: performance.now() / 1000, bytes };
}

async function measureFirstScreen(browser, url, selector) {
  let sample;
  await runInPage(browser, url, async (page) => (sample = await page.evaluate(waitForRender, selector)));
  return sample;
}

const STUDY_PAGE_SELECTOR = 'body:has(.overview image):has(.thumbnails img)';

async function measureNextLesion(browser, url) {
  let seconds;
  await runInPage(browser, url, async (page) => {
    await page.evaluate(waitForRender, STUDY_PAGE_SELECTOR);
    seconds = await measureSeconds(async () => {
      await page.keyboard.press('n');
      await page.evaluate(waitForRender, 'article[aria-label="Lesion 2"][aria-current=true]');
    });
  });
  return { seconds };
}

const runMeasureCommand = (directory, point) => runProgram(ENGINE, ['measure', directory, `--point=${point}`]);

/** Returns the center of a candidate that `seriesResult` does not list and that `ctc-cad measure` can measure. */
async function findUnlistedCandidate(seriesResult, directory) {
  const { series } = await measureAnalysis(directory, '--threshold=0');
  const isUnlisted = ({ Center }) =>
    seriesResult.Candidates.every((listed) => computeDistance(listed.Center, Center) > CLEARANCE_MM);
  for (const { Center } of series.Candidates.filter(isUnlisted))
    if (await runMeasureCommand(directory, Center).catch(() => false)) return Center;
  throw new Error('No unlisted candidate can be measured');
}

async function benchmarkClickMeasurement(orthanc, study, seriesResult, directory) {
  const point = await findUnlistedCandidate(seriesResult, directory);
  const reader = new Reader(orthanc, study);
  async function measureRestRequest() {
    const action = { Action: 'Add', Series: 0, Point: point, Revision: (await reader.getReview()).Revision };
    let review;
    const seconds = await measureSeconds(async () => (review = await orthanc.post(reader.uri, action)));
    await reader.applyAction({ Action: 'Remove', Lesion: review.Added });
    return { seconds };
  }
  const measureCommand = async () => ({ seconds: await measureSeconds(() => runMeasureCommand(directory, point)) });
  const [restCost, commandCost] = await measureAlternately(options.repeats, measureRestRequest, measureCommand);
  return [
    createMaxRow('Measuring from a click, by REST', restCost.seconds, 0.5, ' s'),
    createMaxRow('`measure`', commandCost.seconds, 0.5, ' s'),
  ];
}

export async function benchmarkPage() {
  const directories = { Supine: await getUncompressedScan('b-supine'), Prone: await getUncompressedScan('b-prone') };
  const [orthanc, browser] = [await Orthanc.start({ Ctc: { AutoAnalyze: false } }), await launchBrowser()];
  const study = await uploadAndAnalyze(orthanc, Object.values(directories).flatMap(listDicomFiles));
  const [seriesResult] = (await orthanc.waitUntilSettled(study)).Series;
  const url = getStudyUrl(orthanc, study);
  const [viewerCost, explorerCost, nextLesionCost] = await measureAlternately(
    options.repeats,
    () => measureFirstScreen(browser, url, STUDY_PAGE_SELECTOR),
    () =>
      measureFirstScreen(
        browser,
        `${orthanc.url}/app/explorer.html#series?uuid=${seriesResult.ID}`,
        '#list-instances li a',
      ),
    () => measureNextLesion(browser, url),
  );
  await browser.close();
  const rows = [
    createMaxRow('Study page, first screen with pictures', viewerCost.bytes / 1000, 500, ' kB'),
    createTimeRatioRow('The same, against Orthanc Explorer’s series page', viewerCost.seconds, explorerCost.seconds, 1),
    createMaxRow('Moving to the next lesion', nextLesionCost.seconds, 0.1, ' s'),
    ...(await benchmarkClickMeasurement(orthanc, study, seriesResult, directories[seriesResult.Position])),
  ];
  await orthanc.kill();
  return rows;
}
