/** Which samples of one series' wall have been displayed, and the reader's tour of those that have not. */
import type { UnfoldedWall, WallSample } from '../Api/unfoldedFile.ts';
import type { Mesh } from '../Api/wallMesh.ts';
import { dot, subtractVectors, type Vec3 } from '../Geometry/vector.ts';
import { findMissedRegions, type MissedRegion } from './missedRegions.ts';
import { SampleGrid } from './SampleGrid.ts';

/** A point of the wall has the state of the nearest sample within this distance that faces the same way. */
const SAMPLE_RADIUS_MM = 5;
/** Wall of another analysis is the same only if it lies within this distance of a sample's surface. */
const MAX_SURFACE_OFFSET_MM = 0.75;
/** The tour does not return to wall this near to a stop, so that it ends even if some wall cannot be displayed. */
const VISIT_RADIUS_MM = 3;

export class WallCoverage {
  readonly wall: UnfoldedWall;
  readonly grid: SampleGrid;
  /** 1 for each sample that has been displayed. */
  readonly isSeen: Uint8Array;
  seenCount = 0;
  /** The regions that the tour has shown, in order. */
  readonly visitedRegions: MissedRegion[] = [];
  readonly #isVisited: Uint8Array;
  readonly #nearestSamples = new WeakMap<Mesh, Int32Array>();

  constructor(wall: UnfoldedWall) {
    this.wall = wall;
    this.grid = new SampleGrid(wall.samples);
    this.isSeen = new Uint8Array(wall.samples.length);
    this.#isVisited = new Uint8Array(wall.samples.length);
  }

  /** By area, rounded down to 0.1. */
  get percent(): number {
    return Math.floor((1000 * this.seenCount) / (this.isSeen.length || 1)) / 10;
  }

  /** Returns whether any of the samples at `indices` is new. */
  markSeen(indices: number[]): boolean {
    const previousCount = this.seenCount;
    for (const index of indices) {
      this.seenCount += 1 - this.isSeen[index];
      this.isSeen[index] = 1;
    }
    return this.seenCount > previousCount;
  }

  /** Returns one bit for each sample in Base64, as the review stores it. */
  encodeSeen(): string {
    const bytes = new Uint8Array(Math.ceil(this.isSeen.length / 8));
    this.isSeen.forEach((bit, index) => (bytes[index >> 3] |= bit << (index & 7)));
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  }

  /** Adds the samples that are set in `encoded`, which comes from encodeSeen(). Returns whether any is new. */
  mergeSeen(encoded: string): boolean {
    const bytes = atob(encoded);
    return this.markSeen([...this.isSeen.keys()].filter((index) => (bytes.charCodeAt(index >> 3) >> (index & 7)) & 1));
  }

  /** Returns the missed regions that the tour has still to show, largest first. */
  listMissedRegions(): MissedRegion[] {
    const isExcluded = this.isSeen.map((bit, index) => bit | this.#isVisited[index]);
    return findMissedRegions(this.grid, isExcluded);
  }

  /** Appends the largest missed region to `visitedRegions`. Returns false if there is none. */
  visitNextRegion(): boolean {
    const region = this.listMissedRegions().at(0);
    if (!region) return false;
    this.visitedRegions.push(region);
    const { point, normal } = this.getRegionCenter(region);
    this.grid.visitNeighbors(point, VISIT_RADIUS_MM, (index) => {
      if (dot(normal, this.wall.samples[index].normal) > 0) this.#isVisited[index] = 1;
    });
    return true;
  }

  getRegionCenter(region: MissedRegion): WallSample {
    return this.wall.samples[region.centerIndex];
  }

  /** Returns the indices of the samples of `wall`, from another analysis of the series, that lie on displayed wall. */
  findSeenSamples({ samples }: UnfoldedWall): number[] {
    return [...samples.keys()].filter((index) => {
      const { point, normal } = samples[index];
      const nearestIndex = this.#findNearestSample(point, normal);
      if (!this.isSeen[nearestIndex]) return false;
      const nearest = this.wall.samples[nearestIndex];
      const chord = subtractVectors(point, nearest.point);
      // A chord of a curved surface is perpendicular to the mean of the normals at its ends.
      return Math.abs(dot(chord, normal) + dot(chord, nearest.normal)) / 2 <= MAX_SURFACE_OFFSET_MM;
    });
  }

  /** Returns -1 if no sample near `point` faces like `normal`. */
  #findNearestSample(point: Vec3, normal: Vec3): number {
    let [nearestIndex, minDistanceMm] = [-1, Infinity];
    this.grid.visitNeighbors(point, SAMPLE_RADIUS_MM, (index, distanceMm) => {
      if (distanceMm >= minDistanceMm || dot(normal, this.wall.samples[index].normal) <= 0) return;
      nearestIndex = index;
      minDistanceMm = distanceMm;
    });
    return nearestIndex;
  }

  /** Returns 1 for each vertex of `mesh` that has been displayed, and 0 for the others. */
  computeSeenMask(mesh: Mesh): Uint8Array {
    const readVector = (values: Float32Array, vertex: number): Vec3 => [
      values[3 * vertex],
      values[3 * vertex + 1],
      values[3 * vertex + 2],
    ];
    const nearestSamples =
      this.#nearestSamples.get(mesh) ??
      new Int32Array(mesh.points.length / 3).map((_, vertex) =>
        this.#findNearestSample(readVector(mesh.points, vertex), readVector(mesh.normals, vertex)),
      );
    this.#nearestSamples.set(mesh, nearestSamples);
    return new Uint8Array(nearestSamples.length).map((_, vertex) => this.isSeen[nearestSamples[vertex]] ?? 0);
  }
}
