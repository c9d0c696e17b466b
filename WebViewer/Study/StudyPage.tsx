import './study.css';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Result, Review } from '../Api/types.gen.ts';
import { useTitle } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import type { ReviewSession } from '../Model/reviewSession.ts';
import { createStudyFiles, type Study } from '../Model/study.ts';
import { StudyBar } from './StudyBar.tsx';
import { StudyTabs } from './StudyTabs.tsx';
import { useStudyPoller } from './useStudyPoller.ts';

const INFO_TIMEOUT_MS = 6000;

/** Takes its own row at the bottom of the page, so that it covers no control and shifts none above it. */
function MessageBar({ session, loadError }: { session: ReviewSession; loadError?: string }): VNode {
  const { message } = session;
  useEffect(() => {
    if (message?.kind !== 'info' && message?.kind !== 'undone') return undefined;
    const timer = setTimeout(() => session.message === message && session.showMessage(undefined), INFO_TIMEOUT_MS);
    return (): void => clearTimeout(timer);
  }, [session, message]);
  return (
    <div class="message-bar">
      <Notice severity="error">{loadError}</Notice>
      <Notice severity={message?.kind === 'error' ? 'error' : 'info'}>
        {message && (message.kind !== 'locked' || session.isLocked) && (
          <div class="row">
            {message.text}
            {message.kind === 'locked' && <button onClick={() => session.allowAmendment()}>Allow changes</button>}
            {message.kind === 'undone' && (
              <button title="Key: Shift+U" onClick={() => void session.reverseLastStep('redo')}>
                Redo
              </button>
            )}
            <button onClick={() => session.showMessage(undefined)}>Dismiss</button>
          </div>
        )}
      </Notice>
    </div>
  );
}

function createStudy(id: string, result: Result, review: Review, session: ReviewSession): Study {
  return {
    ...createStudyFiles(id, result),
    review,
    session,
    submitAction: (action) => session.submitAction(action),
    isLocked: session.isLocked,
    allowAmendment: () => session.allowAmendment(),
  };
}

export function StudyPage({ id }: { id: string }): VNode {
  useTitle('Study');
  const poller = useStudyPoller(id);
  const { result, session, error } = poller;
  return (
    <>
      {result && session.review ? (
        <StudyTabs
          study={createStudy(id, result, session.review, session)}
          reloadResult={() => poller.requestReload()}
        />
      ) : (
        <>
          <StudyBar row={result?.Study} />
          {!error && <p class="placeholder">Loading…</p>}
        </>
      )}
      <MessageBar session={session} loadError={error} />
    </>
  );
}
