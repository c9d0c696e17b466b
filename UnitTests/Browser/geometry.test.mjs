// Unit tests of the viewer's Geometry and Model layers, which need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeViewRay, createOrbitCamera, projectPoint, rotateCamera } from '../../WebViewer/Geometry/camera.ts';
import { layOutLabels } from '../../WebViewer/Geometry/labelLayout.ts';
import { computeLabelPlacement } from '../../WebViewer/Geometry/rulerLabel.ts';
import { findNearestCenterlinePoint, mapDistance } from '../../WebViewer/Model/centerline.ts';
import { computeHeightProfile } from '../../WebViewer/Model/heightProfile.ts';
import { findLesionAtPoint } from '../../WebViewer/Model/lesion.ts';
import { moveAlongCenterline, switchSeries } from '../../WebViewer/Model/viewState.ts';
import { computeDistance } from '../Integration/geometry.mjs';
import { assertNear } from './pixels.mjs';

/** Returns a centerline with a point every 2 mm, at `computePoint(distanceMm)`. */
const createCenterline = (lengthMm, computePoint, RadiusMm = 15) =>
  Array.from({ length: lengthMm / 2 + 1 }, (_, i) => ({ Point: computePoint(2 * i), DistanceMm: 2 * i, RadiusMm }));

test('a distance is interpolated linearly between two series, in both directions', () => {
  const DistancesMm = [
    [0, 0],
    [100, 150],
    [200, 200],
  ];
  const correspondences = [{ Series: [2, 0], DistancesMm }];
  assert.equal(mapDistance(correspondences, 2, 0, 50), 75);
  assert.equal(mapDistance(correspondences, 0, 2, 175), 150);
  assert.equal(mapDistance(correspondences, 2, 0, 500), 200);
  assert.equal(mapDistance(correspondences, 1, 0, 50), undefined);
});

test('a point on a wide loop is not assigned to a narrow loop whose centerline is nearer', () => {
  const wide = { Point: [0, 0, 0], RadiusMm: 35 };
  const narrow = { Point: [50, 0, 0], RadiusMm: 10 };
  assert.equal(findNearestCenterlinePoint([narrow, wide], [34, 0, 0]), wide);
  assert.equal(findNearestCenterlinePoint([narrow, wide], [0, 200, 0]), undefined);
});

test('switching between unregistered series scales the distance and gives a warning', () => {
  const centerlines = [
    createCenterline(100, (distanceMm) => [0, 0, distanceMm]),
    createCenterline(200, (distanceMm) => [distanceMm, 0, 0]),
  ];
  const navigation = { getCenterline: (series) => centerlines[series], correspondences: [] };
  const state = switchSeries(moveAlongCenterline({ seriesIndex: 0, heading: 1 }, navigation, 25), navigation, [], 1);
  assert.deepEqual(state.cursor, [50, 0, 0]);
  assert.match(state.registrationWarning, /guess/);
});

test('the camera does not roll in a planar bend', () => {
  const centerline = createCenterline(300, (distanceMm) => [
    50 * Math.cos(distanceMm / 50),
    0,
    50 * Math.sin(distanceMm / 50),
  ]);
  let state = { seriesIndex: 0, heading: 1 };
  for (let distanceMm = 0; distanceMm <= 300; distanceMm += 3) {
    state = moveAlongCenterline(state, { getCenterline: () => centerline }, distanceMm);
    assertNear(computeDistance(state.camera.up, [0, -1, 0]), 0, 1e-6);
  }
});

test('a camera that faces superior with anterior up has the patient’s left on its right', () => {
  const camera = createOrbitCamera([0, 0, 10], [0, 0, 0], [0, -1, 0]);
  // With a 90-degree field of view, a point 45 degrees off axis projects to half of the shorter side.
  assertNear(computeDistance(projectPoint(camera, [800, 400], [10, 0, 10]).pixel, [600, 200]), 0, 1e-6);
  assertNear(computeDistance(computeViewRay(camera, [800, 400], [400, 0]), [0, -Math.SQRT1_2, Math.SQRT1_2]), 0, 1e-6);
});

test('orbiting keeps the target centered and at the same distance', () => {
  const camera = rotateCamera(createOrbitCamera([1, 2, 3], [1, 2, 23], [0, -1, 0]), [400, 400], [120, -70]);
  assertNear(computeDistance(camera.position, [1, 2, 3]), 20, 1e-6);
  assert.ok(computeDistance(camera.position, [1, 2, 23]) > 5);
  assertNear(computeDistance(projectPoint(camera, [400, 400], [1, 2, 3]).pixel, [200, 200]), 0, 1e-6);
});

test('the profile of an elliptic cone has its height, and its width in each direction', () => {
  const [a, b, tip] = [8, 4, [2, -1, 3]];
  const computeCoordinate = (i) => (i + 0.5) / 4 - 16;
  const computeHeight = (u, v) => 3 * Math.max(0, 1 - Math.hypot((u - tip[0]) / a, (v - tip[1]) / b));
  const computeRadius = (angle) => 1 / Math.hypot(Math.cos(angle) / a, Math.sin(angle) / b);
  const computeNeckPoint = (angle) => [
    tip[0] + computeRadius(angle) * Math.cos(angle),
    tip[1] + computeRadius(angle) * Math.sin(angle),
    0,
  ];
  const map = {
    SideMm: 32,
    Pixels: 128,
    HeightsMm: Array.from({ length: 128 * 128 }, (_, i) =>
      computeHeight(computeCoordinate(i % 128), computeCoordinate(Math.floor(i / 128))),
    ),
    Tip: tip,
    Necks: Array.from({ length: 20 }, (_, i) => computeNeckPoint((i * Math.PI) / 10)),
  };
  for (const degrees of [0, 45, 90, 170]) {
    const profile = computeHeightProfile(map, degrees);
    assertNear(profile.tip[1] - profile.necks[0][1], 3, 0.2);
    assertNear(profile.necks[1][0] - profile.necks[0][0], 2 * computeRadius((degrees * Math.PI) / 180), 0.4);
  }
});

test('a point near two lesions is assigned to the nearer one, regardless of their order', () => {
  const lesions = [0, 12].map((x) => ({ Sightings: [{ Series: 0, Center: [x, 0, 0], DiameterMm: 10 }] }));
  assert.equal(findLesionAtPoint(lesions, 0, [11, 0, 0]), lesions[1]);
  assert.equal(findLesionAtPoint(lesions, 0, [6, 0, 0], 0), undefined);
  assert.equal(findLesionAtPoint(lesions, 1, [0, 0, 0]), undefined);
});

test('coincident labels are moved apart, and an isolated label stays on its anchor', () => {
  const positions = layOutLabels([...Array.from({ length: 12 }, () => [0, 0]), [200, 0]], 10);
  for (const [index, position] of positions.entries())
    for (const other of positions.slice(0, index)) assert.ok(computeDistance(position, other) >= 10);
  assert.deepEqual(positions.at(-1), [200, 0]);
});

test('the length of a ruler stays clear of the orientation labels and the captions', () => {
  const size = [320, 300];
  const placeLabel = (fromX, toX, y = 150) => computeLabelPlacement([fromX, y], [toX, y], size);
  assert.deepEqual(placeLabel(100, 150), { x: 164, y: 150, anchor: 'start' });
  assert.deepEqual(placeLabel(200, 300), { x: 186, y: 150, anchor: 'end' });
  assert.deepEqual(placeLabel(85, 235), { x: 160, y: 136, anchor: 'middle' });
  assert.deepEqual(placeLabel(0, 10, 5), { x: 42, y: 48, anchor: 'start' });
});
