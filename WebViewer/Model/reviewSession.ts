/** A reader's session on one review: actions, drafts, undo and the messages about them. */
import { getErrorMessage, HttpError } from '../Api/http.ts';
import type { Review, ReviewAction } from '../Api/types.gen.ts';
import { type Draft, DraftStore, isDraftInConflict, type ReportTextField } from './draftStore.ts';
import { isReportAction, ReviewQueue } from './reviewQueue.ts';
import { createUndoStep, UndoHistory, type UndoStep } from './undoHistory.ts';

export interface SessionMessage {
  /** 'locked' reports an action that was discarded because the report is signed; 'undone' offers Redo. */
  kind: 'error' | 'info' | 'locked' | 'undone';
  text: string;
}

const SAVE_DEBOUNCE_MS = 500;
const HTTP_BAD_REQUEST = 400;
const HTTP_CONFLICT = 409;

function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HttpError && error.status === status;
}

export class ReviewSession {
  readonly drafts: DraftStore;
  readonly history: UndoHistory;
  message?: SessionMessage;
  readonly #queue: ReviewQueue;
  readonly #onChange: () => void;
  /** The number of signatures when allowAmendment() was last called. A further signature locks the review again. */
  #amendedSignatureCount = 0;
  #failureCount = 0;
  #saveTimer?: number;

  /** `onChange` is called after each change of a public member. */
  constructor(studyId: string, onChange: () => void) {
    this.drafts = new DraftStore(studyId);
    this.history = new UndoHistory(studyId);
    this.#queue = new ReviewQueue(studyId);
    this.#onChange = onChange;
  }

  get review(): Review | undefined {
    return this.#queue.review;
  }

  /** True if a draft has a conflict, or its latest save failed. */
  get hasBlockedDraft(): boolean {
    return this.drafts.listDrafts().some((draft) => draft.failure ?? isDraftInConflict(draft, this.review!));
  }

  get isLocked(): boolean {
    return this.review?.State === 'Signed' && this.#amendedSignatureCount !== this.review.Signatures.length;
  }

  /** Increases whenever another reader or an analysis changes the review. */
  get externalChangeCount(): number {
    return this.#queue.externalChanges.length;
  }

  /** The number of times that another reader or an analysis has changed the lesions. */
  get externalLesionChangeCount(): number {
    return this.#queue.externalChanges.filter((part) => part === 'Lesions').length;
  }

  allowAmendment(): void {
    this.#amendedSignatureCount = this.review?.Signatures.length ?? 0;
    this.showMessage(undefined);
  }

  showMessage(message?: SessionMessage): void {
    this.message = message;
    this.#onChange();
  }

  /** Loads the current review. Rejects if the request fails. */
  reloadReview(): Promise<void> {
    return this.#enqueueTask(async () => {
      const previous = this.review;
      await this.#queue.reloadReview();
      if (!previous && this.isLocked) this.drafts.requireConfirmation();
    });
  }

  /** Queues `action`. Resolves to the response, or to undefined after a failure, which `message` then describes. */
  submitAction(action: ReviewAction): Promise<Review | undefined> {
    const isSigning = action.Action === 'Sign';
    const knownChangeCount = this.#queue.externalChanges.length;
    const knownFailureCount = this.#failureCount;
    if (isReportAction(action, this.review) && this.#refuseIfLocked()) return Promise.resolve(undefined);
    return this.#enqueueAction(isSigning ? 'Not signed.' : 'Not saved.', async (review) => {
      if (isSigning && (this.drafts.listDrafts().length > 0 || this.#failureCount !== knownFailureCount))
        throw new Error('An entry could not be saved.');
      if (this.#queue.isActionOutdated(action, knownChangeCount))
        throw new Error('The study has changed meanwhile. Please look at it again.');
      const response = await this.#queue.postAction(action, review.Revision);
      const step = createUndoStep(action, review, response);
      if (isSigning) this.history.clearSteps();
      else if (step) this.history.addStep(step);
      return response;
    });
  }

  /** Undoes the last action, or redoes the last undone one. Resolves to its step, or to undefined if it did neither. */
  reverseLastStep(direction: keyof UndoHistory['steps']): Promise<UndoStep | undefined> {
    const knownFailureCount = this.#failureCount;
    const label = direction === 'undo' ? 'Undone' : 'Redone';
    if (this.#refuseIfLocked()) return Promise.resolve(undefined);
    return this.#enqueueAction(`Not ${label.toLowerCase()}.`, async (review) => {
      // The reader meant the action that has just failed, not the one before it.
      if (this.#failureCount !== knownFailureCount) return undefined;
      if (this.drafts.listDrafts().length > 0) throw new Error('A text of the report is not saved.');
      const step = this.history.steps[direction].at(-1);
      if (!step) {
        this.message = { kind: 'info', text: `There is nothing to ${direction}.` };
        return undefined;
      }
      const response = await this.#queue.postAction(step.inverse, step.revision).catch((error: unknown) => {
        if (hasStatus(error, HTTP_CONFLICT)) this.history.completeStep(direction);
        throw error;
      });
      const reversal = createUndoStep(step.inverse, review, response);
      this.history.completeStep(
        direction,
        reversal && { ...step, inverse: reversal.inverse, revision: reversal.revision },
      );
      this.message = { kind: direction === 'undo' ? 'undone' : 'info', text: `${label}: ${step.description}.` };
      return step;
    });
  }

  /** Sets the draft of `field` to `text`, and saves it after SAVE_DEBOUNCE_MS without another edit. */
  editText(field: ReportTextField, text: string): void {
    this.drafts.editDraft(field, text, this.review!);
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => void this.saveDrafts(), SAVE_DEBOUNCE_MS);
    this.#onChange();
  }

  /** Saves the drafts, and ends their undo step. */
  finishTextEdit(): void {
    void this.saveDrafts();
    void this.#queue.enqueueTask(() => this.history.closeTextEdit());
  }

  /** Resolves a conflict by replacing the stored text with `draft`. */
  forceDraft(draft: Draft): void {
    this.drafts.rebaseDraft(draft.field, this.review!);
    this.finishTextEdit();
  }

  discardDraft(draft: Draft): void {
    this.drafts.removeDraft(draft);
    this.#onChange();
  }

  /** Saves each draft that has no conflict and no permanent failure. It never rejects: a failure stays in the draft. */
  async saveDrafts(): Promise<void> {
    const fields = this.drafts.listDrafts().map(({ field }) => field);
    await Promise.all(fields.map((field) => this.#enqueueTask(() => this.#saveDraft(field))));
  }

  async #saveDraft(field: ReportTextField): Promise<void> {
    const [draft, review] = [this.drafts.getDraft(field), this.review];
    if (!draft || !review || isDraftInConflict(draft, review) || draft.failure?.isPermanent) return;
    const action: ReviewAction = { Action: 'EditReport', [field]: draft.text };
    this.drafts.recordSending(draft);
    try {
      const response = await this.#queue.postAction(action, review.Revision);
      this.drafts.recordSuccess(field, draft.text);
      const step = createUndoStep(action, review, response);
      if (step) this.history.addTextStep(step, field, review.Report[field], draft.text);
    } catch (error) {
      const latest = this.drafts.getDraft(field);
      const isPermanent = latest === draft && hasStatus(error, HTTP_BAD_REQUEST);
      if (latest) latest.failure = { message: getErrorMessage(error), isPermanent };
    }
  }

  #refuseIfLocked(): boolean {
    if (this.isLocked) this.showMessage({ kind: 'locked', text: 'Nothing was changed, as the report is signed.' });
    return this.isLocked;
  }

  /** Queues `runAction` behind the drafts. If it throws, the error is shown after `failurePrefix`. */
  #enqueueAction<T>(failurePrefix: string, runAction: (review: Review) => Promise<T>): Promise<T | undefined> {
    this.showMessage(undefined);
    void this.saveDrafts();
    return this.#enqueueTask(async () => {
      try {
        return await runAction(this.review!);
      } catch (error) {
        this.#failureCount++;
        if (this.message?.kind !== 'error')
          this.message = { kind: 'error', text: `${failurePrefix} ${getErrorMessage(error)}` };
        return undefined;
      }
    });
  }

  #enqueueTask<T>(runTask: () => Promise<T>): Promise<T> {
    return this.#queue.enqueueTask(async () => {
      try {
        return await runTask();
      } finally {
        if (this.review) this.drafts.removeSavedDrafts(this.review);
        this.#onChange();
      }
    });
  }
}
