/** Finds the samples of the wall that a frame of the endoluminal view shows. */
import type { WallSample } from '../Api/unfoldedFile.ts';
import type { Mesh, MeshBlock } from '../Api/wallMesh.ts';
import { type Camera, isSphereInFrustum } from '../Geometry/camera.ts';
import { computeBrightness } from '../Geometry/lighting.ts';
import { computeDistance, cross, dot, subtractVectors, type Vec2 } from '../Geometry/vector.ts';

/** Wall counts as displayed from this scale, in CSS pixels: a polyp of 6 mm then spans 3 pixels in every direction. */
export const MIN_PIXELS_PER_MM = 0.5;
/** Wall that is seen more edge-on, at over 80 degrees from its normal, does not count. */
const MIN_INCIDENCE_COSINE = 0.17;
/** Darker wall, below about 34 of 255 in its brightest channel, does not count. */
const MIN_BRIGHTNESS = 0.15;
const NEAR_DEPTH_MM = 0.1;
/** A triangle hides a sample only if it is this much nearer, so that a sample does not hide itself. */
const DEPTH_TOLERANCE_MM = 0.3;
const BIN_COUNT = 96;

export interface RenderedView {
  /** The wall that was drawn. */
  blocks: MeshBlock[];
  /** Other opaque surfaces that were drawn. */
  occluders?: MeshBlock[];
  camera: Camera;
  size: Vec2;
  /** Across the shorter side of `size`. */
  viewAngleDegrees: number;
  /** Where the light has faded to 0. */
  maxDistanceMm: number;
}

/** A sample that is visible unless a triangle hides it. `x` and `y` are in bins. */
interface Candidate {
  index: number;
  x: number;
  y: number;
  depthMm: number;
  isHidden: boolean;
}

function computeFocalLengthPixels({ size, viewAngleDegrees }: RenderedView): number {
  return Math.min(...size) / 2 / Math.tan((viewAngleDegrees * Math.PI) / 360);
}

/** Returns x and y in bins, from 0 to BIN_COUNT within the frame, and the depth in mm, for each of `points`. */
function projectPoints(view: RenderedView, points: ArrayLike<number>): Float32Array {
  const { position, direction, up } = view.camera;
  const right = cross(direction, up);
  const [scaleX, scaleY] = view.size.map((pixels) => (BIN_COUNT * computeFocalLengthPixels(view)) / pixels);
  const projected = new Float32Array(points.length);
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i] - position[0];
    const y = points[i + 1] - position[1];
    const z = points[i + 2] - position[2];
    const depthMm = x * direction[0] + y * direction[1] + z * direction[2];
    projected[i] = BIN_COUNT / 2 + (scaleX * (x * right[0] + y * right[1] + z * right[2])) / depthMm;
    projected[i + 1] = BIN_COUNT / 2 + (scaleY * (x * up[0] + y * up[1] + z * up[2])) / depthMm;
    projected[i + 2] = depthMm;
  }
  return projected;
}

function findCandidates(view: RenderedView, samples: WallSample[], isSeen: Uint8Array): Candidate[] {
  const { position } = view.camera;
  const focalLengthPixels = computeFocalLengthPixels(view);
  const indices: number[] = [];
  samples.forEach(({ point, normal }, index) => {
    if (isSeen[index] || Math.abs(point[2] - position[2]) > view.maxDistanceMm) return;
    const toCamera = subtractVectors(position, point);
    const distanceMm = Math.sqrt(dot(toCamera, toCamera));
    const minCosine = Math.max(MIN_INCIDENCE_COSINE, (MIN_PIXELS_PER_MM * distanceMm) / focalLengthPixels);
    const cosine = dot(toCamera, normal) / distanceMm;
    if (cosine >= minCosine && computeBrightness(distanceMm, cosine, view.maxDistanceMm) >= MIN_BRIGHTNESS)
      indices.push(index);
  });
  const points = indices.flatMap((index) => samples[index].point);
  const projected = projectPoints(view, points);
  return indices
    .map((index, i) => ({
      index,
      x: projected[3 * i],
      y: projected[3 * i + 1],
      depthMm: projected[3 * i + 2],
      isHidden: false,
    }))
    .filter(({ x, y, depthMm }) => depthMm > NEAR_DEPTH_MM && Math.min(x, y) >= 0 && Math.max(x, y) < BIN_COUNT);
}

/** `a`, `b` and `c` are the offsets of a triangle's corners in `projected`. */
function isBehindTriangle(candidate: Candidate, projected: Float32Array, a: number, b: number, c: number): boolean {
  const computeArea = (from: number, to: number): number =>
    (projected[from] - candidate.x) * (projected[to + 1] - candidate.y) -
    (projected[to] - candidate.x) * (projected[from + 1] - candidate.y);
  const [weightA, weightB, weightC] = [computeArea(b, c), computeArea(c, a), computeArea(a, b)];
  if (Math.min(weightA, weightB, weightC) < 0 && Math.max(weightA, weightB, weightC) > 0) return false;
  const inverseDepth = weightA / projected[a + 2] + weightB / projected[b + 2] + weightC / projected[c + 2];
  return (weightA + weightB + weightC) / inverseDepth < candidate.depthMm - DEPTH_TOLERANCE_MM;
}

function hideCandidates(view: RenderedView, { points, triangles }: Mesh, bins: (Candidate[] | undefined)[]): void {
  const projected = projectPoints(view, points);
  for (let i = 0; i < triangles.length; i += 4) {
    const a = 3 * triangles[i + 1];
    const b = 3 * triangles[i + 2];
    const c = 3 * triangles[i + 3];
    if (Math.min(projected[a + 2], projected[b + 2], projected[c + 2]) < NEAR_DEPTH_MM) continue;
    const firstX = Math.max(Math.floor(Math.min(projected[a], projected[b], projected[c])), 0);
    const lastX = Math.min(Math.max(projected[a], projected[b], projected[c]), BIN_COUNT - 1);
    const firstY = Math.max(Math.floor(Math.min(projected[a + 1], projected[b + 1], projected[c + 1])), 0);
    const lastY = Math.min(Math.max(projected[a + 1], projected[b + 1], projected[c + 1]), BIN_COUNT - 1);
    for (let y = firstY; y <= lastY; y++)
      for (let x = firstX; x <= lastX; x++) {
        const bin = bins[y * BIN_COUNT + x];
        if (bin) for (const candidate of bin) candidate.isHidden ||= isBehindTriangle(candidate, projected, a, b, c);
      }
  }
}

/** Returns the indices of the `samples` that `view` shows at a usable size, except those that are set in `isSeen`. */
export function findVisibleSamples(view: RenderedView, samples: WallSample[], isSeen: Uint8Array): number[] {
  const candidates = findCandidates(view, samples, isSeen);
  if (candidates.length === 0) return [];
  const bins = new Array<Candidate[] | undefined>(BIN_COUNT ** 2).fill(undefined);
  for (const candidate of candidates)
    (bins[Math.floor(candidate.y) * BIN_COUNT + Math.floor(candidate.x)] ??= []).push(candidate);
  const { position } = view.camera;
  const camera = { ...view.camera, viewAngleDegrees: view.viewAngleDegrees };
  const maxDistanceMm = candidates.reduce(
    (max, { index }) => Math.max(max, computeDistance(samples[index].point, position)),
    0,
  );
  for (const block of [...view.blocks, ...(view.occluders ?? [])])
    if (
      computeDistance(block.center, position) < maxDistanceMm + block.radiusMm &&
      isSphereInFrustum(camera, view.size, block.center, block.radiusMm)
    )
      hideCandidates(view, block.getMesh(), bins);
  return candidates.filter(({ isHidden }) => !isHidden).map(({ index }) => index);
}

/** Returns the indices of the `samples` that the unfolded columns in `range` show at `zoom` CSS pixels per pixel. */
export function findUnfoldedSamples(samples: WallSample[], range: Vec2, zoom: number): number[] {
  const indices: number[] = [];
  samples.forEach(({ column, pixelsPerMm }, index) => {
    if (column >= range[0] && column <= range[1] && pixelsPerMm * zoom >= MIN_PIXELS_PER_MM) indices.push(index);
  });
  return indices;
}
