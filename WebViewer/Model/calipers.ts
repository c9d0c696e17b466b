/** The diameter calipers of a lesion, and measuring in the endoluminal view. */
import type { Observation } from '../Api/types.gen.ts';
import { castRay, type MeshBlock } from '../Api/wallMesh.ts';
import { type Camera, computeViewRay, createOrbitCamera, projectPoint } from '../Geometry/camera.ts';
import {
  addScaled,
  clamp,
  computeDistance,
  cross,
  dot,
  findMinimum,
  interpolatePoints,
  normalizeVector,
  scaleVector,
  subtractVectors,
  type Vec2,
  type Vec3,
} from '../Geometry/vector.ts';

export interface LineSegment {
  from: Vec3;
  to: Vec3;
}

/** `from` and `to` are the ends of the largest diameter. `heightDirection` is a unit vector from the base to the tip. */
export interface LesionAxes extends LineSegment {
  heightDirection: Vec3;
}

/** A pointer within this distance of a caliper, or of an endpoint, is on it. */
const SNAP_RADIUS_PIXELS = 10;
/** The surface of a lesion lies within this distance of the sphere of its diameter. */
const LESION_MARGIN_MM = 2;
const WALL_CLEARANCE_MM = 2;
const FACING_DIRECTION_COUNT = 24;

/** Returns undefined for an observation without calipers. The diameter's length is exactly `DiameterMm`. */
export function getLesionAxes({ Calipers, DiameterMm }: Observation): LesionAxes | undefined {
  if (!Calipers) return undefined;
  const [[start, end], [base, tip]] = [Calipers.Diameter, Calipers.Height];
  // The stored coordinates are rounded independently of DiameterMm.
  const [center, axis] = [interpolatePoints(start, end, 0.5), normalizeVector(subtractVectors(end, start))];
  return {
    from: addScaled(center, axis, -DiameterMm / 2),
    to: addScaled(center, axis, DiameterMm / 2),
    heightDirection: normalizeVector(subtractVectors(tip, base)),
  };
}

/**
 * Returns the largest distance, up to `maxMm`, at which a camera in the unit `direction` from `target` is inside the
 * lumen. `target` lies at most `radiusMm` below the wall. It returns 0 if `direction` leads into the tissue.
 */
export function computeFreeDistance(
  blocks: MeshBlock[],
  target: Vec3,
  radiusMm: number,
  direction: Vec3,
  maxMm: number,
): number {
  // castRay ignores back faces, so this ray leaves the tissue around `target` without a hit.
  const distanceMm = Math.min(castRay(blocks, target, direction) - WALL_CLEARANCE_MM, maxMm);
  const surfaceMm = distanceMm - castRay(blocks, addScaled(target, direction, distanceMm), scaleVector(direction, -1));
  return distanceMm > 0 && Math.abs(surfaceMm) < radiusMm + LESION_MARGIN_MM ? distanceMm : 0;
}

/**
 * Returns a camera whose direction is perpendicular to the long axis, which is then horizontal and not foreshortened.
 * Of the directions in which `blocks` leave the most room, it takes the one nearest to that of `preferred`.
 */
export function createFacingCamera({ from, to }: LineSegment, preferred: Camera, blocks: MeshBlock[]): Camera {
  const [center, lengthMm] = [interpolatePoints(from, to, 0.5), computeDistance(from, to)];
  const axis = normalizeVector(subtractVectors(to, from));
  const second = normalizeVector(cross(preferred.direction, axis));
  const first = cross(second, axis);
  const maxMm = Math.max(1.3 * lengthMm, 14);
  const candidates = Array.from({ length: FACING_DIRECTION_COUNT }, (_, index) => {
    const radians = 2 * Math.PI * (index / FACING_DIRECTION_COUNT - 0.5);
    const direction = addScaled(scaleVector(first, Math.cos(radians)), second, Math.sin(radians));
    return { direction, radians, freeMm: computeFreeDistance(blocks, center, lengthMm / 2, direction, maxMm) };
  });
  const { direction, freeMm } = findMinimum(
    candidates,
    ({ radians, freeMm }) => Math.abs(radians) - (8 * freeMm) / maxMm,
  )!;
  return createOrbitCamera(center, addScaled(center, direction, freeMm || maxMm), cross(direction, axis));
}

/** Returns the point on the ray through `pixel` that is as far along `camera.direction` as `reference`. */
export function unprojectAtDepth(camera: Camera, size: Vec2, pixel: Vec2, reference: Vec3): Vec3 {
  const ray = computeViewRay(camera, size, pixel);
  const depthMm = dot(subtractVectors(reference, camera.position), camera.direction);
  return addScaled(camera.position, ray, depthMm / dot(ray, camera.direction));
}

/** Returns the end of `segment` that is displayed nearest to `pixel`, if that is within SNAP_RADIUS_PIXELS. */
export function findEndpoint(
  segment: LineSegment,
  [x, y]: Vec2,
  transformToPixel: (point: Vec3) => Vec2 | undefined,
): keyof LineSegment | undefined {
  function computeOffset(name: keyof LineSegment): number {
    const pixel = transformToPixel(segment[name]);
    return pixel ? Math.hypot(pixel[0] - x, pixel[1] - y) : Infinity;
  }
  const nearest = findMinimum(['to', 'from'], computeOffset)!;
  return computeOffset(nearest) < SNAP_RADIUS_PIXELS ? nearest : undefined;
}

/** Returns the point of `caliper` that is displayed nearest to `pixel`, if that is within SNAP_RADIUS_PIXELS. */
function snapToCaliper(camera: Camera, size: Vec2, [x, y]: Vec2, caliper: LineSegment): Vec3 | undefined {
  const [start, end] = [projectPoint(camera, size, caliper.from), projectPoint(camera, size, caliper.to)];
  if (!start || !end) return undefined;
  const [dx, dy] = [end.pixel[0] - start.pixel[0], end.pixel[1] - start.pixel[1]];
  const [offsetX, offsetY] = [x - start.pixel[0], y - start.pixel[1]];
  const screenFraction = clamp((offsetX * dx + offsetY * dy) / (dx ** 2 + dy ** 2 || 1), 0, 1);
  if (Math.hypot(offsetX - screenFraction * dx, offsetY - screenFraction * dy) > SNAP_RADIUS_PIXELS) return undefined;
  // Perspective-correct interpolation: pixelsPerMm is inversely proportional to depth.
  const [startWeight, endWeight] = [(1 - screenFraction) * start.pixelsPerMm, screenFraction * end.pixelsPerMm];
  return interpolatePoints(caliper.from, caliper.to, endWeight / (startWeight + endWeight));
}

export interface RulerContext {
  camera: Camera;
  size: Vec2;
  /** The observations that are visible from `camera`. */
  observations: Observation[];
  /** The diameters that the view draws. */
  calipers: LineSegment[];
}

/**
 * Returns the position of a ruler's endpoint at `pixel`, where the first wall along the ray is `wallPoint`.
 * A diameter runs through the lesion, so the surface in front of its ends would give too short a length: on a drawn
 * caliper, the endpoint is on that caliper. Just outside a lesion's silhouette, it is at the lesion's depth instead of on
 * the distant wall.
 */
export function pickRulerPoint(context: RulerContext, pixel: Vec2, wallPoint?: Vec3): Vec3 | undefined {
  const { camera, size } = context;
  const snapped = context.calipers.map((caliper) => snapToCaliper(camera, size, pixel, caliper)).find(Boolean);
  if (snapped) return snapped;
  const wallDistanceMm = wallPoint ? computeDistance(wallPoint, camera.position) : Infinity;
  for (const { Center, DiameterMm } of context.observations) {
    const point = unprojectAtDepth(camera, size, pixel, Center);
    const radiusMm = DiameterMm / 2 + LESION_MARGIN_MM;
    const isWallBeyond = wallDistanceMm > computeDistance(point, camera.position) + radiusMm;
    if (isWallBeyond && computeDistance(point, Center) < radiusMm) return point;
  }
  return wallPoint;
}
