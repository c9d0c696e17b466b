// Data that version 0.1.0 stored must be read without loss. ../Fixtures/Version1/README.md describes the fixtures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { decodeUnfoldedFile } from '../../WebViewer/Api/unfoldedFile.ts';
import { drainQueue, getRawMetadata } from './archive.mjs';
import { assertResultIsCurrent, omitTimings } from './assertions.mjs';
import { computeDistance } from './geometry.mjs';
import { createTemporaryDirectory, ENGINE, Orthanc, ROOT, runProgram, waitUntil } from './harness.mjs';
import { extractPdfText, Reader, SERIES_NUMBERS } from './reader.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';
import { computeSha256, readStoredData, restoreSnapshot } from './snapshots.mjs';

const FIXTURE_DIRECTORY = path.join(ROOT, 'UnitTests/Fixtures/Version1');
const PENDING_STUDIES = ['sr-due', 'running', 'queued'];
const SLICES_PER_SERIES = 61;

const getFixturePath = (name) => path.join(FIXTURE_DIRECTORY, name);
const readFixtureJson = (name) => JSON.parse(fs.readFileSync(getFixturePath(name)));

const archive = readFixtureJson('archive.json');
const fixtures = Object.fromEntries(
  fs.readdirSync(getFixturePath('studies')).map((file) => [path.parse(file).name, readFixtureJson(`studies/${file}`)]),
);
const getExpectedResult = ({ Study, Responses }) => Responses[`/ctc/studies/${Study}`];
const getExpectedReview = ({ Study, Responses }) => Responses[`/ctc/studies/${Study}/review`];

const builtInModel = fs.readFileSync(path.join(ROOT, 'Resources/default.model'));
/** A new version or built-in model must flag stored results as Outdated, and change nothing else. */
const isOutdated =
  (await runProgram(ENGINE, ['--version'])).stdout.trim() !== archive.Version ||
  computeSha256(builtInModel) !== archive.BuiltInModelSha256;

const isObject = (value) => typeof value === 'object' && value !== null;

/** Members of version 0.1.0 that are not retained: an opaque token, an undocumented caption, and derived values. */
const UNRETAINED_MEMBERS = [
  /\/review\.Revision$/,
  /\.Lesions\.\d+\.Sightings\.\d+\.Text$/,
  /^Metadata 4300\.Lesions\.\d+\.Prior\.(DiameterChangeMm|VolumeChangePercent|Grown)$/,
];

/** Asserts that `actual` has every member of `expected`, recursively. Objects may gain members; arrays may not grow. */
function assertHasMembers(actual, expected, jsonPath) {
  if (!isObject(expected) || !isObject(actual))
    return assert.equal(
      actual,
      expected,
      `${jsonPath} is ${JSON.stringify(actual)}; expected ${JSON.stringify(expected)}`,
    );
  assert.equal(
    actual.length,
    expected.length,
    `${jsonPath} has ${actual.length} elements; expected ${expected.length}`,
  );
  for (const [key, value] of Object.entries(expected)) {
    if (UNRETAINED_MEMBERS.some((pattern) => pattern.test(`${jsonPath}.${key}`))) continue;
    // A study without a result names the running engine.
    if (key === 'Engine' && expected.ResultId === null) continue;
    const isFlagged = key === 'Outdated' && isOutdated && Boolean(expected.ResultId);
    assertHasMembers(actual[key], isFlagged || value, `${jsonPath}.${key}`);
  }
}

/** Starts an Orthanc on a copy of the stored archive, with the plugin `settings`. */
async function startUpgradedOrthanc(settings) {
  const orthanc = await Orthanc.start({
    StorageDirectory: restoreSnapshot(getFixturePath('storage.tar.zst')),
    Ctc: settings,
  });
  await waitUntil('the worklist to load', async () => !(await orthanc.get('/ctc/studies')).Loading);
  return orthanc;
}

/** A draft gains sections, and keeps the text of each earlier one. A signed report must not change at all. */
function assertDraftHasMembers(actual, expected, uri) {
  const Sections = expected.Sections.map(({ Title }) => actual.Sections.find((section) => section.Title === Title));
  const getParagraphs = ({ Text }) => new Set(Text.trim().split('\n'));
  assert.deepEqual([...getParagraphs(expected).difference(getParagraphs(actual))], [], uri);
  const omitDistanceNote = (section) => ({
    ...section,
    Text: section?.Text.replace(/\nA distance from the anus.*$/, ''),
  });
  assertHasMembers({ ...actual, Sections: Sections.map(omitDistanceNote), Text: expected.Text }, expected, uri);
}

async function assertResponsesMatch(orthanc, { Responses, Files }) {
  for (const [uri, expected] of Object.entries(Responses)) {
    const isDraft = uri.endsWith('/review') && expected.State !== 'Signed';
    (isDraft ? assertDraftHasMembers : assertHasMembers)(await orthanc.get(uri), expected, uri);
  }
  for (const [uri, sha256] of Object.entries(Files))
    assert.equal(computeSha256(await orthanc.fetchBytes(uri)), sha256, uri);
}

/** Writes the CT images of `study` to a new directory, and returns that directory. */
async function downloadImages(orthanc, study) {
  const directory = createTemporaryDirectory();
  for (const { MainDicomTags, Instances } of await orthanc.get(`/studies/${study}/series`))
    for (const id of MainDicomTags.Modality === 'CT' ? Instances : [])
      fs.writeFileSync(path.join(directory, `${id}.dcm`), await orthanc.fetchBytes(`/instances/${id}/file`));
  return directory;
}

const downloadInstances = (orthanc, ids) => Promise.all(ids.map((id) => orthanc.fetchBytes(`/instances/${id}/file`)));

/** Returns the text of a PDF without whitespace, since line breaks depend on the installed fonts. */
const extractPdfCharacters = async (pdf) => (await extractPdfText(pdf)).replace(/\s/g, '');

describe('an archive of version 0.1.0, with no workers', () => {
  let orthanc;
  before(async () => (orthanc = await startUpgradedOrthanc({ Workers: 0 })));
  after(() => orthanc.kill());

  test('has the same worklist rows and backfill status', async () => {
    const { Studies } = await orthanc.get('/ctc/studies?status=Queued,Running,Analyzed,Skipped,Failed');
    assert.equal(Studies.length, Object.keys(fixtures).length);
    assertHasMembers(Studies, archive.Worklist, 'Studies');
    assertHasMembers(await orthanc.get('/ctc/backfill'), archive.Backfill, 'Backfill');
  });

  for (const [name, fixture] of Object.entries(fixtures))
    test(`returns the same result, review and files for the ${name} study, and writes nothing`, async () => {
      await assertResponsesMatch(orthanc, fixture);
      assert.deepEqual(await readStoredData(orthanc, fixture.Study), fixture.Stored);
    });

  test("renders the image of a reader's measurement", async () => {
    const observations = getExpectedReview(fixtures.unsigned).Lesions.flatMap(({ Sightings }) => Sightings);
    const { Files } = observations.find(({ Origin, Files }) => Origin === 'Reader' && Files);
    const image = await orthanc.fetchBytes(`/ctc/studies/${fixtures.unsigned.Study}/${Files}-view.png`);
    assert.equal(image.toString('latin1', 1, 4), 'PNG');
  });

  test("gives a signed report's extracolonic category in the conclusion of its DiagnosticReport", async () => {
    const { conclusion } = await orthanc.get(`/ctc/studies/${fixtures.signed.Study}/review/report.fhir.json`);
    assert.match(conclusion, /^C-RADS 2023 category[^]*\nRecommendation\n[^]*\nExtracolonic findings\n/);
  });

  test('unfolds the stored wall', async () => {
    const file = await orthanc.fetchBytes(`/ctc/studies/${fixtures.signed.Study}/unfolded/0`);
    const { samples } = decodeUnfoldedFile(new Uint8Array(file).buffer);
    assert.ok(samples.filter(({ pixelsPerMm }) => pixelsPerMm >= 1).length > 0.98 * samples.length);
  });

  for (const name of ['signed', 'amended'])
    test(`the ${name} study is Signed in another Orthanc that receives only its images and SRs`, async (t) => {
      const { Study } = fixtures[name];
      const { Signatures, Text, Category } = getExpectedReview(fixtures[name]);
      const receiver = await Orthanc.startForTest(t, { Ctc: { AutoAnalyze: false } });
      await receiver.uploadInstances(
        await downloadInstances(orthanc, await new Reader(orthanc, Study).listInstances()),
      );
      await receiver.uploadInstances(await downloadImages(orthanc, Study));
      const reader = new Reader(receiver, Study);
      assertHasMembers(
        await reader.getReview(),
        { State: 'Signed', Changes: [], Signatures, Text, Category },
        'Review',
      );
      const pdfText = await extractPdfText(await reader.getPdf());
      assert.ok(pdfText.includes(`Signed by ${Signatures.at(-1).Signer}`), pdfText);

      await receiver.post(`/ctc/studies/${Study}/analyze`);
      const result = await receiver.waitForAnalysis(Study);
      const expected = getExpectedResult(fixtures[name]);
      const getChecksums = ({ Series }) => Series.map(({ PixelChecksum }) => PixelChecksum);
      assert.deepEqual(getChecksums(result), getChecksums(expected));
      // A later detector may place other marks. The digests of the images and of the reader's work must still match.
      const getCandidates = ({ Series }) => Series.map(({ Candidates }) => Candidates);
      const hasSameCandidates = isDeepStrictEqual(getCandidates(result), getCandidates(expected));
      const { Changes } = await reader.getReview();
      assert.deepEqual(hasSameCandidates ? Changes : Changes.filter((change) => change !== 'Marks'), []);
    });

  test('`ctc-cad report` writes the same report from the stored report.json', async () => {
    const reader = new Reader(orthanc, fixtures.amended.Study);
    const [images, outputDirectory] = [await downloadImages(orthanc, reader.study), createTemporaryDirectory()];
    await runProgram(ENGINE, ['report', getFixturePath('report.json'), images, '--output', outputDirectory]);
    assert.equal(
      await extractPdfCharacters(fs.readFileSync(path.join(outputDirectory, 'report.pdf'))),
      await extractPdfCharacters(await reader.getPdf()),
    );

    const { SOPInstanceUID } = getExpectedReview(fixtures.amended).Signatures.at(-1);
    const [{ ID }] = await orthanc.post('/tools/lookup', SOPInstanceUID);
    const storedFile = path.join(outputDirectory, 'stored.dcm');
    fs.writeFileSync(storedFile, await orthanc.fetchBytes(`/instances/${ID}/file`));
    // Version 0.1.0 used random tracking UIDs, and another title.
    const dumpContentTree = async (file) =>
      (await runProgram('dsrdump', ['-Ph', '+Pl', '+Pc', file])).stdout.replace(/2\.25\.\d+/g, 'UID');
    assert.equal(
      await dumpContentTree(path.join(outputDirectory, 'report.dcm')),
      (await dumpContentTree(storedFile)).replace(
        '126000,DCM,"Imaging Measurement Report"',
        '18748-4,LN,"Diagnostic Imaging Report"',
      ),
    );
  });

  test('the stored model marks the labeled polyps', async () => {
    const modelFile = getFixturePath('site.model');
    const images = await downloadImages(orthanc, fixtures.backfilled.Study);
    const analysis = runProgram(ENGINE, ['analyze', images, '--json', '--model', modelFile]);
    const result = JSON.parse((await analysis).stdout);
    assert.match(JSON.stringify(result.Engine), /"fixture\b/);
    const marks = result.Series[0].Candidates.filter(({ Marked }) => Marked);
    const rows = fs.readFileSync(getFixturePath('labels.csv'), 'utf8').trim().split('\n').slice(1);
    assert.equal(rows.length, 3);
    for (const center of rows.map((row) => row.split(',').slice(6, 9).map(Number)))
      assert.ok(
        marks.some(({ Center }) => computeDistance(Center, center) < 5),
        `No mark at ${center}`,
      );
  });
});

// These tests share one server and run in order: the first two require studies that the later ones modify.
describe('an archive of version 0.1.0, with workers', () => {
  const engine = new ScriptedEngine();
  let orthanc;
  before(async () => (orthanc = await startUpgradedOrthanc({ Engine: engine.path, Workers: 1 })));
  after(() => orthanc.kill());

  test('finishes the pending studies, and neither analyzes nor rewrites the others', async () => {
    for (const name of PENDING_STUDIES) await assertResultIsCurrent(orthanc, fixtures[name].Study, SLICES_PER_SERIES);
    const { ResultId } = await orthanc.get(`/ctc/studies/${fixtures['sr-due'].Study}`);
    assert.equal(ResultId, getExpectedResult(fixtures['sr-due']).ResultId);
    await drainQueue(orthanc);
    for (const [name, fixture] of Object.entries(fixtures)) {
      if (PENDING_STUDIES.includes(name)) continue;
      await assertResponsesMatch(orthanc, fixture);
      assert.deepEqual(await readStoredData(orthanc, fixture.Study), fixture.Stored, name);
    }
    assert.equal(engine.getAnalysisPids().length, 2, 'one analysis each for the running and the queued study');
    assert.doesNotMatch(orthanc.readLog(), /^E.*Colon CAD/m);
  });

  test('recognizes its images by the stored Fingerprint when the Stamp is stale', async () => {
    const { Study, Stored } = fixtures.amended;
    const state = JSON.parse(Stored.Metadata[4203]);
    await orthanc.put(`/studies/${Study}/metadata/4203`, { ...state, Stamp: '0'.repeat(40) });
    assert.equal((await orthanc.waitUntilSettled(Study)).ResultId, state.ResultId);
    assert.equal(JSON.parse(await getRawMetadata(orthanc, `/studies/${Study}`, 4203)).Stamp, state.Stamp);
  });

  test('amends a signed report, with the same digests for what is unchanged', async () => {
    const reader = new Reader(orthanc, fixtures.amended.Study);
    const expected = getExpectedReview(fixtures.amended);
    const editComment = (Comment) => reader.applyAction({ Action: 'EditReport', Comment });
    assert.deepEqual((await editComment('A further amendment')).Changes, ['Report']);
    assert.equal((await editComment(expected.Report.Comment)).State, 'Signed');

    const ExtracolonicFindings = [{ Description: 'A renal cyst', Recommendation: 'Ultrasound.' }];
    await reader.applyAction({ Action: 'EditReport', Comment: 'A further amendment', ExtracolonicFindings });
    const review = await reader.signReport({ Signer: 'Third Signer' });
    assertHasMembers(review, { State: 'Signed', Lesions: expected.Lesions }, 'Review');
    assertHasMembers(review.Signatures.slice(0, -1), expected.Signatures, 'Signatures');
    const { Counts, Pixels, Marks } = expected.Signatures.at(-1).Digests;
    assertHasMembers(review.Signatures.at(-1).Digests, { Counts, Pixels, Marks }, 'Digests');
    assert.equal((await reader.listInstances()).length, 3);
    assert.match(await extractPdfText(await reader.getPdf()), /Replaces the report signed by Second Signer/);
  });

  test('loses no member of an unsigned review when it stores the review again', async () => {
    const { Study, Stored } = fixtures.unsigned;
    await new Reader(orthanc, Study).applyAction({ Action: 'EditReport', Comment: 'Edited after the upgrade' });
    const expected = JSON.parse(Stored.Metadata[4300]);
    expected.Report.Comment = 'Edited after the upgrade';
    expected.Serial++;
    assertHasMembers(JSON.parse(await getRawMetadata(orthanc, `/studies/${Study}`, 4300)), expected, 'Metadata 4300');
  });

  test('has one Colon CAD SR after a new analysis: the stored one, if the result is the same', async () => {
    const reader = new Reader(orthanc, fixtures.changed.Study);
    const storedSrs = await reader.listInstances(SERIES_NUMBERS.cadSr);
    await orthanc.post(`/ctc/studies/${reader.study}/analyze`);
    const [result, expected] = [await orthanc.waitUntilSettled(reader.study), getExpectedResult(fixtures.changed)];
    assert.notEqual(result.ResultId, expected.ResultId);
    const currentSrs = await reader.listInstances(SERIES_NUMBERS.cadSr);
    assert.equal(currentSrs.length, 1);
    const getFindings = ({ Engine, Series }) => [Engine, omitTimings(Series)];
    if (isDeepStrictEqual(getFindings(result), getFindings(expected))) assert.deepEqual(currentSrs, storedSrs);
  });

  test('imports the stored labels', async () => {
    const body = fs.readFileSync(getFixturePath('labels.csv'));
    const request = { method: 'POST', body, headers: { 'Content-Type': 'text/csv' } };
    assert.deepEqual(await orthanc.fetchJson('/ctc/labels.csv', request), { Imported: 3, Skipped: [] });
    const decisions = await new Reader(orthanc, fixtures.backfilled.Study).getDecisions();
    assert.deepEqual(decisions.map(({ Decision, DiameterMm, Segment }) => [Segment, DiameterMm, Decision]).sort(), [
      ['Ascending', 11, 'Accepted'],
      ['Descending', 12, 'Accepted'],
      ['Transverse', 8, 'Accepted'],
    ]);
  });
});
