/**
 * Resamples a volume on a plane. vtkImageReslice takes four times as long for an oblique slice, and can neither apply
 * cleansing nor skip missing slices.
 */
import type { Cleansing } from '../Api/cleansing.ts';
import { MIN_HU, type Volume } from '../Api/volume.ts';
import {
  computeVoxelOffset,
  type Grid,
  sampleTrilinear,
  transformIndexToWorld,
  transformWorldToIndex,
} from '../Geometry/grid.ts';
import {
  moveInPlane,
  type OrthogonalPlane,
  type Plane,
  projectOntoPlane,
  type SliceViewport,
} from '../Geometry/planes.ts';
import { addScaled, replaceComponent, subtractVectors, type Vec2, type Vec3 } from '../Geometry/vector.ts';

/** The value of a pixel outside the volume, or in a slice that is not loaded. It is displayed as black. */
export const NO_DATA_HU = MIN_HU - 1;
/** The number of pixels along the longer side of an oblique slice. */
const OBLIQUE_SIDE_PIXELS = 256;

/** The pixel grid of a slice. `origin` is the center of the top left pixel, and `spacing` is in mm. */
export interface SliceGeometry {
  plane: Plane;
  size: Vec2;
  spacing: Vec2;
  origin: Vec3;
}

export interface Slice extends SliceGeometry {
  /** In HU, in row-major order from the top. */
  pixels: Int16Array;
}

/** A projection of the adjacent slices within `thicknessMm`. */
export interface Slab {
  thicknessMm: number;
  mode: 'mean' | 'MIP';
}

export interface ResliceSource {
  volume: Volume;
  cleansing?: Cleansing;
}

/** Returns the index of the first voxel of `row` in slice `sliceIndex`. */
function computeRowStart(grid: Grid, plane: OrthogonalPlane, sliceIndex: number, row: number): Vec3 {
  const { normalAxis, verticalAxis, down } = plane;
  const verticalIndex = down[verticalAxis] > 0 ? row : grid.size[verticalAxis] - 1 - row;
  return replaceComponent(replaceComponent([0, 0, 0], normalAxis, sliceIndex), verticalAxis, verticalIndex);
}

export function computeOrthogonalGeometry(grid: Grid, plane: OrthogonalPlane, sliceIndex: number): SliceGeometry {
  const selectAxes = (vector: Vec3): Vec2 => [vector[plane.horizontalAxis], vector[plane.verticalAxis]];
  const origin = transformIndexToWorld(grid, computeRowStart(grid, plane, sliceIndex, 0));
  return { plane, size: selectAxes(grid.size), spacing: selectAxes(grid.spacing), origin };
}

/** Returns the odd number of slices, `spacingMm` apart, whose total thickness is nearest to that of `slab`. */
function countSlabSlices(slab: Slab | undefined, spacingMm: number): number {
  return slab ? 2 * Math.floor(slab.thicknessMm / spacingMm / 2) + 1 : 1;
}

/** Returns the thickness of the slices that extractOrthogonalSlice() projects for `slab` around `sliceIndex`. */
export function computeSlabThicknessMm(
  volume: Volume,
  { normalAxis }: OrthogonalPlane,
  sliceIndex: number,
  slab: Slab,
): number {
  const spacingMm = volume.grid.spacing[normalAxis];
  const radius = (countSlabSlices(slab, spacingMm) - 1) / 2;
  const [start, end] = [
    Math.max(sliceIndex - radius, 0),
    Math.min(sliceIndex + radius + 1, volume.grid.size[normalAxis]),
  ];
  const sliceCount =
    normalAxis === 2 ? volume.sliceStates.slice(start, end).filter((state) => state === 'loaded').length : end - start;
  return sliceCount * spacingMm;
}

/** Copies the voxels from index `start` along `plane.right` to `row`. Returns false if they are not available. */
function readRow({ volume, cleansing }: ResliceSource, plane: OrthogonalPlane, start: Vec3, row: Int16Array): boolean {
  const { grid, hu } = volume;
  const sliceIndex = start[plane.normalAxis];
  if (volume.sliceStates[start[2]] !== 'loaded' || sliceIndex < 0 || sliceIndex >= grid.size[plane.normalAxis])
    return false;
  const [firstOffset, stride] = [computeVoxelOffset(grid, ...start), computeVoxelOffset(grid, ...plane.right)];
  if (stride === 1) row.set(hu.subarray(firstOffset, firstOffset + row.length));
  else for (let i = 0; i < row.length; i++) row[i] = hu[firstOffset + i * stride];
  if (!cleansing) return true;
  const [x, y, z] = transformIndexToWorld(grid, start);
  const [dx, dy] = [plane.right[0] * grid.spacing[0], plane.right[1] * grid.spacing[1]];
  for (let i = 0; i < row.length; i++) row[i] = cleansing.cleansePixel(x + i * dx, y + i * dy, z, row[i]);
  return true;
}

/** Fills `pixels` with slice `sliceIndex` of `plane`, or with the `slab` around it. A slab omits unloaded slices. */
export function extractOrthogonalSlice(
  source: ResliceSource,
  plane: OrthogonalPlane,
  sliceIndex: number,
  slab: Slab | undefined,
  pixels: Int16Array,
): void {
  const { grid } = source.volume;
  const columnCount = grid.size[plane.horizontalAxis];
  const slabRadius = (countSlabSlices(slab, grid.spacing[plane.normalAxis]) - 1) / 2;
  const [neighbor, accumulator] = [new Int16Array(columnCount), new Int32Array(columnCount)];
  for (let rowIndex = 0; rowIndex < grid.size[plane.verticalAxis]; rowIndex++) {
    const row = pixels.subarray(rowIndex * columnCount, (rowIndex + 1) * columnCount);
    const isLoaded = readRow(source, plane, computeRowStart(grid, plane, sliceIndex, rowIndex), row);
    if (!isLoaded) row.fill(NO_DATA_HU);
    if (!isLoaded || slabRadius === 0) continue;
    accumulator.set(row);
    let divisor = 1;
    for (let index = sliceIndex - slabRadius; index <= sliceIndex + slabRadius; index++) {
      if (index === sliceIndex || !readRow(source, plane, computeRowStart(grid, plane, index, rowIndex), neighbor))
        continue;
      if (slab?.mode === 'MIP')
        for (let i = 0; i < columnCount; i++) accumulator[i] = Math.max(accumulator[i], neighbor[i]);
      else for (let i = 0; i < columnCount; i++) accumulator[i] += neighbor[i];
      divisor += slab?.mode === 'MIP' ? 0 : 1;
    }
    for (let i = 0; i < columnCount; i++) row[i] = Math.round(accumulator[i] / divisor);
  }
}

/** Returns an isotropic pixel grid that covers `viewport`. Its size depends only on the viewport's aspect ratio. */
export function computeObliqueGeometry({ plane, size: canvasSize, center, pixelsPerMm }: SliceViewport): SliceGeometry {
  const longerSide = Math.max(...canvasSize);
  const spacingMm = longerSide / pixelsPerMm / OBLIQUE_SIDE_PIXELS;
  const size = canvasSize.map((length) => Math.ceil((length / longerSide) * OBLIQUE_SIDE_PIXELS) + 2) as Vec2;
  const origin = moveInPlane(plane, center, size.map((count) => (-(count - 1) / 2) * spacingMm) as Vec2);
  return { plane, size, spacing: [spacingMm, spacingMm], origin };
}

/** Returns a function that interpolates `volume` at a point, or returns NO_DATA_HU where it has no loaded voxels. */
export function createVolumeSampler({ grid, hu, sliceStates }: Volume): (point: Vec3) => number {
  const getValue = (offset: number): number => hu[offset];
  return (point) => {
    const index = transformWorldToIndex(grid, point);
    const isInside = index[0] >= 0 && index[1] >= 0 && index[0] <= grid.size[0] - 1 && index[1] <= grid.size[1] - 1;
    const isLoaded = sliceStates[Math.floor(index[2])] === 'loaded' && sliceStates[Math.ceil(index[2])] === 'loaded';
    return isInside && isLoaded ? sampleTrilinear(grid, index, getValue) : NO_DATA_HU;
  };
}

/** Fills `slice.pixels` by trilinear interpolation. */
export function extractObliqueSlice({ volume, cleansing }: ResliceSource, slice: Slice): void {
  const { plane, size, spacing, origin, pixels } = slice;
  const sampleVolume = createVolumeSampler(volume);
  for (let row = 0; row < size[1]; row++) {
    const rowStart = addScaled(origin, plane.down, row * spacing[1]);
    for (let column = 0; column < size[0]; column++) {
      const point = addScaled(rowStart, plane.right, column * spacing[0]);
      const hu = sampleVolume(point);
      const isCleansed = cleansing && hu !== NO_DATA_HU;
      pixels[row * size[0] + column] = Math.round(isCleansed ? cleansing.cleansePixel(...point, hu) : hu);
    }
  }
}

/** Returns the continuous [column, row] of `point` in `slice`. */
export function transformWorldToPixel({ plane, origin, spacing }: SliceGeometry, point: Vec3): Vec2 {
  const [rightMm, downMm] = projectOntoPlane(plane, subtractVectors(point, origin));
  return [rightMm / spacing[0], downMm / spacing[1]];
}

/** Returns the value of the pixel nearest to (`column`, `row`), or undefined if `slice` has no data there. */
export function getPixelHu({ size, pixels }: Slice, [column, row]: Vec2): number | undefined {
  const [x, y] = [Math.round(column), Math.round(row)];
  const hu = x >= 0 && y >= 0 && x < size[0] && y < size[1] ? pixels[y * size[0] + x] : NO_DATA_HU;
  return hu === NO_DATA_HU ? undefined : hu;
}

/** Returns the values of the pixels of `slice` whose centers are within `radiusMm` of `center`. */
export function collectCircleValues(slice: Slice, center: Vec3, radiusMm: number): number[] {
  const { size, spacing } = slice;
  const [x, y] = transformWorldToPixel(slice, center);
  const values: number[] = [];
  for (let row = 0; row < size[1]; row++) {
    const halfChord = Math.sqrt(radiusMm ** 2 - ((row - y) * spacing[1]) ** 2) / spacing[0];
    for (let column = Math.ceil(x - halfChord); column <= x + halfChord; column++) {
      const hu = getPixelHu(slice, [column, row]);
      if (hu !== undefined) values.push(hu);
    }
  }
  return values;
}
