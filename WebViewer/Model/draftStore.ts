/** Report text that the server does not have yet. It is kept in localStorage until then, and no longer. */
import { getJson } from '../Api/http.ts';
import type { Review } from '../Api/types.gen.ts';

export type ReportField = keyof Review['Report'];
export type ReportTextField = Exclude<ReportField, keyof Review['Choices'] | 'Segments' | 'ExtracolonicFindings'>;

export function hasFieldChanged(field: ReportField, before: Review, after: Review): boolean {
  return JSON.stringify(before.Report[field]) !== JSON.stringify(after.Report[field]);
}

export interface Draft {
  /** The key in localStorage. It is specific to a tab, so that two tabs do not overwrite each other's drafts. */
  key: string;
  studyId: string;
  field: ReportTextField;
  text: string;
  /** The stored values that `text` may replace: the one that was edited, and those sent without a response. */
  baseTexts: string[];
  /** The number of signatures when editing began, or null if the reader must confirm saving. */
  signatureCount: number | null;
  /** Why the latest save failed. A permanent failure is not retried until `text` changes. */
  failure?: { message: string; isPermanent: boolean };
}

const KEY_PREFIX = 'ctc-draft/';
/** Bounds the size of a draft that is edited during an outage. */
const MAX_BASE_TEXT_COUNT = 4;

function readDraft(key: string): Draft | undefined {
  try {
    const draft = JSON.parse(localStorage.getItem(key) ?? '') as Draft;
    return typeof draft.text === 'string' && Array.isArray(draft.baseTexts) ? draft : undefined;
  } catch {
    return undefined;
  }
}

/** Returns the drafts of all studies. Those of one field are ordered from the newest tab to the oldest. */
function listStoredDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return keys.sort((a, b) => b.localeCompare(a)).flatMap((key) => readDraft(key) ?? []);
  } catch {
    return [];
  }
}

/** Keeps the stored draft if the tab that wrote it has edited it since. */
function removeStoredDraft({ key, text }: Draft): void {
  if (readDraft(key)?.text === text) localStorage.removeItem(key);
}

/** Removes the drafts that reached the server while their tab was closing. */
export async function removeDeliveredDrafts(): Promise<void> {
  for (const draft of listStoredDrafts()) {
    const review = await getJson<Review>(`studies/${draft.studyId}/review`).catch(() => undefined);
    if (review?.Report[draft.field] === draft.text) removeStoredDraft(draft);
  }
}

/** Returns true if saving `draft` would overwrite another text or change a report that was signed meanwhile. */
export function isDraftInConflict(draft: Draft, review: Review): boolean {
  return !draft.baseTexts.includes(review.Report[draft.field]) || draft.signatureCount !== review.Signatures.length;
}

/** The drafts of one study, including those that earlier tabs left behind. */
export class DraftStore {
  /** False if localStorage is full or disabled, so that closing the tab would lose a draft. */
  isPersistent = true;
  readonly #studyId: string;
  readonly #tabId = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  #drafts: Draft[];

  constructor(studyId: string) {
    this.#studyId = studyId;
    this.#drafts = listStoredDrafts().filter((draft) => draft.studyId === studyId);
  }

  /** Returns the draft of `field`. If there are several, the next one follows when this one is removed. */
  getDraft(field: ReportTextField): Draft | undefined {
    return this.#drafts.find((draft) => draft.field === field);
  }

  /** Returns the first draft of each field. */
  listDrafts(): Draft[] {
    return this.#drafts.filter((draft) => this.getDraft(draft.field) === draft);
  }

  /** Sets the draft of `field` to `text`. `review` is the one on screen. */
  editDraft(field: ReportTextField, text: string, review: Review): void {
    const previous = this.getDraft(field);
    const { baseTexts, signatureCount } = previous ?? getBase(field, review);
    const key = `${KEY_PREFIX}${this.#studyId}/${field}/${this.#tabId}`;
    const failure = previous?.failure && { ...previous.failure, isPermanent: false };
    if (previous) this.removeDraft(previous);
    this.#drafts.unshift({ key, studyId: this.#studyId, field, text, baseTexts, signatureCount, failure });
    this.#updateDraft(field, {});
  }

  /** Lets the draft of `field` replace the text in `review`. */
  rebaseDraft(field: ReportTextField, review: Review): void {
    this.#updateDraft(field, { ...getBase(field, review), failure: undefined });
  }

  /** Records that `draft` is about to be sent: the server may store it even if no response arrives. */
  recordSending({ field, text, baseTexts }: Draft): void {
    if (!baseTexts.includes(text))
      this.#updateDraft(field, { baseTexts: [...baseTexts.slice(0, MAX_BASE_TEXT_COUNT - 1), text] });
  }

  /** Records that the server has stored `text` in `field`, which may have been edited further. */
  recordSuccess(field: ReportTextField, text: string): void {
    if (this.getDraft(field)?.baseTexts.includes(text))
      this.#updateDraft(field, { baseTexts: [text], failure: undefined });
  }

  /** Makes each draft wait for the reader's confirmation. */
  requireConfirmation(): void {
    for (const draft of this.#drafts) draft.signatureCount = null;
  }

  /** Removes the drafts that `review` contains. No request may be in flight, as it could still replace their text. */
  removeSavedDrafts(review: Review): void {
    for (const draft of this.#drafts) if (draft.text === review.Report[draft.field]) this.removeDraft(draft);
  }

  removeDraft(draft: Draft): void {
    this.#drafts = this.#drafts.filter((other) => other !== draft);
    removeStoredDraft(draft);
  }

  #updateDraft(field: ReportTextField, changes: Partial<Draft>): void {
    const draft = this.getDraft(field);
    if (!draft) return;
    Object.assign(draft, changes);
    // The key of an adopted draft may belong to an open tab that has stored a newer text.
    if ((readDraft(draft.key)?.text ?? draft.text) !== draft.text) return;
    try {
      localStorage.setItem(draft.key, JSON.stringify({ ...draft, failure: undefined }));
      this.isPersistent = true;
    } catch {
      this.isPersistent = false;
    }
  }
}

function getBase(field: ReportTextField, review: Review): Pick<Draft, 'baseTexts' | 'signatureCount'> {
  return { baseTexts: [review.Report[field]], signatureCount: review.Signatures.length };
}
