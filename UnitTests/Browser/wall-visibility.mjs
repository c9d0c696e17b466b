// An independent check of what the views show of the wall. It works on every face of wall.bin, and uses neither the
// engine's samples and scales nor the page's visibility test.
import fs from 'node:fs';
import { parseWallMesh } from '../../WebViewer/Api/wallMesh.ts';
import { addScaled, cross, dot, normalizeVector, subtractVectors } from '../../WebViewer/Geometry/vector.ts';

const CELL_MM = 2;
/** A face is drawn only if the pixels' points pass this near to it. */
const MAX_OFFSET_MM = 0.5;
const BARYCENTRIC_TOLERANCE = 0.15;
/** A polyp of 6 mm then spans 6 pixels of the image in every direction. */
const MAX_MM_PER_PIXEL = 1;
const POINT_STEP = 2;
const MAX_VIEW_DISTANCE_MM = 60;
const MIN_VIEW_COSINE = Math.cos((80 * Math.PI) / 180);

export const readArrayBuffer = (file) => new Uint8Array(fs.readFileSync(file)).buffer;

const getCellKey = (x, y, z) => ((z & 1023) * 1024 + (y & 1023)) * 1024 + (x & 1023);
const getCellIndex = (coordinateMm) => Math.floor(coordinateMm / CELL_MM);
const computeLength = (vector) => Math.sqrt(dot(vector, vector));

/** Returns the coordinates of `offset` along `u` and `v`, which span a plane. */
function solvePlaneCoordinates(offset, u, v) {
  const [uu, uv, vv, ou, ov] = [dot(u, u), dot(u, v), dot(v, v), dot(offset, u), dot(offset, v)];
  return [(ou * vv - ov * uv) / (uu * vv - uv * uv), (ov * uu - ou * uv) / (uu * vv - uv * uv)];
}

export class WallFaces {
  /** Each has a `corner`, its sides `u` and `v`, a `center`, a `normal`, `areaMm2`, `isShown` and its `pixel`. */
  faces = [];
  #cells = new Map();

  constructor(wallPath) {
    this.blocks = parseWallMesh(readArrayBuffer(wallPath));
    for (const { points, triangles, untaggedFluid } of this.blocks.map((block) => block.getMesh())) {
      const getPoint = (vertex) => [points[3 * vertex], points[3 * vertex + 1], points[3 * vertex + 2]];
      for (let i = 0; i < triangles.length; i += 4)
        this.#addFace(...[1, 2, 3].map((k) => getPoint(triangles[i + k])), !untaggedFluid[triangles[i + 1]]);
    }
  }

  #addFace(corner, second, third, isWall) {
    const [u, v] = [subtractVectors(second, corner), subtractVectors(third, corner)];
    const center = addScaled(addScaled(corner, u, 1 / 3), v, 1 / 3);
    const areaMm2 = isWall ? computeLength(cross(u, v)) / 2 : 0;
    const face = { corner, u, v, center, normal: normalizeVector(cross(u, v)), areaMm2, isShown: false, pixel: null };
    this.faces.push(face);
    this.#cells.getOrInsert(getCellKey(...center.map(getCellIndex)), []).push(face);
  }

  /** Calls `visit` with at least the faces whose center is within `radiusMm` of `point`. */
  visitFaces([x, y, z], radiusMm, visit) {
    for (let k = getCellIndex(z - radiusMm); k <= getCellIndex(z + radiusMm); k++)
      for (let j = getCellIndex(y - radiusMm); j <= getCellIndex(y + radiusMm); j++)
        for (let i = getCellIndex(x - radiusMm); i <= getCellIndex(x + radiusMm); i++)
          this.#cells.get(getCellKey(i, j, k))?.forEach(visit);
  }

  findFaces(point, radiusMm) {
    const faces = [];
    this.visitFaces(point, radiusMm, (face) => {
      if (computeLength(subtractVectors(face.center, point)) <= radiusMm) faces.push(face);
    });
    return faces;
  }

  computeShownPercent() {
    const sumAreas = (faces) => faces.reduce((sum, face) => sum + face.areaMm2, 0);
    return (100 * sumAreas(this.faces.filter((face) => face.isShown))) / sumAreas(this.faces);
  }

  /** Shows the faces under the triangle of pixels at `corner`, if that is large enough and not mirrored. */
  #showPixelTriangle(pixel, corner, right, above) {
    if (!corner || !right || !above) return;
    const [u, v] = [subtractVectors(right, corner), subtractVectors(above, corner)];
    const largestEigenvalue = (dot(u, u) + dot(v, v)) / 2 + Math.hypot((dot(u, u) - dot(v, v)) / 2, dot(u, v));
    const maxLengthMm = Math.sqrt(largestEigenvalue);
    if (maxLengthMm > POINT_STEP * MAX_MM_PER_PIXEL) return;
    const normal = normalizeVector(cross(u, v));
    this.visitFaces(addScaled(addScaled(corner, u, 0.5), v, 0.5), maxLengthMm + MAX_OFFSET_MM / 2, (face) => {
      if (face.isShown || dot(face.normal, normal) <= 0) return;
      const offset = subtractVectors(face.center, corner);
      if (Math.abs(dot(offset, normal)) > MAX_OFFSET_MM) return;
      const [s, t] = solvePlaneCoordinates(offset, u, v);
      face.isShown = Math.min(s, t, 1 - s - t) >= -BARYCENTRIC_TOLERANCE;
      face.pixel = pixel;
    });
  }

  /** Shows the faces that an image draws whose wall points `getPoint(column, row)` returns. */
  showImage(getPoint, columnCount, rowCount) {
    const readColumn = (column) =>
      Array.from({ length: rowCount / POINT_STEP + 1 }, (_, i) => getPoint(column, i * POINT_STEP));
    for (let column = POINT_STEP, left = readColumn(0); column < columnCount; column += POINT_STEP) {
      const right = readColumn(column);
      for (let i = 1; i < left.length; i++) {
        const pixel = [column - POINT_STEP / 2, (i - 0.5) * POINT_STEP];
        this.#showPixelTriangle(pixel, left[i], right[i], left[i - 1]);
        this.#showPixelTriangle(pixel, right[i - 1], left[i - 1], right[i]);
      }
      left = right;
    }
  }

  #isOccluded(target, origin) {
    const ray = subtractVectors(target.center, origin);
    const lengthMm = computeLength(ray);
    let isHit = false;
    for (let distanceMm = lengthMm; distanceMm > -1 && !isHit; distanceMm--)
      this.visitFaces(addScaled(origin, ray, distanceMm / lengthMm), 1.5, ({ corner, normal, u, v }) => {
        const fraction = dot(subtractVectors(corner, origin), normal) / dot(ray, normal);
        if (!(fraction > 0 && fraction < 0.999)) return;
        const [s, t] = solvePlaneCoordinates(subtractVectors(addScaled(origin, ray, fraction), corner), u, v);
        isHit ||= Math.min(s, t, 1 - s - t) >= 0;
      });
    return isHit;
  }

  /** Shows the faces that the `cameras` see within a cone of 90 degrees, and not edge-on. */
  showViews(cameras) {
    for (const face of this.faces)
      face.isShown ||= cameras.some(({ position, direction }) => {
        const ray = subtractVectors(face.center, position);
        const distanceMm = computeLength(ray);
        return (
          distanceMm <= MAX_VIEW_DISTANCE_MM &&
          dot(ray, direction) >= Math.SQRT1_2 * distanceMm &&
          -dot(ray, face.normal) >= MIN_VIEW_COSINE * distanceMm &&
          !this.#isOccluded(face, position)
        );
      });
  }
}
