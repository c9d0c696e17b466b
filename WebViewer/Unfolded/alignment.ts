/** Scrolls the strips of several positions together. A `position` is the scroll offset that they share, in columns. */
import type { Correspondence } from '../Api/types.gen.ts';
import type { UnfoldedColumn } from '../Api/unfoldedFile.ts';
import { clamp } from '../Geometry/vector.ts';
import { mapDistance } from '../Model/centerline.ts';

/** The strips agree exactly at this interval along the centerline, and move steadily in between. */
const KNOT_INTERVAL_MM = 20;

export interface AlignedSeries {
  seriesIndex: number;
  columns: UnfoldedColumn[];
}

export interface Alignment {
  maxPosition: number;
  /** Returns the column of strip `stripIndex` that is at the center at `position`. */
  getColumn: (stripIndex: number, position: number) => number;
  findPosition: (stripIndex: number, column: number) => number;
}

/** Returns the first of `columns` at or beyond `distanceMm`, or the last one. */
export function findColumn(columns: UnfoldedColumn[], distanceMm: number): number {
  const index = columns.findIndex((column) => column.distanceMm >= distanceMm);
  return index >= 0 ? index : columns.length - 1;
}

function getLengthMm(columns: UnfoldedColumn[]): number {
  return columns.findLast(({ distanceMm }) => distanceMm < Infinity)?.distanceMm ?? 0;
}

/** Evaluates the piecewise linear function through the ascending `inputs` and their `outputs`. */
function interpolateKnots(inputs: number[], outputs: number[], input: number): number {
  const lastIndex = inputs.findLastIndex((knot) => knot <= input);
  const i = clamp(lastIndex, 0, inputs.length - 2);
  return (
    outputs[i] + clamp((input - inputs[i]) / (inputs[i + 1] - inputs[i] || 1), 0, 1) * (outputs[i + 1] - outputs[i])
  );
}

/**
 * The position advances with whichever strip is longer at each place, so none moves faster than the scroll speed, and
 * where one position is collapsed it waits for the other.
 */
export function alignStrips(strips: AlignedSeries[], correspondences: Correspondence[]): Alignment {
  const [first] = strips;
  const lengthMm = getLengthMm(first.columns);
  const distancesMm = Array.from({ length: lengthMm / KNOT_INTERVAL_MM }, (_, i) => (i + 1) * KNOT_INTERVAL_MM);
  const knots = strips.map(({ seriesIndex, columns }) => {
    const ratio = getLengthMm(columns) / lengthMm;
    const innerKnots = distancesMm.map((distanceMm) => {
      const isMapped = seriesIndex !== first.seriesIndex;
      const mappedMm = isMapped ? mapDistance(correspondences, first.seriesIndex, seriesIndex, distanceMm) : undefined;
      return findColumn(columns, mappedMm ?? distanceMm * ratio);
    });
    return [0, ...innerKnots, columns.length - 1];
  });
  const positions = [0];
  for (let i = 1; i < knots[0].length; i++)
    positions.push(positions[i - 1] + Math.max(...knots.map((columns) => columns[i] - columns[i - 1]), 0));
  return {
    maxPosition: positions.at(-1)!,
    getColumn: (stripIndex, position) => interpolateKnots(positions, knots[stripIndex], position),
    findPosition: (stripIndex, column) => interpolateKnots(knots[stripIndex], positions, column),
  };
}
