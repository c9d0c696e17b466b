import './card.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CorrectableField, Lesion } from '../Api/types.gen.ts';
import { DecisionBadge, DecisionButtons } from '../Components/Decisions.tsx';
import { formatEnumName } from '../Components/EnumSelect.tsx';
import { formatDate, formatMm } from '../Model/format.ts';
import { findObservation, formatLesionName, formatLesionSummary, getLesionClass } from '../Model/lesion.ts';
import { formatSeriesName, getAnalyzedSeriesIndices } from '../Model/result.ts';
import type { Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import { ObservationPanel } from './ObservationPanel.tsx';

interface Props {
  study: Study;
  selection: LesionSelection;
  lesion: Lesion;
  /** Opens the inspector on `lesion`, in series `seriesIndex` if that is given. */
  onInspect: (seriesIndex?: number) => void;
  /** False while another tab is displayed. */
  isActive: boolean;
}

const FIELD_LABELS: Record<CorrectableField, string> = { DiameterMm: 'size', Morphology: 'shape', Segment: 'segment' };

/** Lets the reader choose between the accepted size and that of a later analysis. */
function RemeasurementNotice({ selection, lesion }: Pick<Props, 'selection' | 'lesion'>): VNode | null {
  if (lesion.RemeasuredDiameterMm === null) return null;
  const setDiameter = (DiameterMm: number | null): void =>
    selection.updateLesion(lesion, { Action: 'Correct', DiameterMm });
  return (
    <>
      <span class="badge warning">A new analysis measures {formatMm(lesion.RemeasuredDiameterMm)}</span>
      <button onClick={() => setDiameter(null)}>Use the new size</button>
      <button onClick={() => setDiameter(lesion.DiameterMm)}>Keep {formatMm(lesion.DiameterMm)}</button>
    </>
  );
}

function LesionAnnotations({ study, selection, lesion }: Props): VNode {
  const suggestedMatch = study.review.Lesions.find((other) => other.Id === lesion.SuggestedJoin);
  const prior = lesion.Prior;
  return (
    <>
      {lesion.CountsAsMm && <span class="badge info">Counts as {lesion.CountsAsMm} mm</span>}
      {lesion.Corrected.length > 0 && (
        <span class="badge info">Corrected: {lesion.Corrected.map((field) => FIELD_LABELS[field]).join(', ')}</span>
      )}
      {lesion.Benign && <span class="badge info">Benign: {formatEnumName(lesion.Benign).toLowerCase()}</span>}
      {lesion.Flexure && <span class="badge">{lesion.Flexure} flexure</span>}
      {lesion.Confidence && <span class="badge">{lesion.Confidence} confidence</span>}
      {prior && (
        <span class={`badge ${prior.Grown ? 'error' : ''}`}>
          {prior.Grown ? 'Grown from' : 'Was'} {formatMm(prior.DiameterMm)} on {formatDate(prior.StudyDate)}
        </span>
      )}
      {lesion.UnavailablePriors.map(({ Id, StudyDate }) => (
        <span key={Id} class="badge warning">
          The paired lesion of {formatDate(StudyDate)} is no longer available
        </span>
      ))}
      <RemeasurementNotice selection={selection} lesion={lesion} />
      {suggestedMatch && (
        <button
          class="tertiary"
          onClick={() => selection.updateLesion(lesion, { Action: 'Join', Other: suggestedMatch.Id })}
        >
          Probably the same as {formatLesionName(suggestedMatch).toLowerCase()}: join
        </button>
      )}
      {suggestedMatch && lesion.Decision === 'Accepted' && (
        <button
          class="tertiary"
          onClick={() => selection.updateLesion(lesion, { Action: 'Distinguish', Other: suggestedMatch.Id })}
        >
          Keep separate
        </button>
      )}
    </>
  );
}

/** Gives each analyzed series the same column in every card, and appends the remaining observations after them. */
function ObservationColumns({ study, selection, lesion, onInspect }: Props): VNode {
  // Until the reader selects a lesion, the first screen has the network to itself.
  const panelProps = { study, onInspect, isPrefetchEnabled: selection.selectionCount > 0 };
  const seriesIndices = lesion.Sightings.length > 0 ? getAnalyzedSeriesIndices(study.result) : [];
  const columnObservations = seriesIndices.map((seriesIndex) => findObservation(lesion, seriesIndex));
  const otherObservations = lesion.Sightings.filter((observation) => !columnObservations.includes(observation));
  return (
    <div class="observations">
      {seriesIndices.map((seriesIndex, column) => {
        const observation = columnObservations[column];
        if (observation) return <ObservationPanel key={seriesIndex} {...panelProps} observation={observation} />;
        return (
          <div key={seriesIndex} class="observation unmatched">
            <p class="muted">No match in {formatSeriesName(study.result, seriesIndex).toLowerCase()}</p>
            <button onClick={() => onInspect(seriesIndex)}>Look at the same place</button>
          </div>
        );
      })}
      {otherObservations.map((observation) => (
        <ObservationPanel key={observation.Id} {...panelProps} observation={observation} />
      ))}
    </div>
  );
}

export function LesionCard(props: Props): VNode {
  const { selection, lesion, onInspect, isActive } = props;
  const card = useRef<HTMLElement>(null);
  const isSelected = selection.selectedLesion === lesion;
  useLayoutEffect(() => {
    if (isActive && isSelected && selection.selectionCount > 0) card.current?.scrollIntoView({ block: 'nearest' });
  }, [isActive, isSelected, selection.selectionCount]);

  return (
    <article
      ref={card}
      class={`card panel ${getLesionClass(lesion)}`}
      aria-label={formatLesionName(lesion)}
      aria-current={isSelected}
      onClick={() => selection.selectLesion(lesion.Id)}
    >
      <header class="row">
        <span class="lesion-number">{lesion.Number}</span>
        <h3>{formatLesionSummary(lesion)}</h3>
        <DecisionBadge lesion={lesion} />
        <LesionAnnotations {...props} />
        <span class="align-end" />
        <DecisionButtons lesion={lesion} selection={selection} />
        <button title="Key: I" disabled={lesion.Sightings.length === 0} onClick={() => onInspect()}>
          Inspect
        </button>
      </header>
      <ObservationColumns {...props} />
    </article>
  );
}
