// Signed reports in a real Orthanc, and how they behave when a study is changed, corrected, forwarded or anonymized.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { computeDistance } from './geometry.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, runProgram, waitUntil } from './harness.mjs';
import { createDamagedPhantom, createPhantom } from './phantoms.mjs';
import { extractPdfText, Reader, SERIES_NUMBERS } from './reader.mjs';

const NAME = 'Yamada^Tarou=山田^太郎';
const COMMENT = 'Neighbour of Ms Quillfeather <b>&amp;</b> Привет';
const SIGNER = 'Dr Øyvind Zebrowski';

let orthanc;
before(async () => (orthanc = await Orthanc.start({ OverwriteInstances: true })));
after(() => orthanc.kill());

const getTags = (instance) => orthanc.get(`/instances/${instance}/tags?simplify`);

const flattenContentItems = (parent) =>
  (parent.ContentSequence ?? []).flatMap((item) => [item, ...flattenContentItems(item)]);
const findContentItems = (report, meaning) =>
  flattenContentItems(report).filter((item) => item.ConceptNameCodeSequence?.[0].CodeMeaning === meaning);

async function downloadInstance(instance) {
  const file = path.join(createTemporaryDirectory(), 'object.dcm');
  fs.writeFileSync(file, await orthanc.fetchBytes(`/instances/${instance}/file`));
  return file;
}

async function assertValidDicom(instance) {
  const { stderr } = await runProgram('dciodvfy', [await downloadInstance(instance)]);
  assert.doesNotMatch(stderr, /Error/);
}

/** Returns the Reader of a new signed study with a corrected size, a rejected polyp and a lesion without a point. */
async function createSignedStudy(...options) {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--patient-name', NAME, ...options));
  const [first, second] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 17 });
  await reader.applyAction({ Action: 'Reject', Lesion: second.Id, Reason: 'Stool' });
  await reader.applyAction({ Action: 'Add', DiameterMm: 7, Segment: 'Rectum' });
  const ExtracolonicFindings = [{ Description: 'Renal cyst', Recommendation: 'Ultrasound.' }];
  await reader.applyAction({ Action: 'EditReport', Comment: COMMENT, Extracolonic: 'E3', ExtracolonicFindings });
  await reader.signReport({ Signer: SIGNER });
  await orthanc.waitUntilSettled(reader.study);
  return reader;
}

async function assertSignatureAndDecisions(reader, decisions) {
  await reader.orthanc.waitUntilSettled(reader.study);
  const { State, Category, Report, Signatures } = await reader.getReview();
  assert.deepEqual([State, Category, Report.Comment], ['Signed', 'C3', COMMENT]);
  assert.deepEqual(await reader.getDecisions(), decisions);
  assert.equal((await reader.getWorklistRow()).Review.State, 'Signed');
  assert.deepEqual(
    Signatures.map(({ Signer }) => Signer),
    [SIGNER],
  );
  await waitUntil('the signed SR refers to existing images', async () => {
    const report = await getLatestReport(reader);
    const images = flattenContentItems(report).flatMap((item) => item.ReferencedSOPSequence ?? []);
    const matches = await Promise.all(
      images.map((image) => reader.orthanc.post('/tools/lookup', image.ReferencedSOPInstanceUID)),
    );
    return images.length > 0 && matches.every((match) => match.length === 1);
  });
}

/** Returns the tags of the SR of the latest signature. */
async function getLatestReport(reader) {
  const { Signatures } = await reader.getReview();
  const [{ ID }] = await reader.orthanc.post('/tools/lookup', Signatures.at(-1).SOPInstanceUID);
  return reader.orthanc.get(`/instances/${ID}/tags?simplify`);
}

test("signing stores a verified SR and a PDF with the reader's findings", async () => {
  const reader = await createSignedStudy();
  const [instance, ...others] = await reader.listInstances();
  assert.deepEqual([others, await reader.listInstances(SERIES_NUMBERS.pdf)], [[], []]);
  await assertValidDicom(instance);
  const report = await getTags(instance);
  assert.deepEqual([report.PatientName, report.VerificationFlag], [NAME, 'VERIFIED']);
  assert.equal(report.VerifyingObserverSequence[0].VerifyingObserverName, `${SIGNER}^`);
  assert.equal(report.ConceptNameCodeSequence[0].CodeValue, '18748-4', 'OHIF hides the text of an SR titled 126000');
  const trackingUids = findContentItems(report, 'Tracking Unique Identifier').map(({ UID }) => UID);
  const lesionNames = findContentItems(report, 'Tracking Identifier').map(({ TextValue }) => TextValue);
  assert.ok(lesionNames.length > new Set(lesionNames).size, 'a lesion is seen in both positions');
  assert.deepEqual(
    trackingUids.map((uid) => trackingUids.indexOf(uid)),
    lesionNames.map((name) => lesionNames.indexOf(name)),
  );
  assert.equal(findContentItems(report, 'Colon Overall Assessment')[0].ConceptCodeSequence[0].CodeValue, '112243');
  assert.match(findContentItems(report, 'Impression')[0].TextValue, /^C-RADS 2023 category C3/);
  assert.ok(findContentItems(report, 'Comment').some(({ TextValue }) => TextValue === COMMENT));

  const [size] = findContentItems(report, 'Polyp size, largest dimension');
  assert.equal(size.MeasuredValueSequence[0].NumericValue, '17');
  const [point] = size.ContentSequence;
  const [{ ID }] = await orthanc.post(
    '/tools/lookup',
    point.ContentSequence[0].ReferencedSOPSequence[0].ReferencedSOPInstanceUID,
  );
  const image = await getTags(ID);
  const parseDecimalStrings = (text) => text.split('\\').map(Number);
  const [axes, [pixelSpacing], [column, row]] = [
    image.ImageOrientationPatient,
    image.PixelSpacing,
    point.GraphicData,
  ].map(parseDecimalStrings);
  const patientPoint = parseDecimalStrings(image.ImagePositionPatient).map(
    (origin, axis) => origin + pixelSpacing * ((column - 0.5) * axes[axis] + (row - 0.5) * axes[3 + axis]),
  );
  const { Polyps } = reader.groundTruth.Series.find((series) => series.SeriesInstanceUID === image.SeriesInstanceUID);
  assert.ok(
    Polyps.some((polyp) => computeDistance(polyp.Center, patientPoint) < 4),
    'the SR points at a polyp',
  );

  const pdf = await reader.getPdf();
  const text = await extractPdfText(pdf);
  for (const expectedText of [
    '山田, 太郎',
    COMMENT,
    SIGNER,
    ': 17 mm',
    'category C3',
    'Category E3',
    'research software',
  ])
    assert.ok(text.includes(expectedText), `${expectedText} in ${text}`);
  assert.ok(pdf.includes('/Subtype /Image'), 'key images');
  assert.deepEqual(await orthanc.fetchBytes(`/studies/${reader.study}/attachments/4300/data`), pdf);
  assert.deepEqual((await reader.getWorklistRow()).Review, { State: 'Signed', Category: 'C3', MarksHidden: false });
});

test('images added after signing are listed in Changes, and the new report references its predecessor', async () => {
  const { directory, groundTruth } = await createPhantom();
  const reader = await Reader.createForPhantom(orthanc, { directory: path.join(directory, 'supine'), groundTruth });
  const [earlier] = (await reader.signReport()).Signatures;
  assert.equal((await reader.getWorklistRow()).Review.State, 'Signed');

  await orthanc.uploadInstances(
    listDicomFiles(directory)
      .filter((file) => file.includes('supine'))
      .slice(0, 3),
  );
  await orthanc.waitForAnalysis(reader.study);
  assert.equal(
    (await reader.getWorklistRow()).Review.State,
    'Signed',
    'uploading the same images again is not a change',
  );

  await orthanc.uploadInstances(path.join(directory, 'prone'));
  await orthanc.waitForAnalysis(reader.study);
  assert.deepEqual((await reader.getReview()).Changes, ['Images', 'Marks']);
  assert.equal((await reader.getWorklistRow()).Review.State, 'ChangedSinceSigning');

  // Each polyp is now accepted once in each position, and must be joined before signing.
  await reader.decideAllMarks();
  const { Blockers, Lesions } = await reader.getReview();
  assert.deepEqual([...new Set(Blockers.map(({ Code }) => Code))], ['PossibleDuplicate']);
  for (const { Id, SuggestedJoin } of Lesions)
    if (SuggestedJoin != null) await reader.applyAction({ Action: 'Join', Lesion: Id, Other: SuggestedJoin });
  const { Revision } = await reader.getReview();
  const signAction = {
    Action: 'Sign',
    Signer: 'Second',
    AmendmentReason: 'Prone added',
    WholeColonRead: true,
    EncapsulatedPdf: true,
    Revision,
  };
  const responses = await Promise.all([reader.tryAction(signAction), reader.tryAction(signAction)]);
  assert.deepEqual(responses.map(({ status }) => status).sort(), [200, 409]);
  const reports = await Promise.all((await reader.listInstances()).map(getTags));
  const predecessors = reports.map((report) => report.PredecessorDocumentsSequence?.[0].ReferencedSeriesSequence[0]);
  assert.deepEqual(predecessors.map((series) => series?.ReferencedSOPSequence[0].ReferencedSOPInstanceUID).sort(), [
    earlier.SOPInstanceUID,
    undefined,
  ]);
  const [firstUids, secondUids] = reports.map(
    (report) => new Set(findContentItems(report, 'Tracking Unique Identifier').map(({ UID }) => UID)),
  );
  assert.ok(
    firstUids.size > 0 && (firstUids.isSubsetOf(secondUids) || firstUids.isSupersetOf(secondUids)),
    'an amendment retains the tracking UIDs',
  );
  assert.match(await extractPdfText(await reader.getPdf()), /Replaces the report signed by Test Reader/);
  const [encapsulated] = await reader.listInstances(SERIES_NUMBERS.pdf);
  await assertValidDicom(encapsulated);
  assert.match(await extractPdfText(await orthanc.fetchBytes(`/instances/${encapsulated}/pdf`)), /Signed by Second/);

  for (const { ID } of (await orthanc.waitForAnalysis(reader.study)).Series) await orthanc.delete(`/series/${ID}`);
  await orthanc.waitUntilSettled(reader.study);
  assert.equal((await reader.getWorklistRow()).Review.State, 'ChangedSinceSigning');
  assert.equal((await reader.listInstances()).length, 2);
  assert.match(await extractPdfText(await reader.getPdf()), /Signed by Second/);
});

test('a failed exam defaults to C0, and can be signed with a manually entered lesion', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createDamagedPhantom());
  assert.equal((await reader.getWorklistRow()).Status, 'Failed');
  assert.equal((await reader.getReview()).Category, 'C0');
  assert.equal((await orthanc.fetch(`${reader.uri}/report.pdf`)).status, 404);
  const [{ Center }] = reader.groundTruth.Series[0].Polyps;
  await reader.applyAction({
    Action: 'Add',
    Series: 0,
    Point: Center,
    DiameterMm: 35,
    Morphology: 'Mass',
    Segment: 'Sigmoid',
  });
  assert.equal((await reader.signReport()).Signatures[0].Category, 'C4');
  await assertValidDicom((await reader.listInstances())[0]);
  assert.match(await extractPdfText(await reader.getPdf()), /35 mm mass in the sigmoid colon/);
});

test('with two positions under one series UID, Add and the key images use the correct position', async () => {
  const { directory, groundTruth } = await createPhantom('--polyp', 'transverse:sessile:12');
  const uid = `SeriesInstanceUID=${groundTruth.Series[0].SeriesInstanceUID}`;
  await runProgram('dcmodify', ['-nb', '-m', uid, ...listDicomFiles(path.join(directory, 'prone'))]);
  const reader = await Reader.createForPhantom(orthanc, { directory, groundTruth });
  const { Series } = await orthanc.waitForAnalysis(reader.study);
  for (const { Position, Polyps } of groundTruth.Series) {
    const index = Series.findIndex((series) => series.Position === Position);
    const { Lesions, Added } = await reader.applyAction({ Action: 'Add', Series: index, Point: Polyps[0].Center });
    const observation = Lesions.find(({ Id }) => Id === Added).Sightings.find(
      (candidate) => candidate.Series === index,
    );
    assert.ok(computeDistance(observation.Center, Polyps[0].Center) < 3, Position);
  }
  await reader.signReport();
  const text = await extractPdfText(await reader.getPdf());
  for (const { Position } of groundTruth.Series) assert.match(text, new RegExp(`Lesion \\d+, ${Position}: series`));
});

test('a corrected study keeps its decisions and its signature, with new UIDs or the same', async () => {
  let reader = await createSignedStudy('--patient-id', 'WRONG');
  const decisions = await reader.getDecisions();
  const uids = ['StudyInstanceUID', 'SeriesInstanceUID', 'SOPInstanceUID'];
  for (const change of [
    { Replace: { PatientName: 'First^Correction' }, KeepSource: false },
    { Replace: { PatientName: 'Second^Correction', PatientID: 'RIGHT' }, Keep: uids, KeepSource: false },
    { Replace: { PatientName: 'Third^Correction' }, Keep: uids },
  ]) {
    await reader.getPdf();
    const { ParentPatient } = await orthanc.get(`/studies/${reader.study}`);
    const resource = change.Replace.PatientID ? `/patients/${ParentPatient}` : `/studies/${reader.study}`;
    const { Path } = await orthanc.post(`${resource}/modify`, { ...change, Force: true });
    const { ID, Studies } = await orthanc.get(Path);
    reader = new Reader(orthanc, Studies?.[0] ?? ID);
    await assertSignatureAndDecisions(reader, decisions);
    const text = await extractPdfText(await reader.getPdf());
    assert.ok(text.includes(change.Replace.PatientName.replace('^', ', ')) && /Lesion \d+, /.test(text), text);
  }
});

test('a name corrected by overwriting the images reaches the worklist, the PDF and a new SR', async () => {
  const phantom = await createPhantom('--patient-name', 'Wrong^Name');
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const [original] = (await reader.signReport()).Signatures;
  await runProgram('dcmodify', ['-nb', '-m', 'PatientName=Right^Name', ...listDicomFiles(phantom.directory)]);
  await orthanc.uploadInstances(phantom.directory);
  await waitUntil('the SR is reissued', async () => (await getLatestReport(reader)).PatientName === 'Right^Name');
  const [predecessor] = (await getLatestReport(reader)).PredecessorDocumentsSequence[0].ReferencedSeriesSequence;
  assert.equal(predecessor.ReferencedSOPSequence[0].ReferencedSOPInstanceUID, original.SOPInstanceUID);
  assert.equal((await reader.listInstances()).length, 2);
  assert.match(await extractPdfText(await reader.getPdf()), /Right, Name/);
  const { PatientName, Review } = await reader.getWorklistRow();
  assert.deepEqual([PatientName, Review.State], ['Right^Name', 'Signed']);
});

test('a study can be signed again after its SR is deleted, and the DICOM PDF follows each signature', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom());
  await reader.signReport({ EncapsulatedPdf: true });
  await orthanc.delete(`/instances/${(await reader.listInstances())[0]}`);
  await reader.signReport({ Signer: 'S'.repeat(64) });
  const [report] = await reader.listInstances();
  await assertValidDicom(report);
  assert.equal((await reader.listInstances(SERIES_NUMBERS.pdf)).length, 2);

  await reader.applyAction({ Action: 'EditReport', Comment: COMMENT });
  await reader.signReport({ Signer: SIGNER });
  const { ID } = await orthanc.post(`/studies/${reader.study}/anonymize`, {
    KeepPrivateTags: true,
    Keep: ['ContentSequence'],
  });
  for (const instance of await new Reader(orthanc, ID).listInstances())
    assert.doesNotMatch((await orthanc.fetchBytes(`/instances/${instance}/file`)).toString(), /"Signatures"/);
});

test('a signing that fails after its SR succeeds, and is completed after a kill', async (t) => {
  const directory = createTemporaryDirectory();
  const [script, flagFile] = [path.join(directory, 'filter.lua'), path.join(directory, 'refuse')];
  fs.writeFileSync(
    script,
    `function ReceivedInstanceFilter(tags) return tags.Modality ~= 'OT' or io.open('${flagFile}') == nil end`,
  );
  const server = await Orthanc.startForTest(t, { LuaScripts: [script] });
  const reader = await Reader.createForPhantom(server, await createPhantom());
  await reader.signReport();
  const earlierImages = await reader.listInstances(SERIES_NUMBERS.keyImages);
  const [lesion] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Reject', Lesion: lesion.Id, Reason: 'Stool' });
  fs.writeFileSync(flagFile, '');
  assert.equal((await reader.signReport({ EncapsulatedPdf: true })).State, 'Signed');
  assert.deepEqual(await reader.listInstances(SERIES_NUMBERS.pdf), []);

  await server.stop('SIGKILL');
  fs.rmSync(flagFile);
  await server.start();
  await waitUntil(
    'the signing is completed',
    async () => (await reader.listInstances(SERIES_NUMBERS.pdf)).length === 1,
  );
  const images = await reader.listInstances(SERIES_NUMBERS.keyImages);
  assert.equal(images.length, earlierImages.length - 1);
  assert.ok(images.every((id) => !earlierImages.includes(id)));
  assert.equal((await reader.listInstances()).length, 2);
});

test('unsigned decisions survive /modify, even in a series whose analysis failed', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createDamagedPhantom());
  await reader.applyAction({
    Action: 'Add',
    Series: 0,
    Point: reader.groundTruth.Series[0].Polyps[0].Center,
    DiameterMm: 12,
  });
  const decisions = await reader.getDecisions();
  const change = { Replace: { PatientName: 'Right^Name' }, Force: true, KeepSource: false };
  const { ID } = await orthanc.post(`/studies/${reader.study}/modify`, change);
  await orthanc.waitForAnalysis(ID);
  assert.equal(decisions[0].locations[0].Origin, 'Reader');
  assert.deepEqual(await new Reader(orthanc, ID).getDecisions(), decisions);
});

test('a study that arrives with its verified SR is Signed; an anonymized one is Unread and leaks no identifier', async (t) => {
  const reader = await createSignedStudy('--patient-id', 'SECRET-4711', '--date', '20190817');
  const { Signatures } = await reader.getReview();
  const [report] = await reader.listInstances();
  const implicitVrFile = await downloadInstance(report);
  await runProgram('dcmconv', ['+ti', implicitVrFile, implicitVrFile]);
  const images = (await orthanc.get(`/studies/${reader.study}/instances`)).filter(({ ID }) => ID !== report);
  const receiver = await Orthanc.startForTest(t);
  await receiver.uploadInstances([implicitVrFile]);
  for (const { ID } of images) await receiver.uploadInstances([await orthanc.fetchBytes(`/instances/${ID}/file`)]);
  const receiverReader = new Reader(receiver, reader.study);
  await receiver.waitUntilSettled(reader.study);
  assert.equal((await receiverReader.getWorklistRow()).Review.State, 'Signed');
  await assertSignatureAndDecisions(receiverReader, await reader.getDecisions());
  assert.match(await extractPdfText(await receiverReader.getPdf()), /Signed by Dr Øyvind/);

  await reader.applyAction({ Action: 'EditReport', Indication: 'Quillfeather' });
  await reader.signReport({ Signer: SIGNER });
  const { ID } = await orthanc.post(`/studies/${reader.study}/anonymize`, { KeepPrivateTags: true });
  const anonymizedReader = new Reader(orthanc, ID);
  const contents = [
    JSON.stringify(await orthanc.waitUntilSettled(ID)),
    JSON.stringify(await anonymizedReader.getReview()),
  ];
  assert.equal((await anonymizedReader.getReview()).State, 'Unread');
  assert.equal((await orthanc.fetch(`${anonymizedReader.uri}/report.pdf`)).status, 404);
  contents.push(JSON.stringify(await orthanc.get(`/studies/${ID}/metadata?expand`)));
  const keyImages = await anonymizedReader.listInstances(SERIES_NUMBERS.keyImages);
  const objects = [...(await orthanc.listSrInstances(ID)), ...keyImages];
  assert.ok(objects.length >= 4 && keyImages.length > 0);
  for (const instance of objects) contents.push((await orthanc.fetchBytes(`/instances/${instance}/file`)).toString());
  const uids = [
    reader.groundTruth.StudyInstanceUID,
    Signatures[0].SOPInstanceUID,
    ...reader.groundTruth.Series.map((series) => series.SeriesInstanceUID),
  ];
  for (const identifier of ['Yamada', '山田', 'SECRET-4711', '20190817', 'Quillfeather', 'Zebrowski', ...uids])
    assert.ok(!contents.join().includes(identifier), `${identifier} is in the anonymized study`);
  assert.doesNotMatch(orthanc.readLog(), /Yamada|Quillfeather|Zebrowski/);
});

test('ctc-cad report paginates long text with the patient name on each page, and names a missing member', async () => {
  const directory = createTemporaryDirectory();
  const file = path.join(directory, 'report.json');
  const lines = Array.from({ length: 120 }, (_, index) => `Line ${index}.`);
  const report = {
    FormatVersion: 1,
    Study: { StudyInstanceUID: '1.2.3', PatientName: 'Иванова^Анна' },
    Time: '2027-01-04T10:00:00Z',
    Category: 'C1',
    Sections: [{ Title: 'Comment', Text: lines.join('\n') }],
    Lesions: [],
  };
  fs.writeFileSync(file, JSON.stringify(report));
  await assert.rejects(runProgram(ENGINE, ['report', file, '--output', directory]), /Signer/);

  fs.writeFileSync(file, JSON.stringify({ ...report, Signer: 'Reader', Study: { StudyInstanceUID: '…' } }));
  await assert.rejects(runProgram(ENGINE, ['report', file, '--output', directory]), /StudyInstanceUID/);

  fs.writeFileSync(file, JSON.stringify({ ...report, Signer: 'Reader' }));
  await runProgram(ENGINE, ['report', file, '--output', directory]);
  assert.deepEqual(fs.readdirSync(directory).sort(), ['report.dcm', 'report.json', 'report.pdf']);
  const pages = (await extractPdfText(fs.readFileSync(path.join(directory, 'report.pdf')))).split('\f').slice(0, -1);
  assert.ok(pages.length > 1);
  pages.forEach((page, index) => assert.match(page, new RegExp(`Иванова, Анна.*Page ${index + 1} of ${pages.length}`)));
  assert.deepEqual(pages.join('').match(/Line \d+\./g), lines);
});
