import type { VNode } from 'preact';
import type { Row } from '../Api/types.gen.ts';
import { DeliveryBadge } from '../Components/DeliveryBadge.tsx';
import { ReviewBadge, StatusBadge } from '../Components/StatusBadges.tsx';
import { formatCount, formatDate, formatMm, formatPatientName } from '../Model/format.ts';
import { isAnalysisPending } from '../Model/result.ts';

interface Props {
  rows: Row[];
  /** The current value of the `sort` parameter. */
  sort?: string;
  onSort: (sort: string) => void;
  onAnalyze: (row: Row) => void;
}

/** The `sort` value for the first click on each column: names ascend, numbers and dates descend. '' is not sortable. */
const INITIAL_SORT_BY_COLUMN = {
  Patient: 'PatientName',
  'Patient ID': 'PatientID',
  Date: '-StudyDate',
  Study: '',
  Analysis: 'Status',
  Marks: '-Findings',
  Largest: '-LargestFindingMm',
  Warnings: '-Warnings',
  Review: 'Review',
};

function reverseSortOrder(sort: string): string {
  return sort.startsWith('-') ? sort.slice(1) : `-${sort}`;
}

function ColumnHeader({ label, initialSort, sort, onSort }: Props & { label: string; initialSort: string }): VNode {
  if (initialSort === '') return <th>{label}</th>;
  const isSorted = sort === initialSort || sort === reverseSortOrder(initialSort);
  return (
    <th aria-sort={isSorted ? (sort.startsWith('-') ? 'descending' : 'ascending') : undefined}>
      <button class="tertiary" onClick={() => onSort(isSorted ? reverseSortOrder(sort) : initialSort)}>
        {label}
      </button>
    </th>
  );
}

function FindingCount({ row: { Review, Findings, Marks } }: { row: Row }): VNode {
  if (Review.MarksHidden) return <span class="muted">hidden</span>;
  const hasOtherMarkCount = Findings !== null && Marks !== null && Marks !== Findings;
  return (
    <>
      {Findings ?? '–'}
      {hasOtherMarkCount && <span class="muted"> (CAD: {Marks})</span>}
    </>
  );
}

function StudyRow({ row, onAnalyze }: Pick<Props, 'onAnalyze'> & { row: Row }): VNode {
  const studyUrl = `#/studies/${row.ID}`;
  function openStudy(event: MouseEvent): void {
    if (!(event.target as Element).closest('a, button') && getSelection()?.isCollapsed) location.assign(studyUrl);
  }
  return (
    <tr onClick={openStudy}>
      <td>
        <a href={studyUrl}>
          <bdi>{formatPatientName(row)}</bdi>
        </a>
      </td>
      <td>{row.PatientID}</td>
      <td class="numeric">{formatDate(row.StudyDate)}</td>
      <td class="muted">{[row.StudyDescription, row.AccessionNumber].filter(Boolean).join(' · ')}</td>
      <td>
        <StatusBadge row={row} />
        {row.Reason && <p class="muted reason">{row.Reason}</p>}
      </td>
      <td class="numeric">
        <FindingCount row={row} />
      </td>
      <td class="numeric">{formatMm(row.LargestFindingMm)}</td>
      <td>
        {row.Warnings.length > 0 && (
          <span class="badge warning" title={row.Warnings.map((warning) => warning.Message).join('\n')}>
            {formatCount(row.Warnings.length, 'warning')}
          </span>
        )}
      </td>
      <td>
        <ReviewBadge state={row.Review.State} category={row.Review.Category} />{' '}
        {row.Delivery && <DeliveryBadge state={row.Delivery} />}
      </td>
      <td>
        <button class="tertiary" disabled={isAnalysisPending(row.Status)} onClick={() => onAnalyze(row)}>
          Analyse again
        </button>
      </td>
    </tr>
  );
}

export function StudyTable(props: Props): VNode {
  return (
    <table>
      <thead>
        <tr>
          {Object.entries(INITIAL_SORT_BY_COLUMN).map(([label, initialSort]) => (
            <ColumnHeader key={label} {...props} label={label} initialSort={initialSort} />
          ))}
          <th />
        </tr>
      </thead>
      <tbody>
        {props.rows.map((row) => (
          <StudyRow key={row.ID} row={row} onAnalyze={props.onAnalyze} />
        ))}
      </tbody>
    </table>
  );
}
