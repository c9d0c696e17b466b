// The main path: an uploaded study gets a result, images and a Colon CAD SR.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import {
  createEmptyStudy,
  drainQueue,
  getMetric,
  getRawMetadata,
  getStoredResult,
  listScratchDirectory,
  uploadAndAnalyze,
} from './archive.mjs';
import { assertMatchesCommandLine, assertNoPluginData, assertResultIsCurrent } from './assertions.mjs';
import { BUILD, createTemporaryDirectory, findFreePort, Orthanc, PLUGIN, runProgram, waitUntil } from './harness.mjs';
import { getCachedPhantom, getSupineFiles } from './phantoms.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

const UNKNOWN_ID = '00000000-00000000-00000000-00000000-00000000';

describe('a study in two positions', () => {
  let orthanc, directory, groundTruth, study, result, report;
  before(async () => {
    [orthanc, directory] = await Promise.all([Orthanc.start({ CheckRevisions: true }), getCachedPhantom()]);
    groundTruth = JSON.parse(fs.readFileSync(path.join(directory, 'truth.json')));
    study = await orthanc.uploadInstances(directory);
    ({ result, report } = await assertResultIsCurrent(orthanc, study, 184));
  });
  after(() => orthanc.kill());

  test('has the same result as the command line', () => assertMatchesCommandLine(orthanc, study, directory));

  test('has its result as an attachment, and marks and size as metadata', async () => {
    assert.equal((await getStoredResult(orthanc, study)).StudyInstanceUID, groundTruth.StudyInstanceUID);
    const getMarks = (series) => series.Candidates.filter((candidate) => candidate.Marked);
    const getMaxDiameter = (candidates) => Math.max(...candidates.map((candidate) => candidate.DiameterMm));
    const allMarks = result.Series.flatMap(getMarks);
    const lesionCount = new Set(allMarks.map((candidate) => candidate.Lesion)).size;
    assert.ok(
      lesionCount >= groundTruth.Series[0].Polyps.length && lesionCount < allMarks.length,
      'matched candidates count as one lesion',
    );
    assert.equal(await getRawMetadata(orthanc, `/studies/${study}`, 4201), String(lesionCount));
    assert.equal(Number(await getRawMetadata(orthanc, `/studies/${study}`, 4202)), getMaxDiameter(allMarks));
    for (const series of result.Series) {
      assert.equal(await getRawMetadata(orthanc, `/series/${series.ID}`, 4200), 'Analyzed');
      assert.equal(
        Number(await getRawMetadata(orthanc, `/series/${series.ID}`, 4202)),
        getMaxDiameter(getMarks(series)),
      );
    }
  });

  test('has an unverified Colon CAD SR', async () => {
    const tags = await orthanc.get(`/instances/${report}/tags?simplify`);
    assert.equal(tags.SOPClassUID, '1.2.840.10008.5.1.4.1.1.88.69');
    assert.equal(tags.VerificationFlag, 'UNVERIFIED');
  });

  test('returns the result of each series', async () => {
    for (const series of result.Series)
      assert.deepEqual(await orthanc.get(`/ctc/series/${series.ID}`), { ...series, ParentStudy: study });
    const { ParentSeries } = await orthanc.get(`/instances/${report}`);
    assert.equal((await orthanc.get(`/ctc/series/${ParentSeries}`)).Status, 'Skipped');
  });

  test('serves its images with an ETag', async () => {
    const uri = `/ctc/studies/${study}/files/1/${result.Series[1].Candidates[0].Id}-height.png`;
    const response = await orthanc.fetch(uri);
    assert.equal(response.headers.get('content-type'), 'image/png');
    assert.equal(Buffer.from(await response.arrayBuffer()).toString('latin1', 1, 4), 'PNG');
    assert.equal(
      (await orthanc.fetch(uri, { headers: { 'If-None-Match': response.headers.get('etag') } })).status,
      304,
    );
    assert.equal((await orthanc.fetch(`/ctc/studies/${study}/files/1/absent.png`)).status, 404);
  });

  test('is not reanalyzed when it is uploaded again', async () => {
    await orthanc.uploadInstances(directory);
    await drainQueue(orthanc);
    assert.equal((await orthanc.waitUntilSettled(study)).ResultId, result.ResultId);
    assert.deepEqual(await orthanc.listSrInstances(study), [report]);
  });

  test('rejects cross-origin POST requests', async () => {
    for (const headers of [
      { Origin: 'http://other.example', 'Content-Type': 'text/plain' },
      { Origin: 'http://other.example', 'Content-Type': 'application/json' },
      { Origin: 'null' },
      { Origin: orthanc.url, 'Sec-Fetch-Site': 'same-site' },
    ])
      for (const uri of [`/ctc/studies/${study}/analyze`, '/ctc/backfill'])
        assert.equal((await orthanc.fetch(uri, { method: 'POST', headers })).status, 403);
    assert.equal((await orthanc.fetch(`/ctc/studies/${study}/analyze`)).status, 405);
    const page = await orthanc.get('/ctc/studies');
    assert.deepEqual([page.Studies[0].Status, page.Studies[0].ResultId], ['Analyzed', result.ResultId]);
    assert.equal(page.Backfill.State, 'Idle');
  });

  test('accepts same-origin POST requests, also behind a proxy', async () => {
    for (const headers of [{ Origin: orthanc.url }, { Origin: 'http://proxy.example', 'X-Ctc-Request': '1' }])
      assert.equal((await orthanc.fetch('/ctc/backfill', { method: 'POST', headers })).status, 200);
  });

  test('is reanalyzed on a POST without a body, and keeps its SR when the findings are the same', async () => {
    const row = await orthanc.post(`/ctc/studies/${study}/analyze`);
    assert.match(row.Status, /Queued|Running/);
    const reanalysis = await assertResultIsCurrent(orthanc, study, 184);
    assert.notEqual(reanalysis.result.ResultId, result.ResultId);
    assert.equal(reanalysis.report, report);
    assert.deepEqual(listScratchDirectory(orthanc), []);
  });

  test('rejects invalid requests with an error message', async () => {
    for (const [method, uri, body, status, message] of [
      ['GET', `/ctc/studies/${UNKNOWN_ID}`, undefined, 404, /Orthanc has no/],
      ['GET', `/ctc/series/${UNKNOWN_ID}`, undefined, 404, /Orthanc has no/],
      ['POST', `/ctc/studies/${UNKNOWN_ID}/analyze`, undefined, 404, /Orthanc has no/],
      ['GET', '/ctc/studies/not-an-id', undefined, 404, /no such route/],
      ['POST', '/ctc/backfill', '{"Outdated"', 400, /malformed/],
      ['POST', '/ctc/backfill', { Outdated: 'yes' }, 400, /true or false/],
      ['POST', '/ctc/backfill', ' '.repeat(2 ** 20 + 1), 413, /larger than/],
    ]) {
      const response = await orthanc.fetch(uri, { method, body });
      assert.equal(response.status, status, uri);
      assert.match((await response.json()).Message, message);
    }
  });
});

test('a truncated slice fails its series, and the reason names the image and the remedy', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const files = await getSupineFiles();
  // Orthanc rejects a truncated file, so the length of the PixelData element is shortened to match.
  const original = fs.readFileSync(files[40]);
  const lengthOffset = original.lastIndexOf(Buffer.from('e07f10004f570000', 'hex')) + 8;
  const truncated = original.subarray(0, lengthOffset + 4 + 1000);
  truncated.writeUInt32LE(1000, lengthOffset);
  const damaged = await orthanc.post('/instances', truncated);
  const result = await orthanc.waitUntilSettled(await orthanc.uploadInstances(files));
  assert.equal(result.Series[0].Status, 'Failed');
  const { SeriesNumber, InstanceNumber } = await orthanc.get(`/instances/${damaged.ID}/simplified-tags`);
  const imageName = `Image ${InstanceNumber} of series ${SeriesNumber} (Orthanc instance ${damaged.ID}) `;
  for (const { Reason } of [result.Series[0], result.Study]) {
    assert.ok(Reason.startsWith(imageName), Reason);
    assert.match(Reason, /\. Delete that instance from Orthanc and send it again from its source\.$/);
  }
  assert.deepEqual(
    [await getMetric(orthanc, 'failed_studies'), await getMetric(orthanc, 'failed_attempts_total')],
    [1, 0],
  );
});

test('other modalities get no plugin data, and the probe skips an ordinary CT', async (t) => {
  const engine = new ScriptedEngine();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path, QuietSeconds: 3600 } });
  const mrStudy = await createEmptyStudy(orthanc, { Modality: 'MR' });
  // With this spacing, the phantom holds a ninth of its gas, which is too little for a colonography.
  const copyDirectory = createTemporaryDirectory();
  const files = (await getSupineFiles()).map((file, i) => {
    fs.copyFileSync(file, path.join(copyDirectory, `${i}.dcm`));
    return path.join(copyDirectory, `${i}.dcm`);
  });
  await runProgram('dcmodify', ['--no-backup', '--modify', 'PixelSpacing=0.5\\0.5', ...files]);
  const ctStudy = await uploadAndAnalyze(orthanc, files);

  const result = await orthanc.waitUntilSettled(ctStudy);
  assert.deepEqual([result.Status, result.Series[0].Status], ['Skipped', 'Skipped']);
  assert.match(result.Series[0].Reason, /gas|colon/i);
  assert.equal(result.Series[0].SliceCount, files.length);
  assert.deepEqual([engine.getAnalysisPids(), await orthanc.listSrInstances(ctStudy)], [[], []]);
  assert.equal((await orthanc.get('/ctc/studies')).Total, 0);
  assert.equal((await orthanc.get('/ctc/studies?status=Skipped')).Studies[0].ID, ctStudy);

  assert.match((await orthanc.get(`/ctc/studies/${mrStudy}`)).Series[0].Reason, /MR/);
  await assertNoPluginData(orthanc, mrStudy);
});

test('a running analysis reports progress, has low priority and owner-only scratch files, and does not block ingest', async (t) => {
  const engine = new ScriptedEngine().setHook(
    `echo '{"Series":1,"SeriesCount":2,"SeriesInstanceUID":"1.2.3","Stage":"Reading"}' >&2; while :; do sleep 0.1; done`,
  );
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path, Niceness: undefined, Workers: 1 } });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  const pid = await engine.waitForStart();
  const queuedStudy = await createEmptyStudy(orthanc, { Modality: 'CT' });
  assert.equal((await orthanc.get(`/ctc/studies/${queuedStudy}`)).Series[0].Status, 'Queued');
  await waitUntil('progress', async () => {
    const { Studies } = await orthanc.get('/ctc/studies?status=Running');
    return Studies[0]?.Progress?.Fraction === 0.5;
  });
  assert.equal((await orthanc.get(`/ctc/studies/${study}`)).Series[0].Status, 'Running');
  assert.deepEqual([await getMetric(orthanc, 'queue_length'), await getMetric(orthanc, 'running')], [1, 1]);

  const getNiceness = (processId) =>
    Number(fs.readFileSync(`/proc/${processId}/stat`, 'utf8').split(') ')[1].split(' ')[16]);
  assert.equal(getNiceness(pid), Math.min(getNiceness(orthanc.process.pid) + 10, 19));
  const { stdout } = await runProgram('find', [orthanc.scratchDirectory, '-mindepth', '1', '-printf', '%y %m\n']);
  // The instances are symbolic links into the storage area, and the mode of a link has no effect.
  assert.deepEqual(new Set(stdout.trim().split('\n')), new Set(['d 700', 'f 600', 'l 777']));
});

test('no result is stored before QuietSeconds has elapsed', async (t) => {
  const QuietSeconds = 2;
  const orthanc = await Orthanc.startForTest(t, { Ctc: { QuietSeconds } });
  // The analysis starts up to 1 s before QuietSeconds elapses, and skips a single slice in far less time than that.
  const slice = (await getSupineFiles()).slice(0, 1);
  const startMs = Date.now();
  assert.equal((await orthanc.waitForAnalysis(await orthanc.uploadInstances(slice))).Status, 'Skipped');
  assert.ok(Date.now() - startMs >= QuietSeconds * 1000);
});

test('the installed plugin finds its engine through a symlink, analyzes a study received by C-STORE, and exports only its entry points', async (t) => {
  const prefix = createTemporaryDirectory();
  await runProgram('cmake', ['--install', BUILD, '--prefix', prefix]);
  const link = path.join(createTemporaryDirectory(), 'libOrthancCtc.so');
  fs.symlinkSync(path.join(prefix, 'lib/libOrthancCtc.so'), link);
  const DicomPort = await findFreePort();
  const orthanc = await Orthanc.startForTest(t, { Plugins: [link], DicomServerEnabled: true, DicomPort });
  const env = { ...process.env, TCP_NODELAY: '1' };
  await runProgram('storescu', ['127.0.0.1', String(DicomPort), ...(await getSupineFiles())], { env });
  await assertResultIsCurrent(orthanc, (await orthanc.get('/studies'))[0], 92);

  const { stdout } = await runProgram('nm', ['--dynamic', '--defined-only', '--just-symbols', PLUGIN]);
  assert.deepEqual(
    stdout.trim().split('\n'),
    ['Finalize', 'GetName', 'GetVersion', 'Initialize'].map((name) => `OrthancPlugin${name}`),
  );
});

test("the routes require Orthanc's authentication", async (t) => {
  const orthanc = await Orthanc.startForTest(t, { AuthenticationEnabled: true, RegisteredUsers: { reader: 'secret' } });
  assert.equal((await fetch(`${orthanc.url}/ctc/studies`)).status, 401);
  assert.equal((await orthanc.get('/ctc/studies')).Total, 0);
});
