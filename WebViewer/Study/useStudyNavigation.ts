/** The active tab and the inspector's target, which the address holds so that a reload returns to them. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Lesion } from '../Api/types.gen.ts';
import { useLatest } from '../Components/hooks.ts';
import { formatLocation, parseTarget, readAddress, updateAddress } from '../Model/address.ts';
import type { Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import type { NavigationTarget, ViewState } from '../Model/viewState.ts';

const TABS = ['Findings', 'Inspect', 'Report'] as const;
export type Tab = (typeof TABS)[number];

interface StudyNavigation {
  activeTab: Tab;
  /** Undefined until the inspector is first opened. */
  target?: NavigationTarget;
  openTab: (tab: Tab) => void;
  openInspector: (target: NavigationTarget) => void;
  recordLocation: (state: ViewState, priorId?: string) => void;
}

/** A target is valid only for its result `version`, because a new result may order its series differently. */
interface Request {
  target: NavigationTarget;
  version: string;
}

function readAddressedTab(): Tab {
  return TABS.find((tab) => tab.toLowerCase() === readAddress().get('tab')) ?? 'Findings';
}

export function findAddressedLesion({ review }: Study): Lesion | undefined {
  const id = readAddress().get('lesion');
  return review.Lesions.find(({ Id }) => Id === id);
}

/** An address that names neither a series nor a lesion opens `defaultLesion`. */
function readAddressedRequest({ result, review, version }: Study, defaultLesion?: Lesion): Request | undefined {
  if (readAddressedTab() !== 'Inspect') return undefined;
  const target = parseTarget(readAddress(), result, review.Lesions);
  if (target.seriesIndex === undefined) target.lesion ??= defaultLesion;
  return { target, version };
}

export function useStudyNavigation(study: Study, selection: LesionSelection): StudyNavigation {
  const { id, version } = study;
  const [activeTab, setActiveTab] = useState(readAddressedTab);
  const [request, setRequest] = useState(() => readAddressedRequest(study, selection.selectedLesion));
  const lastLocation = useRef<{ seriesUid: string; target: NavigationTarget }>(undefined);
  const latest = useLatest({ study, selection });
  const target = useMemo(() => {
    if (!request || request.version === version) return request?.target;
    const { seriesUid, target: lastTarget } = lastLocation.current ?? {};
    const seriesIndex = latest.current.study.result.Series.findIndex(
      (series) => series.SeriesInstanceUID === seriesUid,
    );
    return seriesIndex < 0 ? {} : { ...lastTarget, seriesIndex };
  }, [request, version, latest]);

  const lesionId = activeTab === 'Inspect' ? selection.selectedLesion?.Id : undefined;
  useLayoutEffect(
    () => updateAddress(id, { tab: activeTab === 'Findings' ? undefined : activeTab.toLowerCase(), lesion: lesionId }),
    [id, activeTab, lesionId],
  );
  useEffect(() => {
    function followAddress(): void {
      const newRequest = readAddressedRequest(latest.current.study, latest.current.selection.selectedLesion);
      const lesion = findAddressedLesion(latest.current.study);
      if (lesion) latest.current.selection.selectLesion(lesion.Id);
      if (newRequest) setRequest(newRequest);
      setActiveTab(readAddressedTab());
    }
    addEventListener('hashchange', followAddress);
    return (): void => removeEventListener('hashchange', followAddress);
  }, [latest]);

  function openInspector(newTarget: NavigationTarget): void {
    if (newTarget.lesion) selection.selectLesion(newTarget.lesion.Id);
    setRequest({ target: newTarget, version });
    setActiveTab('Inspect');
  }
  function openTab(tab: Tab): void {
    if (tab === 'Inspect' && !target) openInspector({ lesion: selection.selectedLesion });
    else setActiveTab(tab);
  }
  function recordLocation(state: ViewState, priorId?: string): void {
    const seriesUid = study.result.Series[state.seriesIndex].SeriesInstanceUID;
    lastLocation.current = { seriesUid, target: { point: state.cursor, heading: state.heading, priorId } };
    updateAddress(id, { ...formatLocation(state), prior: priorId });
  }
  return { activeTab, target, openTab, openInspector, recordLocation };
}
