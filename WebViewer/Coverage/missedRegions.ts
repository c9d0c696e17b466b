/** Groups the wall that has not been displayed into regions, and finds a camera position that shows a point. */
import { SAMPLE_AREA_MM2 } from '../Api/unfoldedFile.ts';
import { castRay, type MeshBlock } from '../Api/wallMesh.ts';
import { addScaled, computeDistance, cross, dot, findMinimum, normalizeVector, type Vec3 } from '../Geometry/vector.ts';
import type { SampleGrid } from './SampleGrid.ts';

/** Samples are about 3 mm apart. */
const LINK_DISTANCE_MM = 6;
/** Samples whose normals differ more lie on the two sides of a fold, which need a view each. */
const MIN_LINK_COSINE = -0.3;
/** About the base of a polyp of 5 mm. */
export const MIN_REGION_AREA_MM2 = 16;

const VIEWING_DISTANCE_MM = 20;
/** The camera uses this fraction of the free distance, and so stays clear of the opposite wall. */
const CLEARANCE_FRACTION = 0.7;
const TILT_ANGLES_DEGREES = [0, 25, 45, 60, 72];
const AZIMUTH_COUNT = 8;

export interface MissedRegion {
  areaMm2: number;
  /** The index of the sample nearest to the region's centroid. */
  centerIndex: number;
}

function findCenterIndex({ samples }: SampleGrid, indices: number[]): number {
  let centroid: Vec3 = [0, 0, 0];
  for (const index of indices) centroid = addScaled(centroid, samples[index].point, 1 / indices.length);
  const distancesMm = indices.map((index) => computeDistance(samples[index].point, centroid));
  return indices[distancesMm.reduce((nearest, distanceMm, i) => (distanceMm < distancesMm[nearest] ? i : nearest), 0)];
}

/** Returns the connected regions of the samples of `grid` that are not set in `isExcluded`, largest first. */
export function findMissedRegions(grid: SampleGrid, isExcluded: Uint8Array): MissedRegion[] {
  const isAssigned = isExcluded.slice();
  const regions: MissedRegion[] = [];
  for (let seed = isAssigned.indexOf(0); seed >= 0; seed = isAssigned.indexOf(0, seed)) {
    const indices = [seed];
    isAssigned[seed] = 1;
    for (const index of indices) {
      const { point, normal } = grid.samples[index];
      grid.visitNeighbors(point, LINK_DISTANCE_MM, (neighbor) => {
        if (isAssigned[neighbor] || dot(normal, grid.samples[neighbor].normal) < MIN_LINK_COSINE) return;
        isAssigned[neighbor] = 1;
        indices.push(neighbor);
      });
    }
    const areaMm2 = indices.length * SAMPLE_AREA_MM2;
    if (areaMm2 >= MIN_REGION_AREA_MM2) regions.push({ areaMm2, centerIndex: findCenterIndex(grid, indices) });
  }
  return regions.sort((a, b) => b.areaMm2 - a.areaMm2);
}

function createViewDirections(normal: Vec3): Vec3[] {
  const u = normalizeVector(cross(normal, Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [0, 1, 0]));
  const v = cross(normal, u);
  return TILT_ANGLES_DEGREES.flatMap((degrees) =>
    Array.from({ length: degrees === 0 ? 1 : AZIMUTH_COUNT }, (_, i) => {
      const [slope, azimuth] = [Math.tan((degrees * Math.PI) / 180), (2 * Math.PI * i) / AZIMUTH_COUNT];
      return normalizeVector(addScaled(addScaled(normal, u, slope * Math.cos(azimuth)), v, slope * Math.sin(azimuth)));
    }),
  );
}

/** Returns a position in the lumen of `blocks` with a clear view of the wall at `point`, which has `normal`. */
export function findViewpoint(blocks: MeshBlock[], point: Vec3, normal: Vec3): Vec3 {
  const maxFreeMm = VIEWING_DISTANCE_MM / CLEARANCE_FRACTION;
  const nearbyBlocks = blocks.filter((block) => computeDistance(block.center, point) < block.radiusMm + maxFreeMm);
  const options = createViewDirections(normalizeVector(normal)).map((direction) => {
    const freeMm = Math.min(castRay(nearbyBlocks, addScaled(point, direction, 1), direction) + 1, maxFreeMm);
    return addScaled(point, direction, CLEARANCE_FRACTION * freeMm);
  });
  return findMinimum(options, (position) => -dot(addScaled(position, point, -1), normal))!;
}
