/** Decodes the unfolded.bin of Docs/unfolded.md. */
import { gunzipSync } from 'fflate';
import type { Vec3 } from '../Geometry/vector.ts';

const FORMAT_VERSION = 2;
const HEADER_BYTES = 48;
const COLUMN_BYTES = 12;
const SAMPLE_BYTES = 20;
const TILE_COLUMN_COUNT = 256;
const STREAMS_PER_TILE = 3;
const SCALE_UNITS = 32;
const NO_COLUMN = 0xffff;
const POINT_UNITS_PER_MM = 8;
/** The file has a point for every second column and row. */
export const POINT_STEP_PIXELS = 2;
export const SAMPLE_AREA_MM2 = 8;

/** The parts of a pixel's attribute byte. */
export const HEIGHT_LEVEL_MASK = 0x1f;
export const SUBMERGED_FLAG = 0x40;
export const UNTAGGED_FLUID_FLAG = 0x80;
/** The heights of the first and the last level. */
export const HEIGHT_RANGE_MM = [-0.5, 2.5] as const;

export interface UnfoldedColumn {
  kind: 'empty' | 'tube' | 'cap';
  /** Along the centerline, never descending. Infinity in the parts off the centerline, which come last. */
  distanceMm: number;
  pixelsPerMm: number;
}

/** A point that stands for SAMPLE_AREA_MM2 of wall. */
export interface WallSample {
  point: Vec3;
  normal: Vec3;
  /** In the direction of least magnification; 0 if the image does not show the sample. */
  pixelsPerMm: number;
  /** -1 if the sample's part of the wall was not unfolded. */
  column: number;
  row: number;
}

/** Each stream of a tile is decompressed on first use. */
export interface UnfoldedImage {
  /** Returns one byte for each row of `column`. A brightness of 0 means that there is no wall. */
  getBrightness: (column: number) => Uint8Array;
  getAttributes: (column: number) => Uint8Array;
  /** Returns the wall's point at the nearest stored pixel, if that shows wall. Rows wrap around. */
  getPoint: (column: number, row: number) => Vec3 | undefined;
}

export interface UnfoldedWall {
  /** Identifies the wall.bin that was unfolded. */
  wallKey: string;
  rowCount: number;
  columns: UnfoldedColumn[];
  samples: WallSample[];
  image: UnfoldedImage;
}

function readVector(view: DataView, offset: number): Vec3 {
  return [view.getFloat32(offset, true), view.getFloat32(offset + 4, true), view.getFloat32(offset + 8, true)];
}

function readColumn(view: DataView, offset: number, rowCount: number): UnfoldedColumn {
  const [, distanceMm, circumferenceMm] = readVector(view, offset);
  return {
    kind: (['empty', 'tube', 'cap'] as const)[view.getUint32(offset, true)],
    distanceMm: Number.isNaN(distanceMm) ? Infinity : distanceMm,
    pixelsPerMm: circumferenceMm > 0 ? rowCount / circumferenceMm : 0,
  };
}

function readSample(view: DataView, offset: number): WallSample {
  const column = view.getUint16(offset + 16, true);
  return {
    point: readVector(view, offset),
    normal: [view.getInt8(offset + 12) / 127, view.getInt8(offset + 13) / 127, view.getInt8(offset + 14) / 127],
    pixelsPerMm: view.getUint8(offset + 15) / SCALE_UNITS,
    column: column === NO_COLUMN ? -1 : column,
    row: view.getUint16(offset + 18, true),
  };
}

/** Replaces the differences in `values` by their running sums, which wrap around like the element type. */
function accumulateDeltas<T extends Uint8Array | Int16Array>(values: T): T {
  for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
  return values;
}

function createImage(file: ArrayBuffer, indexOffset: number, size: [number, number], origin: Vec3): UnfoldedImage {
  const [columnCount, rowCount] = size;
  const tileCount = Math.ceil(columnCount / TILE_COLUMN_COUNT);
  const offsets = new Uint32Array(file, indexOffset, STREAMS_PER_TILE * tileCount + 1);
  const pointRowCount = rowCount / POINT_STEP_PIXELS;

  /** Returns a function that gives stream `streamIndex`, after `decode`, of the tile that contains a column. */
  function createStreamGetter<T>(streamIndex: number, decode: (bytes: Uint8Array) => T): (column: number) => T {
    const tiles = new Array<T | undefined>(tileCount);
    return (column) => {
      const tileIndex = Math.floor(column / TILE_COLUMN_COUNT);
      const index = STREAMS_PER_TILE * tileIndex + streamIndex;
      return (tiles[tileIndex] ??= decode(
        gunzipSync(new Uint8Array(file, offsets[index], offsets[index + 1] - offsets[index])),
      ));
    };
  }
  const getTilePlanes = createStreamGetter(0, ({ buffer, byteOffset, length }) =>
    [0, 1, 2].map((axis) => accumulateDeltas(new Int16Array(buffer, byteOffset + (axis * length) / 3, length / 6))),
  );
  const getTileBrightness = createStreamGetter(1, accumulateDeltas);
  const getTileAttributes = createStreamGetter(2, (bytes) => bytes);
  const getOffset = (column: number): number => (column % TILE_COLUMN_COUNT) * rowCount;

  function getPoint(column: number, row: number): Vec3 | undefined {
    const x = POINT_STEP_PIXELS * Math.round(column / POINT_STEP_PIXELS);
    const y = ((Math.round(row / POINT_STEP_PIXELS) % pointRowCount) + pointRowCount) % pointRowCount;
    if (!(x >= 0 && x < columnCount) || !getTileBrightness(x)[getOffset(x) + POINT_STEP_PIXELS * y]) return undefined;
    const index = getOffset(x) / POINT_STEP_PIXELS ** 2 + y;
    return getTilePlanes(x).map((plane, axis) => origin[axis] + plane[index] / POINT_UNITS_PER_MM) as Vec3;
  }
  return {
    getBrightness: (column) => getTileBrightness(column).subarray(getOffset(column), getOffset(column) + rowCount),
    getAttributes: (column) => getTileAttributes(column).subarray(getOffset(column), getOffset(column) + rowCount),
    getPoint,
  };
}

export function decodeUnfoldedFile(gzipFile: ArrayBuffer): UnfoldedWall {
  const file = gunzipSync(new Uint8Array(gzipFile)).buffer;
  const view = new DataView(file);
  const readText = (start: number, end: number): string => new TextDecoder().decode(file.slice(start, end));
  if (readText(0, 4) !== 'CTCU' || view.getUint32(4, true) !== FORMAT_VERSION)
    throw new Error('The unfolded wall has an unknown format. Please reload the page.');
  const [columnCount, rowCount, sampleCount] = new Uint32Array(file, 8, 3);
  const samplesOffset = HEADER_BYTES + columnCount * COLUMN_BYTES;
  return {
    wallKey: readText(32, HEADER_BYTES),
    rowCount,
    columns: Array.from({ length: columnCount }, (_, i) => readColumn(view, HEADER_BYTES + i * COLUMN_BYTES, rowCount)),
    samples: Array.from({ length: sampleCount }, (_, i) => readSample(view, samplesOffset + i * SAMPLE_BYTES)),
    image: createImage(file, samplesOffset + sampleCount * SAMPLE_BYTES, [columnCount, rowCount], readVector(view, 20)),
  };
}
