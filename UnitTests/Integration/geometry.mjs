// Vector arithmetic on [x, y, z] arrays.
export const computeDistance = (a, b) => Math.hypot(...subtractVectors(a, b));

export const subtractVectors = (a, b) => a.map((value, axis) => value - b[axis]);

export const computeDotProduct = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

export const computeCrossProduct = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);

export const computeCentroid = (points) =>
  [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** Returns the element of `items` whose `getPoint(item)` is nearest to `point`. */
export const findNearestItem = (items, point, getPoint) =>
  items.reduce((a, b) => (computeDistance(getPoint(a), point) <= computeDistance(getPoint(b), point) ? a : b));
