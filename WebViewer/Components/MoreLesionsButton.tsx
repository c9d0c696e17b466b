import type { VNode } from 'preact';
import { formatCount } from '../Model/format.ts';
import type { Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';

/** Reveals the marks to a second reader, and after that shows or hides the unmarked candidates. */
export function MoreLesionsButton({ study, selection }: { study: Study; selection: LesionSelection }): VNode | null {
  const { unmarkedLesions, unmarkedVisible, toggleMoreLesions } = selection;
  if (study.review.MarksHidden)
    return (
      <div class="panel empty-state stack">
        <p>The marks stay hidden until you have read the colon yourself.</p>
        <p>
          <button class="primary" title="Key: M" onClick={toggleMoreLesions}>
            Show the marks
          </button>
        </p>
      </div>
    );
  if (unmarkedLesions.length === 0) return null;
  return (
    <button class="tertiary" title="Key: M" aria-expanded={unmarkedVisible} onClick={toggleMoreLesions}>
      {unmarkedVisible ? 'Hide' : 'Show'} {formatCount(unmarkedLesions.length, 'unmarked candidate')}
    </button>
  );
}
