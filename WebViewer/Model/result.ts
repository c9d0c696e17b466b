import type { Result, Status } from '../Api/types.gen.ts';
import { formatPosition } from './format.ts';

export function isAnalysisPending(status: Status): boolean {
  return status === 'Queued' || status === 'Running';
}

export function getAnalyzedSeriesIndices(result: Result): number[] {
  return result.Series.flatMap((series, index) => (series.Status === 'Analyzed' ? [index] : []));
}

/** Returns the indices of the series that were not skipped, or all indices if every series was skipped. */
export function getViewableSeriesIndices(result: Result): number[] {
  const allIndices = [...result.Series.keys()];
  const selectedIndices = allIndices.filter((index) => result.Series[index].Status !== 'Skipped');
  return selectedIndices.length > 0 ? selectedIndices : allIndices;
}

/** Returns the viewable series after `seriesIndex`, or the first one. */
export function getNextSeriesIndex(result: Result, seriesIndex: number): number {
  const indices = getViewableSeriesIndices(result);
  return indices.find((index) => index > seriesIndex) ?? indices[0];
}

/** Names the series at `seriesIndex` by its patient position, and by its series number where that is ambiguous. */
export function formatSeriesName(result: Result, seriesIndex: number): string {
  const series = result.Series[seriesIndex];
  const number = series.SeriesNumber ?? seriesIndex + 1;
  if (series.Position === 'Unknown') return `Series ${number}`;
  const isAmbiguous = result.Series.some(
    (other) => other !== series && other.Position === series.Position && other.Status !== 'Skipped',
  );
  return formatPosition(series.Position) + (isAmbiguous ? `, series ${number}` : '');
}

export interface AnalysisMessage {
  /** Undefined if the message concerns the whole study. */
  seriesName?: string;
  text: string;
}

/**
 * Returns the failures and warnings that limit what an absence of marks means. A skipped series gives a warning only
 * if every series was skipped.
 */
export function collectAnalysisMessages(result: Result): Record<'failures' | 'warnings', AnalysisMessage[]> {
  const allSkipped = result.Series.every((series) => series.Status === 'Skipped');
  const failures: AnalysisMessage[] = [];
  const warnings: AnalysisMessage[] = (result.Warnings ?? []).map((warning) => ({ text: warning.Message }));
  for (const [index, series] of result.Series.entries()) {
    const seriesName = formatSeriesName(result, index);
    if (series.Status === 'Failed') failures.push({ seriesName, text: `The analysis failed. ${series.Reason}` });
    if (allSkipped) warnings.push({ seriesName, text: `Not analysed. ${series.Reason}` });
    if (!isAnalysisPending(series.Status))
      warnings.push(...series.Warnings.map(({ Message }) => ({ seriesName, text: Message })));
  }
  return { failures, warnings };
}
