import { useCallback, useLayoutEffect, useState } from 'preact/hooks';
import { getLesionAxes, type LineSegment } from '../Model/calipers.ts';
import type { ViewName } from './layouts.ts';
import type { Mark } from './useMarks.ts';

/** A ruler, a pair of calipers, or a circular ROI with its center at `from` and its edge at `to`. */
export interface Drawing extends LineSegment {
  /** The view that shows it. Calipers have none: they appear in each view that contains them. */
  view?: ViewName;
}

export interface DrawingState {
  drawing?: Drawing;
  setDrawing: (drawing?: Drawing) => void;
  /** The time of the last call of `setDrawing`. Undefined while `drawing` is a lesion's unchanged calipers. */
  drawingTimeMs?: number;
  /** True while a pane displays `drawing`, or the measurement of a click. Only then is its size offered. */
  isMeasurementOnScreen: boolean;
  /** A pane calls this when it starts to display a measurement, and the result when it stops. */
  registerMeasurement: () => () => void;
}

/** The drawing is discarded when `resetKey` changes. Until the reader draws, it is the diameter of `caliperMark`. */
export function useDrawing(resetKey: string, caliperMark?: Mark): DrawingState {
  const [edit, setEdit] = useState<{ drawing: Drawing; timeMs: number }>();
  const [paneCount, setPaneCount] = useState(0);
  const observation = caliperMark?.observation;
  useLayoutEffect(() => setEdit(undefined), [resetKey, observation?.Id]);
  const registerMeasurement = useCallback(() => {
    setPaneCount((count) => count + 1);
    return (): void => setPaneCount((count) => count - 1);
  }, []);
  return {
    drawing: edit?.drawing ?? (observation && getLesionAxes(observation)),
    setDrawing: (drawing) => setEdit(drawing && { drawing, timeMs: performance.now() }),
    drawingTimeMs: edit?.timeMs,
    isMeasurementOnScreen: paneCount > 0,
    registerMeasurement,
  };
}
