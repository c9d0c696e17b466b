/** Records the wall of one series that the page displays, and saves it with the review. No method throws. */
import { getBytes, getErrorMessage, isTransientError, postJson } from '../Api/http.ts';
import type { Review } from '../Api/types.gen.ts';
import { decodeUnfoldedFile, type WallSample } from '../Api/unfoldedFile.ts';
import { type Mesh, type MeshBlock, parseWallMesh } from '../Api/wallMesh.ts';
import { isPageObscured, RETRY_DELAY_MS } from '../Components/hooks.ts';
import type { Vec2, Vec3 } from '../Geometry/vector.ts';
import { getFilePath, type StudyFiles } from '../Model/study.ts';
import { findViewpoint } from './missedRegions.ts';
import { findUnfoldedSamples, findVisibleSamples, type RenderedView } from './visibility.ts';
import { WallCoverage } from './WallCoverage.ts';

/** Of the frames within this interval, only the last is evaluated. */
const VIEW_INTERVAL_MS = 100;
const SAVE_INTERVAL_MS = 5000;
/** The frames of one minute are retained while the samples load. */
const MAX_PENDING_VIEW_COUNT = 600;

export class CoverageTracker {
  /** Undefined until load() has succeeded. */
  coverage?: WallCoverage;
  loadError?: string;
  saveError?: string;
  /** Changes whenever the listeners are called. */
  revision = 0;
  /** Whether the views tint the wall that has been displayed. */
  isPainted = false;
  /** The index in `coverage.visitedRegions` of the region that was shown last. */
  tourIndex = -1;

  readonly #study: StudyFiles;
  readonly #seriesIndex: number;
  readonly #listeners = new Set<() => void>();
  readonly #pendingViews: RenderedView[] = [];
  #previousCoverage?: WallCoverage;
  #latestView?: RenderedView;
  #storedRecords: Review['Coverage'] = [];
  #isLoading = false;
  #blocks?: MeshBlock[];
  #hasUnsavedSamples = false;
  #saveTimer?: number;
  #saving: Promise<unknown> = Promise.resolve();

  /** `previousCoverage` is that of the same series in an earlier analysis. It carries over where the wall is unchanged. */
  constructor(study: StudyFiles, seriesIndex: number, previousCoverage?: WallCoverage) {
    this.#previousCoverage = previousCoverage;
    this.#study = study;
    this.#seriesIndex = seriesIndex;
  }

  /** Returns the function that removes `listener`. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #notifyListeners(): void {
    this.revision++;
    for (const listener of this.#listeners) listener();
  }

  setPainted(isPainted: boolean): void {
    this.isPainted = isPainted;
    this.#notifyListeners();
  }

  /** Loads the unfolded wall, unless that has begun. It tries again after a transient error while it has listeners. */
  async load(): Promise<void> {
    if (this.coverage || this.#isLoading) return;
    this.#isLoading = true;
    try {
      const file = await getBytes(getFilePath(this.#study, `unfolded/${this.#seriesIndex}`));
      this.coverage = new WallCoverage(decodeUnfoldedFile(file));
      this.loadError = undefined;
      this.#mergeStoredRecord();
      if (this.#previousCoverage) this.#markSeen(this.#previousCoverage.findSeenSamples(this.coverage.wall));
      this.#previousCoverage = undefined;
      this.#evaluatePendingViews();
    } catch (error) {
      this.loadError = getErrorMessage(error);
      if (isTransientError(error) && this.#listeners.size > 0) setTimeout(() => void this.load(), RETRY_DELAY_MS);
    }
    this.#isLoading = false;
    this.#notifyListeners();
  }

  /** Adds what other tabs and earlier sessions have stored in `records`. */
  setStoredRecords(records: Review['Coverage']): void {
    if (records === this.#storedRecords) return;
    this.#storedRecords = records;
    // This is called while components render, so they are notified afterwards.
    if (this.#mergeStoredRecord()) queueMicrotask(() => this.#notifyListeners());
  }

  #mergeStoredRecord(): boolean {
    const record = this.#storedRecords.find(
      ({ Series, Wall, SampleCount }) =>
        Series === this.#seriesIndex &&
        Wall === this.coverage?.wall.wallKey &&
        SampleCount === this.coverage.isSeen.length,
    );
    return record !== undefined && this.coverage!.mergeSeen(record.Seen);
  }

  /** Records a frame of the endoluminal view that is on the screen. */
  recordView(view: RenderedView): void {
    if (isPageObscured()) return;
    if (this.loadError === undefined) void this.load();
    if (this.#latestView === undefined) setTimeout(() => this.#evaluatePendingViews(), VIEW_INTERVAL_MS);
    this.#latestView = view;
  }

  #evaluatePendingViews(): void {
    if (this.#latestView && this.#pendingViews.length < MAX_PENDING_VIEW_COUNT)
      this.#pendingViews.push(this.#latestView);
    this.#latestView = undefined;
    const { coverage } = this;
    if (!coverage) return;
    for (const view of this.#pendingViews.splice(0))
      this.#markSeen(findVisibleSamples(view, coverage.wall.samples, coverage.isSeen));
  }

  /** Records that the unfolded columns in `range` were on the screen, at `zoom` CSS pixels per pixel. */
  recordColumns(range: Vec2, zoom: number): void {
    if (this.coverage) this.#markSeen(findUnfoldedSamples(this.coverage.wall.samples, range, zoom));
  }

  #markSeen(indices: number[]): void {
    if (!this.coverage?.markSeen(indices)) return;
    this.#scheduleSave();
    this.#notifyListeners();
  }

  /** Returns 1 for each vertex of `mesh` that has been displayed, and 0 for the others. */
  computeSeenMask(mesh: Mesh): Uint8Array {
    return this.coverage?.computeSeenMask(mesh) ?? new Uint8Array(mesh.points.length / 3);
  }

  /** Moves the tour of the missed regions by `step`. Returns the center of that region, unless there is none. */
  stepTour(step: 1 | -1): WallSample | undefined {
    const { coverage } = this;
    const index = this.tourIndex + step;
    if (!coverage || index < 0 || (index === coverage.visitedRegions.length && !coverage.visitNextRegion()))
      return undefined;
    this.tourIndex = index;
    this.#notifyListeners();
    return coverage.getRegionCenter(coverage.visitedRegions[index]);
  }

  /** Returns a camera position with a clear view of the wall at `point`, which has `normal`. */
  async findViewpoint(point: Vec3, normal: Vec3): Promise<Vec3> {
    const path = getFilePath(this.#study, `files/${this.#seriesIndex}/wall.bin`);
    // Without the mesh, the planes can still go to the point; the endoluminal view reports the failure itself.
    this.#blocks ??= await getBytes(path)
      .then(parseWallMesh)
      .catch(() => undefined);
    return findViewpoint(this.#blocks ?? [], point, normal);
  }

  #scheduleSave(): void {
    this.#hasUnsavedSamples = true;
    this.#saveTimer ??= setTimeout(() => void this.save(), SAVE_INTERVAL_MS);
  }

  /** Resolves when everything that was displayed so far has been stored, or has failed to be. */
  async save(): Promise<void> {
    this.#evaluatePendingViews();
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    if (this.#hasUnsavedSamples) this.#saving = Promise.all([this.#saving, this.#postRecord(this.coverage!)]);
    await this.#saving;
  }

  /** Records merge by union, so concurrent requests need no order. */
  async #postRecord(coverage: WallCoverage): Promise<void> {
    this.#hasUnsavedSamples = false;
    try {
      await postJson(`studies/${this.#study.id}/review`, {
        Action: 'AddCoverage',
        Series: this.#seriesIndex,
        Wall: coverage.wall.wallKey,
        SampleCount: coverage.isSeen.length,
        Seen: coverage.encodeSeen(),
      });
      this.saveError = undefined;
    } catch (error) {
      this.saveError = getErrorMessage(error);
      this.#hasUnsavedSamples = true;
      if (isTransientError(error)) this.#scheduleSave();
    }
    this.#notifyListeners();
  }
}
