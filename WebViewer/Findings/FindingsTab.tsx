import './findings.css';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Lesion, Result } from '../Api/types.gen.ts';
import { useShortcuts } from '../Components/hooks.ts';
import { ExcludedPriorsNotice } from '../Components/ExcludedPriorsNotice.tsx';
import { MoreLesionsButton } from '../Components/MoreLesionsButton.tsx';
import { isCenterInside, useLesionShortcuts } from '../Components/useLesionShortcuts.ts';
import { collectAnalysisMessages, getAnalyzedSeriesIndices, isAnalysisPending } from '../Model/result.ts';
import type { ColonFiles, Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import type { NavigationTarget } from '../Model/viewState.ts';
import { AnalysisMessages } from './AnalysisMessages.tsx';
import { LesionCard } from './LesionCard.tsx';
import { PriorLesionsNotice } from './PriorLesionsNotice.tsx';
import { SeriesPanel } from './SeriesPanel.tsx';

interface Props {
  study: Study;
  selection: LesionSelection;
  colons?: ColonFiles;
  openInspector: (target: NavigationTarget) => void;
  /** False while another tab is displayed. */
  isActive: boolean;
}

function NoMarksMessage({ result }: { result: Result }): VNode | null {
  if (result.Series.some((series) => isAnalysisPending(series.Status))) return null;
  const { failures, warnings } = collectAnalysisMessages(result);
  const hasMessages = failures.length + warnings.length > 0;
  let text = hasMessages ? 'No marks in what could be searched. See the warnings above.' : 'No marks.';
  if (getAnalyzedSeriesIndices(result).length === 0)
    text = 'Nothing was searched. The images can still be read by hand.';
  return <p class="panel empty-state">{text}</p>;
}

/** The second test is for a card that is taller than `cardList`. */
function isSelectedCardOnScreen(cardList: Element): boolean {
  const card = cardList.querySelector('.card[aria-current=true]');
  return card !== null && (isCenterInside(card, cardList) || isCenterInside(cardList, card));
}

export function FindingsTab({ study, selection, colons, openInspector, isActive }: Props): VNode {
  useShortcuts(isActive, {
    ArrowDown: () => selection.selectAdjacentLesion(1),
    ArrowUp: () => selection.selectAdjacentLesion(-1),
  });
  const cardList = useRef<HTMLElement>(null);
  useLesionShortcuts(study, selection, isActive, () => isSelectedCardOnScreen(cardList.current!));
  const renderCard = (lesion: Lesion): VNode => (
    <LesionCard
      key={lesion.Id}
      study={study}
      selection={selection}
      lesion={lesion}
      isActive={isActive}
      onInspect={(seriesIndex) => openInspector({ lesion, seriesIndex })}
    />
  );
  const getSortKey = (seriesIndex: number): number => Number(study.result.Series[seriesIndex].Status === 'Skipped');
  const seriesIndices = [...study.result.Series.keys()].sort((a, b) => getSortKey(a) - getSortKey(b));

  return (
    <div class="findings">
      <aside class="stack">
        {seriesIndices.map((seriesIndex) => (
          <SeriesPanel
            key={seriesIndex}
            study={study}
            selection={selection}
            seriesIndex={seriesIndex}
            colon={colons?.get(seriesIndex)}
            onInspect={(distanceMm) => openInspector({ seriesIndex, distanceMm })}
          />
        ))}
      </aside>
      <main ref={cardList} class="stack">
        <AnalysisMessages result={study.result} />
        <ExcludedPriorsNotice review={study.review} />
        <PriorLesionsNotice study={study} openInspector={openInspector} />
        {!study.review.MarksHidden && selection.numberedLesions.length === 0 && (
          <NoMarksMessage result={study.result} />
        )}
        {selection.numberedLesions.map(renderCard)}
        <MoreLesionsButton study={study} selection={selection} />
        {selection.unmarkedVisible && selection.unmarkedLesions.map(renderCard)}
        <p class="muted disclaimer">
          Scores only rank candidates: a low one does not rule out a polyp. Marks are a computer's suggestions, not a
          diagnosis. This is research software, not a certified medical device.
        </p>
      </main>
    </div>
  );
}
