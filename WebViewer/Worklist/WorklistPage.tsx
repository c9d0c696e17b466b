import './worklist.css';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { getJson, postJson, resolveApiUrl } from '../Api/http.ts';
import type { Worklist } from '../Api/types.gen.ts';
import { useAsyncTask, useAsyncValue, useTitle } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatCount } from '../Model/format.ts';
import { BackfillButton, BackfillProgress } from './Backfill.tsx';
import { Filters } from './Filters.tsx';
import { LabelsButton } from './LabelsButton.tsx';
import { StudyTable } from './StudyTable.tsx';
import { formatQueryString, type UpdateQuery, useWorklistQuery, type WorklistQuery } from './useWorklistQuery.ts';

const REFRESH_MS = 2000;
const PAGE_SIZES = [10, 50, 200];

function Pagination({ page, updateQuery }: { page: Worklist; updateQuery: UpdateQuery }): VNode {
  const { Total, Offset, Limit, Studies, Queue } = page;
  const changePage = (step: 1 | -1): void => updateQuery({ offset: String(Math.max(0, Offset + step * Limit)) });
  const hasOtherPages = Studies.length < Total;
  return (
    <footer class="row muted">
      {Queue.Running + Queue.Waiting > 0 && `${Queue.Running} being analysed, ${Queue.Waiting} waiting`}
      <span class="align-end">
        {hasOtherPages && Studies.length > 0 && `${Offset + 1}–${Offset + Studies.length} of `}
        {formatCount(Total, 'study', 'studies')}
      </span>
      <select
        aria-label="Rows"
        hidden={Total <= PAGE_SIZES[0]}
        value={Limit}
        onChange={(event) => updateQuery({ limit: event.currentTarget.value })}
      >
        {PAGE_SIZES.map((size) => (
          <option key={size} value={size}>
            {size} a page
          </option>
        ))}
      </select>
      <button hidden={!hasOtherPages} disabled={Offset === 0} onClick={() => changePage(-1)}>
        Previous
      </button>
      <button hidden={!hasOtherPages} disabled={Offset + Studies.length >= Total} onClick={() => changePage(1)}>
        Next
      </button>
    </footer>
  );
}

/** Returns the `offset` parameter of the last page that has a row, or '' if that is the first page. */
function getLastPageOffset({ Total, Limit }: Worklist): string {
  return Total > Limit ? String(Math.floor((Total - 1) / Limit) * Limit) : '';
}

function getPlaceholderText(page: Worklist, query: WorklistQuery): string {
  if (page.Loading) return 'The archive is being read…';
  if (formatQueryString({ ...query, sort: '', limit: '' }) !== '') return 'No study matches.';
  return 'No CT colonography study yet. Send one to Orthanc, or analyse the archive.';
}

export function WorklistPage(): VNode {
  useTitle('Worklist');
  const [query, updateQuery] = useWorklistQuery();
  const { value, error, reloadValue } = useAsyncValue(
    `studies?${formatQueryString(query)}`,
    getJson<Worklist>,
    REFRESH_MS,
  );
  // The previous rows stay visible while the response to a changed query is pending.
  const previousPage = useRef<Worklist>(undefined);
  const page = value ?? (error ? undefined : previousPage.current);
  useEffect(() => void (previousPage.current = page));
  useEffect(() => {
    const isPastEnd = value && !value.Loading && value.Offset > 0 && value.Offset >= value.Total;
    if (isPastEnd) updateQuery({ offset: getLastPageOffset(value) });
  });
  const command = useAsyncTask();
  const postCommand = (path: string, body?: object): void =>
    command.runTask(() => postJson(path, body).then(reloadValue));
  const csvUrl = resolveApiUrl(`studies.csv?${formatQueryString({ ...query, offset: '', limit: '' })}`);

  return (
    <>
      <header class="top-bar">
        <h1>Colon CAD</h1>
        <span class="muted">CT colonography worklist</span>
        <nav class="row align-end">
          <BackfillButton backfill={page?.Backfill} postCommand={postCommand} />
          <a class="button" href={csvUrl} download>
            Export CSV
          </a>
          <LabelsButton />
          <a class="button" href="#/audit">
            Audit
          </a>
          <a href={resolveApiUrl('../app/explorer.html')}>Orthanc Explorer</a>
        </nav>
      </header>
      <main class="worklist stack">
        <Notice severity="error">{page?.Fault}</Notice>
        <Notice severity="warning">{page?.PauseReason}</Notice>
        <Notice severity="error">{error ?? command.error}</Notice>
        {page && <BackfillProgress backfill={page.Backfill} postCommand={postCommand} />}
        <Filters query={query} updateQuery={updateQuery} />
        <div class="panel studies">
          <StudyTable
            rows={page?.Studies ?? []}
            sort={query.sort}
            onSort={(sort) => updateQuery({ sort })}
            onAnalyze={(row) => postCommand(`studies/${row.ID}/analyze`)}
          />
          {page && (page.Total === 0 || page.Loading) && <p class="placeholder">{getPlaceholderText(page, query)}</p>}
        </div>
        {page && <Pagination page={page} updateQuery={updateQuery} />}
      </main>
    </>
  );
}
