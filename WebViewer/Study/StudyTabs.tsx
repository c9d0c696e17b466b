import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useAsyncValue, useShortcuts } from '../Components/hooks.ts';
import { createLazyComponent } from '../Components/lazyComponent.tsx';
import { Notice } from '../Components/Notice.tsx';
import { FindingsTab } from '../Findings/FindingsTab.tsx';
import { RecordsButtons } from '../Findings/RecordsButtons.tsx';
import { loadColonFiles, type Study } from '../Model/study.ts';
import { type LesionSelection, useLesionSelection } from '../Model/useLesionSelection.ts';
import { AnalysisProgress } from './AnalysisProgress.tsx';
import { LesionDialog } from './LesionDialog.tsx';
import { ReviewConflicts } from './ReviewConflicts.tsx';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { ReviewStatus, StudyBar } from './StudyBar.tsx';
import { findAddressedLesion, type Tab, useStudyNavigation } from './useStudyNavigation.ts';

const InspectTab = createLazyComponent(async () => (await import('../Inspect/InspectTab.tsx')).InspectTab);
const ReportTab = createLazyComponent(async () => (await import('../Report/ReportTab.tsx')).ReportTab);

const TAB_KEYS: Record<Tab, string> = { Findings: 'F', Inspect: 'I', Report: 'S' };

function UndoButton({ study, selection }: { study: Study; selection: LesionSelection }): VNode {
  const step = study.session.history.steps.undo.at(-1);
  useShortcuts(true, { u: (event) => event.repeat || selection.reverseLastStep(event.shiftKey ? 'redo' : 'undo') });
  return (
    <button
      class="tertiary"
      title={`Undo${step ? `: ${step.description}` : ''}. Key: U`}
      disabled={!step}
      onClick={() => selection.reverseLastStep('undo')}
    >
      Undo
    </button>
  );
}

function TabList({ activeTab, onSelect }: { activeTab: Tab; onSelect: (tab: Tab) => void }): VNode {
  useShortcuts(
    true,
    Object.fromEntries(
      Object.entries(TAB_KEYS).map(([tab, key]) => [key.toLowerCase(), (): void => onSelect(tab as Tab)]),
    ),
  );
  return (
    <nav role="tablist">
      {Object.entries(TAB_KEYS).map(([tab, key]) => (
        <button
          key={tab}
          role="tab"
          title={`Key: ${key}`}
          aria-selected={activeTab === tab}
          onClick={() => onSelect(tab as Tab)}
        >
          {tab}
        </button>
      ))}
    </nav>
  );
}

export function StudyTabs({ study, reloadResult }: { study: Study; reloadResult: () => void }): VNode {
  const selection = useLesionSelection(study, findAddressedLesion(study));
  const colons = useAsyncValue(study.version, () => loadColonFiles(study));
  const { activeTab, target, openTab, openInspector, recordLocation } = useStudyNavigation(study, selection);
  // The report tab stays mounted once opened, so that it retains the state of the signing form.
  const wasReportOpened = useRef(false);
  wasReportOpened.current ||= activeTab === 'Report';
  const [isHelpOpen, setHelpOpen] = useState(false);

  useShortcuts(true, { '?': () => setHelpOpen(true) });
  useShortcuts(activeTab !== 'Report', {
    n: () => selection.selectAdjacentLesion(1),
    p: () => selection.selectAdjacentLesion(-1),
    m: selection.toggleMoreLesions,
  });
  const tabProps = { study, selection, colons: colons.value };

  return (
    <>
      <StudyBar row={study.result.Study}>
        {study.session.hasBlockedDraft && (
          <button class="badge error" onClick={() => openTab('Report')}>
            Text not saved
          </button>
        )}
        <ReviewStatus study={study} onWarningsClick={() => openTab('Findings')} />
        <TabList activeTab={activeTab} onSelect={openTab} />
        <UndoButton study={study} selection={selection} />
        <RecordsButtons study={study} />
        <button class="tertiary" title="Key: ?" onClick={() => setHelpOpen(true)}>
          Keys
        </button>
      </StudyBar>
      {activeTab !== 'Inspect' && <AnalysisProgress row={study.result.Study} reloadResult={reloadResult} />}
      <ReviewConflicts study={study} />
      <Notice severity="error">{colons.error}</Notice>
      <div class="tab" hidden={activeTab !== 'Findings'}>
        <FindingsTab {...tabProps} openInspector={openInspector} isActive={activeTab === 'Findings'} />
      </div>
      <div class="tab" hidden={activeTab !== 'Inspect'}>
        {target && (colons.value ?? colons.error) ? (
          <InspectTab
            key={`${study.version}/${Boolean(colons.value)}`}
            {...tabProps}
            target={target}
            isActive={activeTab === 'Inspect'}
            onLocationChange={recordLocation}
          />
        ) : (
          <p class="placeholder">Loading…</p>
        )}
      </div>
      <div class="tab" hidden={activeTab !== 'Report'}>
        {wasReportOpened.current && <ReportTab study={study} />}
      </div>
      <LesionDialog study={study} selection={selection} />
      {isHelpOpen && <ShortcutsDialog onClose={() => setHelpOpen(false)} />}
    </>
  );
}
