// The measurements and key images that the plugin stores for other viewers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { drainQueue } from './archive.mjs';
import { computeDistance } from './geometry.mjs';
import { createTemporaryDirectory, listDicomFiles, Orthanc } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { decodePng } from './png.mjs';
import { Reader, SERIES_NUMBERS } from './reader.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';
import { assertConformsToIod, readDicom, readLengthAnnotations } from './third-party-tools.mjs';

/** Writes the study's instances with `seriesNumber` to files, and returns their paths. */
async function downloadInstances(reader, seriesNumber) {
  const directory = createTemporaryDirectory();
  for (const id of await reader.listInstances(seriesNumber))
    fs.writeFileSync(path.join(directory, `${id}.dcm`), await reader.orthanc.fetchBytes(`/instances/${id}/file`));
  return listDicomFiles(directory);
}

const countInstances = (reader, ...seriesNumbers) =>
  Promise.all(seriesNumbers.map(async (seriesNumber) => (await reader.listInstances(seriesNumber)).length));

/** Asserts that the last image in the first row of the key image `file` has the pixels of the PNG `view`. */
function assertShowsView(file, view) {
  const [side, captionHeight] = [320, 32];
  const { Columns, PixelData } = readDicom(file);
  const rgb = Buffer.from(PixelData[0]);
  const { palette, pixels } = decodePng(view);
  for (let y = 0; y < side; y++) {
    const indices = pixels.subarray(y * (side + 1) + 1, (y + 1) * (side + 1));
    const expected = Buffer.concat(Array.from(indices, (index) => palette.subarray(3 * index, 3 * index + 3)));
    const end = 3 * (captionHeight + y + 1) * Columns;
    assert.ok(rgb.subarray(end - 3 * side, end).equals(expected), `Row ${y} of the endoluminal view`);
  }
}

test('signing stores the accepted lesions with their corrections, and signing again replaces them', async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const phantom = await createPhantom('--positions=supine');
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const [first, ...others] = await reader.getMarkedPolyps();
  await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 17 });
  for (const { Id } of others) await reader.applyAction({ Action: 'Reject', Lesion: Id, Reason: 'Stool' });
  await orthanc.waitUntilSettled(reader.study);
  const seriesKinds = [
    SERIES_NUMBERS.measurements,
    SERIES_NUMBERS.keyImages,
    SERIES_NUMBERS.markMeasurements,
    SERIES_NUMBERS.markKeyImages,
  ];
  assert.deepEqual(await countInstances(reader, ...seriesKinds), [0, 0, 0, 0]);

  await reader.signReport({ EncapsulatedPdf: true });
  assert.deepEqual(await countInstances(reader, ...seriesKinds), [1, 1, 0, 0]);
  const [report] = await downloadInstances(reader, SERIES_NUMBERS.measurements);
  const [annotation, ...otherAnnotations] = readLengthAnnotations(
    report,
    listDicomFiles(phantom.directory).map(readDicom),
  );
  assert.deepEqual([annotation.label, annotation.lengthMm, otherAnnotations], ['Lesion 1, Supine', 17, []]);
  for (const endpoint of annotation.endpoints)
    assert.ok(Math.abs(computeDistance(endpoint, first.Sightings[0].Center) - 17 / 2) < 0.2);
  assertShowsView(
    (await downloadInstances(reader, SERIES_NUMBERS.keyImages))[0],
    await orthanc.fetchBytes(`/ctc/studies/${reader.study}/${first.Sightings[0].Files}-view.png`),
  );
  const iods = {
    measurements: 'ComprehensiveSR',
    keyImages: 'SCImage',
    report: 'ComprehensiveSR',
    pdf: 'EncapsulatedPDF',
  };
  for (const [kind, iod] of Object.entries(iods))
    await assertConformsToIod((await downloadInstances(reader, SERIES_NUMBERS[kind]))[0], iod);

  await reader.applyAction({ Action: 'Accept', Lesion: others[0].Id });
  await reader.signReport();
  assert.deepEqual(await countInstances(reader, SERIES_NUMBERS.report, ...seriesKinds), [2, 1, 2, 0, 0]);
  assert.equal((await reader.getReview()).State, 'Signed');
  // Orthanc logs a revision conflict between two of the plugin's threads as an error, although the plugin retries it.
  assert.doesNotMatch(orthanc.readLog(), /^E(?!.*A bad revision number)/m);

  await orthanc.stop();
  await orthanc.start({ Ctc: { StoreAcceptedLesions: false } });
  await reader.applyAction({ Action: 'Reject', Lesion: first.Id, Reason: 'Fold' });
  await reader.signReport();
  assert.deepEqual(await countInstances(reader, SERIES_NUMBERS.report, ...seriesKinds), [3, 0, 0, 0, 0]);
});

test('with StoreUnreviewedMarks, objects labeled as not reviewed are stored once per result and trigger no reanalysis', async (t) => {
  const engine = new ScriptedEngine();
  const orthanc = await Orthanc.startForTest(t, {
    Ctc: { StoreUnreviewedMarks: true, AutoAnalyze: false, Engine: engine.path },
  });
  const phantom = await createPhantom('--positions=supine', '--patient-name=Quenneville');
  const reader = new Reader(orthanc, await orthanc.uploadInstances(phantom.directory), phantom.groundTruth);
  const seriesKinds = [SERIES_NUMBERS.cadSr, SERIES_NUMBERS.markMeasurements, SERIES_NUMBERS.markKeyImages];
  const analyzeAndListObjects = async (studyReader) => {
    await orthanc.post(`/ctc/studies/${studyReader.study}/analyze`);
    const { Series } = await orthanc.waitUntilSettled(studyReader.study);
    const markCount = Series[0].Candidates.filter(({ Marked }) => Marked).length;
    assert.deepEqual([Series.length, ...(await countInstances(studyReader, ...seriesKinds))], [1, 1, 1, markCount]);
    return (await Promise.all(seriesKinds.map((kind) => studyReader.listInstances(kind)))).flat();
  };
  const storedObjects = await analyzeAndListObjects(reader);
  await drainQueue(orthanc);
  assert.equal(engine.getAnalysisPids().length, 1);
  for (const id of storedObjects)
    assert.match((await orthanc.get(`/instances/${id}/tags?simplify`)).SeriesDescription, /not reviewed/);
  assert.deepEqual(
    await analyzeAndListObjects(reader),
    storedObjects,
    'a reanalysis with the same findings keeps the objects',
  );

  const anonymizedReader = new Reader(orthanc, (await orthanc.post(`/studies/${reader.study}/anonymize`, {})).ID);
  await analyzeAndListObjects(anonymizedReader);
  const getKeyImagePixels = async (studyReader) => {
    const captures = (await downloadInstances(studyReader, SERIES_NUMBERS.markKeyImages)).map(readDicom);
    return Buffer.from(captures.find(({ InstanceNumber }) => InstanceNumber === 1).PixelData[0]);
  };
  assert.ok(
    (await getKeyImagePixels(reader)).equals(await getKeyImagePixels(anonymizedReader)),
    'the key image has no burned-in identifiers',
  );

  await reader.signReport();
  const signedCounts = await countInstances(
    reader,
    SERIES_NUMBERS.report,
    SERIES_NUMBERS.measurements,
    SERIES_NUMBERS.keyImages,
  );
  await orthanc.delete(`/series/${(await orthanc.waitUntilSettled(reader.study)).Series[0].ID}`);
  await orthanc.waitUntilSettled(reader.study);
  assert.deepEqual(
    await countInstances(
      reader,
      ...seriesKinds,
      SERIES_NUMBERS.report,
      SERIES_NUMBERS.measurements,
      SERIES_NUMBERS.keyImages,
    ),
    [0, 0, 0, ...signedCounts],
  );
});
