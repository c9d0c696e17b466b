/** The actions of one tab on one study, each with the request that reverses it. */
import type { Review, ReviewAction } from '../Api/types.gen.ts';
import { hasFieldChanged, type ReportField } from './draftStore.ts';
import { formatLesionName } from './lesion.ts';

export interface UndoStep {
  /** The reader's action, such as "accept lesion 2". */
  description: string;
  /** The Id of the lesion that the action concerned. */
  lesionId?: string;
  inverse: ReviewAction;
  /** The Revision after the action. The server refuses `inverse` if it would overwrite a later change. */
  revision: string;
}

const MAX_STEP_COUNT = 100;

/** Returns the report fields that `action` sets. */
export function listEditedFields(action: ReviewAction): ReportField[] {
  return action.Action === 'EditReport' ? (Object.keys(action).filter((key) => key !== 'Action') as ReportField[]) : [];
}

/** Turns a name such as "CategoryReason" into "category reason". */
function formatName(name: string): string {
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

function findInverse(action: ReviewAction, before: Review, after: Review): ReviewAction | undefined {
  if (action.Action !== 'EditReport') {
    if (after.UndoToken) return { Action: 'Undo', Token: after.UndoToken };
    return after.MarksHidden && !before.MarksHidden ? { Action: 'RevealMarks' } : undefined;
  }
  const fields = listEditedFields(action).filter((field) => hasFieldChanged(field, before, after));
  const values = Object.fromEntries(fields.map((field) => [field, before.Report[field]]));
  return fields.length > 0 ? { Action: 'EditReport', ...values } : undefined;
}

/** Returns the step for `action`, which turned `before` into the response `after`, unless it changed nothing. */
export function createUndoStep(action: ReviewAction, before: Review, after: Review): UndoStep | undefined {
  const inverse = findInverse(action, before, after);
  if (!inverse) return undefined;
  const lesionId = 'Lesion' in action ? action.Lesion : after.Added;
  const lesion = [...before.Lesions, ...after.Lesions].find(({ Id }) => Id === lesionId);
  const lesionName = lesion && (lesion.Number === null ? 'an unmarked candidate' : formatLesionName(lesion));
  const words =
    action.Action === 'EditReport' ? ['edit', ...listEditedFields(action)] : [action.Action, lesionName ?? ''];
  return { description: words.map(formatName).join(' ').trim(), lesionId, inverse, revision: after.Revision };
}

export class UndoHistory {
  readonly steps: { undo: UndoStep[]; redo: UndoStep[] } = { undo: [], redo: [] };
  readonly #storageKey: string;
  /** The step that further saves of the same text extend, and the value that they must replace. */
  #openTextEdit?: { step: UndoStep; field: ReportField; text: string };

  constructor(studyId: string) {
    this.#storageKey = `ctc-undo/${studyId}`;
    try {
      this.steps.undo = JSON.parse(sessionStorage.getItem(this.#storageKey) ?? '[]') as UndoStep[];
    } catch {
      // The history starts empty if sessionStorage is disabled.
    }
  }

  addStep(step: UndoStep): void {
    this.steps.undo = [...this.steps.undo.slice(1 - MAX_STEP_COUNT), step];
    this.steps.redo = [];
    this.#storeSteps();
  }

  /** Adds `step`, which replaced `oldText` in `field` with `text`. The saves until closeTextEdit() form one step. */
  addTextStep(step: UndoStep, field: ReportField, oldText: string, text: string): void {
    const edit = this.#openTextEdit;
    const isContinued = edit?.field === field && edit.text === oldText && edit.step === this.steps.undo.at(-1);
    if (isContinued) edit.step.revision = step.revision;
    else this.addStep(step);
    this.#openTextEdit = { step: isContinued ? edit.step : step, field, text };
  }

  closeTextEdit(): void {
    this.#openTextEdit = undefined;
  }

  /** Removes the last step of `direction`, and adds `reversal`, if any, to the opposite direction. */
  completeStep(direction: keyof UndoHistory['steps'], reversal?: UndoStep): void {
    this.steps[direction].pop();
    if (reversal) this.steps[direction === 'undo' ? 'redo' : 'undo'].push(reversal);
    this.#storeSteps();
  }

  clearSteps(): void {
    Object.assign(this.steps, { undo: [], redo: [] });
    this.#storeSteps();
  }

  /** Lets the steps since the last edit of the report survive a reload. Saved text must not stay in the browser. */
  #storeSteps(): void {
    const { undo } = this.steps;
    const storedSteps = undo.slice(undo.findLastIndex(({ inverse }) => inverse.Action === 'EditReport') + 1);
    try {
      sessionStorage.removeItem(this.#storageKey);
      if (storedSteps.length > 0) sessionStorage.setItem(this.#storageKey, JSON.stringify(storedSteps));
    } catch {
      // The history then lasts until the page is reloaded.
    }
  }
}
