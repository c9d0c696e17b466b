// Orthanc's settings that change its API. The plugin obeys them also in versions of Orthanc that ignore them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEmptyStudy, drainQueue, getRawMetadata } from './archive.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { runQuery, startSharedArchive } from './postgresql.mjs';
import { Reader } from './reader.mjs';

const ADD_LESION = { Action: 'Add', DiameterMm: 12, Segment: 'Rectum', Morphology: 'Sessile' };
const SIGN = { Action: 'Sign', Signer: 'Test Reader', WholeColonRead: true, AmendmentReason: 'Second look' };

test('a ReadOnly node serves reviews, refuses writes with the reason, and changes nothing', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Workers: 0 } });
  const reader = new Reader(orthanc, await createEmptyStudy(orthanc, { PatientID: 'READ', Modality: 'MR' }));
  await reader.applyAction(ADD_LESION);
  await reader.applyAction(SIGN);
  const pendingStudy = await createEmptyStudy(orthanc, { Modality: 'MR' });
  await orthanc.post(`/ctc/studies/${pendingStudy}/analyze`);
  await orthanc.kill();
  await orthanc.start({ ReadOnly: true, Ctc: { Workers: 1 } });
  const { Last } = await orthanc.get('/changes?last');

  await waitUntil('the worklist', async () => !(await orthanc.get('/ctc/studies')).Loading);
  assert.match((await orthanc.get('/ctc/studies')).PauseReason, /ReadOnly/);
  assert.equal((await reader.getReview()).Category, 'C3');
  assert.equal((await reader.getPdf()).toString('latin1', 0, 4), '%PDF');
  for (const response of [
    await reader.tryAction(ADD_LESION),
    await orthanc.fetch(`/ctc/studies/${reader.study}/analyze`, { method: 'POST' }),
    await orthanc.fetch('/ctc/backfill', { method: 'POST' }),
  ]) {
    assert.equal(response.status, 403);
    assert.match((await response.json()).Message, /ReadOnly/);
  }
  assert.equal((await orthanc.get(`/ctc/studies/${pendingStudy}`)).Status, 'Queued');
  assert.equal((await orthanc.get('/changes?last')).Last, Last);
  assert.doesNotMatch(orthanc.readLog(), /^E\d{4} .*Colon CAD/m);
});

test('priors are found without the patient level, and a wildcard in PatientID matches only itself', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { PatientLevelEnabled: false });
  const patient = { PatientName: 'Doe^Jane', PatientSex: 'F', PatientBirthDate: '19500101' };
  const createVisit = async (PatientID, StudyDate) =>
    new Reader(orthanc, await createEmptyStudy(orthanc, { ...patient, PatientID, StudyDate }));
  const [prior, stranger] = [await createVisit('A*', '20200101'), await createVisit('AB', '20200101')];
  for (const reader of [prior, stranger]) {
    await reader.applyAction(ADD_LESION);
    await reader.applyAction(SIGN);
  }
  const { Priors } = await (await createVisit('A*', '20250101')).getReview();
  assert.deepEqual(
    Priors.map(({ Study }) => Study),
    [prior.study],
  );
});

test('after a restart, studies load by decreasing LastUpdate, whatever the order of /studies', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Workers: 0 } });
  const getLastUpdate = (study) => getRawMetadata(orthanc, `/studies/${study}`, 'LastUpdate');
  for (let i = 0; i < 2; i++) {
    const study = await createEmptyStudy(orthanc, { Modality: 'MR' });
    await orthanc.post(`/ctc/studies/${study}/analyze`);
  }
  const [newest, oldest] = await orthanc.get('/studies');
  await waitUntil('LastUpdate to advance', async () => {
    await orthanc.post('/tools/create-dicom', { Parent: newest, Tags: { Modality: 'MR' } });
    return (await getLastUpdate(newest)) > (await getLastUpdate(oldest));
  });
  await orthanc.delete('/changes');
  await orthanc.kill();
  await orthanc.start({ Ctc: { Workers: 1 } });
  const analyzedIds = await waitUntil('both results', async () => {
    const { Changes } = await orthanc.get('/changes?limit=100');
    const ids = Changes.filter(({ ChangeType }) => ChangeType === 'UpdatedAttachment').map(({ ID }) => ID);
    return ids.length === 2 && ids;
  });
  assert.deepEqual(analyzedIds, [newest, oldest]);
});

test('on PostgreSQL, an instance whose change commits after later ones is analyzed', async (t) => {
  const archive = await startSharedArchive(t);
  const orthanc = await Orthanc.startForTest(t, { ...archive, Plugins: archive.Plugins.slice(0, 1) });
  const study = await createEmptyStudy(orthanc, { Modality: 'CT' });
  await orthanc.kill();
  await orthanc.start(archive);
  const sequenceNumber = await runQuery(orthanc, "SELECT nextval('changes_seq_seq')");
  await drainQueue(orthanc);
  const NEW_INSTANCE = 2;
  await runQuery(orthanc, `UPDATE Changes SET seq = ${sequenceNumber} WHERE changeType = ${NEW_INSTANCE}`);
  await waitUntil('the study to be noticed', () => getRawMetadata(orthanc, `/studies/${study}`, 4203));
});

test('in ReadCommitted mode, a conditional write waits for the lock of another node', async (t) => {
  const archive = await startSharedArchive(t);
  archive.PostgreSQL.TransactionMode = 'ReadCommitted';
  const orthanc = await Orthanc.startForTest(t, archive);
  const reader = new Reader(orthanc, await createEmptyStudy(orthanc, { Modality: 'MR' }));
  if (!(await orthanc.get('/system')).HasLabels) {
    const response = await reader.tryAction(ADD_LESION);
    assert.equal(response.status, 503);
    assert.match((await response.json()).Message, /TransactionMode to "Serializable"/);
    return;
  }
  const labelsUri = `/studies/${reader.study}/labels`;
  const expiryTime = Math.ceil(Date.now() / 1000) + 2;
  await orthanc.put(`${labelsUri}/ctc-lock-${expiryTime}-0`, '');
  const responses = await Promise.all([1, 2, 3, 4].map(() => reader.tryAction(ADD_LESION)));
  assert.ok(Date.now() / 1000 >= expiryTime);
  assert.equal((await reader.getReview()).Lesions.length, responses.filter(({ ok }) => ok).length);
  assert.ok(responses.some(({ ok }) => ok));
  await waitUntil('the locks to be removed', async () => !(await orthanc.get(labelsUri)).join().includes('ctc-lock'));
});

test('in ReadCommitted mode, a single node accepts one of several actions on the same revision', async (t) => {
  const archive = await startSharedArchive(t);
  Object.assign(archive.PostgreSQL, { TransactionMode: 'ReadCommitted', Lock: true });
  const orthanc = await Orthanc.startForTest(t, archive);
  const reader = new Reader(orthanc, await createEmptyStudy(orthanc, { Modality: 'MR' }));
  const { Revision } = await reader.getReview();
  const responses = await Promise.all([1, 2, 3, 4].map(() => reader.tryAction({ ...ADD_LESION, Revision })));
  assert.deepEqual(responses.map(({ status }) => status).sort(), [200, 409, 409, 409]);
});
