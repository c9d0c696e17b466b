import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Lesion, Observation } from '../Api/types.gen.ts';
import { ColonOverview } from '../Components/ColonOverview.tsx';
import { DecisionBadge, DecisionButtons } from '../Components/Decisions.tsx';
import { MoreLesionsButton } from '../Components/MoreLesionsButton.tsx';
import { CoveragePanel } from '../Coverage/CoveragePanel.tsx';
import { formatCm, formatHu, formatMm } from '../Model/format.ts';
import { findObservation, formatLesionName, formatLesionSummary, getLesionClass } from '../Model/lesion.ts';
import { moveAlongCenterline } from '../Model/viewState.ts';
import { BookmarkButton, BookmarkList } from './Bookmarks.tsx';
import { CenterlineDialog } from './CenterlineDialog.tsx';
import type { Reading } from './useReading.ts';
import type { Scene } from './useScene.ts';

function formatMeasurements({ DiameterMm, HeightMm, MeanHu, DistanceFromAnusMm }: Observation): string {
  return `Here ${formatMm(DiameterMm)}, ${formatMm(HeightMm)} high, ${formatHu(MeanHu)}, ${formatCm(DistanceFromAnusMm)} from the anus`;
}

function LesionItem({ scene, lesion }: { scene: Scene; lesion: Lesion }): VNode {
  const { selection } = scene;
  const element = useRef<HTMLElement>(null);
  const isSelected = lesion === selection.selectedLesion;
  const observation = findObservation(lesion, scene.viewState.seriesIndex);
  useEffect(() => void (isSelected && element.current?.scrollIntoView({ block: 'nearest' })), [isSelected]);
  return (
    <article
      ref={element}
      class={`lesion-item ${getLesionClass(lesion)}`}
      aria-label={formatLesionName(lesion)}
      aria-current={isSelected}
      onClick={() => selection.selectLesion(lesion.Id)}
    >
      <span class="lesion-number">{lesion.Number}</span>
      <span>{formatLesionSummary(lesion)}</span>
      {isSelected && (
        <div class="stack">
          <p class="muted">
            {observation ? formatMeasurements(observation) : 'Not seen in this position'}{' '}
            {lesion.Decision === 'Rejected' && <DecisionBadge lesion={lesion} />}
          </p>
          <DecisionButtons lesion={lesion} selection={selection} />
        </div>
      )}
    </article>
  );
}

/** It shows the series of `reading.currentScene`. */
export function Sidebar({ reading }: { reading: Reading }): VNode {
  const { study, selection, currentScene: scene } = reading;
  const colon = scene.source.colons?.get(scene.viewState.seriesIndex);
  const [isCorrecting, setCorrecting] = useState(false);
  return (
    <aside class="stack">
      {colon && (
        <ColonOverview
          study={study}
          selection={selection}
          seriesIndex={scene.viewState.seriesIndex}
          colon={colon}
          camera={scene.camera}
          onPick={(distanceMm) =>
            scene.updateViewState((state) => moveAlongCenterline(state, scene.navigation, distanceMm))
          }
        />
      )}
      {colon && reading.layout.name !== 'Unfolded' && (
        <CoveragePanel study={study} seriesIndex={scene.viewState.seriesIndex} onPick={reading.showWallPoint} />
      )}
      <div class="toolbar">
        <BookmarkButton scene={scene} />
        {(colon ?? study.review.CenterlineCorrections.at(0)) && (
          <button
            title="Exclude small bowel, reconnect a piece, or move a segment boundary"
            onClick={() => setCorrecting(true)}
          >
            Correct centreline
          </button>
        )}
      </div>
      <div class="lesion-list">
        {selection.visibleLesions.map((lesion) => (
          <LesionItem key={lesion.Id} scene={scene} lesion={lesion} />
        ))}
        <MoreLesionsButton study={study} selection={selection} />
        <BookmarkList reading={reading} />
      </div>
      {isCorrecting && <CenterlineDialog reading={reading} onClose={() => setCorrecting(false)} />}
    </aside>
  );
}
