/** The stretches of a strip that are labeled: its segments, and the colon that could not be unfolded. */
import type { CenterlinePoint, ColonFile } from '../Api/types.gen.ts';
import type { UnfoldedColumn } from '../Api/unfoldedFile.ts';
import { formatCm } from '../Model/format.ts';
import { findColumn } from './alignment.ts';

const TICK_INTERVAL_MM = 50;
const MIN_REPORTED_GAP_MM = 10;
const OFF_CENTERLINE_COLOR = '#808080';

export interface Stretch {
  firstColumn: number;
  lastColumn: number;
  text: string;
  color?: string;
}

export interface StripLabels {
  segments: Stretch[];
  gaps: Stretch[];
  ticks: { column: number; text: string }[];
}

/** Returns the first and the last point of each run of `centerline` in which `getKey` is constant. */
function findRuns(centerline: CenterlinePoint[], getKey: (point: CenterlinePoint) => unknown): CenterlinePoint[][] {
  const runs: CenterlinePoint[][] = [];
  for (const point of centerline) {
    const run = runs.at(-1);
    if (run) run[1] = point;
    if (!run || getKey(run[0]) !== getKey(point)) runs.push([point, point]);
  }
  return runs;
}

export function createStripLabels(columns: UnfoldedColumn[], colon: ColonFile): StripLabels {
  const { Centreline: centerline, SegmentColors: colors } = colon;
  const segments: Stretch[] = findRuns(centerline, ({ Segment }) => Segment).map(([first, last], index, runs) => ({
    firstColumn: findColumn(columns, first.DistanceMm),
    lastColumn: findColumn(columns, index + 1 < runs.length ? last.DistanceMm : Infinity),
    text: first.Segment === 'Unknown' ? 'Segment unknown' : first.Segment,
    color: colors[first.Segment],
  }));
  const lastColumn = columns.length - 1;
  if (columns[lastColumn].distanceMm === Infinity) {
    const firstColumn = findColumn(columns, Infinity);
    segments.push({ firstColumn, lastColumn, text: 'Off the centreline', color: OFF_CENTERLINE_COLOR });
  }
  const gaps = findRuns(centerline, ({ Gap }) => Gap)
    .filter(([first]) => first.Gap)
    .map(([first, last]) => {
      const column = findColumn(columns, (first.DistanceMm + last.DistanceMm) / 2);
      const lengthMm = Math.max(last.DistanceMm - first.DistanceMm, MIN_REPORTED_GAP_MM);
      return { firstColumn: column, lastColumn: column, text: `${formatCm(lengthMm)} collapsed or not scanned` };
    });
  const ticks = centerline
    .filter(({ DistanceMm, Gap }) => !Gap && DistanceMm > 0 && DistanceMm % TICK_INTERVAL_MM === 0)
    .map(({ DistanceMm }) => ({ column: findColumn(columns, DistanceMm), text: formatCm(DistanceMm) }));
  return { segments, gaps, ticks };
}
