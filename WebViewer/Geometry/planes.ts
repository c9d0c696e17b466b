/** Planes through a volume, and their mapping to a canvas. */
import type { Grid } from './grid.ts';
import { addScaled, cross, dot, subtractVectors, type Vec2, type Vec3 } from './vector.ts';

/** The orientation of a plane: the perpendicular unit vectors that point right and down on the screen. */
export interface Plane {
  right: Vec3;
  down: Vec3;
}

/** An MPR plane in the standard radiological orientation, which is independent of the patient position. */
export interface OrthogonalPlane extends Plane {
  name: 'Axial' | 'Coronal' | 'Sagittal';
  /** The index of the patient axis that `right` is parallel to. */
  horizontalAxis: number;
  verticalAxis: number;
  normalAxis: number;
}

function createOrthogonalPlane(name: OrthogonalPlane['name'], right: Vec3, down: Vec3): OrthogonalPlane {
  const [horizontalAxis, verticalAxis] = [right.findIndex(Boolean), down.findIndex(Boolean)];
  return { name, right, down, horizontalAxis, verticalAxis, normalAxis: 3 - horizontalAxis - verticalAxis };
}

export const AXIAL = createOrthogonalPlane('Axial', [1, 0, 0], [0, 1, 0]);
export const CORONAL = createOrthogonalPlane('Coronal', [1, 0, 0], [0, 0, -1]);
export const SAGITTAL = createOrthogonalPlane('Sagittal', [0, 1, 0], [0, 0, -1]);

/** The letters for the negative and the positive direction of each patient axis. */
const AXIS_LETTERS = ['RL', 'AP', 'FH'];
const MIN_LABELED_COMPONENT = 0.4;

/** Returns the orientation letters of the unit vector `direction`, such as "L" or "HA", the largest component first. */
export function formatDirection(direction: Vec3): string {
  return [0, 1, 2]
    .filter((axis) => Math.abs(direction[axis]) > MIN_LABELED_COMPONENT)
    .sort((a, b) => Math.abs(direction[b]) - Math.abs(direction[a]))
    .map((axis) => AXIS_LETTERS[axis][Number(direction[axis] > 0)])
    .join('');
}

/** Returns the components of `vector` along `plane.right` and `plane.down`. */
export function projectOntoPlane({ right, down }: Plane, vector: Vec3): Vec2 {
  return [dot(vector, right), dot(vector, down)];
}

/** Returns `point` moved by `rightMm` and `downMm` within `plane`. */
export function moveInPlane({ right, down }: Plane, point: Vec3, [rightMm, downMm]: Vec2): Vec3 {
  return addScaled(addScaled(point, right, rightMm), down, downMm);
}

/** Maps a plane to a canvas of `size` CSS pixels. `center` lies in the displayed slice, at the center of the canvas. */
export interface SliceViewport {
  plane: Plane;
  size: Vec2;
  center: Vec3;
  pixelsPerMm: number;
}

export function transformWorldToCanvas({ plane, size, center, pixelsPerMm }: SliceViewport, point: Vec3): Vec2 {
  const [rightMm, downMm] = projectOntoPlane(plane, subtractVectors(point, center));
  return [size[0] / 2 + rightMm * pixelsPerMm, size[1] / 2 + downMm * pixelsPerMm];
}

export function transformCanvasToWorld({ plane, size, center, pixelsPerMm }: SliceViewport, [x, y]: Vec2): Vec3 {
  return moveInPlane(plane, center, [(x - size[0] / 2) / pixelsPerMm, (y - size[1] / 2) / pixelsPerMm]);
}

/** Returns the unsigned distance in mm from `point` to the displayed slice. */
export function computeSliceDistance({ plane, center }: SliceViewport, point: Vec3): number {
  return Math.abs(dot(subtractVectors(point, center), cross(plane.right, plane.down)));
}

export function isPixelInside(pixel: Vec2, size: Vec2): boolean {
  return pixel.every((coordinate, axis) => coordinate >= 0 && coordinate <= size[axis]);
}

/** Returns the largest scale, in pixels per mm, at which a whole slice of the grid fits into `canvasSize`. */
export function computeFitScale({ size, spacing }: Grid, plane: OrthogonalPlane, canvasSize: Vec2): number {
  const [widthMm, heightMm] = [plane.horizontalAxis, plane.verticalAxis].map((axis) => size[axis] * spacing[axis]);
  return Math.min(canvasSize[0] / widthMm, canvasSize[1] / heightMm);
}
