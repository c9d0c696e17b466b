// Reads the output of `analyze --export` with third-party tools, and compares it with the phantom's ground truth.
import { parse as parseCsv } from 'csv-parse/sync';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import {
  computeCentroid,
  computeCrossProduct,
  computeDistance,
  computeDotProduct,
  findNearestItem,
  subtractVectors,
} from './geometry.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, runProgram } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import * as tools from './third-party-tools.mjs';

const IDENTITY = { 'patient-name': 'Quenneville', 'patient-id': 'ID-7731904', date: '19970412' };

function assertNear(actual, expected, tolerance, description) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${description}: ${actual}, expected ${expected} ± ${tolerance}`);
}

async function runAnalysis(inputDirectory, outputDirectory, ...options) {
  const result = JSON.parse(
    (await runProgram(ENGINE, ['analyze', inputDirectory, '--json', '--output', outputDirectory, ...options])).stdout,
  );
  return { result, directory: path.join(outputDirectory, result.StudyInstanceUID) };
}

let phantom, images, result, directory, analyzedSeries;
before(async () => {
  // These images are flipped and rotated by 90 degrees, and their pixel count is not a multiple of eight.
  const identity = Object.entries(IDENTITY).map(([option, value]) => `--${option}=${value}`);
  phantom = await createPhantom('--positions=prone,leftdecubitus', '--feet-first', '--pixel=1.3', ...identity);
  images = listDicomFiles(phantom.directory).map(tools.readDicom);
  assert.notEqual((images[0].Rows * images[0].Columns) % 8, 0);
  ({ result, directory } = await runAnalysis(phantom.directory, createTemporaryDirectory(), '--export=all'));
  analyzedSeries = result.Series.map((series, index) => {
    const groundTruth = phantom.groundTruth.Series.find((item) => item.SeriesInstanceUID === series.SeriesInstanceUID);
    const marks = series.Candidates.filter(({ Marked }) => Marked);
    const nearestMarks = groundTruth.Polyps.map((polyp) => ({
      polyp,
      mark: findNearestItem(marks, polyp.Center, (candidate) => candidate.Center),
    }));
    const pairs = nearestMarks.filter(({ polyp, mark }) => computeDistance(polyp.Center, mark.Center) < 3);
    assert.ok(pairs.length >= 2);
    return { ...series, groundTruth, marks, pairs, getFilePath: (name) => path.join(directory, String(index), name) };
  });
});

/** Compares the mask `points` with `polyp`, which is a hemisphere. */
function assertMaskMatchesPolyp(polyp, points, voxelMm3) {
  assertNear(computeDistance(computeCentroid(points), polyp.Center), 0, 1.2, 'center');
  assertNear(Math.cbrt((points.length * voxelMm3 * 12) / Math.PI), polyp.DiameterMm, 1.5, 'diameter by volume');
}

test("Cornerstone's adapters read the Measurement Report as a Length annotation of each polyp", () => {
  const annotations = tools.readLengthAnnotations(path.join(directory, 'measurements.dcm'), images);
  assert.equal(new Set(annotations.map(({ uid }) => uid)).size, annotations.length);
  for (const { SeriesInstanceUID, Position, pairs } of analyzedSeries)
    for (const { polyp, mark } of pairs) {
      const label = `Lesion ${mark.Lesion}, ${Position} (not reviewed)`;
      const annotation = annotations.find((item) => item.label === label);
      assert.deepEqual([annotation.series, annotation.lengthMm], [SeriesInstanceUID, mark.DiameterMm]);
      assertNear(computeDistance(...annotation.endpoints), mark.DiameterMm, 0.01, 'length');
      const [x, y] = subtractVectors(computeCentroid(annotation.endpoints), mark.Center);
      assertNear(Math.hypot(x, y), 0, 0.02, 'midpoint');
      for (const endpoint of annotation.endpoints)
        assertNear(computeDistance(endpoint, polyp.Center), polyp.DiameterMm / 2, 2, 'endpoint');
      assert.match(annotation.site, /colon$/);
    }
});

test('each marked lesion has a key image in one series, which DCMTK renders with a row for each position', async () => {
  const lesions = [...new Set(analyzedSeries.flatMap(({ marks }) => marks.map(({ Lesion }) => Lesion)))];
  const files = listDicomFiles(directory).filter((file) => file.includes('key-image'));
  const captures = files.map(tools.readDicom);
  assert.equal(captures.length, lesions.length);
  assert.equal(new Set(captures.map((capture) => capture.SeriesInstanceUID)).size, 1);
  assert.match(captures[0].SeriesDescription, /not reviewed/);
  const observations = analyzedSeries.flatMap(({ Candidates }) => Candidates.filter(({ Lesion }) => Lesion === 1));
  assert.deepEqual(
    captures[0].SourceImageSequence.map((image) => image.ReferencedSOPInstanceUID).sort(),
    observations.map(({ SOPInstanceUID }) => SOPInstanceUID).sort(),
  );
  const { stdout } = await runProgram('dcm2pnm', [files[0]], { encoding: 'buffer' });
  const [header, width, height] = /^P6\s(\d+) (\d+)\s255\s/.exec(stdout.toString('latin1', 0, 20));
  assert.deepEqual([width, height].map(Number), [4 * 320, observations.length * (32 + 320)]);
  // The center of the axial close-up is tissue of about 40 HU, shown with window width 1500 and level -200.
  const centerOffset = header.length + 3 * ((32 + 160) * width + 320 + 160);
  for (const value of stdout.subarray(centerOffset, centerOffset + 3))
    assertNear(value, 255 * (0.5 + 240 / 1500), 25, 'gray value');
});

test('the Segmentation has a mask of each polyp, in the planes of the images that it references', () => {
  for (const { getFilePath, marks, pairs, Geometry } of analyzedSeries) {
    const seg = tools.readDicom(getFilePath('polyps-seg.dcm'));
    assert.deepEqual(
      [seg.FrameOfReferenceUID, ...seg.SegmentSequence.map(({ SegmentLabel }) => SegmentLabel)],
      [Geometry.FrameOfReferenceUID, ...marks.map(({ Id }) => Id)],
    );
    const positionIndices = [seg.PerFrameFunctionalGroupsSequence]
      .flat()
      .map((frame) => [frame.FrameContentSequence].flat()[0].DimensionIndexValues[1]);
    assert.deepEqual([Math.min(...positionIndices), Math.max(...positionIndices)], [1, new Set(positionIndices).size]);
    const frames = tools.unpackSegmentationFrames(seg);
    for (const { source, origin } of frames)
      assert.deepEqual(origin, images.find((image) => image.SOPInstanceUID === source).ImagePositionPatient);
    const voxelMm3 = Geometry.Spacing.reduce((a, b) => a * b);
    for (const { polyp, mark } of pairs) {
      const segmentFrames = frames.filter(({ segment }) => segment === marks.indexOf(mark) + 1);
      assertMaskMatchesPolyp(
        polyp,
        segmentFrames.flatMap(({ points }) => points),
        voxelMm3,
      );
    }
  }
});

test('the NIfTI masks contain each polyp, and the lumen with its fluid below its gas', async () => {
  for (const { getFilePath, marks, pairs, groundTruth, Colon, Position } of analyzedSeries) {
    const polyps = await tools.readNiftiLabels(getFilePath('polyps.nii.gz'));
    for (const { polyp, mark } of pairs)
      assertMaskMatchesPolyp(polyp, polyps.labels[marks.indexOf(mark) + 1], polyps.voxelMm3);

    const { labels, voxelMm3 } = await tools.readNiftiLabels(getFilePath('colon.nii.gz'));
    const [, gas, fluid] = labels;
    assertNear((gas.length * voxelMm3) / 1000 / Colon.GasMl, 1, 0.03, 'gas');
    const gravity = { Prone: [0, -1, 0], LeftDecubitus: [1, 0, 0] }[Position];
    const sampleCenterlineOffsets = (points) => {
      const sample = points.filter((_, index) => index % 149 === 0);
      return sample.map((point) => {
        const { Point, RadiusMm } = findNearestItem(
          groundTruth.Centreline,
          point,
          (centerlinePoint) => centerlinePoint.Point,
        );
        return {
          depthMm: computeDotProduct(subtractVectors(point, Point), gravity),
          outside: computeDistance(point, Point) > RadiusMm + 3,
        };
      });
    };
    const [inGas, inFluid] = [gas, fluid].map(sampleCenterlineOffsets);
    assert.ok(inGas.filter(({ outside }) => outside).length < 0.02 * inGas.length);
    const computeMeanDepth = (offsets) => offsets.reduce((sum, { depthMm }) => sum + depthMm, 0) / offsets.length;
    assert.ok(computeMeanDepth(inFluid) > computeMeanDepth(inGas) + 3);
  }
});

test('vtk.js reads the mesh as one surface that faces the lumen and encloses its volume', () => {
  const [{ getFilePath, groundTruth, Colon }] = analyzedSeries;
  const { points, normals, triangles } = tools.readPly(getFilePath('wall.ply'));
  const centroid = computeCentroid(points);
  const edges = new Set();
  let [volumeMl, consistentNormalCount] = [0, 0];
  for (const corners of triangles) {
    const [a, b, c] = corners.map((index) => subtractVectors(points[index], centroid));
    volumeMl -= computeDotProduct(a, computeCrossProduct(b, c)) / 6000;
    consistentNormalCount +=
      computeDotProduct(computeCrossProduct(subtractVectors(b, a), subtractVectors(c, a)), normals[corners[0]]) > 0;
    corners.forEach((from, i) => edges.add(from * points.length + corners[(i + 1) % 3]));
  }
  assertNear(volumeMl / (Colon.GasMl + Colon.FluidMl), 1, 0.05, 'volume');
  assert.ok(consistentNormalCount > 0.98 * triangles.length);
  const boundaryEdges = [...edges].filter(
    (edge) => !edges.has((edge % points.length) * points.length + Math.floor(edge / points.length)),
  );
  assert.ok(boundaryEdges.length < 0.002 * edges.size, `${boundaryEdges.length} boundary edges`);
  for (const { Center, HeightMm } of groundTruth.Polyps)
    assert.ok(
      computeDistance(
        findNearestItem(points, Center, (point) => point),
        Center,
      ) < HeightMm,
    );
});

test("candidates.csv starts with the result's candidates, and has numeric features for every candidate", () => {
  for (const { getFilePath, Candidates } of analyzedSeries) {
    const rows = parseCsv(fs.readFileSync(getFilePath('candidates.csv'), 'utf8'), { columns: true });
    const [header] = fs.readFileSync(getFilePath('candidates.csv'), 'utf8').split('\n', 1);
    assert.deepEqual(Object.keys(rows[0]), header.split(','), 'no two columns share a name');
    assert.ok(rows.length > Candidates.length && rows.slice(Candidates.length).every(({ Id }) => Id === ''));
    Candidates.forEach((candidate, index) => {
      const row = rows[index];
      for (const key of ['Id', 'Morphology', 'Segment']) assert.equal(row[key], candidate[key]);
      assert.equal(Number(row.Marked), Number(candidate.Marked));
      assertNear(Number(row.Score), candidate.Score, 1e-4, 'score');
      assertNear(Number(row.DiameterMm), candidate.DiameterMm, 0.051, 'diameter');
      assertNear(computeDistance([row.X, row.Y, row.Z].map(Number), candidate.Center), 0, 0.02, 'center');
    });
    for (const row of rows)
      for (const [key, cell] of Object.entries(row))
        assert.ok(['Id', 'Morphology', 'Segment'].includes(key) || Number.isFinite(Number(cell)), `${key}: ${cell}`);
    assert.ok(rows.every((row) => (row.CapLogOdds === '') === (row.TubeDistance === '')));
    assert.ok(rows.every((row) => row.CapLogOdds !== '' || row.RegionConfidence > 0));
    // The first proposal is soft tissue far from the rectal tube. This checks that headers and values stay aligned.
    const proposal = rows.find((row) => row.CapLogOdds !== '');
    assert.equal(Number(proposal.TubeDistance), 25);
    assertNear(Number(proposal.Section3MeanHu), 0, 150, 'attenuation');
  }
});

test("dciodvfy finds no error in the exports, nor in the phantom's and the implants' images", async () => {
  const implanted = path.join(createTemporaryDirectory(), 'new');
  await runProgram(ENGINE, ['implant', path.join(phantom.directory, 'prone'), '--output', implanted, '--lesions=1']);
  for (const series of [phantom.directory, implanted])
    await tools.assertConformsToIod(listDicomFiles(series)[0], 'CTImage');
  for (const file of listDicomFiles(directory))
    await tools.assertConformsToIod(
      file,
      /seg/.test(path.basename(file)) ? 'Segmentation' : /key-image/.test(file) ? 'SCImage' : 'ComprehensiveSR',
    );
});

test('the exports belong to their study, and anonymizing it leaves no name, date or UID in them', async (t) => {
  const orthanc = await Orthanc.startForTest(t, { Plugins: [] });
  const objects = listDicomFiles(directory);
  const study = await orthanc.uploadInstances([listDicomFiles(phantom.directory)[0], ...objects]);
  const uids = objects.flatMap((file) => fs.readFileSync(file, 'latin1').match(/2\.25\.\d+/g));
  const identifiers = [...new Set([...Object.values(IDENTITY), ...uids])];
  const { ID } = await orthanc.post(`/studies/${study}/anonymize`, {});
  const copies = await orthanc.get(`/studies/${ID}/instances`);
  assert.equal(copies.length, objects.length + 1);
  const files = await Promise.all(copies.map((copy) => orthanc.fetchBytes(`/instances/${copy.ID}/file`)));
  assert.deepEqual(
    identifiers.filter((identifier) => files.some((file) => file.includes(identifier))),
    [],
  );
});

test('nothing is exported without --export, and a run without marks deletes the exports of an earlier run', async () => {
  const [inputDirectory, outputDirectory] = [path.join(phantom.directory, 'prone'), createTemporaryDirectory()];
  const listExports = (studyDirectory) =>
    [studyDirectory, `${studyDirectory}/0`]
      .flatMap((parent) => fs.readdirSync(parent))
      .filter((name) => /\.(dcm|gz|ply|csv)$/.test(name));
  const withoutExports = await runAnalysis(inputDirectory, outputDirectory);
  assert.deepEqual(listExports(withoutExports.directory), []);
  for (const name of ['measurements.dcm', 'key-image-1.dcm', 'key-image-2.dcm', '0/polyps-seg.dcm'])
    fs.writeFileSync(path.join(withoutExports.directory, name), '');
  const normal = await createPhantom('--no-polyps', '--positions=supine', `--study-uid=${result.StudyInstanceUID}`);
  await runAnalysis(
    normal.directory,
    outputDirectory,
    '--threshold=1',
    '--export=measurements,key-images',
    '--export=seg',
  );
  assert.deepEqual(listExports(withoutExports.directory), []);
});

test('an unknown export, or --export without --output, is a usage error', async () => {
  const runWithOptions = (...options) => runProgram(ENGINE, ['analyze', phantom.directory, ...options]);
  await assert.rejects(runWithOptions('--export=seg'), { code: 2, stderr: /needs --output/ });
  await assert.rejects(runWithOptions('--export=seg,stl', '--output', directory), {
    code: 2,
    stderr: /'stl'.*nifti,ply/,
  });
});
