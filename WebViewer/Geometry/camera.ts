/** The perspective camera of the endoluminal view. Each `size` is that of the canvas, in CSS pixels. */
import {
  addScaled,
  computeDistance,
  cross,
  dot,
  normalizeVector,
  scaleVector,
  subtractVectors,
  type Vec2,
  type Vec3,
} from './vector.ts';

export interface Camera {
  position: Vec3;
  /** A unit vector. */
  direction: Vec3;
  /** A unit vector perpendicular to `direction`. */
  up: Vec3;
  /** The point that a drag orbits around. If undefined, as in a fly-through, a drag rotates the camera in place. */
  target?: Vec3;
  /** The field of view across the canvas's shorter side. The default is VIEW_ANGLE_DEGREES. */
  viewAngleDegrees?: number;
}

export const VIEW_ANGLE_DEGREES = 90;
/** A wider field of view shows more behind folds, but distorts more. */
export const WIDE_VIEW_ANGLE_DEGREES = 120;
const MIN_TARGET_DISTANCE_MM = 5;

/** Orthogonalizes `previousUp` against `direction`, so that the image does not roll between frames. */
export function createCamera(position: Vec3, direction: Vec3, previousUp: Vec3): Camera {
  const isParallel = Math.abs(dot(previousUp, direction)) >= 0.999;
  const up: Vec3 = isParallel ? [previousUp[1], previousUp[2], -previousUp[0]] : previousUp;
  return { position, direction, up: normalizeVector(addScaled(up, direction, -dot(up, direction))) };
}

export function createOrbitCamera(target: Vec3, position: Vec3, previousUp: Vec3): Camera {
  return { ...createCamera(position, normalizeVector(subtractVectors(target, position)), previousUp), target };
}

function computeRightVector(camera: Camera): Vec3 {
  return cross(camera.direction, camera.up);
}

function computeFocalLengthPixels({ viewAngleDegrees = VIEW_ANGLE_DEGREES }: Camera, size: Vec2): number {
  return Math.min(...size) / 2 / Math.tan((viewAngleDegrees * Math.PI) / 360);
}

/** Returns the unit direction of the ray through the canvas pixel (`x`, `y`). */
export function computeViewRay(camera: Camera, size: Vec2, [x, y]: Vec2): Vec3 {
  const forward = scaleVector(camera.direction, computeFocalLengthPixels(camera, size));
  const horizontal = addScaled(forward, computeRightVector(camera), x - size[0] / 2);
  return normalizeVector(addScaled(horizontal, camera.up, size[1] / 2 - y));
}

/** Returns the canvas position of `point` and the scale at its depth, or undefined if the depth is under 1 mm. */
export function projectPoint(
  camera: Camera,
  size: Vec2,
  point: Vec3,
): { pixel: Vec2; pixelsPerMm: number } | undefined {
  const offset = subtractVectors(point, camera.position);
  const depthMm = dot(offset, camera.direction);
  if (depthMm < 1) return undefined;
  const pixelsPerMm = computeFocalLengthPixels(camera, size) / depthMm;
  const pixel: Vec2 = [
    size[0] / 2 + dot(offset, computeRightVector(camera)) * pixelsPerMm,
    size[1] / 2 - dot(offset, camera.up) * pixelsPerMm,
  ];
  return { pixel, pixelsPerMm };
}

/** Returns false only if the sphere of `radiusMm` around `center` lies entirely outside the view frustum. */
export function isSphereInFrustum(camera: Camera, size: Vec2, center: Vec3, radiusMm: number): boolean {
  const offset = subtractVectors(center, camera.position);
  const depthMm = dot(offset, camera.direction);
  return [computeRightVector(camera), camera.up].every((canvasAxis, axis) => {
    const halfAngle = Math.atan(size[axis] / 2 / computeFocalLengthPixels(camera, size));
    return Math.abs(dot(offset, canvasAxis)) * Math.cos(halfAngle) - depthMm * Math.sin(halfAngle) < radiusMm;
  });
}

/** Returns `camera` after a drag of (`dx`, `dy`) pixels. The wall moves in the same direction as the pointer. */
export function rotateCamera(camera: Camera, size: Vec2, [dx, dy]: Vec2): Camera {
  const { target, position, up } = camera;
  const sign = target ? 1 : -1;
  const direction = computeViewRay(camera, size, [size[0] / 2 + sign * dx, size[1] / 2 + sign * dy]);
  if (!target) return createCamera(position, direction, up);
  return createOrbitCamera(target, addScaled(target, direction, -computeDistance(position, target)), up);
}

/** Divides the distance from `camera` to `target` by `factor`, down to MIN_TARGET_DISTANCE_MM. */
export function dollyCamera(camera: Camera, target: Vec3, factor: number): Camera {
  const distanceMm = Math.max(MIN_TARGET_DISTANCE_MM, computeDistance(camera.position, target) / factor);
  return { ...camera, position: addScaled(target, camera.direction, -distanceMm) };
}
