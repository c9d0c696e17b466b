// Generates the fixtures in this directory with the build in CTC_BUILD. See README.md.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createEmptyStudy, drainQueue, getRawMetadata, uploadAndAnalyze } from '../../Integration/archive.mjs';
import {
  createTemporaryDirectory,
  ENGINE,
  listDicomFiles,
  Orthanc,
  ROOT,
  runProgram,
  waitUntil,
} from '../../Integration/harness.mjs';
import { createDamagedPhantom, createPhantom } from '../../Integration/phantoms.mjs';
import { Reader } from '../../Integration/reader.mjs';
import { ScriptedEngine } from '../../Integration/scripted-engine.mjs';
import { computeSha256, readStoredData, saveSnapshot } from '../../Integration/snapshots.mjs';

const OUTPUT_DIRECTORY = path.resolve(process.argv[2] ?? import.meta.dirname);
/** The same seed and no noise give every study the same pixel data, which the snapshot then holds once. */
const PHANTOM_OPTIONS = ['--noise=0', '--pixel=2', '--step=3', '--thickness=3', '--patient-name=Müller^Jörg=山田^太郎'];
const SUPINE_ONLY = '--positions=supine';
/** The viewer files that are kept, one or two of each kind. All of them would take 3 MB a series. */
const VIEWER_FILES = [
  ...['overview.png', 'colon.json', 'wall.bin', 'cleansing.bin'].map((name) => `0/${name}`),
  ...['.json', '-ct.png', '-view.png', '-height.png'].map((suffix) => `0/S1C1${suffix}`),
  '1/colon.json',
  '1/S2C1-ct.png',
];

const getOutputPath = (name) => path.join(OUTPUT_DIRECTORY, name);
const writeJson = (name, value) => fs.writeFileSync(getOutputPath(name), `${JSON.stringify(value, null, '\t')}\n`);

const createFixturePhantom = (patientId, date, ...options) =>
  createPhantom(...PHANTOM_OPTIONS, `--patient-id=${patientId}`, `--date=${date}`, ...options);

/** Wraps `engine` to save the input of `report`, and to delete all but VIEWER_FILES before the plugin packs them. */
function writeEngineWrapper(engine) {
  const file = path.join(createTemporaryDirectory(), 'engine');
  const exclusions = VIEWER_FILES.map((name) => `! -path '*/${name}'`).join(' ');
  const script = `#!/bin/sh
[ "$1" = report ] && cp "$2" '${getOutputPath('report.json')}'
[ "$1" = analyze ] || exec '${ENGINE}' "$@"
'${engine.path}' "$@"
status=$?
find output -type f -path '*/[01]/*' ${exclusions} -delete 2>/dev/null
exit $status
`;
  fs.writeFileSync(file, script, { mode: 0o755 });
  return file;
}

async function restartOrthanc(config) {
  await orthanc.stop();
  await orthanc.start(config);
}

async function createReader(phantom) {
  const study = await uploadAndAnalyze(orthanc, phantom.directory);
  assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Analyzed');
  return new Reader(orthanc, study, phantom.groundTruth);
}

/** Pairs `lesion` with the accepted lesion of the oldest prior. */
async function pairWithPrior(reader, lesion) {
  const { Priors } = await reader.getReview();
  await reader.applyAction({ Action: 'Pair', Lesion: lesion.Id, Prior: Priors.at(-1).Lesions[0].Id });
}

async function createSignedStudy() {
  const reader = await createReader(await createFixturePhantom('FIXTURE-1', '20220131', SUPINE_ONLY));
  const [first, ...others] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 6.5 });
  for (const { Id } of others) await reader.applyAction({ Action: 'Reject', Lesion: Id, Reason: 'Stool' });
  await reader.signReport({ Signer: 'Dr Øyvind Zebrowski', EncapsulatedPdf: true });
  return reader.study;
}

async function createChangedStudy() {
  const reader = await createReader(await createFixturePhantom('FIXTURE-2', '20230201', SUPINE_ONLY));
  for (const { Id } of await reader.getMarkedPolyps())
    await reader.applyAction({ Action: 'Reject', Lesion: Id, Reason: 'Other' });
  await reader.signReport();
  await reader.applyAction({ Action: 'EditReport', Comment: 'Edited after signing' });
  return reader.study;
}

async function createAmendedStudy() {
  const reader = await createReader(await createFixturePhantom('FIXTURE-1', '20240229'));
  const [first, ...others] = await reader.getMarkedPolyps();
  for (const { Id } of others) await reader.applyAction({ Action: 'Reject', Lesion: Id, Reason: 'Valve' });
  await reader.signReport({ Signer: 'First Signer' });
  await reader.applyAction({
    Action: 'Correct',
    Lesion: first.Id,
    DiameterMm: 9,
    Morphology: 'Flat',
    Segment: 'Cecum',
  });
  await pairWithPrior(reader, first);
  await reader.applyAction({ Action: 'Add', DiameterMm: 7.3, Segment: 'Rectum' });
  await reader.applyAction({
    Action: 'EditReport',
    Comment: 'Amended: "size" & Привет\nSecond line',
    Extracolonic: 'E3',
  });
  await reader.signReport({ Signer: 'Second Signer' });
  return reader.study;
}

async function decideLesions(reader) {
  const { Lesions } = await reader.getReview();
  const [accepted, split] = Lesions.filter(({ Marked, Sightings }) => Marked && Sightings.length === 2);
  const findUnmarked = (series) =>
    Lesions.filter(({ Number, Sightings }) => !Number && Sightings.length === 1 && Sightings[0].Series === series);
  const [[joined, rejected, clicked, reset], [joinedProne]] = [findUnmarked(0), findUnmarked(1)];
  for (const action of [
    { Action: 'Accept', Lesion: accepted.Id },
    { Action: 'Correct', Lesion: accepted.Id, DiameterMm: 15.5, Morphology: 'Pedunculated', Segment: 'Sigmoid' },
    { Action: 'Reject', Lesion: split.Id, Reason: 'Fold' },
    { Action: 'Split', Lesion: split.Id },
    { Action: 'Join', Lesion: joined.Id, Other: joinedProne.Id },
    { Action: 'Reject', Lesion: rejected.Id, Reason: 'Tube' },
    { Action: 'Add', Series: 0, Point: clicked.Sightings[0].Center },
    { Action: 'Accept', Lesion: reset.Id },
    { Action: 'Reset', Lesion: reset.Id },
  ])
    await reader.applyAction(action);
  await pairWithPrior(reader, accepted);
}

async function enterLesions(reader) {
  const { StudyInstanceUID, Series } = reader.groundTruth;
  const centerline = Series[0].Centreline;
  await reader.applyAction({
    Action: 'Add',
    Series: 0,
    Point: centerline[5].Point,
    DiameterMm: 35,
    Morphology: 'Mass',
  });
  await reader.applyAction({ Action: 'Add', DiameterMm: 7, Segment: 'Rectum', Morphology: 'Flat' });
  const { Added } = await reader.applyAction({ Action: 'Add', DiameterMm: 8 });
  await reader.applyAction({ Action: 'Remove', Lesion: Added });
  const body = `StudyInstanceUID,Position,Label,Lesion,X,Y,Z,DiameterMm,Segment,Morphology
${StudyInstanceUID},Supine,Lesion,imported,${centerline.at(-5).Point},6,Cecum,Sessile\n`;
  const request = { method: 'POST', body, headers: { 'Content-Type': 'text/csv' } };
  assert.deepEqual(await orthanc.fetchJson('/ctc/labels.csv', request), { Imported: 1, Skipped: [] });
}

async function createUnsignedStudy() {
  const { directory, groundTruth } = await createFixturePhantom('FIXTURE-1', '20260301');
  const reader = new Reader(orthanc, await orthanc.uploadInstances(directory), groundTruth);
  // Before the analysis there is no candidate to accept, so the engine measures the lesion at the point.
  await reader.applyAction({ Action: 'Add', Series: 0, Point: groundTruth.Series[0].Polyps[0].Center });
  await orthanc.post(`/ctc/studies/${reader.study}/analyze`);
  await orthanc.waitUntilSettled(reader.study);
  await reader.applyAction({ Action: 'RevealMarks' });
  await decideLesions(reader);
  await enterLesions(reader);
  await reader.applyAction({
    Action: 'EditReport',
    Indication: 'Screening',
    Technique: 'Two positions, CO₂',
    Comment: 'A comment with "quotes", a comma and <b>markup</b>',
    Extracolonic: 'E1/E2',
    Recommendation: 'Colonoscopy',
    Category: 'C3',
    CategoryReason: 'The mass is probably stool',
  });
  return reader.study;
}

/** The backfill analyzes every study that has no result, so this must run while there is no other. */
async function createBackfilledStudy() {
  const { directory } = await createFixturePhantom('FIXTURE-3', '20210401', SUPINE_ONLY);
  const study = await orthanc.uploadInstances(directory);
  await orthanc.post('/ctc/backfill');
  await waitUntil('the backfill to finish', async () => (await orthanc.get('/ctc/backfill')).State === 'Done');
  await orthanc.waitUntilSettled(study);
  fs.copyFileSync(path.join(directory, 'labels.csv'), getOutputPath('labels.csv'));
  return study;
}

async function createUnanalyzedStudy(source, expectedStatus) {
  const study = await uploadAndAnalyze(orthanc, source);
  assert.equal((await orthanc.waitUntilSettled(study)).Status, expectedStatus);
  return study;
}

async function createSkippedStudy() {
  const { directory } = await createFixturePhantom('FIXTURE-4', '20210501', SUPINE_ONLY);
  // With this intercept no voxel has the attenuation of gas, so the probe rejects the series.
  await runProgram('dcmodify', ['-nb', '-m', 'RescaleIntercept=1024', ...listDicomFiles(directory)]);
  return createUnanalyzedStudy(directory, 'Skipped');
}

async function createNonCtStudy() {
  const study = await createEmptyStudy(orthanc, { Modality: 'MR', PatientID: 'FIXTURE-5', StudyDate: '20210601' });
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  await orthanc.waitUntilSettled(study);
  return study;
}

async function createFailedStudy() {
  const { directory } = await createDamagedPhantom(...PHANTOM_OPTIONS, '--patient-id=FIXTURE-6', '--date=20210701');
  return createUnanalyzedStudy(directory, 'Failed');
}

async function createCrashedStudy() {
  engine.setHook('exit 70');
  const { directory } = await createFixturePhantom('FIXTURE-7', '20210801', SUPINE_ONLY);
  const study = await createUnanalyzedStudy(directory, 'Failed');
  engine.setHook('');
  return study;
}

/** Leaves three studies unfinished, and Orthanc killed. */
async function createPendingStudies() {
  const uploadStudy = async (...identity) =>
    uploadAndAnalyze(orthanc, (await createFixturePhantom(...identity, SUPINE_ONLY)).directory);
  await restartOrthanc({ StableAge: 3600 });
  const srDue = await uploadStudy('FIXTURE-8', '20210901');
  await orthanc.waitForAnalysis(srDue);
  engine.blockAnalyses();
  const analysisCount = engine.getAnalysisPids().length;
  const running = await uploadStudy('FIXTURE-9', '20211001');
  await engine.waitForStart(analysisCount + 1);
  const queued = await uploadStudy('FIXTURE-10', '20211101');
  assert.ok(JSON.parse(await getRawMetadata(orthanc, `/studies/${running}`, 4203)).Lease);
  await orthanc.kill();
  engine.unblockAnalyses();
  return { 'sr-due': srDue, running, queued };
}

async function recordStudy(study) {
  const uri = `/ctc/studies/${study}`;
  const { Series } = await orthanc.get(uri);
  const record = { Study: study, Stored: null, Responses: {}, Files: {} };
  for (const jsonUri of [uri, `${uri}/review`, `/ctc/series/${Series[0].ID}`])
    record.Responses[jsonUri] = await orthanc.get(jsonUri);
  for (const name of [...VIEWER_FILES.map((file) => `files/${file}`), 'review/report.pdf', 'review/labels.csv']) {
    const response = await orthanc.fetch(`${uri}/${name}`);
    if (response.status === 404) continue;
    assert.equal(response.status, 200, name);
    record.Files[`${uri}/${name}`] = computeSha256(await response.bytes());
  }
  return record;
}

async function recordArchive(studies) {
  await orthanc.start({ Ctc: { Workers: 0 } });
  await waitUntil('the worklist to load', async () => !(await orthanc.get('/ctc/studies')).Loading);
  for (const [name, study] of Object.entries(studies))
    writeJson(`studies/${name}.json`, { ...(await recordStudy(study)), Stored: await readStoredData(orthanc, study) });
  writeJson('archive.json', {
    Version: (await runProgram(ENGINE, ['--version'])).stdout.trim(),
    BuiltInModelSha256: computeSha256(fs.readFileSync(path.join(ROOT, 'Resources/default.model'))),
    Worklist: (await orthanc.get('/ctc/studies?status=Queued,Running,Analyzed,Skipped,Failed')).Studies,
    Backfill: await orthanc.get('/ctc/backfill'),
  });
  await orthanc.stop();
  saveSnapshot(orthanc.config.StorageDirectory, getOutputPath('storage.tar.zst'));
}

async function trainModel() {
  const { directory } = await createFixturePhantom('FIXTURE-TRAINING', '20200101');
  const options = [
    '--rounds=1',
    '--lesions=12',
    '--decoys=3',
    '--name=fixture',
    `--cache=${createTemporaryDirectory()}`,
  ];
  const labelsFile = path.join(directory, 'labels.csv');
  await runProgram(ENGINE, [
    'train',
    directory,
    '--labels',
    labelsFile,
    ...options,
    '--output',
    getOutputPath('site.model'),
  ]);
}

fs.mkdirSync(getOutputPath('studies'), { recursive: true });
const engine = new ScriptedEngine();
const orthanc = await Orthanc.start({
  Ctc: { Engine: writeEngineWrapper(engine), AutoAnalyze: false, QuietSeconds: 0.1, Workers: 1 },
});
const studies = { backfilled: await createBackfilledStudy(), signed: await createSignedStudy() };
// Only the first signed study stores key images, which are large.
await restartOrthanc({ Ctc: { StoreAcceptedLesions: false } });
studies.changed = await createChangedStudy();
// This study is signed last, so report.json is the input of its second report.
studies.amended = await createAmendedStudy();
studies.unsigned = await createUnsignedStudy();
studies.skipped = await createSkippedStudy();
studies['non-ct'] = await createNonCtStudy();
studies.failed = await createFailedStudy();
studies.crashed = await createCrashedStudy();
await drainQueue(orthanc);
await recordArchive({ ...studies, ...(await createPendingStudies()) });
await trainModel();
