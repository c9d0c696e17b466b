import type { VNode } from 'preact';
import type { Category, ReviewState, Row, Status } from '../Api/types.gen.ts';
import type { Severity } from './Notice.tsx';

export const STATUS_LABELS: Record<Status, string> = {
  Queued: 'Waiting',
  Running: 'Analysing',
  Analyzed: 'Analysed',
  Failed: 'Failed',
  Skipped: 'Skipped',
  NotAnalyzed: 'Not analysed',
};

export const REVIEW_STATE_LABELS: Record<ReviewState, string> = {
  Unread: 'Unread',
  InProgress: 'In progress',
  Signed: 'Signed',
  ChangedSinceSigning: 'Changed since signing',
  Conflict: 'Conflicting reviews',
  Unreadable: 'Review unreadable',
  AwaitingCountersignature: 'Awaits countersignature',
};

const SEVERITIES: Partial<Record<Status | ReviewState, Severity>> = {
  Queued: 'info',
  Running: 'info',
  Failed: 'error',
  NotAnalyzed: 'warning',
  InProgress: 'info',
  Signed: 'success',
  ChangedSinceSigning: 'error',
  Conflict: 'error',
  Unreadable: 'error',
  AwaitingCountersignature: 'warning',
};

export function StatusBadge({ row }: { row: Row }): VNode {
  return (
    <span class={`badge ${SEVERITIES[row.Status] ?? ''}`} title={row.Reason ?? row.Progress?.Stage}>
      {STATUS_LABELS[row.Status]}
      {row.Progress && ` ${Math.round(100 * row.Progress.Fraction)}%`}
      {row.Outdated && ', by an older version'}
    </span>
  );
}

export function ReviewBadge({ state, category }: { state: ReviewState; category: Category | null }): VNode {
  return (
    <span class={`badge ${SEVERITIES[state] ?? ''}`}>
      {REVIEW_STATE_LABELS[state]}
      {state === 'Signed' && category && `: ${category}`}
    </span>
  );
}
