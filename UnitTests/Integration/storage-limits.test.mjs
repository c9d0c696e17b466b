// In a backfill and in Reject mode, the plugin pauses instead of making Orthanc recycle a patient.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEmptyStudy, drainQueue, uploadAndAnalyze } from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { Orthanc, PLUGIN, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { startSharedArchive } from './postgresql.mjs';
import { Reader } from './reader.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

const LIMIT_MB = 30;
const LIMIT_BYTES = LIMIT_MB * 2 ** 20;
/** The part of MaximumStorageSize that stays free, from Docs/configuration.md. */
const MARGIN_BYTES = LIMIT_BYTES * 0.05;

const getStatistics = (orthanc) => orthanc.get('/statistics');
const getPauseReason = async (orthanc) => (await orthanc.get('/ctc/studies')).PauseReason;
const waitForPause = (orthanc) => waitUntil('the pause', () => getPauseReason(orthanc));

/** Creates a patient, and returns a function that resizes its attachment so that `freeBytes` of the limit are free. */
async function createFillerPatient(orthanc) {
  const uri = `/studies/${await createEmptyStudy(orthanc, { PatientID: 'FILLER', Modality: 'MR' })}/attachments/1024`;
  let fillerBytes = 0;
  return async (freeBytes) => {
    fillerBytes += LIMIT_BYTES - freeBytes - Number((await getStatistics(orthanc)).TotalDiskSize);
    await orthanc.put(uri, Buffer.alloc(fillerBytes));
  };
}

for (const MaximumStorageMode of ['Recycle', 'Reject'])
  test(`a backfill pauses until its result fits, in ${MaximumStorageMode} mode`, async (t) => {
    const engine = new ScriptedEngine();
    const config = { Plugins: [], MaximumStorageSize: LIMIT_MB, MaximumStorageMode, Ctc: { Engine: engine.path } };
    const orthanc = await Orthanc.startForTest(t, config);
    const setFreeBytes = await createFillerPatient(orthanc);
    const study = await orthanc.uploadInstances(await getSupineFiles());
    await setFreeBytes(1000);
    await orthanc.kill();
    await orthanc.start({ Plugins: [PLUGIN] });

    await orthanc.post('/ctc/backfill', { StoreReports: true });
    await waitUntil('the backfill to pause', async () => (await orthanc.get('/ctc/backfill')).State === 'Paused');
    assert.match(await getPauseReason(orthanc), /MaximumStorageSize of 30 MB/);
    assert.equal(engine.getAnalysisPids().length, 0);

    await setFreeBytes(MARGIN_BYTES + 1000);
    const row = await waitUntil('the result to be refused', async () => {
      const { Study } = await orthanc.get(`/ctc/studies/${study}`);
      return Study.Reason && Study;
    });
    assert.equal(row.Status, 'Queued');
    assert.match(row.Reason, /MaximumStorageSize/);
    assert.deepEqual(await orthanc.get(`/studies/${study}/attachments`), []);

    await setFreeBytes(MARGIN_BYTES + 5e6);
    await assertResultIsCurrent(orthanc, study, 92);
    await waitUntil('the backfill', async () => (await orthanc.get('/ctc/backfill')).State === 'Done');
    assert.equal(engine.getAnalysisPids().length, 2);
    assert.equal(await getPauseReason(orthanc), null);
    assert.equal((await getStatistics(orthanc)).CountPatients, 2);
  });

test("a backfill's SR waits for storage too, also after a restart", async (t) => {
  const config = { MaximumStorageSize: LIMIT_MB, StableAge: 3600, Ctc: { AutoAnalyze: false } };
  const orthanc = await Orthanc.startForTest(t, config);
  const setFreeBytes = await createFillerPatient(orthanc);
  const study = await orthanc.uploadInstances(await getSupineFiles());
  await orthanc.post('/ctc/backfill', { StoreReports: true });
  await waitUntil('the backfill', async () => (await orthanc.get('/ctc/backfill')).State === 'Done');
  await setFreeBytes(100);
  await orthanc.kill();
  await orthanc.start({ StableAge: 1 });
  assert.match(await waitForPause(orthanc), /1 study is paused.*MaximumStorageSize/);
  assert.deepEqual(await orthanc.listSrInstances(study), []);

  await setFreeBytes(MARGIN_BYTES + 1e6);
  await assertResultIsCurrent(orthanc, study, 92);
  assert.equal((await getStatistics(orthanc)).CountPatients, 2);
});

test('a full archive refuses a signature in Reject mode but saves decisions, and accepts it in Recycle mode', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { MaximumStorageSize: LIMIT_MB, MaximumStorageMode: 'Reject' });
  const setFreeBytes = await createFillerPatient(orthanc);
  const reader = new Reader(orthanc, await createEmptyStudy(orthanc, { PatientID: 'READ', Modality: 'MR' }));
  await setFreeBytes(100);
  await reader.applyAction({ Action: 'Add', DiameterMm: 12, Segment: 'Rectum', Morphology: 'Sessile' });
  const signing = { Action: 'Sign', Signer: 'Test Reader', WholeColonRead: true };
  const response = await reader.tryAction(signing);
  assert.equal(response.status, 507);
  assert.match((await response.json()).Message, /MaximumStorageSize/);
  assert.match(await getPauseReason(orthanc), /signing.*MaximumStorageSize/);
  assert.equal((await getStatistics(orthanc)).CountPatients, 2);

  await orthanc.kill();
  await orthanc.start({ MaximumStorageMode: 'Recycle' });
  await drainQueue(orthanc);
  await reader.applyAction(signing);
  assert.equal((await reader.listInstances()).length, 1);
});

test('in Reject mode, analysis pauses above MaximumPatientCount and resumes at it', async (t) => {
  const archive = await startSharedArchive(t);
  const limits = { MaximumPatientCount: 1, MaximumStorageMode: 'Reject', Ctc: { AutoAnalyze: false } };
  const limitedNode = await Orthanc.startForTest(t, { ...archive, ...limits });
  const unlimitedNode = await Orthanc.startForTest(t, { ...archive, Ctc: { AutoAnalyze: false, Workers: 0 } });
  const otherStudy = await createEmptyStudy(unlimitedNode, { PatientID: 'OTHER' });
  const study = await uploadAndAnalyze(unlimitedNode, await getSupineFiles());
  await waitUntil('the study to pause', () => limitedNode.readLog().includes(`${study} is paused`));
  assert.match(await getPauseReason(limitedNode), /2 patients and a MaximumPatientCount of 1/);
  assert.equal((await getStatistics(limitedNode)).CountPatients, 2);

  await unlimitedNode.delete(`/studies/${otherStudy}`);
  await assertResultIsCurrent(limitedNode, study, 92);
});
