import type { VNode } from 'preact';
import type { Lesion } from '../Api/types.gen.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';

/** Converts an ISO 8601 `time` to "YYYY-MM-DD HH:MM:SS", in the time zone in which it was recorded. */
export function formatTime(time: string): string {
  return time.slice(0, 'YYYY-MM-DDTHH:MM:SS'.length).replace('T', ' ');
}

export function DecisionBadge({ lesion }: { lesion: Lesion }): VNode | null {
  const { DecidedBy } = lesion;
  const title = DecidedBy && [DecidedBy.Login, formatTime(DecidedBy.Time)].filter(Boolean).join(', ');
  if (lesion.Decision === 'Accepted')
    return (
      <span class="badge success" title={title}>
        Accepted
      </span>
    );
  if (lesion.Decision === 'Rejected')
    return (
      <span class="badge" title={title}>
        Rejected: {lesion.Reason?.toLowerCase()}
      </span>
    );
  return lesion.Number === null ? null : <span class="badge warning">Undecided</span>;
}

export function DecisionButtons({ lesion, selection }: { lesion: Lesion; selection: LesionSelection }): VNode {
  const { acceptLesion, updateLesion, openDialog } = selection;
  return (
    <div class="row decisions" onClick={(event) => event.stopPropagation()}>
      <button title="Key: A" aria-pressed={lesion.Decision === 'Accepted'} onClick={() => acceptLesion(lesion)}>
        Accept
      </button>
      <button title="Key: R" aria-pressed={lesion.Decision === 'Rejected'} onClick={() => openDialog('reject', lesion)}>
        Reject
      </button>
      {lesion.Added ? (
        <button class="tertiary" onClick={() => updateLesion(lesion, { Action: 'Remove' })}>
          Remove
        </button>
      ) : (
        <button
          class="tertiary"
          title="Make it undecided again"
          disabled={lesion.Decision === null}
          onClick={() => updateLesion(lesion, { Action: 'Reset' })}
        >
          Reset
        </button>
      )}
      <button
        class="tertiary"
        title="Size, shape, site, confidence or a benign finding. Key: C"
        onClick={() => openDialog('correct', lesion)}
      >
        Correct
      </button>
      <button class="tertiary" title="Key: J" onClick={() => openDialog('match', lesion)}>
        Match
      </button>
    </div>
  );
}
