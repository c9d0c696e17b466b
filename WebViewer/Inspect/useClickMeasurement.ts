import { useCallback, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { getErrorMessage, postJson } from '../Api/http.ts';
import type { Measurement, MeasureRequest } from '../Api/types.gen.ts';
import type { Vec3 } from '../Geometry/vector.ts';
import type { Study } from '../Model/study.ts';

/** The add tool's last click. It is in progress while it has neither `measurement` nor `error`. */
export interface Click {
  point: Vec3;
  measurement?: Measurement;
  error?: string;
}

export interface ClickMeasurement {
  click?: Click;
  /** Replaces `click`. It does not change the review. */
  measureAtPoint: (point: Vec3) => void;
  discardClick: () => void;
}

/** Measures in the series `seriesIndex`. The click is discarded when `resetKey` changes. */
export function useClickMeasurement(study: Study, seriesIndex: number, resetKey: string): ClickMeasurement {
  const [click, setClick] = useState<Click>();
  const latestRequest = useRef<MeasureRequest>(undefined);
  const discardClick = useCallback((): void => {
    latestRequest.current = undefined;
    setClick(undefined);
  }, []);
  useLayoutEffect(() => discardClick, [discardClick, resetKey]);

  async function measureAtPoint(point: Vec3): Promise<void> {
    const request = (latestRequest.current = { Series: seriesIndex, Point: point });
    setClick({ point });
    const outcome = await postJson<Measurement>(`studies/${study.id}/review/measure`, request).then(
      (measurement) => ({ measurement }),
      (cause) => ({ error: getErrorMessage(cause) }),
    );
    if (latestRequest.current === request) setClick({ point, ...outcome });
  }
  return { click, measureAtPoint: (point) => void measureAtPoint(point), discardClick };
}
