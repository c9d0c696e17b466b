import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Observation, ObservationOrigin } from '../Api/types.gen.ts';
import { useHasAppeared } from '../Components/hooks.ts';
import { formatCm, formatHu, formatMm, formatPosition, formatScore } from '../Model/format.ts';
import { formatSeriesName } from '../Model/result.ts';
import { getFileUrl, type Study } from '../Model/study.ts';

interface Props {
  study: Study;
  observation: Observation;
  /** If false, the thumbnails load only on the screen. The browser's lazy loading starts several cards ahead. */
  isPrefetchEnabled: boolean;
  onInspect: (seriesIndex?: number) => void;
}

/** The label of each thumbnail, by the suffix of its file name. */
const THUMBNAIL_LABELS = { ct: 'Axial CT', view: 'Endoluminal view', height: 'Height map' };
const ORIGIN_LABELS: Record<ObservationOrigin, string> = {
  Candidate: '',
  Reader: 'added by the reader',
  Earlier: 'from an earlier analysis',
  ImagesGone: 'its images are gone',
};

interface MeasurementProps {
  observation: Observation;
  threshold?: number;
}

/** Shows a candidate's score beside `threshold`, which differs between models. Other origins show no score. */
function ScoreValue({ observation: { Score, Origin }, threshold }: MeasurementProps): VNode {
  if (Origin !== 'Candidate' || Score == null || threshold === undefined) return <>–</>;
  return (
    <>
      {formatScore(Score)} <small class="muted">{`${Score < threshold ? '<' : '≥'} ${formatScore(threshold)}`}</small>
    </>
  );
}

function Measurements({ observation, threshold }: MeasurementProps): VNode {
  const values = {
    Diameter: formatMm(observation.DiameterMm),
    Height: formatMm(observation.HeightMm),
    Width: formatMm(observation.WidthMm),
    Volume: observation.VolumeMm3 == null ? '–' : `${Math.round(observation.VolumeMm3)} mm³`,
    Attenuation: formatHu(observation.MeanHu),
    Score: <ScoreValue observation={observation} threshold={threshold} />,
  };
  const tooltips: Record<string, string | undefined> = {
    Width: `${formatMm(observation.MinWidthMm)} to ${formatMm(observation.MaxWidthMm)}`,
    Score: `Marked from ${formatScore(threshold)}`,
  };
  return (
    <dl class="measurements">
      {Object.entries(values).map(([name, value]) => (
        <div key={name} title={tooltips[name]}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Thumbnails({ study, observation, isPrefetchEnabled, onInspect }: Props): VNode {
  const container = useRef<HTMLDivElement>(null);
  const shouldLoad = useHasAppeared(container) || isPrefetchEnabled;
  return (
    <div ref={container} class="thumbnails" onClick={() => onInspect(observation.Series ?? undefined)}>
      {Object.entries(THUMBNAIL_LABELS).map(([suffix, label]) => (
        <img
          key={suffix}
          loading="lazy"
          src={shouldLoad ? getFileUrl(study, `${observation.Files}-${suffix}.png`) : undefined}
          alt={label}
          title={label}
        />
      ))}
    </div>
  );
}

/** The location, thumbnails and measurements of a lesion in one series. */
export function ObservationPanel(props: Props): VNode {
  const { study, observation } = props;
  const { Series: seriesIndex, Files: filePrefix, Segment: segment, DistanceFromAnusMm: distanceMm } = observation;
  const name =
    seriesIndex !== null && seriesIndex < study.result.Series.length
      ? formatSeriesName(study.result, seriesIndex)
      : formatPosition(observation.Position);
  const details = [
    segment !== 'Unknown' && segment?.toLowerCase(),
    distanceMm != null && `${formatCm(distanceMm)} from the anus`,
    ORIGIN_LABELS[observation.Origin],
  ];
  return (
    <section class="observation" aria-label={name}>
      <p>
        <b>{name}</b> <span class="muted">{details.filter(Boolean).join(' · ')}</span>{' '}
        {observation.CutOff && <span class="badge warning">Slices end here: it may be larger</span>}
      </p>
      {filePrefix && <Thumbnails {...props} />}
      <Measurements observation={observation} threshold={study.result.Engine?.Threshold} />
    </section>
  );
}
