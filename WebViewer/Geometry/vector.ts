/** A point or a direction in patient millimeters (LPS): x is left, y is posterior and z is superior. */
export type Vec3 = [number, number, number];
export type Vec2 = [number, number];

/** Returns `start + direction * factor`. */
export function addScaled(start: Vec3, direction: Vec3, factor: number): Vec3 {
  return [start[0] + direction[0] * factor, start[1] + direction[1] * factor, start[2] + direction[2] * factor];
}

export function subtractVectors(a: Vec3, b: Vec3): Vec3 {
  return addScaled(a, b, -1);
}

export function scaleVector(vector: Vec3, factor: number): Vec3 {
  return addScaled([0, 0, 0], vector, factor);
}

/** Returns `a` if `fraction` is 0, and `b` if it is 1. */
export function interpolatePoints(a: Vec3, b: Vec3, fraction: number): Vec3 {
  return addScaled(a, subtractVectors(b, a), fraction);
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function computeDistance(a: Vec3, b: Vec3): number {
  return Math.hypot(...subtractVectors(a, b));
}

/** Returns +z for a zero `vector`, so that the result never contains NaN. */
export function normalizeVector(vector: Vec3): Vec3 {
  const length = Math.hypot(...vector);
  return length > 1e-9 ? scaleVector(vector, 1 / length) : [0, 0, 1];
}

/** Returns a copy of `vector` whose component on `axis` is `value`. */
export function replaceComponent(vector: Vec3, axis: number, value: number): Vec3 {
  return vector.with(axis, value) as Vec3;
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Returns the first of `items` with the lowest cost, or undefined if `items` is empty. */
export function findMinimum<T>(items: T[], computeCost: (item: T) => number): T | undefined {
  const costs = items.map(computeCost);
  return items[costs.indexOf(Math.min(...costs))];
}
