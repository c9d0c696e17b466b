import type { ComponentChildren, VNode } from 'preact';
import type { Row } from '../Api/types.gen.ts';
import { ReviewBadge } from '../Components/StatusBadges.tsx';
import { formatCount, formatDate, formatPatientName } from '../Model/format.ts';
import { needsDecision } from '../Model/lesion.ts';
import { collectAnalysisMessages } from '../Model/result.ts';
import type { Study } from '../Model/study.ts';

/** Formats the patient's age in whole years on StudyDate. Both dates are YYYYMMDD, so a year is a difference of 10000. */
function formatAge({ PatientBirthDate, StudyDate }: Row): string | undefined {
  const years = Math.floor((parseInt(StudyDate) - parseInt(PatientBirthDate)) / 10000);
  return years >= 0 && years < 130 ? `${years} y` : undefined;
}

function formatStudyDetails(row: Row): string {
  const sexAndAge = [row.PatientSex, formatAge(row)].filter(Boolean).join(' ');
  return [row.PatientID, sexAndAge, formatDate(row.StudyDate), row.StudyDescription].filter(Boolean).join(' · ');
}

/** The header above all tabs, which identifies the patient and the study. */
export function StudyBar({ row, children }: { row?: Row; children?: ComponentChildren }): VNode {
  return (
    <header class="top-bar study-bar">
      <a href="#/">‹ Worklist</a>
      {row && (
        <>
          <h1>
            <bdi>{formatPatientName(row)}</bdi>
          </h1>
          <p class="muted">{formatStudyDetails(row)}</p>
        </>
      )}
      {children}
    </header>
  );
}

/** Badges for the number of analysis warnings, the number of undecided lesions, and the review state. */
export function ReviewStatus({
  study: { result, review },
  onWarningsClick,
}: {
  study: Study;
  onWarningsClick: () => void;
}): VNode {
  const { failures, warnings } = collectAnalysisMessages(result);
  const messages = [...failures, ...warnings];
  const undecidedCount = review.Lesions.filter(needsDecision).length;
  return (
    <div class="row review-status">
      {messages.length > 0 && (
        <span
          class={`badge ${failures.length > 0 ? 'error' : 'warning'}`}
          title={messages.map(({ text }) => text).join('\n')}
          onClick={onWarningsClick}
        >
          {formatCount(messages.length, 'warning')}
        </span>
      )}
      {undecidedCount > 0 && <span class="badge">{undecidedCount} to decide</span>}
      <ReviewBadge state={review.State} category={review.Category} />
    </div>
  );
}
