/** The state that the views of one side share. */
import { useMemo, useState } from 'preact/hooks';
import { Cleansing } from '../Api/cleansing.ts';
import { waitForUrgentTasks } from '../Api/downloadPriority.ts';
import { getBytes } from '../Api/http.ts';
import type { MeshBlock } from '../Api/wallMesh.ts';
import { type AsyncValue, useAsyncValue } from '../Components/hooks.ts';
import { type Camera, createOrbitCamera } from '../Geometry/camera.ts';
import type { Vec3 } from '../Geometry/vector.ts';
import { createFacingCamera, getLesionAxes } from '../Model/calipers.ts';
import type { Side, Source } from '../Model/linkedViews.ts';
import { getFilePath, type Study } from '../Model/study.ts';
import type { LesionSelection } from '../Model/useLesionSelection.ts';
import { moveToTarget, type NavigationData, type ViewState } from '../Model/viewState.ts';
import type { DisplaySettings } from './displaySettings.ts';
import { ORTHOGONAL_VIEWS, type ViewName } from './layouts.ts';
import { type ClickMeasurement, useClickMeasurement } from './useClickMeasurement.ts';
import { type DrawingState, useDrawing } from './useDrawing.ts';
import { type Mark, useMarks } from './useMarks.ts';
import type { VolumeState } from './useVolumes.ts';
import { useWall, type Wall } from './useWall.ts';

/** What both sides share. `study` is today's. */
export interface SceneContext {
  study: Study;
  selection: LesionSelection;
  isActive: boolean;
  display: DisplaySettings;
  updateDisplay: (changes: Partial<DisplaySettings>) => void;
  /** Also stops the fly-through. */
  updateSide: (index: number, computeState: (state: ViewState) => ViewState) => void;
  viewNames: ViewName[];
  /** Increases with each jump to a lesion or to another target. */
  navigationCount: number;
}

export interface Scene extends SceneContext, ClickMeasurement, DrawingState {
  sideIndex: number;
  source: Source;
  viewState: ViewState;
  navigation: NavigationData;
  updateViewState: (computeState: (state: ViewState) => ViewState) => void;
  /** `viewState.camera`, or that of the observation `viewState.viewpointObservationId`, with the field of view. */
  camera?: Camera;
  marks: Mark[];
  volume: VolumeState;
  cleansing: AsyncValue<Cleansing>;
  wall: Wall;
  /** Adds a lesion at `point` to the review. If `diameterMm` is undefined, the engine measures the lesion. */
  addLesion: (point: Vec3, diameterMm?: number) => void;
  /** True until the server has responded to `addLesion`. */
  isAdding: boolean;
  selectMark: (mark: Mark) => void;
}

function useCamera(
  state: ViewState,
  marks: Mark[],
  display: DisplaySettings,
  blocks?: MeshBlock[],
): Camera | undefined {
  const mark = marks.find(({ observation }) => observation.Id === state.viewpointObservationId);
  const [observation, storedCamera] = [mark?.observation, mark?.finding?.Camera];
  const { tool, viewAngleDegrees } = display;
  const facedBlocks = tool === 'calipers' ? blocks : undefined;
  return useMemo(() => {
    const camera =
      observation && storedCamera
        ? createOrbitCamera(observation.Center, storedCamera.Position, storedCamera.Up)
        : state.camera;
    if (!camera) return undefined;
    const axes = facedBlocks && observation && getLesionAxes(observation);
    return { ...(axes ? createFacingCamera(axes, camera, facedBlocks) : camera), viewAngleDegrees };
  }, [observation, storedCamera, state.camera, facedBlocks, viewAngleDegrees]);
}

async function loadCleansing(path: string): Promise<Cleansing> {
  await waitForUrgentTasks();
  return new Cleansing(await getBytes(path));
}

function useLesionAddition(context: SceneContext, seriesIndex: number): Pick<Scene, 'addLesion' | 'isAdding'> {
  const [isAdding, setAdding] = useState(false);
  async function addLesion(point: Vec3, diameterMm?: number): Promise<void> {
    if (isAdding) return;
    setAdding(true);
    const review = await context.study.submitAction({
      Action: 'Add',
      Series: seriesIndex,
      Point: point,
      DiameterMm: diameterMm,
    });
    setAdding(false);
    if (!review?.Added) return;
    context.updateDisplay({ tool: 'cursor' });
    context.selection.selectLesion(review.Added);
  }
  return { isAdding, addLesion: (point, diameterMm) => void addLesion(point, diameterMm) };
}

/** Returns the scene of `sides[sideIndex]`. If there is no such side, it loads nothing, and the result must not be used. */
export function useScene(context: SceneContext, sides: Side[], sideIndex: number, volumes: VolumeState[]): Scene {
  const { study, selection, display } = context;
  const isPresent = sideIndex < sides.length;
  const { source, state: viewState } = sides[isPresent ? sideIndex : 0];
  const { seriesIndex } = viewState;
  const isAnalyzed = isPresent && source.study.result.Series[seriesIndex].Status === 'Analyzed';
  const viewNames =
    isAnalyzed || context.viewNames.every((view) => ORTHOGONAL_VIEWS.includes(view))
      ? context.viewNames
      : ORTHOGONAL_VIEWS;
  const getSeriesPath = (file: string): string | undefined =>
    isAnalyzed ? getFilePath(source.study, `files/${seriesIndex}/${file}`) : undefined;

  const marks = useMarks(source, viewState, isPresent ? source.lesions : [], selection.selectedLesion);
  const wall = useWall(getSeriesPath, viewNames.includes('Endoluminal'), display.isWallCleansed);
  // A measurement is discarded when this changes.
  const measurementKey = [isPresent, source.study.version, seriesIndex, display.tool, context.navigationCount].join();
  const updateViewState: Scene['updateViewState'] = (computeState) => context.updateSide(sideIndex, computeState);
  function selectMark({ lesion }: Mark): void {
    if (source.isPrior) updateViewState((state) => moveToTarget(state, source.navigation, { lesion, seriesIndex }));
    else selection.selectLesion(lesion.Id);
  }
  return {
    ...context,
    ...useClickMeasurement(study, seriesIndex, measurementKey),
    ...useDrawing(measurementKey, display.tool === 'calipers' ? marks.find((mark) => mark.isSelected) : undefined),
    ...useLesionAddition(context, seriesIndex),
    sideIndex,
    source,
    viewNames,
    viewState,
    navigation: source.navigation,
    updateViewState,
    camera: useCamera(viewState, marks, display, wall.blocks),
    marks,
    volume: volumes[sideIndex],
    cleansing: useAsyncValue(getSeriesPath('cleansing.bin'), loadCleansing),
    wall,
    selectMark,
  };
}

/** Returns the cleansing that the planes apply, or undefined if they show the scan as it is. */
export function getDisplayedCleansing({ display, cleansing }: Scene): Cleansing | undefined {
  return display.cleansingEnabled && cleansing.value?.isEmpty === false ? cleansing.value : undefined;
}
