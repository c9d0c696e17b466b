import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createEmptyStudy, drainQueue, getMetric, getRawMetadata } from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { createTemporaryDirectory, Orthanc, ROOT, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

test('an invalid setting disables the analysis and is named in the error, while Orthanc keeps running', async (t) => {
  const invalidFile = path.join(createTemporaryDirectory(), 'notes.json');
  fs.writeFileSync(invalidFile, '{"Shopping": []}');
  for (const [name, value] of [
    ['Threshold', 1.5],
    ['Threshold', '0.5'],
    ['Threads', 1.5],
    ['Workers', -1],
    ['AutoAnalyze', 'no'],
    ['Treshold', 0.5],
    ['Model', path.join(createTemporaryDirectory(), 'absent.json')],
    ['Model', invalidFile],
    ['Engine', invalidFile],
    ['ScratchDirectory', invalidFile],
  ]) {
    const orthanc = await Orthanc.startForTest(t, { Ctc: { [name]: value } });
    const settingPattern = new RegExp(`"Ctc\\.${name}"`);
    assert.match(orthanc.readLog(), settingPattern);
    assert.match((await orthanc.get('/ctc/studies')).Fault, settingPattern);
    const study = await createEmptyStudy(orthanc, { Modality: 'CT' });
    const response = await orthanc.fetch(`/ctc/studies/${study}/analyze`, { method: 'POST' });
    assert.equal(response.status, 503);
    assert.match((await response.json()).Message, settingPattern);
    await orthanc.kill();
  }
});

test('studies stay Queued until an invalid setting is corrected; a new threshold only flags results as Outdated', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Threshold: 2 } });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  assert.equal((await orthanc.get(`/ctc/studies/${study}`)).Status, 'Queued');
  await orthanc.kill();
  await orthanc.start({ Ctc: { Threshold: undefined } });
  const initial = await assertResultIsCurrent(orthanc, study, 92);
  assert.equal(initial.result.Study.Outdated, false);
  const state = await getRawMetadata(orthanc, `/studies/${study}`, 4203);

  await orthanc.kill();
  await orthanc.start({ Ctc: { Threshold: 0 } });
  await drainQueue(orthanc);
  assert.equal((await orthanc.get('/ctc/studies?outdated=true')).Studies[0].ID, study);
  assert.equal(await getRawMetadata(orthanc, `/studies/${study}`, 4203), state);

  await orthanc.post('/ctc/backfill', { Outdated: true });
  await waitUntil('the backfill', async () => (await orthanc.get('/ctc/backfill')).State === 'Done');
  const { result, report } = await assertResultIsCurrent(orthanc, study, 92);
  assert.deepEqual([result.Study.Outdated, result.Engine.Threshold, report], [false, 0, initial.report]);
  assert.ok(result.Series[0].Candidates.every((candidate) => candidate.Marked));
});

test('the Model setting is passed to the engine, and a copy of the built-in model flags no result as Outdated', async (t) => {
  const Model = path.join(ROOT, 'Resources/default.model');
  const engine = new ScriptedEngine();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Model, Engine: engine.path } });
  engine.setHook(`case "$*" in *'--model ${Model}'*) ;; *) exit 2 ;; esac`);
  const study = await orthanc.uploadInstances(await getSupineFiles());
  assert.equal((await orthanc.waitForAnalysis(study)).Status, 'Analyzed');
  await orthanc.kill();
  await orthanc.start({ Ctc: { Model: undefined } });
  assert.equal((await orthanc.get(`/ctc/studies/${study}`)).Study.Outdated, false);
});

test('AutoAnalyze and StoreReports can be turned off', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Ctc: { AutoAnalyze: false, StoreReports: false } });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  assert.equal((await orthanc.get(`/ctc/studies/${study}`)).Status, 'NotAnalyzed');
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Analyzed');
  assert.deepEqual(await orthanc.listSrInstances(study), []);
});

test('the default worker and thread counts respect the CPU affinity of Orthanc', async (t) => {
  const [, cpu] = /Cpus_allowed_list:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'));
  const orthanc = await Orthanc.startForTest(t, {}, ['taskset', '--cpu-list', cpu]);
  assert.deepEqual([await getMetric(orthanc, 'workers'), await getMetric(orthanc, 'threads')], [1, 1]);
});

test('the sample configuration is accepted, also with the optional settings uncommented', async (t) => {
  const text = fs.readFileSync(path.join(ROOT, 'Resources/ctc.json'), 'utf8');
  const commentedSetting = /^(\s*)\/\/ ("(?!Model|Engine|ScratchDirectory)\w+":)/gm;
  const sample = JSON.parse(text.replace(commentedSetting, '$1$2').replace(/^\s*\/\/.*$/gm, ''));
  const orthanc = await Orthanc.startForTest(t, sample);
  assert.equal((await orthanc.get('/ctc/studies')).Fault, null);
  const study = await createEmptyStudy(orthanc, { Modality: 'MR' });
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  await waitUntil('named metadata', () => getRawMetadata(orthanc, `/studies/${study}`, 'CtcStatus'));
  assert.equal((await orthanc.get(`/studies/${study}/attachments/CtcResult/data`)).FormatVersion, 1);
});
