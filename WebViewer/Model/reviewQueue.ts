/** Serializes the requests on one review, and tracks what others change while a request waits. */
import { getJson, postJson } from '../Api/http.ts';
import type { Action, Lesion, Review, ReviewAction } from '../Api/types.gen.ts';
import { hasFieldChanged, type ReportField } from './draftStore.ts';
import { listEditedFields } from './undoHistory.ts';

/** 'Lesions' is any lesion, and `Lesion/ID` one of them. 'Other' is the rest of the view, such as the limitations. */
export type ReviewPart = ReportField | 'Lesions' | `Lesion/${string}` | 'Signatures' | 'Other';

function isEqual(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function listChangedParts(before: Review, after: Review): ReviewPart[] {
  const fields = Object.keys(after.Report) as ReportField[];
  return [
    ...fields.filter((field) => hasFieldChanged(field, before, after)),
    ...(['Lesions', 'Signatures'] as const).filter((part) => !isEqual(before[part], after[part])),
  ];
}

/** Returns the Ids of the lesions that differ, apart from members that follow from the other lesions. */
function listChangedLesionIds(before: Review, after: Review): string[] {
  function findOwnState({ Lesions }: Review, id: string): Lesion | undefined {
    const lesion = Lesions.find(({ Id }) => Id === id);
    return lesion && { ...lesion, Number: null, SuggestedJoin: null };
  }
  const ids = new Set([...before.Lesions, ...after.Lesions].map(({ Id }) => Id));
  return [...ids].filter((id) => !isEqual(findOwnState(before, id), findOwnState(after, id)));
}

/** Returns the Ids of the only lesions that `action` conflicts with, or undefined if it is not such an action. */
function listNamedLesionIds(action: ReviewAction): string[] | undefined {
  if (!('Lesion' in action) || action.Action === 'Pair') return undefined;
  return 'Other' in action ? [action.Lesion, action.Other] : [action.Lesion];
}

function toLesionPart(id: string): ReviewPart {
  return `Lesion/${id}`;
}

const ACTIONS_OUTSIDE_REPORT: ReviewAction['Action'][] = ['AddBookmark', 'AddCoverage', 'RecordColonoscopy'];

/** Returns false if `action` cannot change what a signature covers. `review` tells a bookmark from a snapshot. */
export function isReportAction(action: ReviewAction, review?: Review): boolean {
  if ('Annotation' in action) return review?.Bookmarks.every(({ Id }) => Id !== action.Annotation) ?? false;
  return !ACTIONS_OUTSIDE_REPORT.includes(action.Action);
}

function listWrittenParts(action: ReviewAction): ReviewPart[] {
  if (action.Action === 'EditReport') return listEditedFields(action);
  if (action.Action === 'Sign') return ['Signatures', 'Lesions'];
  if (action.Action === 'AddSnapshot' || !isReportAction(action)) return [];
  return listNamedLesionIds(action)?.map(toLesionPart) ?? ['Lesions'];
}

/** Returns the parts that differ between `before` and `after`, and not because of this tab's `action`. */
function listExternalChanges(before: Review, after: Review, action?: ReviewAction): ReviewPart[] {
  const ownParts = action ? listWrittenParts(action) : [];
  const changedParts = listChangedParts(before, after).filter((part) => !ownParts.includes(part));
  if (!changedParts.includes('Lesions')) return changedParts;
  const isSplitOff = (id: string): boolean => action?.Action === 'Split' && before.Lesions.every(({ Id }) => Id !== id);
  const lesionParts = listChangedLesionIds(before, after)
    .filter((id) => !isSplitOff(id))
    .map(toLesionPart)
    .filter((part) => !ownParts.includes(part));
  const areLesionChangesOwn = lesionParts.length === 0 && action && listNamedLesionIds(action);
  return areLesionChangesOwn ? changedParts.filter((part) => part !== 'Lesions') : [...changedParts, ...lesionParts];
}

export class ReviewQueue {
  /** The latest view. Each task must be based on it or on an earlier one. */
  review?: Review;
  /** Each part that another reader or an analysis has changed, in the order of arrival. */
  readonly externalChanges: ReviewPart[] = [];
  readonly #path: string;
  #lastTask: Promise<unknown> = Promise.resolve();

  constructor(studyId: string) {
    this.#path = `studies/${studyId}/review`;
  }

  /** Runs `runTask` after all earlier tasks have ended. Only a task may call reloadReview() and postAction(). */
  enqueueTask<T>(runTask: () => T | Promise<T>): Promise<T> {
    const result = this.#lastTask.then(runTask);
    this.#lastTask = result.catch(() => undefined);
    return result;
  }

  /**
   * Returns true if `action` depends on a part that was changed after the first `knownChangeCount` externalChanges.
   * The server cannot detect that, since the request will have the newer Revision.
   */
  isActionOutdated(action: ReviewAction, knownChangeCount: number): boolean {
    const dependencies = ['Signatures', ...listWrittenParts(action)];
    return this.externalChanges
      .slice(knownChangeCount)
      .some((part) => action.Action === 'Sign' || dependencies.includes(part));
  }

  async reloadReview(): Promise<void> {
    const response = await getJson<Review>(this.#path);
    // Coverage changes the text and not the Revision. It only grows, so a reader need not confirm the report again.
    const { Text, Revision } = this.review ?? response;
    if (response.Text !== Text && response.Revision !== Revision) this.externalChanges.push('Other');
    this.#setReview(response);
  }

  /** Posts `action`, and returns the response. After a failure, it reloads the review and rethrows the error. */
  async postAction(action: ReviewAction, revision: string): Promise<Review> {
    try {
      const response = await postJson<Review>(this.#path, { ...action, Revision: revision } satisfies Action);
      this.#setReview(response, action);
      return response;
    } catch (error) {
      await this.reloadReview().catch(() => undefined);
      throw error;
    }
  }

  #setReview(response: Review, action?: ReviewAction): void {
    const previous = this.review ?? response;
    this.externalChanges.push(...listExternalChanges(previous, response, action));
    // The inspector compares observations by identity, so unchanged lesions keep theirs.
    this.review = isEqual(previous.Lesions, response.Lesions) ? { ...response, Lesions: previous.Lesions } : response;
  }
}
