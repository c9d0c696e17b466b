import './records.css';
import type { VNode } from 'preact';
import { getJson } from '../Api/http.ts';
import type { AuditTrail } from '../Api/types.gen.ts';
import { formatTime } from '../Components/Decisions.tsx';
import { Dialog } from '../Components/Dialog.tsx';
import { formatEnumName } from '../Components/EnumSelect.tsx';
import { useAsyncValue } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import type { Study } from '../Model/study.ts';

/** Shows the audit trail of `study`, newest event first. */
export function HistoryDialog({ study, onClose }: { study: Study; onClose: () => void }): VNode {
  const { value, error } = useAsyncValue(study.review.Revision, () =>
    getJson<AuditTrail>(`studies/${study.id}/review/audit`),
  );
  return (
    <Dialog title="History of the review" onClose={onClose}>
      <Notice severity="error">{error}</Notice>
      <div class="history">
        <table>
          <thead>
            <tr>
              {['Time', 'Login', 'Action', 'Details'].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {value?.Events.toReversed().map(({ Id, Time, Login, Action, Details }) => (
              <tr key={Id}>
                <td title={Time}>{formatTime(Time)}</td>
                <td>
                  <bdi>{Login ?? '–'}</bdi>
                </td>
                <td>{formatEnumName(Action)}</td>
                <td>{Details ?? <span class="muted">On a series that now belongs to another patient</span>}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {value?.Events.length === 0 && <p class="placeholder">Nothing has been recorded.</p>}
      </div>
    </Dialog>
  );
}
