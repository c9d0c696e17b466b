import { computeVoxelOffset, countVoxels, type Grid, sampleTrilinear } from '../Geometry/grid.ts';
import { HEADER_BYTES, parseBinaryHeader } from './binaryHeader.ts';

/** Added to each stored value, so that zero means "unchanged" and the array's untouched pages use no memory. */
const BIAS_HU = 2048;

/** The voxels that electronic cleansing changed, decoded from the cleansing.bin of Docs/viewer-files.md. */
export class Cleansing {
  readonly isEmpty: boolean;
  private readonly grid: Grid;
  private readonly biasedHu: Uint16Array;

  constructor(file: ArrayBuffer) {
    const { grid, count: runCount } = parseBinaryHeader(file, 'CTCC');
    const runs = new Uint32Array(file, HEADER_BYTES, 2 * runCount);
    const values = new Int16Array(file, HEADER_BYTES + runs.byteLength);
    this.grid = grid;
    this.isEmpty = runCount === 0;
    this.biasedHu = new Uint16Array(countVoxels(grid));
    for (let run = 0, valueIndex = 0; run < runCount; run++)
      for (let i = 0; i < runs[2 * run + 1]; i++) this.biasedHu[runs[2 * run] + i] = values[valueIndex++] + BIAS_HU;
  }

  /**
   * Returns the cleansed value at (`xMm`, `yMm`, `zMm`), where the scan has the value `hu`. It runs for every pixel, so
   * it allocates nothing for an unchanged voxel.
   */
  cleansePixel(xMm: number, yMm: number, zMm: number, hu: number): number {
    const { grid, biasedHu } = this;
    const { origin, spacing, size } = grid;
    const x = (xMm - origin[0]) / spacing[0];
    const y = (yMm - origin[1]) / spacing[1];
    const z = (zMm - origin[2]) / spacing[2];
    if (x < 0 || y < 0 || z < 0 || x > size[0] - 1 || y > size[1] - 1 || z > size[2] - 1) return hu;
    if (biasedHu[computeVoxelOffset(grid, Math.round(x), Math.round(y), Math.round(z))] === 0) return hu;
    return this.interpolateHu(x, y, z, hu);
  }

  private interpolateHu(x: number, y: number, z: number, unchangedHu: number): number {
    const { grid, biasedHu } = this;
    return sampleTrilinear(grid, [x, y, z], (offset) => (biasedHu[offset] ? biasedHu[offset] - BIAS_HU : unchangedHu));
  }
}
