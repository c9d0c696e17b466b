import { getJson, resolveApiUrl } from '../Api/http.ts';
import type { ColonFile, Result, Review, ReviewAction } from '../Api/types.gen.ts';
import { getAnalyzedSeriesIndices, isAnalysisPending } from './result.ts';
import type { ReviewSession } from './reviewSession.ts';

/** Queues `action`. Resolves to the updated review, or to undefined after a failure, which the page then displays. */
export type SubmitAction = (action: ReviewAction) => Promise<Review | undefined>;

/** What is needed to load the files of a study. */
export interface StudyFiles {
  id: string;
  result: Result;
  /** A cache key that changes whenever the files of `result` may have changed. */
  version: string;
}

/** The state that all tabs of the study page share. */
export interface Study extends StudyFiles {
  review: Review;
  /** The drafts, the undo history and the messages. */
  session: ReviewSession;
  submitAction: SubmitAction;
  /** True from signing until `allowAmendment` is called, so that an accidental key press cannot change the report. */
  isLocked: boolean;
  allowAmendment: () => void;
}

/** The colon.json of each analyzed series, by its index in `Result.Series`. */
export type ColonFiles = Map<number, ColonFile>;

/** `file` is relative to the study, like `Observation.Files`. The `v` parameter prevents reuse of a stale image. */
export function getFilePath(study: StudyFiles, file: string): string {
  return `studies/${study.id}/${file}?v=${study.version}`;
}

export function getFileUrl(study: StudyFiles, file: string): string {
  return resolveApiUrl(getFilePath(study, file));
}

export function createStudyFiles(id: string, result: Result): StudyFiles {
  return { id, result, version: `${result.Study.ResultId}-${isAnalysisPending(result.Study.Status)}` };
}

export async function loadColonFiles(study: StudyFiles): Promise<ColonFiles> {
  const requests = getAnalyzedSeriesIndices(study.result).map(
    async (index) => [index, await getJson<ColonFile>(getFilePath(study, `files/${index}/colon.json`))] as const,
  );
  return new Map(await Promise.all(requests));
}
