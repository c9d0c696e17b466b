import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createEmptyStudy, drainQueue, listScratchDirectory } from './archive.mjs';
import { assertNoPluginData, assertResultIsCurrent } from './assertions.mjs';
import { Orthanc, PLUGIN, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

/** Uploads `studyCount` CT studies and one MR study without the plugin, then restarts Orthanc with it. */
async function startWithExistingStudies(t, studyCount, Ctc) {
  const orthanc = await Orthanc.startForTest(t, { Plugins: [], StableAge: 2, Ctc });
  const existingStudies = [];
  for (let i = 0; i < studyCount; i++) existingStudies.push(await orthanc.uploadInstances(await getSupineFiles(i)));
  await createEmptyStudy(orthanc, { Modality: 'MR' });
  await orthanc.kill();
  await orthanc.start({ Plugins: [PLUGIN] });
  return { orthanc, existingStudies: existingStudies.sort() };
}

const getStatus = async (orthanc, study) => (await orthanc.get(`/ctc/studies/${study}`)).Status;

/** Counts the scratch directories that hold all 92 instances of a study. */
const countStagedStudies = (orthanc) =>
  listScratchDirectory(orthanc).filter(
    (name) => fs.globSync('input/*', { cwd: path.join(orthanc.scratchDirectory, name) }).length === 92,
  ).length;

const waitForBackfill = (orthanc) =>
  waitUntil('the backfill', async () => {
    const backfill = await orthanc.get('/ctc/backfill');
    return backfill.State === 'Done' && backfill;
  });

test('a backfill pauses and resumes across restarts, gives new studies priority, and stores no SRs', async (t) => {
  const engine = new ScriptedEngine().blockAnalyses();
  const { orthanc, existingStudies } = await startWithExistingStudies(t, 3, { Engine: engine.path, Workers: 1 });
  assert.equal(await getStatus(orthanc, existingStudies[0]), 'NotAnalyzed');
  assert.equal((await orthanc.post('/ctc/backfill')).Total, 4);
  await engine.waitForStart();
  await waitUntil(
    'the second study to be queued',
    async () => (await getStatus(orthanc, existingStudies[1])) === 'Queued',
  );
  await orthanc.post('/ctc/backfill/pause');
  await waitUntil('the second study to be staged while the first is analyzed', () => countStagedStudies(orthanc) === 2);
  assert.equal(await getStatus(orthanc, existingStudies[1]), 'Queued');
  assert.equal(engine.getAnalysisPids().length, 1);

  // StableAge is longer than QuietSeconds, so the new study is due once Orthanc reports it as stable.
  const newStudy = await orthanc.uploadInstances(await getSupineFiles(9));
  await waitUntil('the new study to be due', async () => (await orthanc.get(`/studies/${newStudy}`)).IsStable);
  engine.unblockAnalyses();
  await orthanc.waitForAnalysis(existingStudies[1]);
  assert.equal(await getStatus(orthanc, newStudy), 'Analyzed');

  await orthanc.kill();
  await orthanc.start();
  await drainQueue(orthanc);
  assert.equal((await orthanc.get('/ctc/studies')).Backfill.State, 'Paused');
  assert.equal(await getStatus(orthanc, existingStudies[2]), 'NotAnalyzed');

  await orthanc.post('/ctc/backfill/resume');
  await orthanc.kill();
  await orthanc.start();
  assert.equal((await waitForBackfill(orthanc)).Queued, 3);
  for (const study of existingStudies) {
    assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Analyzed');
    assert.deepEqual(await orthanc.listSrInstances(study), []);
  }
  await assertResultIsCurrent(orthanc, newStudy, 92);
});

test('installing the plugin does not modify existing studies, and a backfill with StoreReports stores SRs', async (t) => {
  const { orthanc, existingStudies } = await startWithExistingStudies(t, 1);
  await drainQueue(orthanc);
  await assertNoPluginData(orthanc, existingStudies[0]);
  assert.equal((await orthanc.fetch('/ctc/backfill/resume', { method: 'POST' })).status, 409);

  await orthanc.post('/ctc/backfill', { StoreReports: true });
  const { Total, Examined, Queued } = await waitForBackfill(orthanc);
  assert.deepEqual([Total, Examined, Queued], [2, 2, 1]);
  await assertResultIsCurrent(orthanc, existingStudies[0], 92);

  await orthanc.post('/ctc/backfill', { Outdated: true });
  assert.equal((await waitForBackfill(orthanc)).Queued, 0);
});
