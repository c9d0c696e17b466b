import { clamp, type Vec3 } from './vector.ts';

/** A voxel grid aligned with the patient axes and stored with x fastest. `origin` is the first voxel's center. */
export interface Grid {
  size: Vec3;
  origin: Vec3;
  spacing: Vec3;
}

function mapAxes(computeComponent: (axis: number) => number): Vec3 {
  return [computeComponent(0), computeComponent(1), computeComponent(2)];
}

export function transformIndexToWorld({ origin, spacing }: Grid, index: Vec3): Vec3 {
  return mapAxes((axis) => origin[axis] + index[axis] * spacing[axis]);
}

/** Returns a continuous index, which may lie outside the grid. */
export function transformWorldToIndex({ origin, spacing }: Grid, point: Vec3): Vec3 {
  return mapAxes((axis) => (point[axis] - origin[axis]) / spacing[axis]);
}

export function computeGridCenter(grid: Grid): Vec3 {
  const index = mapAxes((axis) => (grid.size[axis] - 1) / 2);
  return transformIndexToWorld(grid, index);
}

/** Returns the index of the voxel nearest to `point`, clamped to the grid. */
export function findNearestVoxel(grid: Grid, point: Vec3): Vec3 {
  const index = transformWorldToIndex(grid, point);
  return mapAxes((axis) => clamp(Math.round(index[axis]), 0, grid.size[axis] - 1));
}

/** Returns the offset of voxel (`x`, `y`, `z`) in a flat array of the grid's voxels. */
export function computeVoxelOffset({ size }: Grid, x: number, y: number, z: number): number {
  return (z * size[1] + y) * size[0] + x;
}

export function countVoxels({ size }: Grid): number {
  return size[0] * size[1] * size[2];
}

/** Samples the grid at a continuous index, with clamp-to-edge boundaries. `getValue` takes a voxel offset. */
export function sampleTrilinear(grid: Grid, [x, y, z]: Vec3, getValue: (offset: number) => number): number {
  const [nx, ny, nz] = grid.size;
  const [x0, y0, z0] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  let sum = 0;
  for (let corner = 0; corner < 8; corner++) {
    const i = x0 + (corner & 1);
    const j = y0 + ((corner >> 1) & 1);
    const k = z0 + (corner >> 2);
    const weight = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j)) * (1 - Math.abs(z - k));
    sum += weight * getValue(computeVoxelOffset(grid, clamp(i, 0, nx - 1), clamp(j, 0, ny - 1), clamp(k, 0, nz - 1)));
  }
  return sum;
}
