// Measures the figures of Docs/unfolded.md on the real scans.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { decodeUnfoldedFile } from '../../WebViewer/Api/unfoldedFile.ts';
import { findViewpoint } from '../../WebViewer/Coverage/missedRegions.ts';
import { findUnfoldedSamples, findVisibleSamples } from '../../WebViewer/Coverage/visibility.ts';
import { WallCoverage } from '../../WebViewer/Coverage/WallCoverage.ts';
import { createOrbitCamera } from '../../WebViewer/Geometry/camera.ts';
import { findMinimum } from '../../WebViewer/Geometry/vector.ts';
import { findLesionPixel, pickWall } from '../../WebViewer/Unfolded/picking.ts';
import { readArrayBuffer, WallFaces } from '../Browser/wall-visibility.mjs';
import { computeDistance } from '../Integration/geometry.mjs';
import { createTemporaryDirectory, ENGINE, ROOT, runProgram } from '../Integration/harness.mjs';

const DATA_DIRECTORY = path.resolve(ROOT, process.env.CTC_TEST_DATA ?? '../shared/data');
const skip = !fs.existsSync(DATA_DIRECTORY) && `${DATA_DIRECTORY} does not exist`;
const POLYP_COUNTS = { 'b-supine': 75, 'b-prone': 75, 'a-supine': 50 };
const POLYP_KINDS = 'sessile:6,stalked:2,flat:2';
/** At this zoom, the page counts the wall that the independent check does: from 1 pixel of the image per mm. */
const ZOOM = 0.5;
/** A face belongs to an implant if the original wall has none this near. */
const MIN_IMPLANT_HEIGHT_MM = 0.8;

/** Analyzes and unfolds the series in `scanDirectory`. Returns the directory of its files. */
async function unfoldScan(scanDirectory) {
  const output = createTemporaryDirectory();
  await runProgram(ENGINE, ['analyze', scanDirectory, '--output', output]);
  const directory = path.dirname(path.join(output, fs.globSync('*/0/wall.bin', { cwd: output })[0]));
  await runProgram(ENGINE, ['unfold', directory, '--no-images']);
  return directory;
}

function checkUnfoldedWall(directory) {
  const wall = decodeUnfoldedFile(readArrayBuffer(path.join(directory, 'unfolded.bin')));
  const mesh = new WallFaces(path.join(directory, 'wall.bin'));
  mesh.showImage(wall.image.getPoint, wall.columns.length, wall.rowCount);
  return { mesh, coverage: new WallCoverage(wall) };
}

/** Steps through the missed regions as the page does. Returns the camera of each. */
function visitMissedRegions(coverage, blocks) {
  const cameras = [];
  while (coverage.visitNextRegion()) {
    const { point, normal } = coverage.getRegionCenter(coverage.visitedRegions.at(-1));
    const camera = createOrbitCamera(point, findViewpoint(blocks, point, normal), [0, -1, 0]);
    const view = { blocks, camera, size: [300, 300], viewAngleDegrees: 90, maxDistanceMm: 60 };
    coverage.markSeen(findVisibleSamples(view, coverage.wall.samples, coverage.isSeen));
    cameras.push(camera);
  }
  return cameras;
}

const computeMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const wrapRowOffset = (offset, rowCount) => offset - rowCount * Math.round(offset / rowCount);

/**
 * A polyp appears if as much of its surface is drawn as half of a disk of its diameter has. Where it is also drawn off
 * the centerline, the clicks and the ring concern the drawing in its place.
 */
function checkPolyp({ Center, DiameterMm }, { mesh, coverage: { wall, grid } }, originalMesh) {
  const faces = mesh
    .findFaces(Center, DiameterMm / 2 + 1.5)
    .filter(({ center }) => originalMesh.findFaces(center, MIN_IMPLANT_HEIGHT_MM).length === 0);
  const shownFaces = faces.filter(({ isShown }) => isShown);
  const shownMm2 = shownFaces.reduce((sum, { areaMm2 }) => sum + areaMm2, 0);
  if (shownMm2 < (Math.PI * DiameterMm ** 2) / 8) return { appears: false, shownMm2 };
  const allPixels = shownFaces.map(({ pixel }) => pixel);
  const pixelsInPlace = allPixels.filter(([column]) => wall.columns[column].distanceMm < Infinity);
  const pixels = pixelsInPlace.length > 0 ? pixelsInPlace : allPixels;
  const computeOffset = (a, b) => Math.hypot(a[0] - b[0], wrapRowOffset(a[1] - b[1], wall.rowCount));
  function computeClickErrorMm(pixel) {
    const point = pickWall(wall, pixel)?.point;
    return point ? Math.min(...faces.map(({ center }) => computeDistance(center, point))) : Infinity;
  }
  const middle = [
    computeMedian(pixels.map(([column]) => column)),
    pixels[0][1] + computeMedian(pixels.map(([, row]) => wrapRowOffset(row - pixels[0][1], wall.rowCount))),
  ];
  const nearestPixel = findMinimum(pixels, (pixel) => computeOffset(pixel, middle));
  const ring = findLesionPixel(wall, grid, Center, DiameterMm);
  const ringRadius = (DiameterMm / 2) * wall.columns[ring[0]].pixelsPerMm;
  return {
    appears: true,
    isInPlace: pixelsInPlace.length > 0,
    isRinged: pixels.some((pixel) => computeOffset(pixel, ring) <= ringRadius),
    clickErrorMm: computeClickErrorMm(nearestPixel),
    middleErrorMm: computeClickErrorMm(middle),
  };
}

const directories = new Map();
const unfoldRealScan = (name) =>
  directories.getOrInsertComputed(name, () => unfoldScan(path.join(DATA_DIRECTORY, name)));

for (const name of Object.keys(POLYP_COUNTS))
  test(`one pass shows 98% of the wall of ${name}, and the missed regions 99.5%`, { skip }, async (t) => {
    const { mesh, coverage } = checkUnfoldedWall(await unfoldRealScan(name));
    coverage.markSeen(findUnfoldedSamples(coverage.wall.samples, [0, Infinity], ZOOM));
    const [passPercent, statedPassPercent] = [mesh.computeShownPercent(), coverage.percent];
    const cameras = visitMissedRegions(coverage, mesh.blocks);
    mesh.showViews(cameras);
    const totalPercent = mesh.computeShownPercent();
    t.diagnostic(`One pass: ${passPercent.toFixed(2)}%, stated as ${statedPassPercent}%`);
    t.diagnostic(`With ${cameras.length} regions: ${totalPercent.toFixed(2)}%, stated as ${coverage.percent}%`);
    assert.ok(passPercent >= 98);
    assert.ok(totalPercent >= 99.5);
    assert.ok(Math.abs(statedPassPercent - passPercent) < 1);
  });

test('99% of 200 implanted polyps appear, and a click on each lands within 2 mm', { skip }, async (t) => {
  const outcomes = [];
  for (const [name, count] of Object.entries(POLYP_COUNTS)) {
    const output = path.join(createTemporaryDirectory(), 'implants');
    const options = ['--output', output, '--lesions', String(count), '--kinds', POLYP_KINDS, '--seed', '1'];
    await runProgram(ENGINE, ['implant', path.join(DATA_DIRECTORY, name), ...options]);
    const unfolded = checkUnfoldedWall(await unfoldScan(output));
    const originalMesh = new WallFaces(path.join(await unfoldRealScan(name), 'wall.bin'));
    for (const polyp of JSON.parse(fs.readFileSync(path.join(output, 'truth.json'))).Lesions)
      outcomes.push({ name, ...polyp, ...checkPolyp(polyp, unfolded, originalMesh) });
  }
  const shown = outcomes.filter(({ appears }) => appears);
  const maxErrorMm = Math.max(...shown.map(({ clickErrorMm }) => clickErrorMm));
  const countPolyps = (predicate) => shown.filter(predicate).length;
  const counts = {
    shown: shown.length,
    inPlace: countPolyps(({ isInPlace }) => isInPlace),
    ringed: countPolyps(({ isRinged }) => isRinged),
    hitAtMiddle: countPolyps(({ middleErrorMm }) => middleErrorMm <= 2),
  };
  t.diagnostic(`${JSON.stringify(counts)}; the largest error of a click on a polyp is ${maxErrorMm.toFixed(2)} mm`);
  for (const outcome of outcomes)
    if (!outcome.isInPlace || !outcome.isRinged || outcome.middleErrorMm > 2) t.diagnostic(JSON.stringify(outcome));
  assert.equal(outcomes.length, 200);
  for (const name of ['shown', 'ringed', 'hitAtMiddle']) assert.ok(counts[name] >= 198, `${name}: ${counts[name]}`);
  assert.ok(maxErrorMm <= 2);
});
