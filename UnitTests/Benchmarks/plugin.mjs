// Benchmarks of the plugin and its REST API. Each returns rows of the result table.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { fillWorklist, getMetric, uploadAndAnalyze } from '../Integration/archive.mjs';
import { findFreePort, listDicomFiles, Orthanc, runProgram, waitUntil } from '../Integration/harness.mjs';
import {
  createInfoRow,
  createPairedRatioRow,
  createTimeRatioRow,
  getTranscodedScan,
  getUncompressedScan,
  measureAlternately,
  measureAnalysis,
  measureSeconds,
  measureWithRotation,
  options,
  REAL_SERIES,
  reducedRepeatCount,
} from './measurement.mjs';

/** The plugin's default settings, which the test harness overrides. */
const DEFAULT_SETTINGS = { QuietSeconds: 2, Niceness: undefined };
/** Short enough to add little latency, and long enough that polling does not slow the analysis. */
const POLL_INTERVAL_MS = 20;
const BACKFILL_POLL_INTERVAL_MS = 100;
const PAGES_PER_REPEAT = 10;

const startOrthanc = (settings, config) =>
  Orthanc.start({ StableAge: 60, Ctc: { ...DEFAULT_SETTINGS, ...settings }, ...config });

const readInstances = async (name) =>
  listDicomFiles(await getUncompressedScan(name)).map((file) => fs.readFileSync(file));

/** Calls `triggerAnalysis`, and returns the seconds from its completion until analyses_total increases. */
async function measureAnalysisWait(orthanc, triggerAnalysis) {
  const initialCount = await getMetric(orthanc, 'analyses_total');
  await triggerAnalysis();
  return measureSeconds(async () => {
    while ((await getMetric(orthanc, 'analyses_total')) === initialCount) await delay(POLL_INTERVAL_MS);
  });
}

const reanalyzeStudy = (orthanc, study) =>
  measureAnalysisWait(orthanc, () => orthanc.post(`/ctc/studies/${study}/analyze`));

export async function benchmarkSkip() {
  const orthanc = await startOrthanc({ AutoAnalyze: false });
  const jobs = [];
  for (const [name, expectedStatus] of [
    ['not-ctc-abdomen', 'Skipped'],
    ['b-supine', 'Analyzed'],
  ]) {
    const study = await uploadAndAnalyze(orthanc, await getUncompressedScan(name));
    if ((await orthanc.waitForAnalysis(study)).Status !== expectedStatus)
      throw new Error(`${name} was not ${expectedStatus}`);
    jobs.push(async () => {
      await reanalyzeStudy(orthanc, study);
      return { seconds: (await getMetric(orthanc, 'last_duration_ms')) / 1000 };
    });
  }
  const [skipped, analyzed] = await measureAlternately(reducedRepeatCount, ...jobs);
  await orthanc.kill();
  return [createTimeRatioRow('Skipping an ordinary CT, against an analysis', skipped.seconds, analyzed.seconds, 0.1)];
}

export async function benchmarkLatency() {
  const orthanc = await startOrthanc();
  const [directory, instances] = [await getUncompressedScan('b-supine'), await readInstances('b-supine')];
  async function measureThroughOrthanc() {
    let study;
    const arrivalSeconds = await measureAnalysisWait(
      orthanc,
      async () => (study = await orthanc.uploadInstances(instances)),
    );
    const requestSeconds = await measureSeconds(() => reanalyzeStudy(orthanc, study));
    await orthanc.delete(`/studies/${study}`);
    return { arrivalSeconds: arrivalSeconds - DEFAULT_SETTINGS.QuietSeconds, requestSeconds };
  }
  const measureCommandLine = async () => ({ seconds: (await measureAnalysis(directory)).seconds });
  const [plugin, commandLine] = await measureAlternately(options.repeats, measureThroughOrthanc, measureCommandLine);
  await orthanc.kill();
  const name = 'Last image to result, less the quiet period, against the command line';
  return [
    createTimeRatioRow(name, plugin.arrivalSeconds, commandLine.seconds, 1.3),
    createInfoRow('Request to result, against the command line', plugin.requestSeconds, commandLine.seconds),
  ];
}

const getBacklog = async (orthanc) =>
  (await getMetric(orthanc, 'queue_length')) + (await getMetric(orthanc, 'running'));

/** Upload times vary by 10%, which is more than the overhead that the target allows the idle plugin. */
const UPLOADS_PER_REPEAT = 4;

/** Measures `uploadSeries(server)`, which stores a-supine, without the plugin and with it idle and analyzing. */
async function measureIngest(protocol, uploadSeries) {
  const createDicomConfig = async () => ({ DicomServerEnabled: true, DicomPort: await findFreePort() });
  const plainServer = await startOrthanc({}, { Plugins: [], ...(await createDicomConfig()) });
  // The idle server is separate: an analysis evicts the caches, which must slow only the analyzing server's uploads.
  const idleServer = await startOrthanc({}, await createDicomConfig());
  const orthanc = await startOrthanc({}, await createDicomConfig());
  // Each server stores the same study, so that their databases are comparable. With two positions, its analysis
  // outlasts an upload.
  let existingStudy;
  for (const server of [plainServer, idleServer, orthanc]) {
    for (const name of ['b-supine', 'b-prone'])
      existingStudy = await server.uploadInstances(await getUncompressedScan(name));
    if (server !== plainServer) await server.waitForAnalysis(existingStudy);
  }

  // No other request is sent during an upload, since its cost would be attributed to the plugin.
  async function measureUpload(server, verifyUpload) {
    const seconds = await measureSeconds(() => uploadSeries(server));
    await verifyUpload?.();
    await server.delete(`/studies/${(await server.get('/studies')).find((study) => study !== existingStudy)}`);
    if (server !== plainServer) await waitUntil('the plugin to be idle', async () => (await getBacklog(server)) === 0);
    return { seconds };
  }
  async function measureUploadDuringAnalysis() {
    const initialCount = await getMetric(orthanc, 'analyses_total');
    await orthanc.post(`/ctc/studies/${existingStudy}/analyze`);
    return measureUpload(orthanc, async () => {
      if ((await getMetric(orthanc, 'analyses_total')) > initialCount)
        throw new Error('The analysis ended before the upload');
    });
  }
  const [plain, idle, busy] = await measureWithRotation(
    UPLOADS_PER_REPEAT * options.repeats,
    () => measureUpload(plainServer),
    () => measureUpload(idleServer),
    measureUploadDuringAnalysis,
  );
  await Promise.all([plainServer.kill(), idleServer.kill(), orthanc.kill()]);
  return [
    createPairedRatioRow(`Ingest by ${protocol} with the plugin idle, against Orthanc alone`, idle, plain, 1.05),
    createPairedRatioRow(`Ingest by ${protocol} while it analyses`, busy, plain, 1.25),
  ];
}

export async function benchmarkIngest() {
  const [files, instances] = [listDicomFiles(await getUncompressedScan('a-supine')), await readInstances('a-supine')];
  // Without TCP_NODELAY, DCMTK (in storescu and in Orthanc) waits about 40 ms per image, which would hide any overhead.
  process.env.TCP_NODELAY = '1';
  const sendByCStore = (server) => runProgram('storescu', ['127.0.0.1', String(server.config.DicomPort), ...files]);
  return [
    ...(await measureIngest('REST', (server) => server.uploadInstances(instances))),
    ...(await measureIngest('C-STORE', sendByCStore)),
  ];
}

export async function benchmarkBackfill() {
  const orthanc = await startOrthanc({ AutoAnalyze: false });
  const directories = [];
  for (const name of REAL_SERIES) directories.push(await getUncompressedScan(name));
  for (const directory of directories) await orthanc.uploadInstances(directory);
  const studies = await orthanc.get('/studies');
  async function measureCommandLine() {
    let seconds = 0;
    for (const directory of directories) seconds += (await measureAnalysis(directory)).seconds;
    return { seconds };
  }
  async function measureBackfill() {
    const seconds = await measureSeconds(async () => {
      await orthanc.post('/ctc/backfill');
      while ((await orthanc.get('/ctc/backfill')).State !== 'Done') await delay(BACKFILL_POLL_INTERVAL_MS);
    });
    const { Total } = await orthanc.get('/ctc/studies?status=Analyzed');
    if (Total !== studies.length) throw new Error('The backfill did not analyze every study');
    for (const study of studies)
      for (const item of ['metadata/4203', 'attachments/4200', 'attachments/4201'])
        await orthanc.delete(`/studies/${study}/${item}`);
    return { seconds };
  }
  const [commandLine, backfill] = await measureAlternately(reducedRepeatCount, measureCommandLine, measureBackfill);
  await orthanc.kill();
  const name = 'Backfill of the four series, against the command line';
  return [createTimeRatioRow(name, backfill.seconds, commandLine.seconds, 1.15)];
}

/** Returns the seconds until the first byte of the body of `uri`. It then downloads the rest. */
async function measureFirstByte(orthanc, uri) {
  let response;
  const seconds = await measureSeconds(async () => {
    [response] = await once(http.get(orthanc.url + uri, { agent: false }), 'response');
    await once(response, 'readable');
  });
  if (response.statusCode !== 200) throw new Error(`GET ${uri}: ${response.statusCode}`);
  await finished(response.resume());
  return { seconds };
}

/** Measures the first request for b-supine after its analysis, and after a restart, which empties the cache. */
async function measureVolumeRequests(syntaxName, directory) {
  const orthanc = await startOrthanc({ AutoAnalyze: false });
  const study = await uploadAndAnalyze(orthanc, directory);
  const [, , zMm] = (await orthanc.waitForAnalysis(study)).Series[0].Candidates[0].Center;
  const uri = `/ctc/studies/${study}/volumes/0?first=${zMm}`;
  const uncompressedDirectory = await getUncompressedScan('b-supine');
  const [analysis, cold, cached] = await measureAlternately(
    reducedRepeatCount,
    async () => ({ seconds: (await measureAnalysis(uncompressedDirectory)).seconds }),
    async () => {
      await orthanc.kill();
      await orthanc.start();
      return measureFirstByte(orthanc, `${uri}&count=1`);
    },
    async () => {
      await reanalyzeStudy(orthanc, study);
      return measureFirstByte(orthanc, uri);
    },
  );
  await orthanc.kill();
  const reference = 'against an uncompressed analysis';
  return [
    createTimeRatioRow(
      `First byte of an analysed volume, ${syntaxName}, ${reference}`,
      cached.seconds,
      analysis.seconds,
      0.33,
    ),
    createInfoRow(`One slice of an uncached volume, ${syntaxName}, ${reference}`, cold.seconds, analysis.seconds),
  ];
}

export async function benchmarkVolumeCache() {
  return [
    ...(await measureVolumeRequests('uncompressed', await getUncompressedScan('b-supine'))),
    ...(await measureVolumeRequests('JPEG 2000', await getTranscodedScan('b-supine', 'j2k'))),
  ];
}

export async function benchmarkWorklist() {
  const [servers, jobs] = [[], []];
  for (const studyCount of [10_000, 100]) {
    const orthanc = await Orthanc.start();
    await fillWorklist(orthanc, studyCount);
    servers.push(orthanc);
    jobs.push(async () => ({ seconds: await measureSeconds(() => orthanc.get('/ctc/studies')) }));
  }
  const [largeArchive, smallArchive] = await measureAlternately(PAGES_PER_REPEAT * options.repeats, ...jobs);
  await Promise.all(servers.map((orthanc) => orthanc.kill()));
  return [
    createTimeRatioRow(
      'A worklist page among 10,000 studies, against 100',
      largeArchive.seconds,
      smallArchive.seconds,
      2,
    ),
  ];
}
