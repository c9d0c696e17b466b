// A review belongs to its images: it follows them through /merge, /split and a re-send, and reaches no other patient.
import assert from 'node:assert/strict';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { after, before, test } from 'node:test';
import { createEmptyStudy } from './archive.mjs';
import { listDicomFiles, Orthanc, runProgram, waitUntil } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { extractPdfText, Reader } from './reader.mjs';

const COMMENT = 'Neighbour of Ms Quillfeather';

let orthanc;
before(async () => (orthanc = await Orthanc.start({ OverwriteInstances: true })));
after(() => orthanc.kill());

const createSupinePhantom = (patient, ...options) =>
  createPhantom('--positions', 'supine', '--patient-id', patient, '--patient-name', `${patient}^Ada`, ...options);
const POLYP = ['--polyp', 'transverse:sessile:12'];

async function createReadStudy(phantom) {
  const reader = await Reader.createForPhantom(orthanc, phantom);
  await reader.decideAllMarks();
  await reader.applyAction({ Action: 'EditReport', Comment: COMMENT });
  return reader;
}

async function listCtSeriesIds(study) {
  const allSeries = await orthanc.get(`/studies/${study}/series`);
  return allSeries.filter(({ MainDicomTags }) => MainDicomTags.Modality === 'CT').map(({ ID }) => ID);
}

/** Returns the state, the number of accepted lesions, the signed categories and the comment that `reader` sees. */
async function summarizeReview(reader) {
  const { State, Lesions, Signatures, Report } = await reader.getReview();
  const acceptedCount = Lesions.filter(({ Decision }) => Decision === 'Accepted').length;
  return [State, acceptedCount, Signatures.map(({ Category }) => Category), Report.Comment];
}

const waitForWorklistState = (reader, state) =>
  waitUntil(`the worklist to show ${state}`, async () => (await reader.getWorklistRow())?.Review.State === state);

/** Creates a study with one CT instance that has `tags`, and returns its Reader. */
async function createOneImageStudy(tags) {
  const FrameOfReferenceUID = `2.25.${BigInt(`0x${crypto.randomUUID().replaceAll('-', '')}`)}`;
  return new Reader(orthanc, await createEmptyStudy(orthanc, { Modality: 'CT', FrameOfReferenceUID, ...tags }));
}

/** Analyzes the study of `reader` without waiting for the debounce interval. */
async function analyzeStudy({ study }) {
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  await orthanc.waitForAnalysis(study);
}

async function createSignedOneImageStudy(PatientID, Category, DiameterMm) {
  const reader = await createOneImageStudy({ PatientID });
  await analyzeStudy(reader);
  if (DiameterMm) await reader.applyAction({ Action: 'Add', DiameterMm, Segment: 'Rectum' });
  await reader.applyAction({ Action: 'EditReport', Category, CategoryReason: 'One image' });
  await reader.signReport();
  return reader;
}

test("a signed study that is merged into another patient's never shows there, with or without its series", async () => {
  const source = await createReadStudy(await createSupinePhantom('FIRST', ...POLYP));
  assert.equal((await source.signReport()).Category, 'C3');
  const target = await createOneImageStudy({ PatientID: 'SECOND' });
  const ownSeries = await listCtSeriesIds(target.study);
  await orthanc.post(`/studies/${target.study}/merge`, { Resources: [source.study], KeepSource: false });
  assert.deepEqual(await summarizeReview(target), ['Conflict', 0, [], '']);
  assert.equal((await orthanc.fetch(`${target.uri}/report.pdf`)).status, 404);
  await waitForWorklistState(target, 'Conflict');

  for (const id of await listCtSeriesIds(target.study))
    if (!ownSeries.includes(id)) await orthanc.delete(`/series/${id}`);
  await orthanc.waitForAnalysis(target.study);
  assert.equal((await target.listInstances()).length, 1, 'the signed SR is still in the study');
  assert.deepEqual(await summarizeReview(target), ['Unread', 0, [], '']);
  assert.equal((await orthanc.fetch(`${target.uri}/report.pdf`)).status, 404);
});

test('a signed SR that is merged without its images is not imported', async () => {
  const source = await createSignedOneImageStudy('SR-SOURCE', 'C3', 14);
  const target = await createOneImageStudy({ PatientID: 'SR-TARGET' });
  const { ParentSeries } = await orthanc.get(`/instances/${(await source.listInstances())[0]}`);
  await orthanc.post(`/studies/${target.study}/merge`, { Resources: [ParentSeries], KeepSource: true });
  assert.deepEqual(await summarizeReview(target), ['Unread', 0, [], '']);
});

test('merging a signed C1 study into a signed C3 one keeps the lesions, and is a conflict until resolved', async () => {
  const target = await createSignedOneImageStudy('TWICE', 'C3', 14);
  const source = await createSignedOneImageStudy('TWICE', 'C1');
  await orthanc.post(`/studies/${target.study}/merge`, { Resources: [source.study], KeepSource: false });
  await orthanc.waitForAnalysis(target.study);
  assert.deepEqual(await summarizeReview(target), ['Conflict', 1, ['C3'], '']);
  assert.match(await extractPdfText(await target.getPdf()), /category C3/);
  const { Conflicts, Blockers } = await target.getReview();
  assert.deepEqual(
    [Conflicts.map(({ Content }) => Content.Signatures[0].Category), Blockers.map(({ Code }) => Code)],
    [['C1'], ['ReviewConflict']],
  );
  await target.applyAction({ Action: 'ResolveConflict', Conflict: Conflicts[0].Id, Resolution: 'Dismiss' });
  assert.deepEqual(await summarizeReview(target), ['ChangedSinceSigning', 1, ['C3'], '']);
});

test('a signature follows /modify to another patient, and leaves the source with the images', async () => {
  const source = await createSignedOneImageStudy('MISFILED', 'C3', 14);
  const change = { Replace: { PatientID: 'REFILED' }, Force: true, KeepSource: true };
  const { Path } = await orthanc.post(
    `/patients/${(await orthanc.get(`/studies/${source.study}`)).ParentPatient}/modify`,
    change,
  );
  const corrected = new Reader(orthanc, (await orthanc.get(Path)).Studies[0]);
  await orthanc.waitForAnalysis(corrected.study);
  assert.deepEqual(await summarizeReview(corrected), ['Signed', 1, ['C3'], '']);
  const { MainDicomTags } = await orthanc.get(`/instances/${(await corrected.listInstances())[0]}`);
  assert.equal((await corrected.getReview()).Signatures[0].SOPInstanceUID, MainDicomTags.SOPInstanceUID);

  for (const id of await listCtSeriesIds(source.study)) await orthanc.delete(`/series/${id}`);
  assert.deepEqual(await summarizeReview(source), ['Unread', 0, [], '']);
  assert.equal((await orthanc.fetch(`${source.uri}/report.pdf`)).status, 404);
});

test('unsigned work follows its series through /split and /merge', async () => {
  const original = await createReadStudy(await createSupinePhantom('MOVED', ...POLYP));
  const decisions = await original.getDecisions();
  const Series = await listCtSeriesIds(original.study);
  const { TargetStudy } = await orthanc.post(`/studies/${original.study}/split`, { Series, KeepSource: false });
  const split = new Reader(orthanc, TargetStudy);
  assert.deepEqual(await summarizeReview(split), ['InProgress', 1, [], COMMENT]);

  const merged = new Reader(
    orthanc,
    await createEmptyStudy(orthanc, { Modality: 'MR', PatientID: 'MOVED', PatientName: 'MOVED^Ada' }),
  );
  await orthanc.post(`/studies/${merged.study}/merge`, { Resources: [split.study], KeepSource: false });
  await orthanc.waitForAnalysis(merged.study);
  assert.deepEqual(await summarizeReview(merged), ['InProgress', 1, [], COMMENT]);
  assert.deepEqual(await merged.getDecisions(), decisions);
});

/** Stops Orthanc, calls `callback` with its SQLite index, and starts it again. */
async function accessDatabase(callback) {
  await orthanc.stop();
  {
    using database = new DatabaseSync(path.join(orthanc.config.StorageDirectory, 'index'));
    callback(database);
  }
  await orthanc.start();
}

test('unsigned work survives a deletion and a re-send, in a backup that is encrypted and expires', async () => {
  const phantom = await createSupinePhantom('RESENT', ...POLYP);
  const reader = await createReadStudy(phantom);
  const decisions = await reader.getDecisions();
  await orthanc.delete(`/studies/${reader.study}`);
  await accessDatabase((database) => {
    const text = JSON.stringify(database.prepare('SELECT value FROM GlobalProperties').all());
    const { StudyInstanceUID, Series } = phantom.groundTruth;
    assert.ok(text.includes(reader.study));
    for (const identifier of ['RESENT', 'Quillfeather', StudyInstanceUID, Series[0].SeriesInstanceUID])
      assert.ok(!text.includes(identifier), identifier);
  });

  const reusedUid = await orthanc.post('/tools/create-dicom', {
    Tags: { Modality: 'CT', PatientID: 'STRANGER', StudyInstanceUID: phantom.groundTruth.StudyInstanceUID },
    Force: true,
  });
  assert.deepEqual(await summarizeReview(new Reader(orthanc, reusedUid.ParentStudy)), ['Unread', 0, [], '']);

  await orthanc.uploadInstances(phantom.directory);
  await waitForWorklistState(reader, 'InProgress');
  await orthanc.waitForAnalysis(reader.study);
  assert.deepEqual(await reader.getDecisions(), decisions);

  await orthanc.delete(`/studies/${reader.study}`);
  await runProgram('dcmodify', ['-nb', '-m', 'PatientID=CORRECTED', ...listDicomFiles(phantom.directory)]);
  const corrected = await Reader.createForPhantom(orthanc, phantom);
  assert.deepEqual(await summarizeReview(corrected), ['InProgress', 1, [], COMMENT]);

  let slotIndex;
  await accessDatabase((database) => {
    const index = JSON.parse(database.prepare('SELECT value FROM GlobalProperties WHERE property = 4300').get().value);
    slotIndex = index.Slots.findIndex(({ Study }) => Study === reader.study);
    index.Slots[slotIndex].Deleted = Math.floor(Date.now() / 3600e3) - 30 * 24;
    database.prepare('UPDATE GlobalProperties SET value = ? WHERE property = 4300').run(JSON.stringify(index));
  });
  await waitUntil('the backup to be erased', async () => {
    let value;
    await orthanc.get('/ctc/studies');
    await accessDatabase((database) => {
      ({ value } = database.prepare('SELECT value FROM GlobalProperties WHERE property = ?').get(4300000 + slotIndex));
    });
    return value === '{}';
  });
});

test('opening a review does not evict a backup that is newer than its last edit', async () => {
  const reader = new Reader(orthanc, await createEmptyStudy(orthanc, { PatientID: 'OLDER' }));
  await reader.applyAction({ Action: 'Add', DiameterMm: 7 });
  const replaceSlots = async (Slots) => {
    let previous;
    await accessDatabase((database) => {
      previous = JSON.parse(database.prepare('SELECT value FROM GlobalProperties WHERE property = 4300').get().value);
      database.prepare('UPDATE GlobalProperties SET value = ? WHERE property = 4300').run(JSON.stringify({ Slots }));
    });
    return previous.Slots;
  };
  const hour = Math.floor(Date.now() / 3600e3) + 2;
  const newer = Array.from({ length: 1000 }, (_, i) => ({ Study: `s${i}`, UidHash: '', Written: hour, Deleted: hour }));
  const original = await replaceSlots(newer);
  await reader.getReview();
  assert.deepEqual(await replaceSlots(original), newer);
});

test('a study under the same PatientID is not a prior if it is unsigned, or its name, sex or issuer differs', async () => {
  const patient = { PatientID: 'AMBIGUOUS', PatientName: 'Roe^Ann', PatientSex: 'F', IssuerOfPatientID: 'North' };
  const createVisit = async (tags) => new Reader(orthanc, await createEmptyStudy(orthanc, { ...patient, ...tags }));
  const earlier = await createVisit({ StudyDate: '20200101' });
  await earlier.applyAction({ Action: 'Add', DiameterMm: 7 });
  const listPriors = async (tags) => {
    const { Priors, ExcludedPriors } = await (await createVisit({ StudyDate: '20250101', ...tags })).getReview();
    return [...Priors.map(() => 'Prior'), ...ExcludedPriors.map(({ Reason }) => Reason)];
  };
  assert.deepEqual(await listPriors({}), ['Unsigned']);
  await earlier.signReport();
  assert.deepEqual(await listPriors({ PatientName: 'ROE^ANN', PatientBirthDate: '19500101' }), ['Prior']);
  for (const tags of [{ PatientName: 'Doe^Ann' }, { PatientSex: 'M' }, { IssuerOfPatientID: 'South' }])
    assert.deepEqual(await listPriors(tags), ['OtherPatientData'], JSON.stringify(tags));
});

/** Returns a copy of the instance `id` with the tags `Replace`. It has the same UIDs, unless `Replace` has others. */
function fetchModifiedInstance(id, Replace) {
  const Keep = ['StudyInstanceUID', 'SeriesInstanceUID', 'SOPInstanceUID'].filter((keyword) => !(keyword in Replace));
  return orthanc.fetchBytes(`/instances/${id}/modify`, { method: 'POST', body: { Replace, Keep, Force: true } });
}

test('priors follow a name that is corrected by overwriting the images', async () => {
  const createVisit = async (StudyDate, PatientName) =>
    new Reader(orthanc, await createEmptyStudy(orthanc, { PatientID: 'RENAMED', PatientName, StudyDate }));
  const [earlier, current] = [await createVisit('20200101', 'Roe^Ann'), await createVisit('20250101', 'Roe^Bob')];
  await earlier.signReport();
  const [{ ID }] = await orthanc.get(`/studies/${current.study}/instances`);
  for (const [PatientName, expectedCount] of [
    ['Roe^Ann', 1],
    ['Roe^Bob', 0],
  ]) {
    await orthanc.uploadInstances([await fetchModifiedInstance(ID, { PatientName })]);
    assert.equal((await current.getReview()).Priors.length, expectedCount, PatientName);
  }
});

test('a signed SR from outside is imported only with its images, and only if it names their patient', async (t) => {
  const source = await createOneImageStudy({ PatientID: 'SENT', PatientName: 'Roe^Ann' });
  const [{ ID: image }] = await orthanc.get(`/studies/${source.study}/instances`);
  await analyzeStudy(source);
  await source.signReport();
  const [report] = await source.listInstances();
  const receiver = await Orthanc.startForTest(t, { OverwriteInstances: true });
  const sendInstance = async (id, tags) => {
    const study = await receiver.uploadInstances([await fetchModifiedInstance(id, tags)]);
    return (await new Reader(receiver, study).getReview()).Signatures.length;
  };
  const otherPatient = { PatientID: 'OTHER', StudyInstanceUID: '2.25.1' };
  await sendInstance(image, { ...otherPatient, SeriesInstanceUID: '2.25.2' });
  assert.equal(await sendInstance(report, otherPatient), 0, "in another patient's study");
  assert.equal(await sendInstance(report, {}), 0, 'without its image');
  assert.equal(await sendInstance(image, { PatientName: 'Roe^Bob' }), 0, 'with an image under another name');
  assert.equal(await sendInstance(image, {}), 1);
});

test('a conflict that /split copies stays a conflict, and its resolution can be undone', async () => {
  const source = await createSignedOneImageStudy('SPLIT-SOURCE', 'C3', 14);
  let reader = await createOneImageStudy({ PatientID: 'SPLIT-TARGET' });
  await orthanc.post(`/studies/${reader.study}/merge`, { Resources: [source.study], KeepSource: false });
  // The order in which Orthanc copies the series depends on their random UIDs.
  for (let i = 0; i < 6; i++) {
    const request = { Series: await listCtSeriesIds(reader.study), KeepSource: false };
    reader = new Reader(orthanc, (await orthanc.post(`/studies/${reader.study}/split`, request)).TargetStudy);
    assert.deepEqual(await summarizeReview(reader), ['Conflict', 0, [], '']);
  }
  await orthanc.waitForAnalysis(reader.study);
  const { Conflicts } = await reader.getReview();
  const action = { Action: 'ResolveConflict', Conflict: Conflicts[0].Id, Resolution: 'Combine' };
  const { UndoToken, Signatures } = await reader.applyAction(action);
  assert.equal(Signatures.length, 1);
  await reader.applyAction({ Action: 'Undo', Token: UndoToken });
  assert.deepEqual(await summarizeReview(reader), ['Conflict', 0, [], '']);
});

test('a damaged review is Unreadable in the worklist, and an error in the later study that it is a prior of', async () => {
  const earlier = await createOneImageStudy({ PatientID: 'DAMAGED', StudyDate: '20200101' });
  const current = await createOneImageStudy({ PatientID: 'DAMAGED', StudyDate: '20250101' });
  await orthanc.put(`/studies/${earlier.study}/metadata/4300`, { FormatVersion: 1, Serial: 3 });
  await waitForWorklistState(earlier, 'Unreadable');
  const response = await orthanc.fetch(current.uri);
  assert.equal(response.status, 500);
  assert.match((await response.json()).Message, new RegExp(`earlier study ${earlier.study} cannot be read.*Lesions`));
});
