/** Each `centerline` is evenly spaced and starts at the anus, and each `distanceMm` is measured along it. */
import type { CenterlinePoint, Correspondence } from '../Api/types.gen.ts';
import { clamp, computeDistance, findMinimum, interpolatePoints, type Vec3 } from '../Geometry/vector.ts';

/** A point that is farther than this outside the lumen does not belong to the centerline's colon. */
const MAX_WALL_DISTANCE_MM = 20;

export function getCenterlineLength(centerline: CenterlinePoint[]): number {
  return centerline.at(-1)?.DistanceMm ?? 0;
}

export function computeContinuousIndex(centerline: CenterlinePoint[], distanceMm: number): number {
  return clamp(distanceMm / (getCenterlineLength(centerline) || 1), 0, 1) * (centerline.length - 1);
}

export function getCenterlinePoint(centerline: CenterlinePoint[], distanceMm: number): CenterlinePoint {
  return centerline[Math.round(computeContinuousIndex(centerline, distanceMm))];
}

export function interpolateCenterline(centerline: CenterlinePoint[], distanceMm: number): Vec3 {
  const index = computeContinuousIndex(centerline, distanceMm);
  return interpolatePoints(centerline[Math.floor(index)].Point, centerline[Math.ceil(index)].Point, index % 1);
}

/**
 * Returns the centerline point whose lumen boundary is nearest to `point`, within MAX_WALL_DISTANCE_MM. Subtracting
 * RadiusMm prevents a point on the wall of a wide loop from being assigned to an adjacent narrow loop.
 */
export function findNearestCenterlinePoint(centerline: CenterlinePoint[], point: Vec3): CenterlinePoint | undefined {
  const computeWallDistance = ({ Point, RadiusMm }: CenterlinePoint): number =>
    computeDistance(Point, point) - RadiusMm;
  const nearest = findMinimum(centerline, computeWallDistance);
  return nearest && computeWallDistance(nearest) < MAX_WALL_DISTANCE_MM ? nearest : undefined;
}

/** Maps `distanceMm` linearly between `pairs`, at least two ascending [source, target] distances. */
function interpolateDistance(pairs: number[][], distanceMm: number): number {
  const precedingIndex = pairs.findLastIndex(([sourceMm]) => sourceMm <= distanceMm);
  const [lower, upper] = pairs.slice(clamp(precedingIndex, 0, pairs.length - 2));
  const fraction = clamp((distanceMm - lower[0]) / (upper[0] - lower[0] || 1), 0, 1);
  return lower[1] + fraction * (upper[1] - lower[1]);
}

/** Maps `distanceMm` from series `fromSeries` to `toSeries`. Returns undefined if the two were not registered. */
export function mapDistance(
  correspondences: Correspondence[],
  fromSeries: number,
  toSeries: number,
  distanceMm: number,
): number | undefined {
  const correspondence = correspondences.find(({ Series }) => Series.includes(fromSeries) && Series.includes(toSeries));
  if (!correspondence || correspondence.DistancesMm.length < 2) return undefined;
  const { Series, DistancesMm: pairs } = correspondence;
  return interpolateDistance(Series[0] === fromSeries ? pairs : pairs.map((pair) => pair.toReversed()), distanceMm);
}

/** Maps `distanceMm` from `source` to `target`, linearly between their ends and the segment boundaries that both have. */
export function mapDistanceBySegments(
  source: CenterlinePoint[],
  target: CenterlinePoint[],
  distanceMm: number,
): number {
  const pairs = [[0, 0]];
  for (const [index, { Segment, DistanceMm }] of source.entries()) {
    if (index === 0 || Segment === source[index - 1].Segment || Segment === 'Unknown') continue;
    const targetMm = target.find((point) => point.Segment === Segment)?.DistanceMm;
    if (targetMm !== undefined && targetMm > pairs[pairs.length - 1][1]) pairs.push([DistanceMm, targetMm]);
  }
  return interpolateDistance([...pairs, [getCenterlineLength(source), getCenterlineLength(target)]], distanceMm);
}
