/** The state of the inspector: the layout, the display settings, and the Scene of each side. */
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useForceUpdate, useLatest } from '../Components/hooks.ts';
import type { PickHandler } from '../Coverage/CoveragePanel.tsx';
import { createOrbitCamera } from '../Geometry/camera.ts';
import { createSource, LinkedViews, type Source } from '../Model/linkedViews.ts';
import { getViewableSeriesIndices } from '../Model/result.ts';
import type { ColonFiles, Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import { ANTERIOR, moveToTarget, type NavigationTarget, type ViewState } from '../Model/viewState.ts';
import { DEFAULT_DISPLAY, type DisplaySettings, LESION_PIXELS_PER_MM } from './displaySettings.ts';
import { CALIPER_VIEWS, type LayoutState, useLayout } from './layouts.ts';
import { type Comparison, useComparison } from './useComparison.ts';
import { type Flythrough, useFlythrough } from './useFlythrough.ts';
import { type Scene, type SceneContext, useScene } from './useScene.ts';
import { useVolumes } from './useVolumes.ts';

export interface InspectorProps {
  study: Study;
  selection: LesionSelection;
  colons?: ColonFiles;
  target: NavigationTarget;
  /** False while another tab is displayed, which disables the inspector's shortcuts. */
  isActive: boolean;
  /** Called when the reader has stopped moving. `state` is in today's study. */
  onLocationChange: (state: ViewState, priorId?: string) => void;
}

export interface Reading extends SceneContext {
  /** One for each side. */
  scenes: Scene[];
  /** The side that the reader last moved. */
  activeScene: Scene;
  /** `activeScene`, unless that shows a prior study; then the first side. */
  currentScene: Scene;
  layout: LayoutState;
  comparison: Comparison;
  flythrough: Flythrough;
  isLinked: boolean;
  setLinked: (isLinked: boolean) => void;
  /** Exchanges two series of today's study. */
  swapSides: () => void;
  navigateToTarget: (target: NavigationTarget) => void;
  showWallPoint: PickHandler;
}

/** Browsers limit the rate of address changes, and record each one in their history. */
const LOCATION_DEBOUNCE_MS = 250;

/** Calls `navigateToTarget` when `target` changes, and when the reader selects a lesion that has an observation. */
function useTargetTracking({ target, selection }: InspectorProps, navigateToTarget: Reading['navigateToTarget']): void {
  const { selectionCount, selectedLesion } = selection;
  const latest = useLatest({ navigateToTarget, selectedLesion });
  const previous = useRef<{ target?: NavigationTarget; selectionCount: number }>({ selectionCount });
  useLayoutEffect(() => {
    const lesion = latest.current.selectedLesion;
    if (previous.current.target !== target) latest.current.navigateToTarget(target);
    else if (previous.current.selectionCount !== selectionCount && lesion?.Sightings.length)
      latest.current.navigateToTarget({ lesion });
    previous.current = { target, selectionCount };
  }, [target, selectionCount, latest]);
}

function useLocationReport({ onLocationChange }: InspectorProps, state: ViewState, { choice }: Comparison): void {
  const callback = useLatest(onLocationChange);
  const priorId = typeof choice === 'string' ? choice : undefined;
  useEffect(() => {
    const timer = setTimeout(() => callback.current(state, priorId), LOCATION_DEBOUNCE_MS);
    return (): void => clearTimeout(timer);
  }, [state, priorId, callback]);
}

/** Returns the views, with today's study on the first side, and the choice of `Comparison` on the second. */
function useLinkedViews(
  { study, selection, colons, target }: InspectorProps,
  layout: LayoutState,
): [LinkedViews, Comparison] {
  const today: Source = createSource(study, colons, selection.visibleLesions, false);
  const [views] = useState(() => {
    const initialState: ViewState = {
      seriesIndex: getViewableSeriesIndices(study.result)[0],
      distanceMm: 0,
      heading: 1,
    };
    return new LinkedViews({ source: today, state: moveToTarget(initialState, today.navigation, target) });
  });
  const [first] = views.sides;
  first.source = today;
  const comparison = useComparison(today, first.state.seriesIndex, study.review.Priors, layout);
  if (comparison.second) views.showSecondSide(comparison.second.source, comparison.second.seriesIndex);
  else views.closeSecondSide();
  return [views, comparison];
}

export function useReading(props: InspectorProps): Reading {
  const { study, selection, isActive } = props;
  const forceUpdate = useForceUpdate();
  const layout = useLayout();
  const [views, comparison] = useLinkedViews(props, layout);
  const [display, setDisplay] = useState(DEFAULT_DISPLAY);
  const [navigationCount, setNavigationCount] = useState(0);
  const flythrough = useFlythrough(views, forceUpdate, isActive);

  function updateDisplay(changes: Partial<DisplaySettings>): void {
    setDisplay((previous) => ({ ...previous, ...changes }));
  }
  function updateSide(index: number, computeState: (state: ViewState) => ViewState): void {
    flythrough.setPlaying(false);
    views.updateSide(index, computeState);
    forceUpdate();
  }
  function navigateToTarget(target: NavigationTarget): void {
    flythrough.setPlaying(false);
    views.moveToTarget(target);
    setNavigationCount((count) => count + 1);
    if (target.priorId) comparison.selectComparison(target.priorId);
    if (target.lesion ?? target.camera?.target)
      updateDisplay({ pixelsPerMm: display.pixelsPerMm ?? LESION_PIXELS_PER_MM, longAxisDegrees: 0 });
  }
  function setLinked(isLinked: boolean): void {
    views.setLinked(isLinked);
    forceUpdate();
  }
  function swapSides(): void {
    comparison.selectComparison(views.sides[0].state.seriesIndex);
    views.swapSides();
  }
  useTargetTracking(props, navigateToTarget);

  const viewNames = display.tool === 'calipers' ? CALIPER_VIEWS : layout.views;
  const context = { study, selection, isActive, display, updateDisplay, updateSide, viewNames, navigationCount };
  const volumes = useVolumes(views.sides);
  const scenes = [useScene(context, views.sides, 0, volumes), useScene(context, views.sides, 1, volumes)];
  scenes.length = views.sides.length;
  const activeScene = scenes[views.activeIndex];
  const currentScene = activeScene.source.isPrior ? scenes[0] : activeScene;
  useLocationReport(props, currentScene.viewState, comparison);
  const { isLinked } = views;
  return {
    ...context,
    scenes,
    activeScene,
    currentScene,
    layout,
    comparison,
    flythrough,
    isLinked,
    setLinked,
    swapSides,
    navigateToTarget,
    showWallPoint: (seriesIndex, point, viewpoint) =>
      navigateToTarget({ seriesIndex, point, camera: createOrbitCamera(point, viewpoint, ANTERIOR) }),
  };
}
