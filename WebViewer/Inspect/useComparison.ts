/** Chooses the series that is displayed beside the first one: another position, or a series of a prior study. */
import { useState } from 'preact/hooks';
import { getJson } from '../Api/http.ts';
import type { PriorStudy, Result } from '../Api/types.gen.ts';
import { useAsyncValue } from '../Components/hooks.ts';
import { createSource, type Source } from '../Model/linkedViews.ts';
import { getViewableSeriesIndices } from '../Model/result.ts';
import { type ColonFiles, createStudyFiles, loadColonFiles, type StudyFiles } from '../Model/study.ts';
import type { LayoutState } from './layouts.ts';

/** An index of today's `Result.Series`, or the Orthanc id of a prior study. */
export type ComparisonChoice = number | string;

export interface Comparison {
  /** Undefined if nothing is displayed beside the first series. */
  choice?: ComparisonChoice;
  selectComparison: (choice?: ComparisonChoice) => void;
  /** Undefined while a prior study is loading. */
  second?: { source: Source; seriesIndex: number };
  error?: string;
  retryLoad: () => void;
}

async function loadPriorStudy(id: string): Promise<{ study: StudyFiles; colons: ColonFiles }> {
  const study = createStudyFiles(id, await getJson<Result>(`studies/${id}`));
  if (study.result.Series.length === 0) throw new Error('The earlier study has no CT series.');
  return { study, colons: await loadColonFiles(study) };
}

/** Returns the series of `prior` in the same position as series `seriesIndex` of `result`, or else of the same rank. */
function findPriorSeries(prior: Result, result: Result, seriesIndex: number): number {
  const indices = getViewableSeriesIndices(prior);
  return (
    indices.find((index) => prior.Series[index].Position === result.Series[seriesIndex].Position) ??
    indices[getViewableSeriesIndices(result).indexOf(seriesIndex)] ??
    indices[0]
  );
}

/** Only a study in `priors` can be chosen, so that an address cannot put another patient beside this one. */
export function useComparison(
  today: Source,
  seriesIndex: number,
  priors: PriorStudy[],
  layout: LayoutState,
): Comparison {
  const [requested, setRequested] = useState<ComparisonChoice>();
  const { result } = today.study;
  const prior = layout.isPaired ? priors.find(({ Study }) => Study === requested) : undefined;
  const { value, error, reloadValue } = useAsyncValue(prior?.Study, loadPriorStudy);
  function selectComparison(choice?: ComparisonChoice): void {
    setRequested(choice);
    layout.setPaired(choice !== undefined);
  }
  const controls = { selectComparison, retryLoad: reloadValue };
  if (prior) {
    const second = value && {
      source: createSource(value.study, value.colons, prior.Lesions, true),
      seriesIndex: findPriorSeries(value.study.result, result, seriesIndex),
    };
    return { ...controls, choice: prior.Study, second, error };
  }
  const otherIndices = getViewableSeriesIndices(result).filter((index) => index !== seriesIndex);
  const choice = layout.isPaired
    ? (otherIndices.find((index) => index === requested) ?? otherIndices.at(0))
    : undefined;
  return { ...controls, choice, second: choice === undefined ? undefined : { source: today, seriesIndex: choice } };
}
