// Benchmarks of signing, of a review with ten times the usual size, and of the unfolded view, on a real study.
import { getStudyUrl, launchBrowser, locateButton, locatePane, runInPage } from '../Browser/browser.mjs';
import { uploadAndAnalyze } from '../Integration/archive.mjs';
import { listDicomFiles, Orthanc } from '../Integration/harness.mjs';
import { Reader } from '../Integration/reader.mjs';
import {
  createInfoRow,
  createMaxRow,
  createMinRow,
  createTimeRatioRow,
  formatDuration,
  getUncompressedScan,
  measureAlternately,
  measureAnalysis,
  measureSeconds,
  options,
  reducedRepeatCount,
} from './measurement.mjs';

const CONFIG = { Ctc: { AutoAnalyze: false } };
const USUAL_LESION_COUNT = 10;
/** Each lesion gets this many corrections, which lengthen the audit trail. */
const EDITS_PER_LESION = 2;
/** Added lesions are this far apart, so that none is a possible duplicate. */
const LESION_SPACING_MM = 30;

/** Uploads and analyzes both positions of the study, and returns its Reader. */
async function createReader(orthanc) {
  const directories = [await getUncompressedScan('b-supine'), await getUncompressedScan('b-prone')];
  const study = await uploadAndAnalyze(orthanc, directories.flatMap(listDicomFiles));
  await orthanc.waitUntilSettled(study);
  return new Reader(orthanc, study);
}

/** Returns a job that accepts every mark and times signing. Each run corrects a lesion, so that it can sign again. */
function createSigningJob(reader) {
  let diameterMm = 6;
  return async () => {
    const { Lesions } = await reader.getReview();
    await reader.applyAction({ Action: 'Correct', Lesion: Lesions[0].Id, DiameterMm: diameterMm++ });
    for (const { Id, Marked } of Lesions) if (Marked) await reader.applyAction({ Action: 'Accept', Lesion: Id });
    const { NeedsAmendmentReason } = await reader.getReview();
    const action = { Action: 'Sign', Signer: 'Reader', WholeColonRead: true };
    if (NeedsAmendmentReason) action.AmendmentReason = 'Measured again';
    return { seconds: await measureSeconds(() => reader.applyAction(action)) };
  };
}

export async function benchmarkSigning() {
  if (options.reference === undefined) throw new Error('Signing is compared with the build in --reference');
  const servers = [await Orthanc.start(CONFIG), await Orthanc.startWithBuild(options.reference, CONFIG)];
  const jobs = [createSigningJob(await createReader(servers[0])), createSigningJob(await createReader(servers[1]))];
  const [{ seconds }, reference] = await measureAlternately(options.repeats, ...jobs);
  await Promise.all(servers.map((orthanc) => orthanc.kill()));
  const detail = `${formatDuration(seconds)} against ${formatDuration(reference.seconds)}`;
  return [
    createMinRow(
      'Signing, with SR, PDF and key images: faster than 0.1.0',
      reference.seconds / seconds,
      3,
      '×',
      detail,
    ),
  ];
}

/** Adds and edits the lesions from `firstIndex` to before `endIndex`, on a grid in the first series. */
async function addLesions(reader, firstIndex, endIndex) {
  const [{ Geometry }] = (await reader.orthanc.get(`/ctc/studies/${reader.study}`)).Series;
  for (let index = firstIndex; index < endIndex; index++) {
    const cell = [2 + Math.floor(index / 10), 1, 1 + (index % 10)];
    const Point = Geometry.Origin.map((origin, axis) => origin + LESION_SPACING_MM * cell[axis]);
    const { Added } = await reader.applyAction({ Action: 'Add', Series: 0, Point, DiameterMm: 6 });
    for (let edit = 1; edit <= EDITS_PER_LESION; edit++)
      await reader.applyAction({ Action: 'Correct', Lesion: Added, DiameterMm: 6 + edit / 2 });
  }
}

/** Returns the name and the median seconds of each request on the review of `reader`. */
async function measureReview(reader) {
  const [{ Id, Sightings }] = (await reader.getReview()).Lesions;
  const createJob = (task) => async () => ({ seconds: await measureSeconds(task) });
  const click = { Series: Sightings[0].Series, Point: Sightings[0].Center };
  let diameterMm = 30;
  const jobs = {
    'reading it, with the report’s text': createJob(() => reader.getReview()),
    'reading it, and a correction': createJob(() =>
      reader.applyAction({ Action: 'Correct', Lesion: Id, DiameterMm: diameterMm++ }),
    ),
    'measuring from a click': createJob(() => reader.orthanc.post(`${reader.uri}/measure`, click)),
    signing: createSigningJob(reader),
  };
  const costs = await measureAlternately(reducedRepeatCount, ...Object.values(jobs));
  return Object.keys(jobs).map((name, i) => ({ name, ...costs[i] }));
}

export async function benchmarkLargeReview() {
  const orthanc = await Orthanc.start(CONFIG);
  const reader = await createReader(orthanc);
  await addLesions(reader, 0, USUAL_LESION_COUNT);
  const usualCosts = await measureReview(reader);
  await addLesions(reader, USUAL_LESION_COUNT, 10 * USUAL_LESION_COUNT);
  const largeCosts = await measureReview(reader);
  await orthanc.kill();
  return largeCosts.map(({ name, seconds }, i) =>
    createTimeRatioRow(`A review with 100 added lesions against 10: ${name}`, seconds, usualCosts[i].seconds, 10),
  );
}

/** Runs in the browser. Returns the seconds from a click on `button` until a frame has shown one strip, and two. */
async function measureStrips(button) {
  const start = performance.now();
  async function waitForStrips(count) {
    do if ((await new Promise(requestAnimationFrame)) > start + 60_000) throw new Error(`No ${count} strips appeared`);
    while (document.querySelectorAll('.unfolded .strip').length < count);
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
  }
  button.click();
  return { first: await waitForStrips(1), both: await waitForStrips(2) };
}

/** Opens the unfolded view in a new page, leaves it, and opens it again. Without WebGL, nothing has unfolded before. */
async function measureUnfoldedView(browser, url) {
  let cost;
  await runInPage(browser, url, async (page) => {
    await page.getByRole('tab', { name: 'Inspect' }).click();
    await locatePane(page, 'Axial')
      .getByText(/image \d+/)
      .waitFor();
    await page.getByLabel('Images loaded').first().waitFor({ state: 'detached' });
    cost = await locateButton(page, 'Unfolded').evaluate(measureStrips);
    await locateButton(page, 'Lesion').click();
    await locatePane(page, 'Unfolded colon').waitFor({ state: 'detached' });
    cost.again = (await locateButton(page, 'Unfolded').evaluate(measureStrips)).both;
  });
  return cost;
}

export async function benchmarkUnfolded() {
  const [orthanc, browser] = [await Orthanc.start(CONFIG), await launchBrowser()];
  const url = getStudyUrl(orthanc, (await createReader(orthanc)).study);
  const directory = await getUncompressedScan('b-supine');
  const [analysis, cold, cached] = await measureAlternately(
    reducedRepeatCount,
    async () => ({ seconds: (await measureAnalysis(directory)).seconds }),
    async () => {
      // A restart empties the plugin's cache.
      await orthanc.kill();
      await orthanc.start();
      return measureUnfoldedView(browser, url);
    },
    () => measureUnfoldedView(browser, url),
  );
  await Promise.all([browser.close(), orthanc.kill()]);
  return [
    createTimeRatioRow('The unfolded view’s first screen, against one analysis', cold.first, analysis.seconds, 1),
    createInfoRow('The same, until it shows both positions', cold.both, analysis.seconds),
    createInfoRow('The same in another browser, from the plugin’s cache', cached.first, analysis.seconds),
    createMaxRow('Opening the unfolded view again', cold.again, 0.2, ' s'),
  ];
}
