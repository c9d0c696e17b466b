/** Leads from a point of the wall to the planes and the endoluminal view. */
import type { Vec3 } from '../Geometry/vector.ts';
import type { CoverageTracker } from './CoverageTracker.ts';

let requestCount = 0;

/**
 * Calls `onViewpoint` with a camera position for the wall at `point`, unless another request has begun meanwhile. The
 * first request for a series waits for its mesh, and must not replace a later click when that arrives.
 */
export async function requestViewpoint(
  tracker: CoverageTracker,
  { point, normal }: { point: Vec3; normal: Vec3 },
  onViewpoint: (viewpoint: Vec3) => void,
): Promise<void> {
  const requestNumber = ++requestCount;
  const viewpoint = await tracker.findViewpoint(point, normal);
  if (requestNumber === requestCount) onViewpoint(viewpoint);
}
