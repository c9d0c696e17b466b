import './coverage.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Vec3 } from '../Geometry/vector.ts';
import type { Study } from '../Model/study.ts';
import { useCoverageTrackers } from './coverageStore.ts';
import type { WallCoverage } from './WallCoverage.ts';
import { requestViewpoint } from './wallPicking.ts';

/** Regions are counted only after the coverage has not changed for this long, since that takes tens of milliseconds. */
const REGION_COUNT_DEBOUNCE_MS = 2000;
/** From this coverage, few samples remain to be grouped, so the count follows each step of the tour at once. */
const IMMEDIATE_COUNT_PERCENT = 95;

/** Shows `point` of series `seriesIndex` in the planes, and in 3D from `viewpoint`. */
export type PickHandler = (seriesIndex: number, point: Vec3, viewpoint: Vec3) => void;

interface Props {
  study: Study;
  seriesIndex: number;
  onPick: PickHandler;
}

function useRegionCount(coverage: WallCoverage | undefined): number | undefined {
  const [regionCount, setRegionCount] = useState<number>();
  const [seenCount, visitedCount] = [coverage?.seenCount, coverage?.visitedRegions.length];
  useEffect(() => {
    const delayMs = coverage && coverage.percent >= IMMEDIATE_COUNT_PERCENT ? 0 : REGION_COUNT_DEBOUNCE_MS;
    const timer = setTimeout(() => setRegionCount(coverage?.listMissedRegions().length), delayMs);
    return (): void => clearTimeout(timer);
  }, [coverage, seenCount, visitedCount]);
  return regionCount;
}

/** The percentage of one series' wall that has been displayed, and the controls of the tour of the rest. */
export function CoveragePanel({ study, seriesIndex, onPick }: Props): VNode {
  const [tracker] = useCoverageTrackers(study, [seriesIndex]);
  const { coverage, tourIndex, isPainted } = tracker;
  const regionCount = useRegionCount(coverage);
  const percent = coverage?.percent ?? study.review.Coverage.find(({ Series }) => Series === seriesIndex)?.Percent;
  const error = tracker.loadError ?? tracker.saveError;
  const hasNextRegion = coverage !== undefined && (regionCount !== 0 || tourIndex + 1 < coverage.visitedRegions.length);

  async function showRegion(step: 1 | -1): Promise<void> {
    const center = tracker.stepTour(step);
    if (center) await requestViewpoint(tracker, center, (viewpoint) => onPick(seriesIndex, center.point, viewpoint));
  }

  return (
    <div class="coverage" role="group" aria-label="Coverage">
      <output title="The wall that has been displayed in 3D or unfolded, by area" aria-live="off">
        Seen {percent === undefined ? '–' : `${percent.toFixed(1)}%`}
      </output>
      <button
        aria-pressed={isPainted}
        disabled={!coverage}
        title="Tint the wall that has been displayed"
        onClick={() => tracker.setPainted(!isPainted)}
      >
        Paint
      </button>
      <span class="tour">
        <button aria-label="Previous missed region" disabled={tourIndex < 1} onClick={() => void showRegion(-1)}>
          ‹
        </button>
        <button
          aria-label="Next missed region"
          title="Show the largest region that has not been displayed"
          disabled={!hasNextRegion}
          onClick={() => void showRegion(1)}
        >
          {regionCount === undefined ? 'Missed' : `${regionCount} missed`} ›
        </button>
      </span>
      {error && (
        <span class="badge warning" title={error}>
          {tracker.loadError ? 'Not tracked' : 'Not saved'}
        </span>
      )}
    </div>
  );
}
