import type { VNode } from 'preact';
import type { DeliveryState } from '../Api/types.gen.ts';
import type { Severity } from './Notice.tsx';

const APPEARANCES: Record<DeliveryState, { label: string; severity?: Severity }> = {
  NotQueued: { label: 'Not sent' },
  Delivered: { label: 'Delivered', severity: 'success' },
  Pending: { label: 'Sending', severity: 'info' },
  Retrying: { label: 'Not delivered yet', severity: 'warning' },
  Rejected: { label: 'Delivery refused', severity: 'error' },
  Unreadable: { label: 'Outbox unreadable', severity: 'error' },
};

export function DeliveryBadge({ state }: { state: DeliveryState }): VNode {
  const { label, severity = '' } = APPEARANCES[state];
  return <span class={`badge ${severity}`}>{label}</span>;
}
