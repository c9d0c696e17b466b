// Reader decisions in a real Orthanc. UnitTests/Review tests the individual rules.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { createEmptyStudy } from './archive.mjs';
import { computeDistance } from './geometry.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { createPhantom, findMatchingPolyp } from './phantoms.mjs';
import { startSharedArchive } from './postgresql.mjs';
import { Reader } from './reader.mjs';

let orthanc;
before(async () => (orthanc = await Orthanc.start({ CheckRevisions: true })));
after(() => orthanc.kill());

const importLabels = (csv) =>
  orthanc.fetchJson('/ctc/labels.csv', { method: 'POST', body: csv, headers: { 'Content-Type': 'text/csv' } });

async function fetchLabelRows(uri) {
  const [header, ...rows] = (await orthanc.fetchBytes(uri)).toString().replaceAll('"', '').trim().split(/\r?\n/);
  const columnNames = header.split(',');
  return rows.map((row) => Object.fromEntries(row.split(',').map((cell, column) => [columnNames[column], cell])));
}

test('decisions survive a kill, a reanalysis and the deletion of a series', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom());
  assert.equal((await reader.getWorklistRow()).Review.State, 'Unread');
  const [first, second] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Accept', Lesion: first.Id });
  await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 15, Segment: 'Cecum' });
  await reader.applyAction({ Action: 'Reject', Lesion: second.Id, Reason: 'Stool' });
  const decisions = await reader.getDecisions();
  assert.deepEqual(
    decisions.map(({ Decision }) => Decision),
    ['Accepted', 'Rejected'],
  );

  await orthanc.kill();
  await orthanc.start();
  const { ResultId } = await orthanc.waitForAnalysis(reader.study);
  await orthanc.post(`/ctc/studies/${reader.study}/analyze`, {});
  await waitUntil('a new result', async () => (await orthanc.waitForAnalysis(reader.study)).ResultId !== ResultId);
  assert.deepEqual(await reader.getDecisions(), decisions);
  assert.equal((await reader.getWorklistRow()).Review.State, 'InProgress');

  const { Series } = await orthanc.waitForAnalysis(reader.study);
  await orthanc.delete(`/series/${Series[first.Sightings[0].Series].ID}`);
  await orthanc.waitForAnalysis(reader.study);
  const accepted = (await reader.getDecisions()).find(({ Decision }) => Decision === 'Accepted');
  assert.deepEqual([accepted.DiameterMm, accepted.Segment, accepted.locations[0].Origin], [15, 'Cecum', 'ImagesGone']);
});

test('of concurrent edits from two nodes, one per field is stored and the others get 409', async (t) => {
  const archive = await startSharedArchive(t);
  const nodes = [await Orthanc.startForTest(t, archive), await Orthanc.startForTest(t, archive)];
  const study = await createEmptyStudy(nodes[0], { PatientID: 'SHARED' });
  const readers = nodes.map((node) => new Reader(node, study));
  const [reader] = readers;
  for (let round = 0; round < 10; round++) {
    const { Revision } = await reader.getReview();
    const comments = [0, 1, 2, 3].map((index) => `Reader ${index} in round ${round}`);
    const responses = await Promise.all(
      comments.map((Comment, index) => readers[index % 2].tryAction({ Action: 'EditReport', Comment, Revision })),
    );
    const statuses = responses.map(({ status }) => status);
    assert.deepEqual([...statuses].sort(), [200, 409, 409, 409]);
    assert.equal((await reader.getReview()).Report.Comment, comments[statuses.indexOf(200)]);
  }

  const stampUri = `${reader.uri}/stamp`;
  const [{ Revision: sharedRevision }, stamp] = [await reader.getReview(), await nodes[0].get(stampUri)];
  const fields = ['Indication', 'Technique', 'Comment', 'Recommendation', 'CategoryReason'];
  await Promise.all(
    fields.map((field, index) =>
      readers[index % 2].applyAction({ Action: 'EditReport', [field]: field, Revision: sharedRevision }),
    ),
  );
  const { Report } = await reader.getReview();
  assert.deepEqual(
    fields.map((field) => Report[field]),
    fields,
  );
  assert.notDeepEqual(await nodes[0].get(stampUri), stamp);

  const { Revision } = await reader.getReview();
  const crossOrigin = await reader.tryAction({ Action: 'RevealMarks' }, { Origin: 'http://elsewhere.invalid' });
  const misspelled = await reader.tryAction({ Action: 'EditReport', Coment: 'Lost?' });
  assert.deepEqual([crossOrigin.status, misspelled.status], [403, 400]);
  assert.equal((await reader.getReview()).Revision, Revision);
});

test('with SecondReader, a polyp measured at a point is merged with its mark when the marks are revealed', async (t) => {
  const secondReaderOrthanc = await Orthanc.startForTest(t, { Ctc: { SecondReader: true, AutoAnalyze: false } });
  const { directory, groundTruth } = await createPhantom('--positions', 'prone', '--polyp', 'transverse:sessile:12');
  const reader = new Reader(secondReaderOrthanc, await secondReaderOrthanc.uploadInstances(directory), groundTruth);
  const [polyp] = groundTruth.Series[0].Polyps;

  const measureUri = `${reader.uri}/measure`;
  const preview = await secondReaderOrthanc.post(measureUri, { Series: 0, Point: polyp.Center });
  assert.deepEqual([preview.Lesion, (await reader.getReview()).State], [null, 'Unread']);
  const review = await reader.applyAction({ Action: 'Add', Series: 0, Point: polyp.Center });
  assert.equal(review.Lesions[0].DiameterMm, preview.DiameterMm);
  const [lesion] = review.Lesions;
  assert.deepEqual([review.Added, lesion.Decision, lesion.Added], [lesion.Id, 'Accepted', true]);
  assert.ok(Math.abs(lesion.DiameterMm - 12) < 2 && computeDistance(lesion.Sightings[0].Center, polyp.Center) < 3);
  const image = await secondReaderOrthanc.fetchBytes(
    `/ctc/studies/${reader.study}/${lesion.Sightings[0].Files}-view.png`,
  );
  assert.equal(image.subarray(1, 4).toString(), 'PNG');
  const outside = await reader.tryAction({ Action: 'Add', Series: 0, Point: [0, 0, 5000] });
  assert.equal(outside.status, 422);
  assert.match((await outside.json()).Message, /outside the scan/);

  await secondReaderOrthanc.post(`/ctc/studies/${reader.study}/analyze`, {});
  await secondReaderOrthanc.waitForAnalysis(reader.study);
  assert.equal((await reader.getReview()).Lesions.length, 1);
  assert.equal((await reader.getWorklistRow()).Marks, null);
  const revealed = await reader.applyAction({ Action: 'RevealMarks' });
  assert.equal(
    revealed.Lesions.filter((revealedLesion) => revealedLesion.Number && findMatchingPolyp(revealedLesion, groundTruth))
      .length,
    1,
  );
  assert.ok((await reader.getWorklistRow()).Marks >= 1);
  assert.deepEqual(fs.readdirSync(secondReaderOrthanc.scratchDirectory), []);
});

test("growth since the same patient's earlier study raises the category", async () => {
  const createVisit = async (patient, date, sizeMm) =>
    Reader.createForPhantom(
      orthanc,
      await createPhantom('--patient-id', patient, '--date', date, '--polyp', `transverse:sessile:${sizeMm}`),
    );
  const correctDiameter = async (reader, DiameterMm) => {
    const { Id } = (await reader.decideAllMarks()).Lesions.find(({ Decision }) => Decision === 'Accepted');
    return { Id, review: await reader.applyAction({ Action: 'Correct', Lesion: Id, DiameterMm }) };
  };
  const earlier = await createVisit('GROWTH', '20240131', 8);
  await correctDiameter(earlier, 6.5);
  await earlier.signReport();
  const current = await createVisit('GROWTH', '20270104', 8);
  const { Id, review } = await correctDiameter(current, 8.5);
  assert.equal(review.Category, 'C2a');
  assert.deepEqual(
    review.Priors.map(({ Study, Category }) => [Study, Category]),
    [[earlier.study, 'C2a']],
  );
  assert.deepEqual((await earlier.getReview()).Priors, []);

  await current.applyAction({ Action: 'Pair', Lesion: Id, Prior: review.Priors[0].Lesions[0].Id });
  const { Category, Text } = await current.getReview();
  assert.equal(Category, 'C3');
  assert.match(Text, /Has grown since 2024-01-31: diameter \+2\.0 mm/);
  await orthanc.delete(`/studies/${earlier.study}`);
  assert.equal((await current.getReview()).Category, 'C2a');
});

test('a late 5 mm reconstruction neither limits the exam nor offers its polyps again', async () => {
  const phantom = await createPhantom();
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const { Category, Limitations } = await reader.decideAllMarks();
  const decisions = await reader.getDecisions();
  assert.deepEqual([Category, Limitations], ['C3', []]);
  const { PatientID } = (await orthanc.get(`/studies/${reader.study}`)).PatientMainDicomTags;
  const identity = ['--study-uid', phantom.groundTruth.StudyInstanceUID, '--patient-id', PatientID];
  await Reader.createForPhantom(
    orthanc,
    await createPhantom(...identity, '--positions=supine', '--step=5', '--thickness=5'),
  );
  const review = await reader.getReview();
  assert.match(review.Text, /Supine: A further series is of lower quality/);
  assert.deepEqual(review.Limitations, []);
  // The list is in the order of the scores, which the new series can change.
  assert.deepEqual(new Set(await reader.getDecisions()), new Set(decisions));
  assert.deepEqual(
    review.Lesions.filter(
      (lesion) => lesion.Number && !lesion.Decision && findMatchingPolyp(lesion, phantom.groundTruth),
    ),
    [],
  );
});

test('a study under the same PatientID is not a prior if the dates of birth differ', async () => {
  const createVisit = async (StudyDate, PatientBirthDate) => {
    return new Reader(orthanc, await createEmptyStudy(orthanc, { PatientID: 'SHARED', StudyDate, PatientBirthDate }));
  };
  const earlier = await createVisit('20200101', '19500101');
  await earlier.applyAction({ Action: 'Add', DiameterMm: 7 });
  await earlier.signReport();
  assert.equal((await (await createVisit('20250101', '19500101')).getReview()).Priors.length, 1);
  assert.equal((await (await createVisit('20250101', '19720304')).getReview()).Priors.length, 0);
});

test('exported labels distinguish undecided marks, and importing them restores the decisions', async () => {
  const phantom = await createPhantom();
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const [first, second, third] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Accept', Lesion: first.Id });
  await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 15, Segment: 'Cecum' });
  await reader.applyAction({ Action: 'Reject', Lesion: second.Id, Reason: 'Stool' });
  await reader.applyAction({ Action: 'Add', DiameterMm: 7, Segment: 'Rectum', Morphology: 'Flat' });
  const rows = await fetchLabelRows(`${reader.uri}/labels.csv`);
  const getLabel = (lesion) => rows.find((row) => row.Lesion === String(lesion.Number)).Label;
  assert.deepEqual([first, second, third].map(getLabel), ['Lesion', 'Rejected', 'Undecided']);
  assert.equal(rows.at(-1).Label, 'Partial');
  const archiveRows = await fetchLabelRows('/ctc/labels.csv');
  assert.deepEqual(
    archiveRows.filter((row) => row.StudyInstanceUID === phantom.groundTruth.StudyInstanceUID),
    rows,
  );

  const csv = await orthanc.fetchBytes(`${reader.uri}/labels.csv`);
  const decisions = await reader.getDecisions();
  await orthanc.delete(`/studies/${reader.study}`);
  assert.match((await importLabels(csv)).Skipped[0], /^Row 2: .* exactly one of this archive's studies/);
  await Reader.createForPhantom(orthanc, phantom);
  // The study has its review back, so that is replaced with an empty one.
  assert.deepEqual(await reader.getDecisions(), decisions);
  const reviewUri = `/studies/${reader.study}/metadata/4300`;
  const restored = await orthanc.fetch(reviewUri);
  const headers = { 'If-Match': restored.headers.get('etag') };
  await orthanc.fetchBytes(reviewUri, { method: 'PUT', headers, body: { ...(await restored.json()), Lesions: [] } });
  assert.deepEqual(await reader.getDecisions(), []);
  for (let attempt = 0; attempt < 2; attempt++) {
    assert.deepEqual(await importLabels(csv), { Imported: 3, Skipped: [] });
    assert.deepEqual(await reader.getDecisions(), decisions);
  }

  const groundTruthImport = await importLabels(fs.readFileSync(path.join(phantom.directory, 'labels.csv')));
  // Only the undecided polyp is imported. The reader corrected the first one, and rejected the second.
  assert.equal(groundTruthImport.Imported, 1);
  assert.deepEqual(groundTruthImport.Skipped.map((message) => message.replace(/^Row \d+: /, '')).sort(), [
    'A reader has decided otherwise.',
    'The review has this lesion with another DiameterMm, which an import does not overwrite.',
  ]);
  const sliceRow = `StudyInstanceUID,Position,Label,Slice,DiameterMm\n${phantom.groundTruth.StudyInstanceUID},Supine,Lesion,40,9`;
  assert.deepEqual(await importLabels(sliceRow), {
    Imported: 0,
    Skipped: ['Row 2: A Slice does not locate a lesion. Give X, Y and Z.'],
  });
  const response = await orthanc.fetch('/ctc/labels.csv', { method: 'POST', body: 'a,b\n1,2' });
  assert.equal(response.status, 400);
});

test('only a signed normal study is exported as a negative', async () => {
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--no-polyps'));
  const getStudyLabel = async () => (await fetchLabelRows(`${reader.uri}/labels.csv`)).at(-1).Label;
  await reader.decideAllMarks();
  assert.equal(await getStudyLabel(), 'Partial');
  await reader.signReport();
  assert.equal(await getStudyLabel(), 'Negative');
});
