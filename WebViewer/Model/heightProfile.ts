import type { HeightMap } from '../Api/types.gen.ts';
import { type Grid, sampleTrilinear, transformWorldToIndex } from '../Geometry/grid.ts';
import { addScaled, findMinimum, type Vec2, type Vec3 } from '../Geometry/vector.ts';

const FULL_TURN_RADIANS = 2 * Math.PI;

/** A cross-section of a height map through its tip. Each point is (signed distance from the tip, height) in mm. */
export interface HeightProfile {
  samples: Vec2[];
  tip: Vec2;
  necks: [Vec2, Vec2];
}

/** Returns the (distance from the tip, height) in mm of the neck at the angle `radians`, interpolated between two. */
function interpolateNeck({ Tip, Necks }: HeightMap, radians: number): Vec2 {
  const necks = Necks.map(([u, v, heightMm]) => ({
    distanceMm: Math.hypot(u - Tip[0], v - Tip[1]),
    heightMm,
    relativeAngle: (Math.atan2(v - Tip[1], u - Tip[0]) - radians + 2 * FULL_TURN_RADIANS) % FULL_TURN_RADIANS,
  }));
  const next = findMinimum(necks, (neck) => neck.relativeAngle)!;
  const previous = findMinimum(necks, (neck) => -neck.relativeAngle)!;
  const previousWeight = next.relativeAngle / (next.relativeAngle + FULL_TURN_RADIANS - previous.relativeAngle);
  return [
    next.distanceMm + previousWeight * (previous.distanceMm - next.distanceMm),
    next.heightMm + previousWeight * (previous.heightMm - next.heightMm),
  ];
}

/** `degrees` is the direction of the profile, counterclockwise from the u axis of `map`. */
export function computeHeightProfile(map: HeightMap, degrees: number): HeightProfile {
  const { SideMm, Pixels, HeightsMm, Tip } = map;
  const pixelMm = SideMm / Pixels;
  const originMm = (pixelMm - SideMm) / 2;
  const grid: Grid = { size: [Pixels, Pixels, 1], origin: [originMm, originMm, 0], spacing: [pixelMm, pixelMm, 1] };
  const radians = (degrees * Math.PI) / 180;
  const direction: Vec3 = [Math.cos(radians), Math.sin(radians), 0];
  const computeMapPoint = (distanceMm: number): Vec3 => addScaled([Tip[0], Tip[1], 0], direction, distanceMm);
  const isInsideMap = (distanceMm: number): boolean =>
    computeMapPoint(distanceMm).every((coordinate) => Math.abs(coordinate) <= SideMm / 2);
  const sampleHeight = (distanceMm: number): Vec2 => [
    distanceMm,
    sampleTrilinear(grid, transformWorldToIndex(grid, computeMapPoint(distanceMm)), (offset) => HeightsMm[offset]),
  ];
  const distancesMm = Array.from({ length: 2 * Pixels + 1 }, (_, i) => (i - Pixels) * pixelMm);
  const [backwardMm, backwardHeightMm] = interpolateNeck(map, radians + Math.PI);
  return {
    samples: distancesMm.filter(isInsideMap).map(sampleHeight),
    tip: sampleHeight(0),
    // The map cannot give a neck's height: under an overhang, it shows the head above that neck.
    necks: [[-backwardMm, backwardHeightMm], interpolateNeck(map, radians)],
  };
}
