import './audit.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { getJson, resolveApiUrl } from '../Api/http.ts';
import { Category, type FollowUp, type OutcomeGroup, type Outcomes } from '../Api/types.gen.ts';
import { useAsyncValue, useTitle } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatCount, formatDate } from '../Model/format.ts';
import { BarChart, type Chart } from './BarChart.tsx';
import { DateFilter } from './Filters.tsx';
import { formatQueryString } from './useWorklistQuery.ts';

const [GRAY, GREEN, YELLOW, BLUE, ORANGE, RED] = ['#939dab', '#6cc596', '#e8d65c', '#62aee4', '#f0a050', '#f07080'];
const CATEGORY_COLORS: Record<Category, string> = { C0: GRAY, C1: GREEN, C2a: YELLOW, C2b: BLUE, C3: ORANGE, C4: RED };
const PERIODS = ['Month', 'Quarter', 'Year'];

function formatPercent(percent: number | null): string {
  return percent === null ? '–' : `${percent.toFixed(1)}%`;
}

const CHARTS: Chart[] = [
  {
    title: 'C-RADS categories',
    series: Object.values(Category).map((label) => ({
      label,
      color: CATEGORY_COLORS[label],
      getCount: (group) => group.Categories[label],
    })),
    getTotal: (group) => group.Studies,
    formatSummary: (group) => formatCount(group.Studies, 'study', 'studies'),
  },
  {
    title: 'Referral rate',
    series: [{ label: 'Referred', color: ORANGE, getCount: (group) => group.Referred }],
    getTotal: (group) => group.Studies,
    formatSummary: (group) => formatPercent(group.ReferralPercent),
  },
  {
    title: 'Inadequate rate',
    series: [{ label: 'C0', color: GRAY, getCount: (group) => group.Categories.C0 }],
    getTotal: (group) => group.Studies,
    formatSummary: (group) => formatPercent(group.InadequatePercent),
  },
  {
    title: 'Positive predictive value',
    series: [
      { label: 'Found', color: GREEN, getCount: (group) => group.Confirmed },
      { label: 'Not found', color: RED, getCount: (group) => group.NotConfirmed },
    ],
    getTotal: (group) => group.Confirmed + group.NotConfirmed,
    formatSummary: (group) => `${formatPercent(group.PpvPercent)}, ${group.Missed} missed`,
  },
  {
    title: "The detector's marks",
    series: [
      { label: 'Accepted', color: GREEN, getCount: (group) => group.AcceptedMarks },
      { label: 'Rejected', color: GRAY, getCount: (group) => group.RejectedMarks },
    ],
    getTotal: (group) => group.AcceptedMarks + group.RejectedMarks,
    formatSummary: (group) => formatCount(group.AcceptedMarks + group.RejectedMarks, 'mark'),
  },
];

function Totals({ total }: { total: OutcomeGroup }): VNode {
  const figures = {
    'Signed studies': total.Studies,
    Referred: formatPercent(total.ReferralPercent),
    Inadequate: formatPercent(total.InadequatePercent),
    Colonoscopies: total.Colonoscopies,
    'Positive predictive value, from 6 mm': formatPercent(total.PpvPercent),
    'Missed lesions, from 6 mm': total.Missed,
  };
  return (
    <dl class="panel row totals">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function FollowUpTable({ rows }: { rows: FollowUp[] }): VNode {
  return (
    <section class="panel stack" aria-label="Follow-up due">
      <h2>Follow-up due</h2>
      {rows.length === 0 && <p class="muted">None is overdue, or due within 90 days.</p>}
      <table hidden={rows.length === 0}>
        <thead>
          <tr>
            {['Patient', 'Patient ID', 'Study', 'Category', 'Due'].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.Study}>
              <td>
                <a href={`#/studies/${row.Study}`}>
                  <bdi>{row.PatientDisplayName || 'No name'}</bdi>
                </a>
              </td>
              <td>{row.PatientID}</td>
              <td>{formatDate(row.StudyDate)}</td>
              <td>{row.Category}</td>
              <td>
                {formatDate(row.DueDate)} {row.Overdue && <span class="badge error">Overdue</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** The figures by which a site audits its reading, and the patients whose follow-up is due. */
export function AuditPage(): VNode {
  useTitle('Audit');
  const [query, setQuery] = useState({ period: 'Quarter', reader: '', from: '', to: '' });
  const [isByReader, setByReader] = useState(false);
  const updateQuery = (changes: Partial<typeof query>): void => setQuery({ ...query, ...changes });
  const { value: outcomes, error } = useAsyncValue(`outcomes?${formatQueryString(query)}`, getJson<Outcomes>);
  const groups = (isByReader ? outcomes?.Readers : outcomes?.Periods) ?? [];
  const readers = new Set([query.reader, ...(outcomes?.Readers.map(({ Name }) => Name) ?? [])]);
  function selectGrouping(grouping: string): void {
    setByReader(grouping === 'Reader');
    updateQuery(grouping === 'Reader' ? { reader: '' } : { period: grouping });
  }

  return (
    <>
      <header class="top-bar">
        <a href="#/">‹ Worklist</a>
        <h1>Audit</h1>
        <a class="button align-end" href={resolveApiUrl('labels.csv?confirmed=true')} download>
          Export confirmed labels
        </a>
      </header>
      <main class="audit stack">
        <div class="row">
          <select
            aria-label="Group by"
            onChange={(event) => selectGrouping(event.currentTarget.value)}
            value={isByReader ? 'Reader' : query.period}
          >
            {[...PERIODS, 'Reader'].map((name) => (
              <option key={name} value={name}>
                By {name.toLowerCase()}
              </option>
            ))}
          </select>
          <select
            aria-label="Reader"
            hidden={isByReader}
            value={query.reader}
            onChange={(event) => updateQuery({ reader: event.currentTarget.value })}
          >
            {[...readers].sort().map((name) => (
              <option key={name} value={name}>
                {name || 'All readers'}
              </option>
            ))}
          </select>
          <DateFilter query={query} updateQuery={updateQuery} parameter="from" label="From" />
          <DateFilter query={query} updateQuery={updateQuery} parameter="to" label="to" />
        </div>
        <Notice severity="error">{error}</Notice>
        <Notice severity="warning">
          {outcomes?.Excluded
            ? `Not counted: ${formatCount(outcomes.Excluded, 'study', 'studies')} with a conflicting or unreadable review.`
            : null}
        </Notice>
        {!outcomes && !error && <p class="placeholder">Loading…</p>}
        {outcomes && <Totals total={outcomes.Total} />}
        <div class="charts" hidden={groups.length === 0}>
          {CHARTS.map((chart) => (
            <BarChart key={chart.title} chart={chart} groups={groups} />
          ))}
        </div>
        {outcomes && <FollowUpTable rows={outcomes.FollowUp} />}
      </main>
    </>
  );
}
