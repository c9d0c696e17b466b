import type { VNode } from 'preact';
import type { Lesion, Result } from '../Api/types.gen.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatDate } from '../Model/format.ts';
import { findPairedLesion, formatLesionName, formatLesionWithLocation } from '../Model/lesion.ts';
import { getAnalyzedSeriesIndices } from '../Model/result.ts';
import type { Study } from '../Model/study.ts';
import type { NavigationTarget } from '../Model/viewState.ts';

interface Props {
  study: Study;
  openInspector: (target: NavigationTarget) => void;
}

/** Returns the distance from the anus of `priorLesion` in a series of `result`, preferably in the same position. */
function findCurrentLocation(result: Result, priorLesion: Lesion): NavigationTarget | undefined {
  const targets = priorLesion.Sightings.flatMap(({ Position, DistanceFromAnusMm: distanceMm }) =>
    getAnalyzedSeriesIndices(result).flatMap((seriesIndex) => {
      const isSamePosition = result.Series[seriesIndex].Position === Position;
      return distanceMm == null ? [] : [{ seriesIndex, distanceMm, isSamePosition }];
    }),
  );
  return targets.find(({ isSamePosition }) => isSamePosition) ?? targets[0];
}

function PriorLesionItem({ study, openInspector, priorLesion }: Props & { priorLesion: Lesion }): VNode {
  const pairedLesion = findPairedLesion(study.review, priorLesion);
  const target = findCurrentLocation(study.result, priorLesion);
  return (
    <li class="row">
      {formatLesionWithLocation(priorLesion)}
      <span class="muted">
        {pairedLesion ? `is today's ${formatLesionName(pairedLesion).toLowerCase()}` : 'not paired yet'}
      </span>
      {target && !pairedLesion && (
        <button
          title="The same distance from the anus: look nearby too"
          onClick={() => openInspector({ ...target, priorId: study.review.Priors[0].Study })}
        >
          Look there
        </button>
      )}
    </li>
  );
}

/** Lists the lesions of the latest prior study, so that the reader checks their locations even without a new mark. */
export function PriorLesionsNotice(props: Props): VNode | null {
  const prior = props.study.review.Priors.at(0);
  if (!prior?.Lesions.length) return null;
  return (
    <Notice severity="info">
      <p>
        <b>Found on {formatDate(prior.StudyDate)}</b>{' '}
        <span class="muted">Pair them with today's lesions under Report.</span>
      </p>
      <ul class="prior-lesion-list">
        {prior.Lesions.map((priorLesion) => (
          <PriorLesionItem key={priorLesion.Id} {...props} priorLesion={priorLesion} />
        ))}
      </ul>
    </Notice>
  );
}
