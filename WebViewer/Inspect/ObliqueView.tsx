/** The cross-section of the colon, and the planes through the long axis of the selected lesion. */
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { SliceViewport } from '../Geometry/planes.ts';
import { clamp } from '../Geometry/vector.ts';
import { getLesionAxes } from '../Model/calipers.ts';
import { getCenterlineLength } from '../Model/centerline.ts';
import { formatCm } from '../Model/format.ts';
import { formatLesionName } from '../Model/lesion.ts';
import { computeCrossSection, computeLongAxisPlane, type ObliquePlane } from '../Model/obliquePlanes.ts';
import { computeObliqueGeometry, extractObliqueSlice, type SliceGeometry } from '../Model/reslice.ts';
import { moveAlongCenterline } from '../Model/viewState.ts';
import { ZOOM_STEP } from './displaySettings.ts';
import { type PlaneProps, SliceSlider, SliceView } from './SliceView.tsx';
import { getDisplayedCleansing } from './useScene.ts';

interface Props extends PlaneProps {
  plane: ObliquePlane;
  /** The initial length of the canvas's shorter side. */
  fieldOfViewMm: number;
  caption: string;
  onScroll: (stepCount: number) => void;
}

/** It includes a distended cecum and the fat around it. */
const CROSS_SECTION_FIELD_MM = 110;
const CROSS_SECTION_STEP_MM = 2;
const MIN_LESION_FIELD_MM = 40;
const ROTATION_STEP_DEGREES = 5;

function ObliqueView(props: Props): VNode {
  const { scene, volume, size, plane, fieldOfViewMm } = props;
  const [zoom, setZoom] = useState(1);
  const cleansing = getDisplayedCleansing(scene);
  const viewport: SliceViewport = {
    plane,
    size,
    center: plane.center,
    pixelsPerMm: (zoom * Math.min(...size)) / fieldOfViewMm,
  };
  const geometry = computeObliqueGeometry(viewport);
  const [columnCount, rowCount] = geometry.size;
  const pixels = useMemo(() => new Int16Array(columnCount * rowCount), [columnCount, rowCount]);
  // Serializing makes the memo compare the geometry by value.
  const geometryJson = JSON.stringify(geometry);
  const slice = useMemo(() => {
    const result = { ...(JSON.parse(geometryJson) as SliceGeometry), pixels };
    extractObliqueSlice({ volume, cleansing }, result);
    return result;
  }, [geometryJson, pixels, volume, cleansing]);
  const onZoom = (stepCount: number): void => setZoom((previous) => clamp(previous * ZOOM_STEP ** stepCount, 0.4, 5));
  return <SliceView {...props} slice={slice} viewport={viewport} onZoom={onZoom} />;
}

/** Scrolling moves along the centerline. */
export function CrossSectionView(props: PlaneProps): VNode {
  const { viewState, navigation, updateViewState } = props.scene;
  const centerline = navigation.getCenterline(viewState.seriesIndex);
  if (centerline.length === 0) return <p class="placeholder">This series has no centreline.</p>;
  const plane = computeCrossSection(centerline, viewState);
  function scrollSections(stepCount: number): void {
    updateViewState((state) => {
      const { distanceMm } = computeCrossSection(centerline, state);
      return moveAlongCenterline(state, navigation, distanceMm - stepCount * CROSS_SECTION_STEP_MM);
    });
  }
  return (
    <>
      <ObliqueView
        {...props}
        plane={plane}
        fieldOfViewMm={CROSS_SECTION_FIELD_MM}
        caption={`at ${formatCm(plane.distanceMm)}`}
        onScroll={scrollSections}
      />
      <SliceSlider
        label="Cross-section level"
        max={Math.round(getCenterlineLength(centerline))}
        value={plane.distanceMm}
        isInverted
        onInput={(distanceMm) => updateViewState((state) => moveAlongCenterline(state, navigation, distanceMm))}
      />
    </>
  );
}

/** Scrolling turns the plane about the long axis. The view "En face" is at a right angle to "Long axis". */
export function LongAxisView(props: PlaneProps): VNode {
  const { marks, display, updateDisplay } = props.scene;
  const mark = marks.find(({ isSelected }) => isSelected);
  const axes = mark && getLesionAxes(mark.observation);
  if (!axes) return <p class="placeholder">Select a measured lesion in this position to see its long axis.</p>;
  const degrees = display.longAxisDegrees;
  const setDegrees = (value: number): void => updateDisplay({ longAxisDegrees: clamp(value, -90, 90) });
  return (
    <>
      <ObliqueView
        {...props}
        plane={computeLongAxisPlane(axes, degrees + (props.view === 'En face' ? 90 : 0))}
        fieldOfViewMm={Math.max(MIN_LESION_FIELD_MM, 2 * mark.observation.DiameterMm)}
        caption={
          formatLesionName(mark.lesion).toLowerCase() + (degrees ? `, turned ${degrees}°`.replace('-', '−') : '')
        }
        onScroll={(stepCount) => setDegrees(degrees + stepCount * ROTATION_STEP_DEGREES)}
      />
      <SliceSlider
        label={`${props.view} angle`}
        max={180}
        value={degrees + 90}
        onInput={(value) => setDegrees(value - 90)}
      />
    </>
  );
}
