import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { assertResultIsCurrent } from './assertions.mjs';
import { Orthanc } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { decodePng } from './png.mjs';

const NAME = 'Quenneville';
const PATIENT_ID = 'ID-7731904';
const DATE = '19970412';

/** Returns the metadata, attachments, SRs and result of `study`, by URI. */
async function fetchStoredContents(orthanc, study) {
  const contentsByUri = new Map();
  const addContent = async (uri) => contentsByUri.set(uri, await orthanc.fetchBytes(uri));
  const series = await orthanc.get(`/studies/${study}/series`);
  for (const resource of [`/studies/${study}`, ...series.map(({ ID }) => `/series/${ID}`)]) {
    await addContent(`${resource}/metadata?expand`);
    for (const name of await orthanc.get(`${resource}/attachments`))
      await addContent(`${resource}/attachments/${name}/data`);
  }
  for (const report of await orthanc.listSrInstances(study)) await addContent(`/instances/${report}/file`);
  await addContent(`/ctc/studies/${study}`);
  return contentsByUri;
}

function assertNoIdentifiers(contentsByUri, identifiers) {
  for (const [uri, bytes] of contentsByUri)
    for (const identifier of identifiers) assert.ok(!bytes.includes(identifier), `${uri} contains ${identifier}`);
}

describe('anonymizing an analyzed study', () => {
  let orthanc, study, anonymizedStudy, result, identifiers;
  before(async () => {
    orthanc = await Orthanc.start();
    const identity = ['--patient-name', `${NAME}^Ada`, '--patient-id', PATIENT_ID, '--date', DATE];
    study = await orthanc.uploadInstances(await getSupineFiles(0, ...identity));
    ({ result } = await assertResultIsCurrent(orthanc, study, 92));
    const instances = await orthanc.get(`/studies/${study}/instances`);
    identifiers = [
      ...[NAME, PATIENT_ID, DATE, result.StudyInstanceUID, result.Series[0].SeriesInstanceUID],
      result.Series[0].Geometry.FrameOfReferenceUID,
      ...instances.map((instance) => instance.MainDicomTags.SOPInstanceUID),
    ];
  });
  after(() => orthanc.kill());

  test('leaks no identifier, before or after the copy is analyzed', async () => {
    await orthanc.kill();
    await orthanc.start({ Ctc: { Workers: 0 } });
    anonymizedStudy = (await orthanc.post(`/studies/${study}/anonymize`, {})).ID;
    assert.equal((await orthanc.listSrInstances(anonymizedStudy)).length, 1);
    assertNoIdentifiers(await fetchStoredContents(orthanc, anonymizedStudy), identifiers);

    await orthanc.kill();
    await orthanc.start({ Ctc: { Workers: 1 } });
    await assertResultIsCurrent(orthanc, anonymizedStudy, 92);
    assertNoIdentifiers(await fetchStoredContents(orthanc, anonymizedStudy), identifiers);
  });

  test('gives identical images, so none has burned-in identifiers', async () => {
    const { Id } = result.Series[0].Candidates[0];
    for (const name of ['overview', `${Id}-ct`, `${Id}-view`, `${Id}-height`]) {
      const [original, anonymized] = await Promise.all(
        [study, anonymizedStudy].map(async (id) =>
          decodePng(await orthanc.fetchBytes(`/ctc/studies/${id}/files/0/${name}.png`)),
        ),
      );
      assert.ok(original.pixels.equals(anonymized.pixels), name);
      assert.ok(!original.types.some((type) => /^(tEXt|zTXt|iTXt|eXIf)$/.test(type)), name);
    }
  });

  test('logs no patient name or id', () => {
    assertNoIdentifiers(new Map([['The log', orthanc.readLog()]]), [NAME, PATIENT_ID]);
  });
});
