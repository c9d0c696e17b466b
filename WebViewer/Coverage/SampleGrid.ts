/** A spatial hash of the wall's samples. */
import type { WallSample } from '../Api/unfoldedFile.ts';
import type { Vec3 } from '../Geometry/vector.ts';

const CELL_SIZE_MM = 6;
/** Cells that are this far apart share a key, which only costs time. */
const AXIS_CELL_COUNT = 128;

function computeCellIndex(coordinateMm: number): number {
  return Math.floor(coordinateMm / CELL_SIZE_MM);
}

function computeCellKey(x: number, y: number, z: number): number {
  const mask = AXIS_CELL_COUNT - 1;
  return ((z & mask) * AXIS_CELL_COUNT + (y & mask)) * AXIS_CELL_COUNT + (x & mask);
}

export class SampleGrid {
  readonly samples: WallSample[];
  /** Each cell is a linked list of its samples in ascending order. A link is a sample's index plus 1, or 0 at the end. */
  readonly #firstLinks = new Int32Array(AXIS_CELL_COUNT ** 3);
  readonly #nextLinks: Int32Array;
  /** The x, y and z of each sample. */
  readonly #coordinates: Float64Array;

  constructor(samples: WallSample[]) {
    this.samples = samples;
    this.#nextLinks = new Int32Array(samples.length);
    this.#coordinates = new Float64Array(3 * samples.length);
    for (let index = samples.length - 1; index >= 0; index--) {
      const { point } = samples[index];
      const key = computeCellKey(computeCellIndex(point[0]), computeCellIndex(point[1]), computeCellIndex(point[2]));
      this.#nextLinks[index] = this.#firstLinks[key];
      this.#firstLinks[key] = index + 1;
      for (let axis = 0; axis < 3; axis++) this.#coordinates[3 * index + axis] = point[axis];
    }
  }

  /** Calls `visit` with the index and the distance of each sample within `radiusMm` of `center`. */
  visitNeighbors(center: Vec3, radiusMm: number, visit: (index: number, distanceMm: number) => void): void {
    const [centerX, centerY, centerZ] = center;
    const [firstLinks, nextLinks, coordinates] = [this.#firstLinks, this.#nextLinks, this.#coordinates];
    const firstX = computeCellIndex(centerX - radiusMm);
    const lastX = computeCellIndex(centerX + radiusMm);
    for (let z = computeCellIndex(centerZ - radiusMm); z <= computeCellIndex(centerZ + radiusMm); z++)
      for (let y = computeCellIndex(centerY - radiusMm); y <= computeCellIndex(centerY + radiusMm); y++)
        for (let x = firstX; x <= lastX; x++)
          for (let index = firstLinks[computeCellKey(x, y, z)] - 1; index >= 0; index = nextLinks[index] - 1) {
            const dx = coordinates[3 * index] - centerX;
            const dy = coordinates[3 * index + 1] - centerY;
            const dz = coordinates[3 * index + 2] - centerZ;
            const squaredMm2 = dx * dx + dy * dy + dz * dz;
            if (squaredMm2 <= radiusMm * radiusMm) visit(index, Math.sqrt(squaredMm2));
          }
  }
}
