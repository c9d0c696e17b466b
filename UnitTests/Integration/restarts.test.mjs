// Kills or stops Orthanc at each stage. Every study must get one current result and SR without a further request.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { getRawMetadata, listScratchDirectory, uploadAndAnalyze, writeLuaScript } from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { createTemporaryDirectory, Orthanc, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { isProcessAlive, ScriptedEngine } from './scripted-engine.mjs';

/** Far longer than the test timeout, so a test fails if a restarted node waits for its own lease to expire. */
const LeaseSeconds = 3600;

/** Polls only Orthanc's core API, so the plugin must resume without a request. */
const waitForSr = (orthanc, study) =>
  waitUntil('the SR', async () => (await orthanc.listSrInstances(study)).length > 0);

test('a study is analyzed after kills during and right after its upload', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Ctc: { QuietSeconds: 3600 } });
  const files = await getSupineFiles();
  const study = await orthanc.uploadInstances(files.slice(0, 40));
  await orthanc.kill();
  await orthanc.start();
  await orthanc.uploadInstances(files);
  await orthanc.kill();
  await orthanc.start({ Ctc: { QuietSeconds: 0.5 } });
  await waitForSr(orthanc, study);
  await assertResultIsCurrent(orthanc, study, files.length);
});

test('a study that arrived while the plugin was not loaded is analyzed', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const { Plugins } = orthanc.config;
  await waitUntil('the plugin to start', () => orthanc.readLog().includes('Colon CAD: Started'));
  await orthanc.kill();
  await orthanc.start({ Plugins: [] });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  await orthanc.kill();
  await orthanc.start({ Plugins });
  await waitForSr(orthanc, study);
});

test('a stop or a kill during an analysis leaves no child process or scratch file', async (t) => {
  const engine = new ScriptedEngine().blockAnalyses();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path, LeaseSeconds } });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  const firstPid = await engine.waitForStart();
  await orthanc.stop();
  assert.deepEqual([orthanc.process.exitCode, isProcessAlive(firstPid), listScratchDirectory(orthanc)], [0, false, []]);

  // More interruptions than a failing engine gets attempts.
  for (const count of [2, 3, 4]) {
    await orthanc.start();
    const childPid = await engine.waitForStart(count);
    await orthanc.kill();
    await waitUntil('the child process to exit with Orthanc', () => !isProcessAlive(childPid));
    assert.equal(listScratchDirectory(orthanc).length, 1);
  }
  engine.unblockAnalyses();
  await orthanc.start();
  await waitForSr(orthanc, study);
  await assertResultIsCurrent(orthanc, study, 92);
  assert.deepEqual(listScratchDirectory(orthanc), []);
});

test('a kill while or right after the SR is stored leaves exactly one SR', async (t) => {
  const markerFile = path.join(createTemporaryDirectory(), 'storing');
  const blockingScript = writeLuaScript(`function ReceivedInstanceFilter(dicom)
    if dicom.Modality == 'SR' then io.open('${markerFile}', 'w'):close() while true do end end
    return true
  end`);
  const engine = new ScriptedEngine();
  const orthanc = await Orthanc.startForTest(t, {
    LuaScripts: [blockingScript],
    Ctc: { Engine: engine.path, AutoAnalyze: false, LeaseSeconds },
  });
  const study = await uploadAndAnalyze(orthanc, await getSupineFiles());
  await waitUntil('the SR to reach the Lua filter', () => fs.existsSync(markerFile));
  const stateWhileStoring = await getRawMetadata(orthanc, `/studies/${study}`, 4203);
  await orthanc.kill();
  await orthanc.start({ LuaScripts: [] });
  await waitForSr(orthanc, study);
  const { report } = await assertResultIsCurrent(orthanc, study, 92);

  // Simulates a kill after the SR was stored and before the state was updated.
  await orthanc.put(`/studies/${study}/metadata/4203`, stateWhileStoring);
  await orthanc.kill();
  await orthanc.start();
  assert.equal((await assertResultIsCurrent(orthanc, study, 92)).report, report);
  assert.equal(engine.getAnalysisPids().length, 1);
});

test('the SR waits until the study is stable, also across /tools/reset', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { StableAge: 3600 });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  const unsettledResult = await orthanc.waitForAnalysis(study);
  assert.deepEqual(
    [unsettledResult.Status, unsettledResult.Settled, await orthanc.listSrInstances(study)],
    ['Analyzed', false, []],
  );

  fs.writeFileSync(path.join(orthanc.directory, 'orthanc.json'), JSON.stringify({ ...orthanc.config, StableAge: 1 }));
  await orthanc.post('/tools/reset');
  await waitUntil('the second start', () => orthanc.readLog().split('Orthanc has started').length === 3);
  await waitForSr(orthanc, study);
  assert.equal((await assertResultIsCurrent(orthanc, study, 92)).result.ResultId, unsettledResult.ResultId);
});
