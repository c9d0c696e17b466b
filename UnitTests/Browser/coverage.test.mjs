// Unit tests of the coverage and of the alignment of the unfolded strips, which need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SampleGrid } from '../../WebViewer/Coverage/SampleGrid.ts';
import { findVisibleSamples } from '../../WebViewer/Coverage/visibility.ts';
import { WallCoverage } from '../../WebViewer/Coverage/WallCoverage.ts';
import { requestViewpoint } from '../../WebViewer/Coverage/wallPicking.ts';
import { createCamera } from '../../WebViewer/Geometry/camera.ts';
import { alignStrips } from '../../WebViewer/Unfolded/alignment.ts';
import { findLesionPixel } from '../../WebViewer/Unfolded/picking.ts';
import { assertNear } from './pixels.mjs';

const FACING_CAMERA = [0, 0, -1];
const createSample = (point, normal = FACING_CAMERA) => ({ point, normal, pixelsPerMm: 2, column: 0, row: 0 });

test('a frame shows no wall that is hidden, facing away, edge-on, outside the frame, too far or too small', () => {
  const mesh = {
    points: Float32Array.from([2, -5, 10, 9, 0, 10, 2, 5, 10]),
    triangles: Uint16Array.from([3, 0, 1, 2]),
  };
  const fold = { center: [5, 0, 10], radiusMm: 10, getMesh: () => mesh };
  const camera = createCamera([0, 0, 0], [0, 0, 1], [0, -1, 0]);
  const view = { blocks: [fold], camera, size: [400, 400], viewAngleDegrees: 90, maxDistanceMm: 100 };
  const samples = [
    createSample([-10, 0, 20]),
    createSample([5, 0, 10]),
    createSample([10, 0, 20]),
    createSample([0, 0, 20], [0, 0, 1]),
    createSample([0, 0, 20], [0.995, 0, -0.1]),
    createSample([-21, 0, 20]),
    createSample([0, 0, 101]),
  ];
  const findVisible = (changes) => findVisibleSamples({ ...view, ...changes }, samples, new Uint8Array(samples.length));
  assert.deepEqual(findVisible({}), [0, 1]);
  assert.deepEqual(findVisible({ blocks: [] }), [0, 1, 2]);
  assert.deepEqual(findVisible({ blocks: [], occluders: [fold] }), [0, 1]);
  assert.deepEqual(findVisible({ viewAngleDegrees: 120 }), [0, 1, 5]);
  assert.deepEqual(findVisible({ size: [20, 20] }), [1]);
});

test('a frame shows no wall that the light leaves too dark to read', () => {
  const camera = createCamera([0, 0, 0], [0, 0, 1], [0, -1, 0]);
  const view = { blocks: [], camera, size: [1000, 1000], viewAngleDegrees: 90, maxDistanceMm: 110 };
  const oblique = [0.954, 0, -0.3];
  const samples = [
    createSample([0, 0, 80]),
    createSample([0, 0, 86]),
    createSample([0, 0, 60], oblique),
    createSample([0, 0, 70], oblique),
  ];
  assert.deepEqual(findVisibleSamples(view, samples, new Uint8Array(samples.length)), [0, 2]);
});

test('coverage carries over to a new analysis only where the same wall was displayed', () => {
  const previous = new WallCoverage({ samples: [0, 3, 6].map((x) => createSample([x, 0, 0])) });
  previous.markSeen([0, 1]);
  const samples = [
    createSample([1, 1, 0]),
    createSample([4, 0, 0.2]),
    createSample([5, 0, 0]),
    createSample([0, 0, 0], [0, 0, 1]),
    createSample([0, 0, 2]),
    createSample([-6, 0, 0]),
  ];
  assert.deepEqual(previous.findSeenSamples({ samples }), [0, 1]);
});

test('the tour shows the missed regions largest first and ends, and the stored bits merge by union', () => {
  const wall = { samples: Array.from({ length: 30 }, (_, i) => createSample([4 * i, 0, 0])) };
  const coverage = new WallCoverage(wall);
  const missed = [2, 3, 4, 20, 21, 22, 23, 24];
  coverage.markSeen([...wall.samples.keys()].filter((index) => !missed.includes(index)));
  assert.equal(coverage.percent, 73.3);
  assert.deepEqual(coverage.listMissedRegions(), [
    { areaMm2: 40, centerIndex: 22 },
    { areaMm2: 24, centerIndex: 3 },
  ]);
  while (coverage.visitNextRegion()) assert.ok(coverage.visitedRegions.length <= missed.length);
  assert.equal(coverage.percent, 73.3, 'a visit alone displays nothing');

  const other = new WallCoverage(wall);
  other.markSeen([2, 9]);
  assert.deepEqual([...Buffer.from(other.encodeSeen(), 'base64')], [4, 2, 0, 0]);
  other.mergeSeen(coverage.encodeSeen());
  assert.equal(other.seenCount, 23);
});

test('a click that waits for its mesh does not replace a later click', async () => {
  const [delayed, viewpoints] = [Promise.withResolvers(), []];
  const clickWall = (findViewpoint) =>
    requestViewpoint({ findViewpoint }, createSample([0, 0, 0]), (viewpoint) => viewpoints.push(viewpoint));
  const firstClick = clickWall(() => delayed.promise);
  await clickWall(async () => [2, 2, 2]);
  delayed.resolve([1, 1, 1]);
  await firstClick;
  assert.deepEqual(viewpoints, [[2, 2, 2]]);
});

test('strips align at corresponding distances, and one waits where its colon is collapsed', () => {
  const createColumns = (count, getDistanceMm) =>
    Array.from({ length: count }, (_, column) => ({ distanceMm: getDistanceMm(column) }));
  const strips = [
    { seriesIndex: 0, columns: createColumns(1001, (column) => column / 5 + (column > 500 ? 200 : 0)) },
    { seriesIndex: 1, columns: createColumns(2001, (column) => column / 4) },
  ];
  const DistancesMm = [
    [0, 0],
    [100, 200],
    [400, 500],
  ];
  const { getColumn, findPosition, maxPosition } = alignStrips(strips, [{ Series: [0, 1], DistancesMm }]);
  assertNear(getColumn(1, findPosition(0, 300)), 480, 1);
  assert.deepEqual([getColumn(0, maxPosition), getColumn(1, maxPosition)], [1000, 2000]);
  for (let position = 0; position < maxPosition; position += 10)
    for (const stripIndex of [0, 1])
      assertNear(getColumn(stripIndex, position + 10) - getColumn(stripIndex, position), 5, 5.001);
});

test('the ring of a lesion lies on its own surface, and on the centerline if it is drawn there', () => {
  const OFF_CENTERLINE_COLUMN = 100;
  /** Each of `entries` is a sample above a lesion of 8 mm at the origin. Only `headColumn` has a stored point. */
  function findRingColumn(entries, headColumn) {
    const samples = entries.map(({ column, z, normalZ }) => ({ ...createSample([0, 0, z], [0, 0, normalZ]), column }));
    const columns = Array.from({ length: 200 }, (_, i) => ({ distanceMm: i < OFF_CENTERLINE_COLUMN ? i : Infinity }));
    const image = {
      getAttributes: (column) => [entries.find((entry) => entry.column === column).level],
      getPoint: (column) => (column === headColumn ? [0, 0, 3] : undefined),
    };
    return findLesionPixel({ rowCount: 512, columns, samples, image }, new SampleGrid(samples), [0, 0, 0], 8)[0];
  }
  const head = { column: 150, z: 4, normalZ: 1, level: 4 };
  const wallUnderHead = { column: 50, z: -5, normalZ: 1, level: 20 };
  assert.equal(findRingColumn([head, wallUnderHead]), 150, 'A head without a stalk');
  assert.equal(findRingColumn([head, wallUnderHead], 56), 56, 'A head that is also drawn on the centerline');
  const crest = { column: 80, z: 5.8, normalZ: 1, level: 27 };
  assert.equal(findRingColumn([{ column: 50, z: 2, normalZ: 1, level: 16 }, crest]), 50, 'A polyp beside a fold');
});
