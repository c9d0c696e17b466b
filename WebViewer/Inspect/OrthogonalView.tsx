/** The axial, coronal and sagittal planes. */
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { computeGridCenter, findNearestVoxel, transformIndexToWorld } from '../Geometry/grid.ts';
import {
  AXIAL,
  computeFitScale,
  isPixelInside,
  type OrthogonalPlane,
  type SliceViewport,
  transformWorldToCanvas,
} from '../Geometry/planes.ts';
import { clamp, replaceComponent, type Vec3 } from '../Geometry/vector.ts';
import { formatMm } from '../Model/format.ts';
import {
  computeOrthogonalGeometry,
  computeSlabThicknessMm,
  extractOrthogonalSlice,
  type Slice,
} from '../Model/reslice.ts';
import { applyZoom } from './displaySettings.ts';
import { type PlaneProps, SliceSlider, SliceView } from './SliceView.tsx';
import { getDisplayedCleansing } from './useScene.ts';

type Props = PlaneProps & { plane: OrthogonalPlane };

/**
 * A zoomed plane recenters when `viewState.focalPoint` changes, when it is panned, and when `cursor` moves out of view.
 * Otherwise its center stays fixed, so that scrolling one plane does not shift the others.
 */
function useViewport(props: Props, cursor: Vec3): [SliceViewport, (center: Vec3) => void] {
  const {
    scene,
    plane,
    size,
    volume: { grid },
  } = props;
  const { focalPoint } = scene.viewState;
  const retained = useRef<{ center: Vec3; focalPoint?: Vec3; cursor?: Vec3 }>({ center: cursor, focalPoint }).current;
  const setCenter = (center: Vec3): void => void (retained.center = center);
  const depthMm = transformIndexToWorld(grid, findNearestVoxel(grid, cursor))[plane.normalAxis];
  const createViewport = (center: Vec3, pixelsPerMm: number): SliceViewport => ({
    plane,
    size,
    center: replaceComponent(center, plane.normalAxis, depthMm),
    pixelsPerMm,
  });
  const { pixelsPerMm } = scene.display;
  if (pixelsPerMm === undefined) {
    Object.assign(retained, { center: cursor, focalPoint, cursor });
    return [createViewport(computeGridCenter(grid), computeFitScale(grid, plane, size)), setCenter];
  }

  const isCursorInside = isPixelInside(
    transformWorldToCanvas(createViewport(retained.center, pixelsPerMm), cursor),
    size,
  );
  const hasCursorMoved =
    retained.cursor &&
    [plane.horizontalAxis, plane.verticalAxis].some((axis) => retained.cursor?.[axis] !== cursor[axis]);
  if (focalPoint !== retained.focalPoint) setCenter(focalPoint ?? cursor);
  else if (hasCursorMoved && !isCursorInside) setCenter(cursor);
  Object.assign(retained, { focalPoint, cursor });
  return [createViewport(retained.center, pixelsPerMm), setCenter];
}

function useSlice({ scene, plane, volume }: Props, sliceIndex: number): Slice {
  const { grid } = volume;
  const [cleansing, { slab }] = [getDisplayedCleansing(scene), scene.display];
  const pixels = useMemo(
    () => new Int16Array(grid.size[plane.horizontalAxis] * grid.size[plane.verticalAxis]),
    [grid, plane],
  );
  return useMemo(() => {
    extractOrthogonalSlice({ volume, cleansing }, plane, sliceIndex, slab, pixels);
    return { ...computeOrthogonalGeometry(volume.grid, plane, sliceIndex), pixels };
  }, [volume, cleansing, plane, sliceIndex, slab, pixels]);
}

/** Names the slice, and gives the true thickness of a slab, which is a whole number of slices. */
function formatCaption({ scene, plane, volume }: Props, sliceIndex: number): string {
  const { slab } = scene.display;
  const name =
    plane === AXIAL && volume.sliceStates[sliceIndex] !== 'missing'
      ? `image ${volume.imageNumbers[sliceIndex]}`
      : `${sliceIndex + 1} / ${volume.grid.size[plane.normalAxis]}`;
  return slab ? `${name}, ${formatMm(computeSlabThicknessMm(volume, plane, sliceIndex, slab))} ${slab.mode}` : name;
}

/** Returns `point` moved along the plane's normal into slice `sliceIndex`, which is clamped to the volume. */
function moveToSlice({ plane: { normalAxis }, volume: { grid } }: Props, point: Vec3, sliceIndex: number): Vec3 {
  const index = clamp(sliceIndex, 0, grid.size[normalAxis] - 1);
  return replaceComponent(point, normalAxis, transformIndexToWorld(grid, [index, index, index])[normalAxis]);
}

export function OrthogonalView(props: Props): VNode {
  const { scene, plane, volume } = props;
  const cursor = scene.viewState.cursor ?? computeGridCenter(volume.grid);
  const sliceIndex = findNearestVoxel(volume.grid, cursor)[plane.normalAxis];
  const sliceState = plane === AXIAL ? volume.sliceStates[sliceIndex] : 'loaded';
  const [viewport, setCenter] = useViewport(props, cursor);

  /** A positive `stepCount` moves toward inferior, posterior, or the patient's left. */
  function scrollSlices(stepCount: number): void {
    scene.updateViewState((state) => {
      const point = state.cursor ?? cursor;
      const index = findNearestVoxel(volume.grid, point)[plane.normalAxis] + (plane === AXIAL ? -stepCount : stepCount);
      return { ...state, cursor: moveToSlice(props, point, index) };
    });
  }
  function zoomPlanes(stepCount: number): void {
    scene.updateDisplay({ pixelsPerMm: applyZoom(viewport.pixelsPerMm, stepCount) });
    scene.updateViewState((state) => ({ ...state, focalPoint: [...cursor] }));
  }
  function panPlane(center: Vec3): void {
    setCenter(center);
    scene.updateDisplay({ pixelsPerMm: viewport.pixelsPerMm });
  }
  return (
    <>
      <SliceView
        {...props}
        slice={useSlice(props, sliceIndex)}
        viewport={viewport}
        caption={formatCaption(props, sliceIndex)}
        onScroll={scrollSlices}
        onZoom={zoomPlanes}
        onPan={panPlane}
      >
        {sliceState !== 'loaded' && (
          <p class={`slice-gap ${sliceState}`}>{sliceState === 'missing' ? 'This slice is missing' : 'Loading…'}</p>
        )}
      </SliceView>
      <SliceSlider
        label={`${plane.name} slice`}
        max={volume.grid.size[plane.normalAxis] - 1}
        value={sliceIndex}
        isInverted={plane === AXIAL}
        onInput={(index) => scene.updateViewState((state) => ({ ...state, cursor: moveToSlice(props, cursor, index) }))}
      />
    </>
  );
}
