import type { VNode } from 'preact';
import { postJson } from '../Api/http.ts';
import type { Row } from '../Api/types.gen.ts';
import { useAsyncTask } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { StatusBadge } from '../Components/StatusBadges.tsx';
import { isAnalysisPending } from '../Model/result.ts';

/** Shows the analysis status of `row`, unless the study is analyzed and its result is up to date. */
export function AnalysisProgress({ row, reloadResult }: { row: Row; reloadResult: () => void }): VNode | null {
  const { runTask, isRunning, error } = useAsyncTask();
  if (row.Status === 'Analyzed' && !row.Outdated) return null;
  const requestAnalysis = (): void => runTask(() => postJson(`studies/${row.ID}/analyze`).then(reloadResult));
  return (
    <>
      <div class="row progress">
        <StatusBadge row={row} />
        {row.Progress && <progress value={row.Progress.Fraction} />}
        <span class="muted">
          {isAnalysisPending(row.Status)
            ? 'The marks will appear here when the analysis ends.'
            : row.Status === 'NotAnalyzed' && row.Reason}
        </span>
        {!isAnalysisPending(row.Status) && (
          <button disabled={isRunning} onClick={requestAnalysis}>
            {row.Status === 'NotAnalyzed' ? 'Analyse' : 'Analyse again'}
          </button>
        )}
      </div>
      <Notice severity="error">{error}</Notice>
    </>
  );
}
