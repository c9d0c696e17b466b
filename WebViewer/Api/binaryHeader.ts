import type { Grid } from '../Geometry/grid.ts';
import type { Vec3 } from '../Geometry/vector.ts';

export const HEADER_BYTES = 48;
const FORMAT_VERSION = 1;

/**
 * Parses the header of the binary files in Docs/viewer-files.md. `count` is the number of blocks, runs or slices.
 * Throws unless `buffer` starts with `magic` and FORMAT_VERSION.
 */
export function parseBinaryHeader(buffer: ArrayBuffer, magic: string): { grid: Grid; count: number } {
  const [version, nx, ny, nz] = new Uint32Array(buffer, 4, 4);
  if (new TextDecoder().decode(buffer.slice(0, 4)) !== magic || version !== FORMAT_VERSION)
    throw new Error('This version of the page cannot read the stored data. Analyse the study again.');
  const readVector = (offset: number): Vec3 => [...new Float32Array(buffer, offset, 3)] as Vec3;
  const grid: Grid = { size: [nx, ny, nz], origin: readVector(20), spacing: readVector(32) };
  return { grid, count: new Uint32Array(buffer, 44, 1)[0] };
}
