/** Converts between pixels of the unfolded wall, as [column, row], and points of the patient. */
import { HEIGHT_LEVEL_MASK, POINT_STEP_PIXELS, type UnfoldedWall, type WallSample } from '../Api/unfoldedFile.ts';
import type { SampleGrid } from '../Coverage/SampleGrid.ts';
import {
  computeDistance,
  cross,
  dot,
  findMinimum,
  normalizeVector,
  subtractVectors,
  type Vec2,
  type Vec3,
} from '../Geometry/vector.ts';

/** Every point of the wall has a sample within this distance. */
const SAMPLE_SEARCH_RADIUS_MM = 5;
/** A point that is farther from the wall has no pixel. */
const MAX_WALL_DISTANCE_MM = 2;
const REFINEMENT_RADIUS_PIXELS = 16;
const LESION_MARGIN_MM = 2;

/** Returns the wall's point and normal at `pixel`, unless it shows no wall. */
export function pickWall(wall: UnfoldedWall, [column, row]: Vec2): { point: Vec3; normal: Vec3 } | undefined {
  const { getPoint } = wall.image;
  const point = getPoint(column, row);
  if (!point) return undefined;
  const computeTangent = (dx: number, dy: number): Vec3 =>
    subtractVectors(getPoint(column + dx, row + dy) ?? point, getPoint(column - dx, row - dy) ?? point);
  const normal = cross(computeTangent(POINT_STEP_PIXELS, 0), computeTangent(0, -POINT_STEP_PIXELS));
  return { point, normal: normalizeVector(normal) };
}

/** A sample near a point. */
interface Neighbor extends WallSample {
  distanceMm: number;
}

/** Returns the samples within `radiusMm` of `center` that have a pixel. */
function findNeighbors(grid: SampleGrid, center: Vec3, radiusMm: number): Neighbor[] {
  const neighbors: Neighbor[] = [];
  grid.visitNeighbors(center, radiusMm, (index, distanceMm) => neighbors.push({ ...grid.samples[index], distanceMm }));
  return neighbors.filter(({ column }) => column >= 0);
}

/** Returns the pixel around those of `samples` that is nearest to `point`, if one is within `maxDistanceMm`. */
function findNearestPixel(
  { image }: UnfoldedWall,
  samples: WallSample[],
  point: Vec3,
  maxDistanceMm: number,
): Vec2 | undefined {
  let [nearestPixel, minDistanceMm] = [undefined as Vec2 | undefined, maxDistanceMm];
  for (const { column, row } of samples)
    for (let dx = -REFINEMENT_RADIUS_PIXELS; dx <= REFINEMENT_RADIUS_PIXELS; dx += POINT_STEP_PIXELS)
      for (let dy = -REFINEMENT_RADIUS_PIXELS; dy <= REFINEMENT_RADIUS_PIXELS; dy += POINT_STEP_PIXELS) {
        const other = image.getPoint(column + dx, row + dy);
        const distanceMm = other ? computeDistance(other, point) : Infinity;
        if (distanceMm < minDistanceMm) [nearestPixel, minDistanceMm] = [[column + dx, row + dy], distanceMm];
      }
  return nearestPixel;
}

/** Returns the pixel that shows `point`, if it is on the wall. */
export function findWallPixel(wall: UnfoldedWall, grid: SampleGrid, point: Vec3): Vec2 | undefined {
  return findNearestPixel(wall, findNeighbors(grid, point, SAMPLE_SEARCH_RADIUS_MM), point, MAX_WALL_DISTANCE_MM);
}

/**
 * Returns the median pixel of `neighbors`. They are weighted by height, because the nearest wall can be the other side
 * of a fold, and the weights fall to 0 at `radiusMm`, because the crest of that fold can be higher than the lesion.
 */
function findMedianPixel(wall: UnfoldedWall, neighbors: Neighbor[], radiusMm: number): Vec2 | undefined {
  const weights = neighbors.map(({ column, row, distanceMm }) => {
    const level = wall.image.getAttributes(column)[row] & HEIGHT_LEVEL_MASK;
    return (level + 1) ** 2 * (1 - (distanceMm / radiusMm) ** 2);
  });
  const computeSpread = ({ column, row }: Neighbor): number =>
    neighbors.reduce((sum, other, i) => {
      const rowOffset = Math.abs(other.row - row);
      return sum + weights[i] * Math.hypot(other.column - column, Math.min(rowOffset, wall.rowCount - rowOffset));
    }, 0);
  const median = findMinimum(neighbors, computeSpread);
  return median && [median.column, median.row];
}

/** Returns the pixel at the middle of the lesion with `center` and `diameterMm`, on the centerline if it is drawn there. */
export function findLesionPixel(
  wall: UnfoldedWall,
  grid: SampleGrid,
  center: Vec3,
  diameterMm: number,
): Vec2 | undefined {
  const radiusMm = diameterMm / 2 + LESION_MARGIN_MM;
  const isOnCenterline = ({ column }: Neighbor): boolean => wall.columns[column].distanceMm < Infinity;
  const neighbors = findNeighbors(grid, center, radiusMm);
  // The lesion's own surface faces away from its center, unlike the wall under the head of a stalked polyp.
  const surface = neighbors.filter(({ point, normal }) => dot(subtractVectors(point, center), normal) > 0);
  if (surface.length === 0) return findMedianPixel(wall, neighbors, radiusMm);
  if (surface.some(isOnCenterline)) return findMedianPixel(wall, neighbors.filter(isOnCenterline), radiusMm);
  // A head that is also drawn off the centerline can have all its samples there, where it is larger.
  const surroundings = findNeighbors(grid, center, radiusMm + SAMPLE_SEARCH_RADIUS_MM).filter(isOnCenterline);
  const surfaceRadiusMm = surface.reduce((sum, { distanceMm }) => sum + distanceMm, 0) / surface.length;
  return findNearestPixel(wall, surroundings, center, surfaceRadiusMm) ?? findMedianPixel(wall, surface, radiusMm);
}
