import type { VNode } from 'preact';
import type { ReviewConflict } from '../Api/types.gen.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatMm } from '../Model/format.ts';
import type { Study } from '../Model/study.ts';

const OTHER_PATIENT_MESSAGE =
  "Images were moved between this study and another patient's, and their review is not shown. " +
  "Use it only if it describes this patient's images.";

function describeConflict({ Content }: ReviewConflict): string {
  if (!Content) return OTHER_PATIENT_MESSAGE;
  const { Accepted, Signatures, Report } = Content;
  const signature = Signatures.at(-1);
  const lesions = Accepted.map(({ DiameterMm, Segment }) => `${formatMm(DiameterMm)} (${Segment})`);
  return [
    'This study has a second review, which differs from the one shown.',
    signature ? `Signed by ${signature.Signer} as ${signature.Category}.` : 'It is not signed.',
    `Accepted lesions: ${lesions.join(', ') || 'none'}.`,
    Report.Comment && `Comment: ${Report.Comment}`,
  ].join(' ');
}

/** Shows each review that conflicts with the study's own, with the two ways to resolve it. */
export function ReviewConflicts({ study }: { study: Study }): VNode {
  function resolveConflict({ Id }: ReviewConflict, Resolution: 'Combine' | 'Dismiss'): void {
    void study.submitAction({ Action: 'ResolveConflict', Conflict: Id, Resolution });
  }
  return (
    <>
      {study.review.Conflicts.map((conflict) => (
        <Notice key={conflict.Id} severity="warning">
          <div class="row">
            {describeConflict(conflict)}
            <button onClick={() => resolveConflict(conflict, 'Combine')}>Combine with this review</button>
            <button onClick={() => resolveConflict(conflict, 'Dismiss')}>Do not use it</button>
          </div>
        </Notice>
      ))}
    </>
  );
}
