import { useLayoutEffect, useState } from 'preact/hooks';
import { getJson, isTransientError } from '../Api/http.ts';
import type { FindingFile, Lesion, Observation } from '../Api/types.gen.ts';
import { RETRY_DELAY_MS, useForceUpdate } from '../Components/hooks.ts';
import { filterObservations } from '../Model/lesion.ts';
import { decodeLesionMask, type LesionMask } from '../Model/lesionMask.ts';
import { isSameLesion, type Source } from '../Model/linkedViews.ts';
import { getFilePath } from '../Model/study.ts';
import { findLesionAtCursor, type ViewState } from '../Model/viewState.ts';

/** An observation in the displayed series. `finding` and `mask` are undefined until its JSON file has loaded. */
export interface Mark {
  lesion: Lesion;
  observation: Observation;
  isSelected: boolean;
  finding?: FindingFile;
  mask?: LesionMask;
}

/** The gap between a lesion and its ring, so that the ring does not cover the lesion. */
const RING_MARGIN_MM = 4;

export function computeRingRadiusMm({ observation }: Mark): number {
  return observation.DiameterMm / 2 + RING_MARGIN_MM;
}

/**
 * Returns the marks of `lesions` in the series of `state`. In a prior study, the selected mark is the one at the cursor,
 * or else the one paired with `selectedLesion`.
 */
export function useMarks(source: Source, state: ViewState, lesions: Lesion[], selectedLesion?: Lesion): Mark[] {
  const [fileCache] = useState(() => new Map<string, Pick<Mark, 'finding' | 'mask'>>());
  const forceUpdate = useForceUpdate();
  const selected = (source.isPrior && findLesionAtCursor(state, lesions)) || selectedLesion;
  const getPath = ({ Files }: Observation): string =>
    Files === null ? '' : getFilePath(source.study, `${Files}.json`);
  const marks = lesions.flatMap((lesion) =>
    filterObservations(lesion, state.seriesIndex).map((observation) => ({
      lesion,
      observation,
      isSelected: selected !== undefined && isSameLesion(lesion, selected),
      ...fileCache.get(getPath(observation)),
    })),
  );

  useLayoutEffect(() => {
    for (const path of marks.map((mark) => getPath(mark.observation))) {
      if (path === '' || fileCache.has(path)) continue;
      fileCache.set(path, {});
      getJson<FindingFile>(path).then(
        (finding) => {
          fileCache.set(path, { finding, mask: decodeLesionMask(finding) });
          forceUpdate();
        },
        // Until the file loads, the mark is drawn as a ring without a contour.
        (error) => isTransientError(error) && setTimeout(() => fileCache.delete(path) && forceUpdate(), RETRY_DELAY_MS),
      );
    }
  });
  return marks;
}
