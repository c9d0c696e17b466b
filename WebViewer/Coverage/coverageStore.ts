/** The coverage trackers of the open study, which all of its views share. */
import { useLayoutEffect } from 'preact/hooks';
import { useForceUpdate } from '../Components/hooks.ts';
import type { Study } from '../Model/study.ts';
import { CoverageTracker } from './CoverageTracker.ts';
import type { WallCoverage } from './WallCoverage.ts';

const trackers = new Map<number, CoverageTracker>();
/** The latest coverage of each series in the open study's earlier analyses, by SeriesInstanceUID. */
const previousCoverages = new Map<string, WallCoverage>();
let trackedStudy: Study | undefined;

/** Resolves when the coverage of every series has been stored, or has failed to be. It never rejects. */
export async function flushCoverage(): Promise<void> {
  await Promise.all([...trackers.values()].map((tracker) => tracker.save()));
}

document.addEventListener('visibilitychange', () => document.hidden && void flushCoverage());

/** Saves and discards the trackers, because `study` is another study or another analysis. */
function resetTrackers(study: Study): void {
  void flushCoverage();
  if (trackedStudy?.id !== study.id) previousCoverages.clear();
  else
    for (const [seriesIndex, { coverage }] of trackers)
      if (coverage) previousCoverages.set(trackedStudy.result.Series[seriesIndex].SeriesInstanceUID, coverage);
  trackers.clear();
  trackedStudy = study;
}

export function getCoverageTracker(study: Study, seriesIndex: number): CoverageTracker {
  if (study.id !== trackedStudy?.id || study.version !== trackedStudy.version) resetTrackers(study);
  const tracker =
    trackers.get(seriesIndex) ??
    new CoverageTracker(study, seriesIndex, previousCoverages.get(study.result.Series[seriesIndex].SeriesInstanceUID));
  trackers.set(seriesIndex, tracker);
  tracker.setStoredRecords(study.review.Coverage);
  return tracker;
}

/** Returns the trackers of `seriesIndices`, and renders the component again whenever one of them changes. */
export function useCoverageTrackers(study: Study, seriesIndices: number[]): CoverageTracker[] {
  const forceUpdate = useForceUpdate();
  const currentTrackers = seriesIndices.map((seriesIndex) => getCoverageTracker(study, seriesIndex));
  useLayoutEffect(() => {
    const unsubscribers = currentTrackers.map((tracker) => tracker.subscribe(forceUpdate));
    return (): void => unsubscribers.forEach((unsubscribe) => unsubscribe());
  });
  return currentTrackers;
}
