import type { VNode } from 'preact';
import { ReviewState } from '../Api/types.gen.ts';
import { REVIEW_STATE_LABELS, STATUS_LABELS } from '../Components/StatusBadges.tsx';
import { formatDate } from '../Model/format.ts';
import type { UpdateQuery, WorklistQuery } from './useWorklistQuery.ts';

interface Props {
  query: WorklistQuery;
  updateQuery: UpdateQuery;
}

const UNSIGNED_STATES = Object.values(ReviewState).filter((state) => state !== 'Signed');

const SELECT_FILTERS: [parameter: keyof WorklistQuery, label: string, options: Record<string, string>][] = [
  ['review', 'Review', { [UNSIGNED_STATES.join()]: 'To be signed', ...REVIEW_STATE_LABELS }],
  [
    'status',
    'Analysis',
    Object.fromEntries(Object.entries(STATUS_LABELS).filter(([status]) => status !== 'NotAnalyzed')),
  ],
  ['findings', 'Marks', { true: 'With marks', false: 'Without marks' }],
  ['warnings', 'Warnings', { true: 'With warnings', false: 'Without warnings' }],
];

export function DateFilter({
  query,
  updateQuery,
  parameter,
  label,
}: Props & { parameter: 'from' | 'to'; label: string }): VNode {
  return (
    <label class="row muted">
      {label}
      <input
        type="date"
        max="9999-12-31"
        value={formatDate(query[parameter] ?? '')}
        onChange={(event) => updateQuery({ [parameter]: event.currentTarget.value.replaceAll('-', '') })}
      />
    </label>
  );
}

export function Filters(props: Props): VNode {
  const { query, updateQuery } = props;
  return (
    <div class="row filters">
      <input
        type="search"
        aria-label="Search"
        placeholder="Name, patient ID or accession number"
        value={query.search ?? ''}
        onInput={(event) => updateQuery({ search: event.currentTarget.value })}
      />
      {SELECT_FILTERS.map(([parameter, label, options]) => (
        <select
          key={parameter}
          aria-label={label}
          value={query[parameter] ?? ''}
          onChange={(event) => updateQuery({ [parameter]: event.currentTarget.value })}
        >
          <option value="">{label}: any</option>
          {Object.entries(options).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ))}
      <DateFilter {...props} parameter="from" label="From" />
      <DateFilter {...props} parameter="to" label="to" />
    </div>
  );
}
