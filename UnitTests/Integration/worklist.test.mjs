import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { createEmptyStudy } from './archive.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { createDamagedPhantom, getSupineFiles } from './phantoms.mjs';
import { Reader } from './reader.mjs';

const FORMULA = '=SUM(1,2)^"Bobby"';

describe('the worklist', () => {
  let orthanc;
  before(async () => {
    const uploadStudy = async (patientIndex, name, date, ...polyps) =>
      orthanc.uploadInstances(await getSupineFiles(patientIndex, '--patient-name', name, '--date', date, ...polyps));
    // At Threshold 1 no model marks anything. The result is Outdated once the default threshold is restored.
    orthanc = await Orthanc.start({ Ctc: { Threshold: 1 } });
    await orthanc.waitUntilSettled(await uploadStudy(3, FORMULA, '20230301', '--no-polyps'));
    await orthanc.kill();
    await orthanc.start({ Ctc: { Threshold: undefined } });
    const studies = [
      await uploadStudy(1, 'MÜLLER^Jörg', '20240301', '--polyp', 'transverse:sessile:9'),
      await uploadStudy(2, '山田^太郎', '20250301', '--polyp', 'transverse:sessile:14'),
    ];
    for (const study of studies) await orthanc.waitUntilSettled(study);
    // Restarts, so that the tests query an index that was loaded from the archive.
    await orthanc.kill();
    await orthanc.start();
    await waitUntil('the worklist', async () => !(await orthanc.get('/ctc/studies')).Loading);
  });
  after(() => orthanc.kill());

  const getPatientIds = async (query) =>
    (await orthanc.get(`/ctc/studies?${new URLSearchParams(query)}`)).Studies.map((row) => row.PatientID).join();

  for (const [behavior, query, expected] of [
    ['lists the newest study first', {}, 'P2,P1,P3'],
    ['sorts by date', { sort: 'StudyDate' }, 'P3,P1,P2'],
    ['sorts by name', { sort: '-PatientName' }, 'P2,P1,P3'],
    ['sorts by size', { sort: 'LargestDiameterMm' }, 'P3,P1,P2'],
    ['paginates with offset and limit', { sort: 'PatientID', offset: 1, limit: 1 }, 'P2'],
    ['is empty past the last page', { offset: 3 }, ''],
    ['finds a name regardless of case, accents and word order', { search: 'jorg, Muller' }, 'P1'],
    ['finds a name in any script', { search: '太郎' }, 'P2'],
    ['finds an id', { search: 'p3' }, 'P3'],
    ['treats a search string literally', { search: '.* & 100%' }, ''],
    ['filters by dates, inclusively', { from: '20230301', to: '20240301' }, 'P1,P3'],
    ['filters by patient', { patient: 'P2' }, 'P2'],
    ['filters by marks', { marked: 'true' }, 'P2,P1'],
    ['filters by no marks', { marked: 'false' }, 'P3'],
    ['filters by outdated results', { outdated: 'true' }, 'P3'],
    ['filters by status', { status: 'Failed,Queued' }, ''],
    ['filters by review state', { review: 'Signed' }, ''],
    ['lists unread studies', { review: 'Unread' }, 'P2,P1,P3'],
    ['filters by warnings, which every single-position study has', { warnings: 'false' }, ''],
  ])
    test(behavior, async () => assert.equal(await getPatientIds(query), expected));

  test('pages of one row follow the order of the whole list', async () => {
    for (const sort of ['PatientID', '-PatientID', 'StudyDate', '-StudyDate']) {
      const getStudyIds = async (page) =>
        (await orthanc.get(`/ctc/studies?sort=${sort}&${page}`)).Studies.map(({ ID }) => ID);
      const pages = await Promise.all([0, 1, 2, 3].map((offset) => getStudyIds(`limit=1&offset=${offset}`)));
      assert.deepEqual(pages.flat(), await getStudyIds('limit=50'));
    }
  });

  test('counts the rows of all pages in Total', async () =>
    assert.equal((await orthanc.get('/ctc/studies?limit=1')).Total, 3));

  test('names an invalid parameter in the error', async () => {
    for (const query of ['limit=0', 'offset=x', 'sort=Age', 'status=Done', 'from=2024-03-01', 'marked=1']) {
      const response = await orthanc.fetch(`/ctc/studies?${query}`);
      assert.equal(response.status, 400);
      assert.ok((await response.json()).Message.includes(`"${query.split('=')[0]}"`), query);
    }
    assert.equal((await orthanc.fetch('/ctc/studies?search=%FF')).status, 400);
  });

  test('exports all pages as CSV, with formulas escaped', async () => {
    const lines = String(await orthanc.fetchBytes('/ctc/studies.csv?sort=PatientID&limit=1')).split('\r\n');
    assert.equal(lines.length, 5);
    assert.ok(lines[0].startsWith('\uFEFFPatientName,PatientID,'));
    assert.ok(lines[1].startsWith('"MÜLLER^Jörg","P1",'), lines[1]);
    assert.ok(lines[3].startsWith(`"'=SUM(1,2)^""Bobby""","P3",`), lines[3]);
  });

  const getRow = async (patient) => (await orthanc.get(`/ctc/studies?patient=${patient}`)).Studies[0];
  const createReader = async (patient) => new Reader(orthanc, (await getRow(patient)).ID);
  const getCounts = ({ Marks, Findings, LargestFindingMm }) => [Marks, Findings, LargestFindingMm];

  test("the largest diameter, its sort and the mark filter follow the reader's decisions", async () => {
    const { Marks } = await getRow('P2');
    const reader = await createReader('P2');
    const marks = (await reader.getReview()).Lesions.filter(({ Marked }) => Marked);
    for (const { Id } of marks) await reader.applyAction({ Action: 'Reject', Lesion: Id, Reason: 'Fold' });
    await (await createReader('P3')).applyAction({ Action: 'Add', DiameterMm: 25, Segment: 'Rectum' });
    assert.equal(await getPatientIds({ findings: 'false' }), 'P2');
    assert.equal(await getPatientIds({ findings: 'true' }), 'P1,P3');
    assert.equal(await getPatientIds({ marked: 'true', sort: 'LargestDiameterMm' }), 'P1,P2');
    assert.equal(await getPatientIds({ sort: 'LargestFindingMm' }), 'P2,P1,P3');
    assert.equal(await getPatientIds({ sort: 'Findings', limit: 1 }), 'P2');
    assert.deepEqual(getCounts(await getRow('P2')), [Marks, 0, null]);
    assert.deepEqual(getCounts(await getRow('P3')), [0, 1, 25]);

    await reader.applyAction({ Action: 'Accept', Lesion: marks[0].Id });
    await reader.applyAction({ Action: 'Correct', Lesion: marks[0].Id, DiameterMm: 31.5 });
    assert.equal(await getPatientIds({ sort: '-LargestFindingMm', limit: 1 }), 'P2');
    assert.deepEqual(getCounts(await getRow('P2')), [Marks, 1, 31.5]);
    assert.match(String(await orthanc.fetchBytes('/ctc/studies.csv?patient=P2')), /,1,31\.5\r\n$/);
  });

  test('a search finds a skipped study, by the ASCII form of its name', async () => {
    const study = await createEmptyStudy(orthanc, { Modality: 'MR', PatientID: 'P4', PatientName: 'Sørensen^Åse' });
    await orthanc.post(`/ctc/studies/${study}/analyze`);
    assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Skipped');
    assert.equal(await getPatientIds({ search: 'sorensen' }), 'P4');
    assert.equal(await getPatientIds({ search: ' ' }), 'P2,P1,P3');
  });

  test('a failed study is not without marks, even if its other series has none', async () => {
    const { directory, groundTruth } = await createDamagedPhantom('--patient-id', 'P5');
    const options = ['--positions', 'prone', '--no-polyps', '--study-uid', groundTruth.StudyInstanceUID];
    await orthanc.kill();
    await orthanc.start({ Ctc: { Threshold: 1 } });
    await orthanc.uploadInstances(await getSupineFiles(5, ...options));
    const { Study } = await orthanc.waitUntilSettled(await orthanc.uploadInstances(directory));
    assert.deepEqual([Study.Status, ...getCounts(Study)], ['Failed', 0, null, null]);
    assert.equal(await getPatientIds({ patient: 'P5' }), 'P5');
    assert.equal(await getPatientIds({ patient: 'P5', findings: 'false' }), '');
    assert.equal(await getPatientIds({ patient: 'P5', marked: 'false' }), '');
  });
});
