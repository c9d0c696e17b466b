/** The planes that follow the anatomy: perpendicular to the centerline, and through the long axis of a lesion. */
import type { CenterlinePoint } from '../Api/types.gen.ts';
import { createCamera } from '../Geometry/camera.ts';
import type { Plane } from '../Geometry/planes.ts';
import {
  addScaled,
  cross,
  dot,
  interpolatePoints,
  normalizeVector,
  scaleVector,
  subtractVectors,
  type Vec3,
} from '../Geometry/vector.ts';
import type { LesionAxes } from './calipers.ts';
import { findNearestCenterlinePoint, getCenterlinePoint, interpolateCenterline } from './centerline.ts';
import { ANTERIOR, isCursorOnCenterline, type ViewState } from './viewState.ts';

export interface ObliquePlane extends Plane {
  center: Vec3;
}

/** The tangent is the chord from this far behind a point to this far ahead of it, which smooths the centerline. */
const TANGENT_RADIUS_MM = 8;
const upVectorCache = new WeakMap<CenterlinePoint, Vec3>();

function computeTangent(centerline: CenterlinePoint[], distanceMm: number): Vec3 {
  const [from, to] = [-1, 1].map((sign) => interpolateCenterline(centerline, distanceMm + sign * TANGENT_RADIUS_MM));
  return normalizeVector(subtractVectors(to, from));
}

/** Returns the up vector at `distanceMm` of a rotation-minimizing frame, so that the image does not spin in a cine. */
function getUpVector(centerline: CenterlinePoint[], distanceMm: number): Vec3 {
  if (!upVectorCache.has(centerline[0])) {
    let up = ANTERIOR;
    for (const point of centerline) {
      up = createCamera(point.Point, computeTangent(centerline, point.DistanceMm), up).up;
      upVectorCache.set(point, up);
    }
  }
  return upVectorCache.get(getCenterlinePoint(centerline, distanceMm))!;
}

/**
 * Returns the cross-section of the colon through the cursor of `state`, as seen toward the cecum, and its distance from
 * the anus. If the cursor is outside the colon, it returns the cross-section at the camera.
 */
export function computeCrossSection(
  centerline: CenterlinePoint[],
  state: ViewState,
): ObliquePlane & { distanceMm: number } {
  const { cursor } = state;
  const nearest = cursor && !isCursorOnCenterline(state) ? findNearestCenterlinePoint(centerline, cursor) : undefined;
  const distanceMm = nearest?.DistanceMm ?? state.distanceMm;
  const point = interpolateCenterline(centerline, distanceMm);
  const { direction, up } = createCamera(
    point,
    computeTangent(centerline, distanceMm),
    getUpVector(centerline, distanceMm),
  );
  const center =
    cursor && nearest ? addScaled(point, direction, dot(subtractVectors(cursor, point), direction)) : point;
  return { center, right: cross(direction, up), down: scaleVector(up, -1), distanceMm };
}

/** Returns the plane that contains the long axis and, at 0 `degrees`, the height. At 90 it is parallel to the wall. */
export function computeLongAxisPlane({ from, to, heightDirection }: LesionAxes, degrees: number): ObliquePlane {
  const center = interpolatePoints(from, to, 0.5);
  const { direction: right, up } = createCamera(center, normalizeVector(subtractVectors(to, from)), heightDirection);
  const radians = (degrees * Math.PI) / 180;
  return { center, right, down: addScaled(scaleVector(up, -Math.cos(radians)), cross(right, up), Math.sin(radians)) };
}
