/** Selects the blocks of the wall that a camera needs. */
import type { MeshBlock } from '../Api/wallMesh.ts';
import { type Camera, isSphereInFrustum } from '../Geometry/camera.ts';
import { computeDistance, type Vec2 } from '../Geometry/vector.ts';

/** The far clipping plane, where the light has faded to zero. Software rendering is too slow for a larger value. */
export const MAX_VIEW_DISTANCE_MM = 110;

export function filterBlocksInRange(blocks: MeshBlock[], { position }: Camera): MeshBlock[] {
  return blocks.filter((block) => computeDistance(block.center, position) < MAX_VIEW_DISTANCE_MM + block.radiusMm / 2);
}

/** Returns the blocks that may appear on a canvas of `size`. */
export function filterBlocksInView(blocks: MeshBlock[], camera: Camera, size: Vec2): MeshBlock[] {
  return filterBlocksInRange(blocks, camera).filter(({ center, radiusMm }) =>
    isSphereInFrustum(camera, size, center, radiusMm),
  );
}
