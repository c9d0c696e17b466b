// When images are added, overwritten or deleted, the result and the SR are updated and never refer to deleted images.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import {
  createEmptyStudy,
  drainQueue,
  getMetric,
  getStoredResult,
  uploadAndAnalyze,
  writeLuaScript,
} from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { getFilesByPosition, getSupineFiles } from './phantoms.mjs';
import { isProcessAlive, ScriptedEngine } from './scripted-engine.mjs';

/** Polls only Orthanc's core API, so the plugin must detect the change without a request. */
const waitForReplacedSr = (orthanc, study, report) =>
  waitUntil('a new SR', async () => (await orthanc.listSrInstances(study)).some((id) => id !== report));

test('the result and the SR track a partial upload, a second series, and deletions', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const { supine, prone } = await getFilesByPosition();
  const study = await orthanc.uploadInstances(supine.slice(0, 70));
  await orthanc.waitUntilSettled(study);
  await orthanc.uploadInstances(supine.slice(70));
  await assertResultIsCurrent(orthanc, study, 92);
  await orthanc.uploadInstances(prone);
  const twoPositions = await assertResultIsCurrent(orthanc, study, 184);
  assert.ok(twoPositions.result.Series[0].Candidates.some((candidate) => candidate.Match));

  await orthanc.delete(`/series/${twoPositions.result.Series[0].ID}`);
  await waitForReplacedSr(orthanc, study, twoPositions.report);
  const proneOnly = await assertResultIsCurrent(orthanc, study, 92);
  assert.equal(proneOnly.result.Series[0].Position, 'Prone');

  const slices = await orthanc.get(`/series/${proneOnly.result.Series[0].ID}/instances`);
  await orthanc.delete(`/instances/${slices.find((slice) => slice.IndexInSeries === 10).ID}`);
  await waitForReplacedSr(orthanc, study, proneOnly.report);
  await assertResultIsCurrent(orthanc, study, 91);

  await orthanc.delete(`/series/${proneOnly.result.Series[0].ID}`);
  await waitUntil('the SR to be deleted with the images', async () => (await orthanc.get('/studies')).length === 0);
  assert.equal((await orthanc.get('/ctc/studies')).Total, 0);
});

test('after many runs the debounce interval grows, and no SR is stored meanwhile', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { StableAge: 3600, Ctc: { Workers: 1 } });
  const files = await getSupineFiles();
  const study = await orthanc.uploadInstances(files.slice(0, 1));
  await orthanc.waitForAnalysis(study);
  const stateUri = `/studies/${study}/metadata/4203`;
  await orthanc.put(stateUri, { ...(await orthanc.get(stateUri)), Runs: 20 });
  await orthanc.uploadInstances(files.slice(1));
  await orthanc.waitForAnalysis(await createEmptyStudy(orthanc, { Modality: 'CT' }));
  assert.equal((await orthanc.get(`/ctc/studies/${study}`)).Status, 'Queued');
  assert.deepEqual(await orthanc.listSrInstances(study), []);
});

test('a study is reanalyzed when its result attachment is deleted', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const study = await orthanc.uploadInstances((await getSupineFiles()).slice(0, 1));
  const { ResultId } = await orthanc.waitUntilSettled(study);
  await orthanc.delete(`/studies/${study}/attachments/4200`);
  assert.notEqual((await orthanc.waitUntilSettled(study)).ResultId, ResultId);
});

test('a new CT image cancels the running analysis, and another modality does not', async (t) => {
  const engine = new ScriptedEngine().blockAnalyses();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path, QuietSeconds: 3600 } });
  const files = await getSupineFiles();
  const study = await uploadAndAnalyze(orthanc, files.slice(0, -1));
  const firstPid = await engine.waitForStart();
  await orthanc.uploadInstances(files.slice(-1));
  await engine.waitForStart(2);
  assert.equal(isProcessAlive(firstPid), false);

  await orthanc.post('/tools/create-dicom', { Parent: study, Tags: { Modality: 'OT' } });
  engine.unblockAnalyses();
  assert.equal((await orthanc.waitForAnalysis(study)).Series[0].SliceCount, files.length);
  assert.deepEqual([engine.getAnalysisPids().length, await getMetric(orthanc, 'failed_attempts_total')], [2, 0]);
});

test('deleting a series or the study during its analysis is not a failure', async (t) => {
  const engine = new ScriptedEngine().blockAnalyses();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path, QuietSeconds: 3600 } });
  const { supine, prone } = await getFilesByPosition();
  const study = await uploadAndAnalyze(orthanc, [...supine, ...prone]);
  await engine.waitForStart();
  await orthanc.delete(`/series/${(await orthanc.get(`/studies/${study}`)).Series[0]}`);
  engine.unblockAnalyses();
  await assertResultIsCurrent(orthanc, study, 92);
  assert.equal(await getMetric(orthanc, 'analyses_total'), 1);

  engine.blockAnalyses();
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  await engine.waitForStart(3);
  await orthanc.delete(`/studies/${study}`);
  engine.unblockAnalyses();
  await drainQueue(orthanc);
  assert.deepEqual(await orthanc.get('/studies'), []);
  assert.equal(await getMetric(orthanc, 'failed_attempts_total'), 0);
});

test('a study with a deleted image is Queued, and is reanalyzed after a kill', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const study = await orthanc.uploadInstances(await getSupineFiles());
  const { result, report } = await assertResultIsCurrent(orthanc, study, 92);
  await orthanc.kill();
  await orthanc.start({ Ctc: { Workers: 0 } });
  await orthanc.delete(`/instances/${(await orthanc.get(`/series/${result.Series[0].ID}`)).Instances[0]}`);
  const [series] = (await orthanc.get(`/ctc/studies/${study}`)).Series;
  assert.deepEqual([series.Status, series.Candidates], ['Queued', []]);
  await orthanc.kill();
  await orthanc.start({ Ctc: { Workers: 1 } });
  await waitForReplacedSr(orthanc, study, report);
  await assertResultIsCurrent(orthanc, study, 91);
});

test('overwritten instances replace the SR only if the findings or the patient’s data change', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { OverwriteInstances: true });
  const files = await getSupineFiles();
  const study = await orthanc.uploadInstances(files);
  const first = await assertResultIsCurrent(orthanc, study, 92);
  const waitForNewResult = (previous) =>
    waitUntil(
      'a new result',
      async () => (await orthanc.waitUntilSettled(study)).ResultId !== previous.result.ResultId,
    );

  await orthanc.uploadInstances([files[46]]);
  await waitForNewResult(first);
  const unchanged = await assertResultIsCurrent(orthanc, study, 92);
  assert.equal(unchanged.report, first.report);

  const previousResult = await getStoredResult(orthanc, study);
  const pixelBytes = 144 * 144 * 2;
  const [slice, neighbor] = [files[46], files[47]].map((file) => fs.readFileSync(file));
  await orthanc.uploadInstances([Buffer.concat([slice.subarray(0, -pixelBytes), neighbor.subarray(-pixelBytes)])]);
  await waitForNewResult(unchanged);
  assert.notEqual((await assertResultIsCurrent(orthanc, study, 92)).report, first.report);
  assert.notEqual(
    (await getStoredResult(orthanc, study)).Series[0].PixelChecksum,
    previousResult.Series[0].PixelChecksum,
  );

  const misnamed = await assertResultIsCurrent(orthanc, study, 92);
  const correctName = (bytes) =>
    Buffer.from(bytes.toString('latin1').replace('Phantom^Colon', 'Correct^Names'), 'latin1');
  const instances = await orthanc.get(`/series/${misnamed.result.Series[0].ID}/instances`);
  for (const { ID } of instances)
    await orthanc.post('/instances', correctName(await orthanc.fetchBytes(`/instances/${ID}/file`)));
  await waitForNewResult(misnamed);
  const { result, report } = await assertResultIsCurrent(orthanc, study, 92);
  assert.equal(result.Study.Digest, misnamed.result.Study.Digest);
  assert.equal((await orthanc.get(`/instances/${report}/simplified-tags`)).PatientName, 'Correct^Names');
});

test('a deleted SR is recreated only on request', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { OverwriteInstances: true });
  const files = await getSupineFiles();
  const study = await orthanc.uploadInstances(files);
  const { result, report } = await assertResultIsCurrent(orthanc, study, 92);
  await orthanc.delete(`/instances/${report}`);
  await orthanc.uploadInstances(files.slice(0, 1));
  await orthanc.kill();
  await orthanc.start();
  await waitUntil('a new result', async () => (await orthanc.waitUntilSettled(study)).ResultId !== result.ResultId);
  assert.deepEqual(await orthanc.listSrInstances(study), []);

  await orthanc.post(`/ctc/studies/${study}/analyze`);
  await assertResultIsCurrent(orthanc, study, 92);
});

for (const [rule, luaAction, expectedInstanceCount] of [
  ['forwards everything', '', 93],
  [
    'forwards everything and deletes the SR',
    "if tags.Modality == 'SR' then RestApiDelete('/instances/' .. id) end",
    92,
  ],
  [
    'forwards everything and deletes the reported study',
    `if tags.Modality == 'SR' then
       RestApiDelete('/studies/' .. ParseJson(RestApiGet('/instances/' .. id .. '/study')).ID)
     end`,
    0,
  ],
])
  test(`a Lua rule that ${rule} causes no loop`, async (t) => {
    const peer = await Orthanc.startForTest(t, { Plugins: [], OverwriteInstances: true });
    const script = writeLuaScript(`function OnStoredInstance(id, tags)
      HttpPost('${peer.url}/instances', RestApiGet('/instances/' .. id .. '/file'))
      ${luaAction}
    end`);
    const orthanc = await Orthanc.startForTest(t, { LuaScripts: [script], Ctc: { AutoAnalyze: false } });
    const study = await uploadAndAnalyze(orthanc, await getSupineFiles());
    const countInstances = async (server) => (await server.get('/statistics')).CountInstances;
    await waitUntil(
      'the rule to have run',
      async () => (await countInstances(peer)) === 93 && (await countInstances(orthanc)) === expectedInstanceCount,
    );
    await drainQueue(orthanc);
    assert.equal((await orthanc.get('/ctc/studies')).Studies.filter((row) => !row.Settled).length, 0);
    assert.deepEqual(
      [await countInstances(orthanc), (await peer.listSrInstances(study)).length],
      [expectedInstanceCount, 1],
    );
    assert.equal(await getMetric(orthanc, 'analyses_total'), 2, 'the study and the sentinel of drainQueue');
  });

test('a Lua rule that deletes each image on arrival leaves no study and no worklist row', async (t) => {
  const script = writeLuaScript("function OnStoredInstance(id) RestApiDelete('/instances/' .. id) end");
  const orthanc = await Orthanc.startForTest(t, { LuaScripts: [script], Ctc: { QuietSeconds: 0.1 } });
  await orthanc.uploadInstances(await getSupineFiles());
  await waitUntil('an empty archive', async () => (await orthanc.get('/studies')).length === 0);
  assert.equal((await orthanc.get('/ctc/studies')).Total, 0);
});
