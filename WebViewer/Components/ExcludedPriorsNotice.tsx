import type { VNode } from 'preact';
import type { Review } from '../Api/types.gen.ts';
import { formatDate } from '../Model/format.ts';
import { Notice } from './Notice.tsx';

const EXPLANATIONS: Record<NonNullable<Review['ExcludedPriors']>[number]['Reason'], string> = {
  OtherPatientData: 'it has this patient ID, but another name, sex, birth date or issuer',
  Unsigned: 'it has no signed report',
  Unauthorized: 'your login may not see it',
};

/** Names the earlier studies with findings that give no growth, so that they are not mistaken for absent. */
export function ExcludedPriorsNotice({ review }: { review: Review }): VNode {
  return (
    <>
      {review.ExcludedPriors?.map(({ Study, StudyDate, Reason }, index) => (
        <Notice key={index} severity="warning">
          <p>
            {Study ? `The earlier study of ${formatDate(StudyDate)}` : 'An earlier study'} is not compared:{' '}
            {EXPLANATIONS[Reason]}.{' '}
            {Study && (
              <a href={`#/studies/${Study}`} target="_blank">
                Open it
              </a>
            )}
          </p>
        </Notice>
      ))}
    </>
  );
}
