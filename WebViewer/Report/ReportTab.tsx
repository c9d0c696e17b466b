import './report.css';
import type { VNode } from 'preact';
import { ExcludedPriorsNotice } from '../Components/ExcludedPriorsNotice.tsx';
import type { Study } from '../Model/study.ts';
import { Deliveries } from './Deliveries.tsx';
import { PriorStudies } from './PriorStudies.tsx';
import { ReportForm } from './ReportForm.tsx';
import { ReportPreview } from './ReportPreview.tsx';
import { SignatureSummary, SigningForm } from './Signing.tsx';

export function ReportTab({ study }: { study: Study }): VNode {
  return (
    <div class="report">
      <fieldset class="stack" disabled={study.isLocked}>
        <ExcludedPriorsNotice review={study.review} />
        <PriorStudies study={study} />
        <ReportForm study={study} />
      </fieldset>
      <div class="stack report-output">
        <ReportPreview study={study} />
        {study.review.Blockers.some(({ Code }) => Code === 'AlreadySigned') ? (
          <SignatureSummary study={study} />
        ) : (
          <SigningForm key={study.version} study={study} />
        )}
        {study.review.Signatures.length > 0 && <Deliveries study={study} />}
      </div>
    </div>
  );
}
