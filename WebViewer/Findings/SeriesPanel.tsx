import type { VNode } from 'preact';
import type { ColonFile, ColonSummary, Distension } from '../Api/types.gen.ts';
import { ColonOverview } from '../Components/ColonOverview.tsx';
import type { Severity } from '../Components/Notice.tsx';
import { STATUS_LABELS } from '../Components/StatusBadges.tsx';
import { formatCm } from '../Model/format.ts';
import { formatSeriesName } from '../Model/result.ts';
import type { Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';

interface Props {
  study: Study;
  selection: LesionSelection;
  seriesIndex: number;
  colon?: ColonFile;
  /** Opens the inspector on this series, at `distanceMm` from the anus if that is given. */
  onInspect: (distanceMm?: number) => void;
}

const DISTENSION_SEVERITIES: Partial<Record<Distension, Severity>> = {
  Poor: 'warning',
  Collapsed: 'error',
  Unknown: 'warning',
};

function SegmentLegend({ summary, colors }: { summary: ColonSummary; colors: ColonFile['SegmentColors'] }): VNode {
  return (
    <ul class="legend">
      {summary.Segments.map(({ Name, LengthMm, DiameterMm, Distension }) => (
        <li
          key={Name}
          title={`${formatCm(LengthMm)} long, ${Math.round(DiameterMm ?? 0)} mm wide. Distension: ${Distension.toLowerCase()}`}
        >
          <i style={{ background: colors[Name] }} />
          {Name}
          {Distension in DISTENSION_SEVERITIES && (
            <span class={`badge ${DISTENSION_SEVERITIES[Distension]}`}>
              {Distension === 'Unknown' ? 'not seen' : Distension.toLowerCase()}
            </span>
          )}
        </li>
      ))}
      <li class="colon-length">{summary.LengthMm ? `${formatCm(summary.LengthMm)} long` : 'No centreline'}</li>
      <li>{(summary.GasMl / 1000).toFixed(1)} L of gas</li>
      {summary.FluidMl > 0 && <li>{Math.round(summary.FluidMl)} mL fluid</li>}
    </ul>
  );
}

/** The colon overview of an analyzed series, or the status of any other series. */
export function SeriesPanel({ study, selection, seriesIndex, colon, onInspect }: Props): VNode {
  const series = study.result.Series[seriesIndex];
  const name = formatSeriesName(study.result, seriesIndex);
  return (
    <section class="series panel" aria-label={name}>
      <header class="row">
        <h2>{name}</h2>
        {!series.Colon && <span class="muted">{STATUS_LABELS[series.Status]}</span>}
        <button class="align-end" onClick={() => onInspect()}>
          {colon?.Centreline.length ? 'Fly through' : 'Show images'}
        </button>
      </header>
      {series.Status === 'Skipped' && <p class="muted">{series.Reason}</p>}
      {colon && (
        <ColonOverview study={study} selection={selection} seriesIndex={seriesIndex} colon={colon} onPick={onInspect} />
      )}
      {colon && series.Colon && <SegmentLegend summary={series.Colon} colors={colon.SegmentColors} />}
    </section>
  );
}
