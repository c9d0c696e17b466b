import { useEffect, useState } from 'preact/hooks';
import { getErrorMessage, getJson } from '../Api/http.ts';
import type { ChangeStamp, Result } from '../Api/types.gen.ts';
import { useForceUpdate } from '../Components/hooks.ts';
import { isAnalysisPending } from '../Model/result.ts';
import { ReviewSession } from '../Model/reviewSession.ts';

const POLL_INTERVAL_MS = 1000;
/** The stamp covers neither the priors nor the patient's name, so the study is also reloaded at this interval. */
const RELOAD_INTERVAL_MS = 10000;

/** Keeps the result and the review of one study current, by polling its change stamp. */
class StudyPoller {
  result?: Result;
  /** Why the latest request failed. */
  error?: string;
  readonly session: ReviewSession;
  readonly #path: string;
  readonly #onChange: () => void;
  #stamp?: string;
  #reloadTimeMs = 0;
  #isPolling = false;

  constructor(studyId: string, onChange: () => void) {
    this.session = new ReviewSession(studyId, onChange);
    this.#path = `studies/${studyId}`;
    this.#onChange = onChange;
  }

  /** Makes the next poll reload the study, and starts it. */
  requestReload(): void {
    this.#reloadTimeMs = 0;
    void this.pollStudy();
  }

  /** Reloads the study if it may have changed, and sends the drafts of earlier tabs and of failed saves. */
  async pollStudy(): Promise<void> {
    if (this.#isPolling) return;
    this.#isPolling = true;
    const [previousResult, previousError] = [this.result, this.error];
    try {
      if (!document.hidden || !this.session.review) await this.#reloadIfChanged();
      this.error = undefined;
      await this.session.saveDrafts();
    } catch (error) {
      this.error = getErrorMessage(error);
    }
    this.#isPolling = false;
    if (this.result !== previousResult || this.error !== previousError) this.#onChange();
  }

  /** Reads the stamp first, so that a change during the reload is found by the next poll. */
  async #reloadIfChanged(): Promise<void> {
    const { Stamp } = await getJson<ChangeStamp>(`${this.#path}/review/stamp`);
    const isPending = this.result && isAnalysisPending(this.result.Study.Status);
    if (Stamp === this.#stamp && !isPending && Date.now() < this.#reloadTimeMs) return;
    this.#reloadTimeMs = Date.now() + RELOAD_INTERVAL_MS;
    this.#stamp = undefined;
    this.result = await getJson<Result>(this.#path);
    await this.session.reloadReview();
    this.#stamp = Stamp;
  }
}

/** Loads study `studyId`, and re-renders the component when it changes. Drafts are sent when the reader leaves. */
export function useStudyPoller(studyId: string): StudyPoller {
  const forceUpdate = useForceUpdate();
  const [poller] = useState(() => new StudyPoller(studyId, forceUpdate));

  useEffect(() => {
    const { session } = poller;
    const listeners = new AbortController();
    function handleVisibilityChange(): void {
      void (document.hidden ? session.saveDrafts() : poller.pollStudy());
    }
    function handleBeforeUnload(event: Event): void {
      if (!session.drafts.isPersistent && session.drafts.listDrafts().length > 0) event.preventDefault();
    }
    document.addEventListener('visibilitychange', handleVisibilityChange, { signal: listeners.signal });
    addEventListener('beforeunload', handleBeforeUnload, { signal: listeners.signal });
    const timer = setInterval(() => void poller.pollStudy(), POLL_INTERVAL_MS);
    void poller.pollStudy();
    return (): void => {
      clearInterval(timer);
      listeners.abort();
      void session.saveDrafts();
    };
  }, [poller]);
  return poller;
}
