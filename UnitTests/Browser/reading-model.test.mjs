// Unit tests of reslicing, calipers, the flight camera, linked views and the address, which need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createOrbitCamera, projectPoint } from '../../WebViewer/Geometry/camera.ts';
import { AXIAL, CORONAL, formatDirection } from '../../WebViewer/Geometry/planes.ts';
import { addScaled, dot, normalizeVector, subtractVectors } from '../../WebViewer/Geometry/vector.ts';
import { parseTarget } from '../../WebViewer/Model/address.ts';
import { computeFreeDistance, createFacingCamera, pickRulerPoint } from '../../WebViewer/Model/calipers.ts';
import { mapDistanceBySegments } from '../../WebViewer/Model/centerline.ts';
import { createFlythroughCamera } from '../../WebViewer/Model/flightCamera.ts';
import { computeContours } from '../../WebViewer/Model/lesionMask.ts';
import { computeCrossSection, computeLongAxisPlane } from '../../WebViewer/Model/obliquePlanes.ts';
import {
  computeObliqueGeometry,
  computeSlabThicknessMm,
  extractObliqueSlice,
  extractOrthogonalSlice,
  getPixelHu,
  transformWorldToPixel,
} from '../../WebViewer/Model/reslice.ts';
import { moveAlongCenterline } from '../../WebViewer/Model/viewState.ts';
import { computeDistance } from '../Integration/geometry.mjs';
import { assertNear } from './pixels.mjs';

const assertSamePoint = (actual, expected, tolerance = 1e-6) =>
  assertNear(computeDistance(actual, expected), 0, tolerance, `The distance from ${actual} to ${expected}`);

/** Returns a centerline with a point every 2 mm. `describePoint(distanceMm)` returns its Point and other members. */
const createCenterline = (lengthMm, describePoint) =>
  Array.from({ length: lengthMm / 2 + 1 }, (_, i) => ({ DistanceMm: 2 * i, RadiusMm: 15, ...describePoint(2 * i) }));

/** Returns a volume of 20³ voxels of 1 × 1 × 2 mm with the value `computeHu(point)`, whose slice 12 is missing. */
function createVolume(computeHu) {
  const hu = Int16Array.from({ length: 8000 }, (_, i) =>
    computeHu([i % 20, Math.floor(i / 20) % 20, 2 * Math.floor(i / 400)]),
  );
  const sliceStates = Array.from({ length: 20 }, (_, z) => (z === 12 ? 'missing' : 'loaded'));
  return { grid: { size: [20, 20, 20], origin: [0, 0, 0], spacing: [1, 1, 2] }, hu, sliceStates };
}

test('an oblique slice reproduces a linear field, and has no data in a missing slice or outside the volume', () => {
  const computeHu = (point) => dot(point, [30, -20, 10]);
  const plane = computeLongAxisPlane({ from: [6, 7, 12], to: [12, 11, 20], heightDirection: [0, 1, 0] }, 30);
  const geometry = computeObliqueGeometry({ plane, size: [400, 300], center: plane.center, pixelsPerMm: 10 });
  const slice = { ...geometry, pixels: new Int16Array(geometry.size[0] * geometry.size[1]) };
  extractObliqueSlice({ volume: createVolume(computeHu) }, slice);
  const readHu = (point) => getPixelHu(slice, transformWorldToPixel(slice, point));
  for (const point of [[6, 7, 12], [12, 11, 20], addScaled(plane.center, plane.down, 4)])
    assertNear(readHu(point), computeHu(point), 4);
  assert.equal(readHu([15, 13, 24]), undefined);
  assert.equal(readHu([-3, 1, 0]), undefined);
});

test('a slab takes the mean or the maximum of the slices that exist', () => {
  const volume = createVolume(([, , z]) => z ** 2);
  function readSlab(sliceIndex, mode) {
    const pixels = new Int16Array(400);
    extractOrthogonalSlice({ volume }, AXIAL, sliceIndex, { thicknessMm: 10, mode }, pixels);
    return pixels[210];
  }
  assert.equal(readSlab(5, 'mean'), (36 + 64 + 100 + 144 + 196) / 5);
  assert.equal(readSlab(5, 'MIP'), 196);
  assert.equal(readSlab(10, 'mean'), (256 + 324 + 400 + 484) / 4);
  assert.equal(readSlab(0, 'mean'), Math.round((0 + 4 + 16) / 3));
});

test('a slab’s thickness excludes the slices that are missing, pending or outside the volume', () => {
  const volume = createVolume(() => 0);
  const computeThicknessMm = (plane, sliceIndex) =>
    computeSlabThicknessMm(volume, plane, sliceIndex, { thicknessMm: 10, mode: 'mean' });
  assert.deepEqual(
    [5, 10, 0].map((sliceIndex) => computeThicknessMm(AXIAL, sliceIndex)),
    [10, 8, 6],
  );
  const coronalThicknessMm = computeThicknessMm(CORONAL, 10);
  volume.sliceStates.fill('pending')[5] = 'loaded';
  assert.equal(computeThicknessMm(AXIAL, 5), 2);
  assert.equal(computeThicknessMm(CORONAL, 10), coronalThicknessMm);
});

test('an oblique direction is labeled with its largest component first', () => {
  assert.deepEqual(
    [
      [0, -1, 0],
      [-0.6, 0, 0.8],
    ].map(formatDirection),
    ['A', 'HR'],
  );
});

test('the cross-section is perpendicular to a bend, and does not flip where the colon runs anteriorly', () => {
  const centerline = createCenterline(300, (mm) => ({ Point: [0, 50 * Math.cos(mm / 50), 50 * Math.sin(mm / 50)] }));
  for (let distanceMm = 10; distanceMm < 290; distanceMm += 7) {
    const state = moveAlongCenterline({ seriesIndex: 0, heading: 1 }, { getCenterline: () => centerline }, distanceMm);
    const { right, down } = computeCrossSection(centerline, state);
    assertSamePoint(right, [1, 0, 0], 1e-3);
    assertSamePoint(down, [0, Math.cos(distanceMm / 50), Math.sin(distanceMm / 50)], 1e-3);
  }
});

test('a ruler on a foreshortened caliper lies on it, and beside a silhouette at the depth of the lesion', () => {
  const [camera, size] = [createOrbitCamera([0, 0, 0], [0, 0, -25], [0, -1, 0]), [600, 600]];
  const caliper = { from: [-4, 0, -8], to: [4, 0, 8] };
  const context = { camera, size, calipers: [caliper], observations: [{ Center: [0, 0, 0], DiameterMm: 18 }] };
  const pickPoint = (point, wallPoint) => pickRulerPoint(context, projectPoint(camera, size, point).pixel, wallPoint);
  for (const point of [caliper.from, [2, 0, 4], caliper.to]) assertSamePoint(pickPoint(point, [0, 0, -9]), point);
  assertSamePoint(pickPoint([0, 10, 0], [0, 30, 50]), [0, 10, 0]);
  assertSamePoint(pickPoint([0, 10, 0], [0, 11.2, 3]), [0, 11.2, 3]);
  assertSamePoint(pickPoint([0, 20, 0], [0, 60, 50]), [0, 60, 50]);
});

/** Returns mesh blocks for the lumen between the planes z = 0 and z = `heightMm`. Like a mesh, they have no back faces. */
const createSlitLumen = (heightMm) => [
  { intersectRay: ([, , z], [, , dz]) => (dz < 0 && z > 0 ? z / -dz : Infinity) },
  { intersectRay: ([, , z], [, , dz]) => (dz > 0 && z < heightMm ? (heightMm - z) / dz : Infinity) },
];

test('an orbit is limited by the opposite wall, and cannot enter the tissue', () => {
  assertNear(computeFreeDistance(createSlitLumen(12), [0, 0, -1], 3, [0, 0, 1], 20), 11, 1e-6);
  assert.equal(computeFreeDistance(createSlitLumen(50), [0, 0, -1], 3, [0, 0, 1], 20), 20);
  assert.equal(computeFreeDistance(createSlitLumen(50), [0, 0, -1], 3, normalizeVector([1, 0, -0.2]), 20), 0);
});

test('the facing camera is perpendicular to the long axis, and inside a narrow lumen', () => {
  const axis = { from: [-8, 0, -1], to: [8, 0, -1] };
  const { position, direction, up } = createFacingCamera(
    axis,
    createOrbitCamera([0, 0, -1], [-20, 0, 5], [0, 1, 0]),
    createSlitLumen(12),
  );
  for (const vector of [direction, up]) assertNear(dot(vector, subtractVectors(axis.to, axis.from)), 0, 1e-6);
  assert.ok(position[2] > 0 && position[2] < 12, `The camera is at ${position}`);
});

test('the flight jumps over a gap, and ends with the view of the cecum', () => {
  const centerline = createCenterline(200, (mm) => ({ Point: [0, 0, mm] }));
  const Positions = centerline.map(({ DistanceMm: mm }) => [1, 0, mm > 40 && mm <= 60 ? 40 : mm]);
  const path = { centerline, flight: { Positions, End: { DistanceMm: 170, Direction: [0.6, 0, 0.8] } } };
  const createCamera = (distanceMm, heading = 1) => createFlythroughCamera(path, distanceMm, heading, [0, -1, 0]);
  assertSamePoint(createCamera(21).position, [1, 0, 21]);
  assertSamePoint(createCamera(60.8).position, [1, 0, 40]);
  assertSamePoint(createCamera(61.2).position, [1, 0, 62]);
  assertSamePoint(createCamera(140).direction, [0, 0, 1]);
  assertSamePoint(createCamera(200).position, [1, 0, 170]);
  assertSamePoint(createCamera(200).direction, [0.6, 0, 0.8]);
  assertSamePoint(createCamera(200, -1).position, [1, 0, 200]);
});

test('a distance is mapped to another study between the boundaries of its segment', () => {
  const createColon = (boundaryMm, lengthMm) =>
    createCenterline(lengthMm, (mm) => ({ Segment: mm < boundaryMm ? 'Rectum' : 'Sigmoid' }));
  const [source, target] = [createColon(100, 300), createColon(200, 300)];
  assert.deepEqual(
    [50, 100, 200].map((mm) => mapDistanceBySegments(source, target, mm)),
    [100, 200, 250],
  );
});

test('malformed values in an address are ignored', () => {
  const parseQuery = (query) => parseTarget(new URLSearchParams(query), { Series: [{}, {}] }, []);
  assert.deepEqual(parseQuery('series=1&point=1,-2.5,3').point, [1, -2.5, 3]);
  for (const series of ['2', '-1', '0.5', '', 'length'])
    assert.equal(parseQuery(`series=${series}`).seriesIndex, undefined);
  for (const point of ['1,2', '1,,3', '1,2,Infinity', 'a,b,c'])
    assert.equal(parseQuery(`series=0&point=${point}`).point, undefined);
});

test('an address with a series and a lesion opens that lesion, unless it names another location', () => {
  const lesion = { Id: 'S1C1', Sightings: [{ Series: 1, Center: [1, 2, 3] }] };
  const parseQuery = (query) =>
    parseTarget(new URLSearchParams(`series=1&lesion=S1C1&${query}`), { Series: [{}, {}] }, [lesion]);
  for (const query of ['', 'point=1,2,3']) assert.equal(parseQuery(query).lesion, lesion);
  for (const query of ['distance=0', 'point=1,2,4']) assert.equal(parseQuery(query).lesion, undefined);
});

test('an oblique contour of a spherical mask is the circle in that plane', () => {
  const grid = { size: [30, 30, 30], origin: [10, 20, 30], spacing: [1, 1, 1] };
  const center = [24, 35, 45];
  const fractions = Uint8ClampedArray.from({ length: 27000 }, (_, i) => {
    const point = [10 + (i % 30), 20 + (Math.floor(i / 30) % 30), 30 + Math.floor(i / 900)];
    return 127.5 + 60 * (10 - computeDistance(point, center));
  });
  const [plane, normal] = [{ right: [0.6, 0, 0.8], down: [0, 1, 0] }, [-0.8, 0, 0.6]];
  const rings = computeContours({ grid, fractions }, plane, dot(center, normal) + 6);
  assert.equal(rings.length, 1);
  for (const point of rings[0]) assertNear(computeDistance(point, addScaled(center, normal, 6)), 8, 0.1);
  assert.deepEqual(computeContours({ grid, fractions }, plane, dot(center, normal) + 11), []);
});
