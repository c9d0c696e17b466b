import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { addUrgentTask, waitForUrgentTasks } from '../Api/downloadPriority.ts';
import { getErrorMessage, isTransientError } from '../Api/http.ts';
import { isVolumeComplete, type Volume, VolumeLoader } from '../Api/volume.ts';
import { type AsyncValue, RETRY_DELAY_MS, useForceUpdate } from '../Components/hooks.ts';
import { findNearestVoxel, transformIndexToWorld } from '../Geometry/grid.ts';
import type { Vec3 } from '../Geometry/vector.ts';
import type { Side } from '../Model/linkedViews.ts';
import { getNextSeriesIndex } from '../Model/result.ts';

/** Two series stay cached, so that switching between them is immediate. Each uses about 250 MB. */
const MAX_CACHED_VOLUMES = 2;
/** The minimum interval between renders while slices are arriving. */
const THROTTLE_MS = 300;

export interface VolumeState extends AsyncValue<Volume> {
  retryDownload: () => void;
}

/**
 * The download of one volume: the slice at the cursor, and then all slices. After a transient error it starts again, and
 * retains what it has.
 */
class Download implements VolumeState {
  /** A new object whenever more slices have loaded. */
  value?: Volume;
  error?: string;
  readonly #loader: VolumeLoader;
  readonly #onChange: () => void;
  #controller = new AbortController();
  #cursor?: Vec3;
  #isLoadingCursorSlice = false;
  #lastUpdateTime = -Infinity;

  constructor(path: string, onChange: () => void) {
    this.#loader = new VolumeLoader(path);
    this.#onChange = onChange;
    this.retryDownload();
  }

  readonly retryDownload = (): void => {
    this.abortDownload();
    const { signal } = (this.#controller = new AbortController());
    this.#loadAllSlices(signal).catch((cause) => {
      if (signal.aborted) return;
      this.error = getErrorMessage(cause);
      this.#onChange();
      if (isTransientError(cause)) setTimeout(() => signal.aborted || this.retryDownload(), RETRY_DELAY_MS);
    });
  };

  /** Requests the axial slice at `cursor` ahead of the others, unless it has loaded. */
  setCursor(cursor?: Vec3): void {
    if (cursor !== this.#cursor) void this.#loadCursorSlice((this.#cursor = cursor));
  }

  abortDownload(): void {
    this.#controller.abort();
  }

  #publishVolume(): void {
    this.#lastUpdateTime = performance.now();
    this.value = { ...this.#loader.volume! };
    this.#onChange();
  }

  async #loadAllSlices(signal: AbortSignal): Promise<void> {
    await waitForUrgentTasks();
    await this.#loader.loadSlices({ firstZMm: this.#cursor?.[2], signal }, () => {
      this.error = undefined;
      if (performance.now() - this.#lastUpdateTime >= THROTTLE_MS) this.#publishVolume();
    });
    this.error = undefined;
    this.#publishVolume();
  }

  /** One request runs at a time. Its failure is ignored, because #loadAllSlices() brings the slice or reports why not. */
  async #loadCursorSlice(cursor?: Vec3): Promise<void> {
    const { volume } = this.#loader;
    if (!cursor || this.#isLoadingCursorSlice) return;
    const voxel = volume && findNearestVoxel(volume.grid, cursor);
    if (voxel && volume.sliceStates[voxel[2]] !== 'pending') return;
    this.#isLoadingCursorSlice = true;
    const firstZMm = (voxel ? transformIndexToWorld(volume.grid, voxel) : cursor)[2];
    const task = this.#loader
      .loadSlices({ firstZMm, sliceCount: 1, signal: this.#controller.signal })
      .then(() => this.#publishVolume());
    addUrgentTask(task);
    await Promise.allSettled([task]);
    this.#isLoadingCursorSlice = false;
    // Without the grid, a cursor halfway between two slices may have brought the other one.
    if (this.#cursor !== cursor || this.#loader.volume !== volume) await this.#loadCursorSlice(this.#cursor);
  }
}

function getVolumePath({ source, state }: Side, seriesIndex: number = state.seriesIndex): string {
  return `studies/${source.study.id}/volumes/${seriesIndex}`;
}

/** Streams the volume of each of `sides`. With one side, it then prefetches the study's next series. */
export function useVolumes(sides: Side[]): VolumeState[] {
  const [cache] = useState(() => new Map<string, Download>());
  const forceUpdate = useForceUpdate();
  const [first] = sides;
  const requests = new Map(sides.map((side) => [getVolumePath(side), side.state.cursor]));
  const firstVolume = cache.get(getVolumePath(first))?.value;
  if (sides.length === 1 && firstVolume && isVolumeComplete(firstVolume))
    requests.set(
      getVolumePath(first, getNextSeriesIndex(first.source.study.result, first.state.seriesIndex)),
      undefined,
    );

  useLayoutEffect(() => {
    for (const [path, cursor] of requests) {
      const download = cache.get(path) ?? new Download(path, forceUpdate);
      download.setCursor(cursor);
      cache.set(path, download);
    }
    for (const [path, download] of cache) {
      if (cache.size <= MAX_CACHED_VOLUMES || requests.has(path)) continue;
      download.abortDownload();
      cache.delete(path);
    }
  });
  useEffect(() => (): void => cache.forEach((download) => download.abortDownload()), [cache]);

  return sides.map((side) => cache.get(getVolumePath(side)) ?? { retryDownload: forceUpdate });
}
