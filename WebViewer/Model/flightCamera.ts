/** The camera of the fly-through. */
import type { CenterlinePoint, ColonFile } from '../Api/types.gen.ts';
import { type Camera, createCamera } from '../Geometry/camera.ts';
import {
  clamp,
  computeDistance,
  interpolatePoints,
  normalizeVector,
  subtractVectors,
  type Vec3,
} from '../Geometry/vector.ts';
import { computeContinuousIndex, interpolateCenterline } from './centerline.ts';

/** 1 is toward the cecum, and -1 toward the rectum. */
export type Heading = 1 | -1;

export interface FlightPath {
  centerline: CenterlinePoint[];
  /** Results of version 0.1 have none, and the camera then follows `centerline`. */
  flight?: ColonFile['Flight'];
}

/** The camera points along this chord of the centerline, so that it turns smoothly and before a bend. */
const LOOK_AHEAD_MM = 22;
const LOOK_BEHIND_MM = 4;
/** Over this distance before the end, the camera turns to the cecal pole and the ileocecal valve. */
const END_TURN_MM = 30;
/** Consecutive positions that are farther apart lie on either side of a gap, with no lumen between them. */
const MAX_POSITION_SPACING_MM = 6;

function computePosition({ centerline, flight }: FlightPath, distanceMm: number): Vec3 {
  if (!flight) return interpolateCenterline(centerline, distanceMm);
  const index = computeContinuousIndex(centerline, distanceMm);
  const [lower, upper] = [flight.Positions[Math.floor(index)], flight.Positions[Math.ceil(index)]];
  const isGap = computeDistance(lower, upper) > MAX_POSITION_SPACING_MM;
  return interpolatePoints(lower, upper, isGap ? Math.round(index % 1) : index % 1);
}

/**
 * Returns the camera at `requestedMm` from the anus. Toward the cecum, it stops where it sees both the pole and the
 * valve. `previousUp` is that of the previous frame.
 */
export function createFlythroughCamera(
  path: FlightPath,
  requestedMm: number,
  heading: Heading,
  previousUp: Vec3,
): Camera {
  const { centerline, flight } = path;
  const end = heading > 0 ? flight?.End : undefined;
  const distanceMm = Math.min(requestedMm, end?.DistanceMm ?? Infinity);
  const chord = subtractVectors(
    interpolateCenterline(centerline, distanceMm + heading * LOOK_AHEAD_MM),
    interpolateCenterline(centerline, distanceMm - heading * LOOK_BEHIND_MM),
  );
  let direction = normalizeVector(chord);
  if (end) {
    const fraction = clamp(1 - (end.DistanceMm - distanceMm) / END_TURN_MM, 0, 1);
    direction = normalizeVector(interpolatePoints(direction, end.Direction, fraction));
  }
  return createCamera(computePosition(path, distanceMm), direction, previousUp);
}
