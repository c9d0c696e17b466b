/** Decodes the wall.bin of Docs/viewer-files.md, a surface mesh in blocks. Each block is decoded on first use. */
import { type Grid, transformIndexToWorld } from '../Geometry/grid.ts';
import { addScaled, clamp, computeDistance, cross, dot, subtractVectors, type Vec3 } from '../Geometry/vector.ts';
import { HEADER_BYTES, parseBinaryHeader } from './binaryHeader.ts';

const BLOCK_CELLS = 32;
const CELL_STRIDES = [1, BLOCK_CELLS, BLOCK_CELLS ** 2];
const TABLE_ROW_BYTES = 16;
const VERTEX_BYTES = 7;
const FLAG_REVERSED = 8;
const FLAG_SUBMERGED = 16;
const FLAG_UNTAGGED_FLUID = 32;
/** In barycentric coordinates. It keeps a ray through an edge from missing both of its triangles. */
const EDGE_TOLERANCE = 1e-4;
/** A triangle lies within this distance of each of its vertices. */
const MAX_EDGE_CELLS = 3;

export interface Mesh {
  points: Float32Array;
  normals: Float32Array;
  /** 1 for each vertex under tagged fluid, and 0 for the others. */
  submerged: Uint8Array;
  /** 1 for each vertex on the level of untagged fluid, which is not wall, and 0 for the others. */
  untaggedFluid: Uint8Array;
  /** A VTK cell array: each triangle is the count 3, followed by three vertex indices. */
  triangles: Uint16Array;
}

/** The offset of the first byte, and that of the byte after the last. */
export type ByteRange = [number, number];

/** Scratch memory of decodeMesh(). A vertex owns at most three quads, of 8 elements each. */
const vertexByCell = new Uint16Array(BLOCK_CELLS ** 3);
const triangleBuffer = new Uint16Array(3 * 8 * BLOCK_CELLS ** 3);

/** `cells` has the cell of each vertex in `bytes`, and `vertexByCell` must be its inverse. */
function decodeTriangles(bytes: Uint8Array, cells: Uint16Array): Uint16Array {
  let length = 0;
  function appendTriangle(a: number, b: number, c: number): void {
    triangleBuffer[length++] = 3;
    triangleBuffer[length++] = a;
    triangleBuffer[length++] = b;
    triangleBuffer[length++] = c;
  }
  for (let vertex = 0; vertex < cells.length; vertex++) {
    const flags = bytes[vertex * VERTEX_BYTES + 6];
    const axisShift = flags & FLAG_REVERSED ? 2 : 1;
    for (let axis = 0; axis < 3; axis++) {
      if (!(flags & (1 << axis))) continue;
      const u = CELL_STRIDES[(axis + axisShift) % 3];
      const v = CELL_STRIDES[(axis + 3 - axisShift) % 3];
      const opposite = vertexByCell[cells[vertex] - u - v];
      appendTriangle(vertex, vertexByCell[cells[vertex] - u], opposite);
      appendTriangle(vertex, opposite, vertexByCell[cells[vertex] - v]);
    }
  }
  return triangleBuffer.slice(0, length);
}

function decodeMesh(bytes: Uint8Array, grid: Grid, cornerIndex: Vec3): Mesh {
  const vertexCount = bytes.length / VERTEX_BYTES;
  const [points, normals] = [new Float32Array(3 * vertexCount), new Float32Array(3 * vertexCount)];
  const [submerged, untaggedFluid] = [new Uint8Array(vertexCount), new Uint8Array(vertexCount)];
  const cells = new Uint16Array(vertexCount);
  const origin = transformIndexToWorld(grid, cornerIndex);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const offset = vertex * VERTEX_BYTES;
    for (let axis = 0; axis < 3; axis++) {
      points[3 * vertex + axis] = origin[axis] + ((bytes[offset + axis] + 0.5) / 8) * grid.spacing[axis];
      normals[3 * vertex + axis] = ((bytes[offset + 3 + axis] << 24) >> 24) / 127;
      cells[vertex] += (bytes[offset + axis] >> 3) * CELL_STRIDES[axis];
    }
    submerged[vertex] = bytes[offset + 6] & FLAG_SUBMERGED ? 1 : 0;
    untaggedFluid[vertex] = bytes[offset + 6] & FLAG_UNTAGGED_FLUID ? 1 : 0;
    vertexByCell[cells[vertex]] = vertex;
  }
  return { points, normals, submerged, untaggedFluid, triangles: decodeTriangles(bytes, cells) };
}

/**
 * Returns the distance from `origin` along the unit vector `direction` to the front of the triangle with `corners`, or
 * Infinity (Möller and Trumbore 1997).
 */
function intersectTriangle(origin: Vec3, direction: Vec3, corners: Vec3[]): number {
  const [edge1, edge2, offset] = [corners[1], corners[2], origin].map((point) => subtractVectors(point, corners[0]));
  const [p, q] = [cross(direction, edge2), cross(offset, edge1)];
  const determinant = dot(edge1, p);
  if (determinant <= 0) return Infinity;
  const [u, v, distance] = [dot(offset, p), dot(direction, q), dot(edge2, q)].map((value) => value / determinant);
  return Math.min(u, v, 1 - u - v) >= -EDGE_TOLERANCE && distance > 0 ? distance : Infinity;
}

export class MeshBlock {
  /** `center` and `radiusMm` describe the block's bounding sphere. */
  readonly center: Vec3;
  readonly radiusMm: number;
  private readonly bytes: Uint8Array;
  private readonly grid: Grid;
  private readonly cornerIndex: Vec3;
  private cachedMesh?: Mesh;

  constructor(bytes: Uint8Array, grid: Grid, cornerIndex: Vec3) {
    this.bytes = bytes;
    this.grid = grid;
    this.cornerIndex = cornerIndex;
    this.center = transformIndexToWorld(grid, addScaled(cornerIndex, [1, 1, 1], BLOCK_CELLS / 2));
    this.radiusMm = computeDistance(this.center, transformIndexToWorld(grid, cornerIndex));
  }

  /** The location of the block's vertices in its file. */
  get byteRange(): ByteRange {
    return [this.bytes.byteOffset, this.bytes.byteOffset + this.bytes.length];
  }

  getMesh(): Mesh {
    return (this.cachedMesh ??= decodeMesh(this.bytes, this.grid, this.cornerIndex));
  }

  /**
   * Returns the distance in mm from `origin` along `direction` to the first front-facing triangle, or Infinity. It may
   * miss a triangle beyond `maxDistanceMm`.
   */
  intersectRay(origin: Vec3, direction: Vec3, maxDistanceMm: number): number {
    const closestMm = clamp(dot(subtractVectors(this.center, origin), direction), 0, maxDistanceMm);
    if (computeDistance(addScaled(origin, direction, closestMm), this.center) > this.radiusMm) return Infinity;
    const { points, triangles } = this.getMesh();
    const getPoint = (vertex: number): Vec3 => [points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]];
    const maxSquaredOffset = (MAX_EDGE_CELLS * this.grid.spacing[0]) ** 2;
    const [[originX, originY, originZ], [directionX, directionY, directionZ]] = [origin, direction];
    let minDepthMm = Infinity;
    for (let i = 1; i < triangles.length; i += 4) {
      const x = points[3 * triangles[i]] - originX;
      const y = points[3 * triangles[i] + 1] - originY;
      const z = points[3 * triangles[i] + 2] - originZ;
      const depthMm = x * directionX + y * directionY + z * directionZ;
      if (x * x + y * y + z * z - depthMm * depthMm > maxSquaredOffset) continue;
      const corners = Array.from(triangles.subarray(i, i + 3), getPoint);
      minDepthMm = Math.min(minDepthMm, intersectTriangle(origin, direction, corners));
    }
    return minDepthMm;
  }
}

/** Returns the length of a file's header and table together. `prefix` must hold the header. */
export function countTableBytes(prefix: ArrayBuffer): number {
  return HEADER_BYTES + TABLE_ROW_BYTES * parseBinaryHeader(prefix, 'CTCW').count;
}

/** Returns the length of the file whose header and table are in `prefix`. */
export function countFileBytes(prefix: ArrayBuffer): number {
  const table = new Int32Array(prefix.slice(HEADER_BYTES, countTableBytes(prefix)));
  const vertexCount = table.reduce((total, value, index) => (index % 4 === 3 ? total + value : total), 0);
  return countTableBytes(prefix) + vertexCount * VERTEX_BYTES;
}

export function parseWallMesh(file: ArrayBuffer): MeshBlock[] {
  const { grid, count: blockCount } = parseBinaryHeader(file, 'CTCW');
  const table = new Int32Array(file, HEADER_BYTES, 4 * blockCount);
  let offset = HEADER_BYTES + table.byteLength;
  return Array.from({ length: blockCount }, (_, block) => {
    const [x, y, z, vertexCount] = table.subarray(4 * block, 4 * block + 4);
    const bytes = new Uint8Array(file, offset, vertexCount * VERTEX_BYTES);
    offset += bytes.length;
    return new MeshBlock(bytes, grid, [x, y, z]);
  });
}

/** Returns the distance in mm from `origin` along `direction` to the nearest wall within `maxDistanceMm`, or Infinity. */
export function castRay(blocks: MeshBlock[], origin: Vec3, direction: Vec3, maxDistanceMm: number = Infinity): number {
  let nearestMm = Infinity;
  for (const block of blocks)
    nearestMm = Math.min(nearestMm, block.intersectRay(origin, direction, Math.min(nearestMm, maxDistanceMm)));
  return nearestMm <= maxDistanceMm ? nearestMm : Infinity;
}
