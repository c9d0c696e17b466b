// Assertions on the state of a study after its analysis.
import assert from 'node:assert/strict';
import { getRawMetadata } from './archive.mjs';
import { ENGINE, runProgram } from './harness.mjs';

export const omitTimings = (seriesResults) => seriesResults.map((series) => ({ ...series, Seconds: null }));

/** Returns the members of `object` whose keys `template` has. */
const pickKeys = (object, template) => Object.fromEntries(Object.keys(template).map((key) => [key, object[key]]));

/** Asserts that the result of `study` equals that of `ctc-cad analyze` on `directories`, and returns it. */
export async function assertMatchesCommandLine(orthanc, study, ...directories) {
  const { stdout } = await runProgram(ENGINE, ['analyze', '--json', ...directories]);
  const expected = JSON.parse(stdout);
  const result = await orthanc.waitForAnalysis(study);
  const seriesResults = result.Series.map((series, index) => pickKeys(series, expected.Series[index]));
  assert.deepEqual(
    { ...pickKeys(result, expected), Series: omitTimings(seriesResults) },
    { ...expected, Series: omitTimings(expected.Series) },
  );
  return result;
}

/** Returns the sorted SOP Instance UIDs in the evidence sequence of the SR instance `report`. */
async function getEvidenceUids(orthanc, report) {
  const tags = await orthanc.get(`/instances/${report}/tags?simplify`);
  return tags.CurrentRequestedProcedureEvidenceSequence.flatMap((study) => study.ReferencedSeriesSequence)
    .flatMap((series) => series.ReferencedSOPSequence)
    .map((image) => image.ReferencedSOPInstanceUID)
    .sort();
}

/** Waits until `study` is Settled, and asserts that its result and its only SR cover exactly its `imageCount` images. */
export async function assertResultIsCurrent(orthanc, study, imageCount) {
  const result = await orthanc.waitUntilSettled(study);
  assert.equal(result.Status, 'Analyzed', result.Study.Reason);
  assert.equal(
    result.Series.reduce((sum, series) => sum + series.SliceCount, 0),
    imageCount,
  );
  const reports = await orthanc.listSrInstances(study);
  assert.equal(reports.length, 1);
  const images = (await orthanc.get(`/studies/${study}/instances`)).filter(({ ID }) => ID !== reports[0]);
  const imageUids = images.map((image) => image.MainDicomTags.SOPInstanceUID).sort();
  assert.deepEqual(await getEvidenceUids(orthanc, reports[0]), imageUids);
  assert.equal(await getRawMetadata(orthanc, `/studies/${study}`, 4200), 'Analyzed');
  return { result, report: reports[0] };
}

/** Asserts that the plugin has stored no metadata and no attachment on `study`. */
export async function assertNoPluginData(orthanc, study) {
  const pluginKeys = (await orthanc.get(`/studies/${study}/metadata`)).filter((name) => /^\d+$/.test(name));
  assert.deepEqual([pluginKeys, await orthanc.get(`/studies/${study}/attachments`)], [[], []]);
}
