import { contours } from 'd3-contour';
import type { FindingFile } from '../Api/types.gen.ts';
import { computeGridCenter, type Grid, sampleTrilinear, transformWorldToIndex } from '../Geometry/grid.ts';
import { moveInPlane, type Plane } from '../Geometry/planes.ts';
import { addScaled, cross, dot, subtractVectors, type Vec3 } from '../Geometry/vector.ts';

const CONTOUR_LEVEL = 255 / 2;

export interface LesionMask {
  grid: Grid;
  /** The lesion's volume fraction in each voxel, from 0 to 255. */
  fractions: Uint8Array;
}

export function decodeLesionMask({ Body: { Size, Origin, Spacing, Shares } }: FindingFile): LesionMask {
  const fractions = Uint8Array.from(atob(Shares), (character) => character.charCodeAt(0));
  return { grid: { size: Size, origin: Origin, spacing: Spacing }, fractions };
}

/** Returns the contours of `mask` in the plane that lies `depthMm` from the origin along cross(right, down). */
export function computeContours({ grid, fractions }: LesionMask, plane: Plane, depthMm: number): Vec3[][] {
  const stepMm = Math.min(...grid.spacing);
  const countSteps = (direction: Vec3): number =>
    Math.ceil(
      dot(direction.map(Math.abs) as Vec3, grid.size.map((count, axis) => count * grid.spacing[axis]) as Vec3) / stepMm,
    );
  const [columnCount, rowCount] = [countSteps(plane.right), countSteps(plane.down)];
  const [gridCenter, normal] = [computeGridCenter(grid), cross(plane.right, plane.down)];
  const center = addScaled(gridCenter, normal, depthMm - dot(gridCenter, normal));
  const computePoint = (column: number, row: number): Vec3 =>
    moveInPlane(plane, center, [(column - (columnCount - 1) / 2) * stepMm, (row - (rowCount - 1) / 2) * stepMm]);
  const [nx, ny, nz] = grid.size;
  const getFraction = (offset: number): number => fractions[offset];
  const values = new Array<number>(columnCount * rowCount).fill(0);
  for (let row = 0; row < rowCount; row++) {
    const [start, next] = [0, 1].map((column) => transformWorldToIndex(grid, computePoint(column, row)));
    const step = subtractVectors(next, start);
    for (let column = 0; column < columnCount; column++) {
      const index = addScaled(start, step, column);
      const [x, y, z] = [Math.round(index[0]), Math.round(index[1]), Math.round(index[2])];
      if (x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz)
        values[row * columnCount + column] = sampleTrilinear(grid, index, getFraction);
    }
  }
  const rings = contours().size([columnCount, rowCount]).contour(values, CONTOUR_LEVEL).coordinates.flat();
  // d3-contour places the first value at (0.5, 0.5).
  return rings.map((ring) => ring.map(([column, row]) => computePoint(column - 0.5, row - 0.5)));
}
