import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { SliceState, Volume } from '../Api/volume.ts';
import { computeGridCenter, transformIndexToWorld } from '../Geometry/grid.ts';
import {
  computeSliceDistance,
  isPixelInside,
  type Plane,
  projectOntoPlane,
  type SliceViewport,
  transformWorldToCanvas,
} from '../Geometry/planes.ts';
import { clamp, computeDistance, cross, dot, type Vec3 } from '../Geometry/vector.ts';
import { formatHu, formatMm } from '../Model/format.ts';
import { computeContours, type LesionMask } from '../Model/lesionMask.ts';
import { collectCircleValues, type Slice } from '../Model/reslice.ts';
import { Crosshair, MarkRing, MeasurementPreview, RulerLine } from './Annotations.tsx';
import { ORTHOGONAL_VIEWS } from './layouts.ts';
import { getDisplayedDrawing, type PlaneContext } from './planeInput.ts';
import type { Drawing } from './useDrawing.ts';
import { computeRingRadiusMm, type Mark } from './useMarks.ts';

interface Props extends PlaneContext {
  volume: Volume;
  slice: Slice;
}

/** Consecutive slices with the same `state`, from index `start` up to but excluding `end`. */
interface SliceRun {
  state: SliceState;
  start: number;
  end: number;
}

/** An oblique plane shows a point within this distance of it. */
const MAX_POINT_OFFSET_MM = 2;

function findUnloadedRuns(sliceStates: SliceState[]): SliceRun[] {
  const runs: SliceRun[] = [];
  sliceStates.forEach((state, z) => {
    if (state === sliceStates[z - 1]) runs[runs.length - 1].end++;
    else runs.push({ state, start: z, end: z + 1 });
  });
  return runs.filter((run) => run.state !== 'loaded');
}

/** Covers the slices that are not loaded, and labels the missing ones, because black could be mistaken for gas. */
function SliceGaps({ view, volume: { grid, sliceStates }, viewport }: Props): ComponentChildren {
  const { plane, size, center, pixelsPerMm } = viewport;
  // The bands are drawn in a frame that is centered on the canvas, and in which superior points up.
  const [superiorX, superiorY] = projectOntoPlane(plane, [0, 0, 1]);
  const pixelsPerZMm = pixelsPerMm / Math.max(Math.hypot(superiorX, superiorY), 1e-6);
  const radius = view === 'Coronal' || view === 'Sagittal' ? size[1] / 2 : Math.hypot(...size) / 2;
  const transform = `translate(${size[0] / 2} ${size[1] / 2}) rotate(${(Math.atan2(superiorX, -superiorY) * 180) / Math.PI})`;
  // Interpolation in an oblique plane also lacks data for the half slice on either side of a gap.
  const margin = ORTHOGONAL_VIEWS.includes(view) ? 0 : 0.5;
  const computeEdgeY = (z: number): number =>
    clamp((center[2] - transformIndexToWorld(grid, [0, 0, z - 0.5])[2]) * pixelsPerZMm, -radius, radius);
  return findUnloadedRuns(sliceStates).map(({ state, start, end }) => {
    const [top, bottom] = [computeEdgeY(end + margin), computeEdgeY(start - margin)];
    return (
      bottom > top && (
        <g key={start} class={`slice-gap ${state}`} transform={transform}>
          <rect x={-Math.hypot(...size) / 2} y={top} width={Math.hypot(...size)} height={bottom - top} />
          <text y={(top + bottom) / 2}>{state === 'missing' && bottom - top > 14 && 'Missing slices'}</text>
        </g>
      )
    );
  });
}

function isNearPlane(viewport: SliceViewport, { Center, DiameterMm }: { Center: Vec3; DiameterMm: number }): boolean {
  return computeSliceDistance(viewport, Center) <= DiameterMm / 2 + MAX_POINT_OFFSET_MM;
}

/** The outline is computed once for each slice, so panning or scrolling another plane only transforms it. */
function Contour({ mask, viewport }: { mask: LesionMask; viewport: SliceViewport }): VNode {
  const { right, down } = viewport.plane;
  // Serializing makes the memo compare the slice by value.
  const sliceJson = JSON.stringify([{ right, down }, dot(viewport.center, cross(right, down))]);
  const rings = useMemo(() => computeContours(mask, ...(JSON.parse(sliceJson) as [Plane, number])), [mask, sliceJson]);
  const paths = rings.map((ring) => `M${ring.map((point) => transformWorldToCanvas(viewport, point)).join('L')}Z`);
  return <path class="contour" d={paths.join('')} />;
}

function PlaneMark({ scene, viewport, mark }: Props & { mark: Mark }): VNode | null {
  const center = transformWorldToCanvas(viewport, mark.observation.Center);
  const radius = Math.max(computeRingRadiusMm(mark) * viewport.pixelsPerMm, 9);
  const isOnCanvas = center.every(
    (coordinate, axis) => coordinate > -radius && coordinate < viewport.size[axis] + radius,
  );
  if (!isOnCanvas || !isNearPlane(viewport, mark.observation)) return null;
  const isHidden = !scene.display.marksVisible || scene.display.tool === 'calipers';
  return (
    <MarkRing mark={mark} center={center} radius={radius} isHidden={isHidden} onSelect={scene.selectMark}>
      {mark.mask && !isHidden && <Contour mask={mark.mask} viewport={viewport} />}
    </MarkRing>
  );
}

function formatStatistics(values: number[]): string {
  if (values.length === 0) return 'No pixels';
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  return `${formatHu(mean)}, SD ${Math.round(Math.sqrt(variance))}`;
}

/** A circular ROI, with the mean and the standard deviation of the displayed pixels in it. */
function RoiCircle({ viewport, slice, drawing }: Props & { drawing: Drawing }): VNode {
  const radiusMm = computeDistance(drawing.from, drawing.to);
  const [[x, y], edge] = [drawing.from, drawing.to].map((point) => transformWorldToCanvas(viewport, point));
  const radius = radiusMm * viewport.pixelsPerMm;
  const isLabelAbove = y + radius > viewport.size[1] - 50;
  const labelY = isLabelAbove ? y - radius - 30 : y + radius + 14;
  return (
    <g class="roi">
      <circle cx={x} cy={y} r={radius} />
      <circle class="handle" cx={edge[0]} cy={edge[1]} r={3} />
      <path d={`M${x - 3},${y}h6M${x},${y - 3}v6`} />
      <text x={x} y={labelY}>
        {formatStatistics(collectCircleValues(slice, drawing.from, radiusMm))}
      </text>
      <text x={x} y={labelY + 17}>
        Ø {formatMm(2 * radiusMm)}
      </text>
    </g>
  );
}

function Measurements(props: Props): VNode {
  const { scene, viewport } = props;
  const { click } = scene;
  const drawing = getDisplayedDrawing(props);
  const transformToPixel = (point: Vec3): ReturnType<typeof transformWorldToCanvas> =>
    transformWorldToCanvas(viewport, point);
  const isClickInView =
    click?.measurement &&
    isPixelInside(transformToPixel(click.point), viewport.size) &&
    (isNearPlane(viewport, click.measurement) || computeSliceDistance(viewport, click.point) < MAX_POINT_OFFSET_MM);
  return (
    <>
      {drawing && scene.display.tool === 'roi' && <RoiCircle {...props} drawing={drawing} />}
      {drawing && scene.display.tool !== 'roi' && (
        <RulerLine scene={scene} ruler={drawing} size={viewport.size} transformToPixel={transformToPixel} />
      )}
      {isClickInView && <MeasurementPreview scene={scene} transformToPixel={transformToPixel} />}
    </>
  );
}

function ScaleBar({ viewport: { size, pixelsPerMm } }: Props): VNode {
  const lengthMm = [100, 50, 20, 10, 5].find((length) => length * pixelsPerMm < 90) ?? 2;
  const [x, y] = [size[0] - 10, size[1] - 10];
  return (
    <g class="scale-bar">
      <path d={`M${x},${y - 4}v4h${-lengthMm * pixelsPerMm}v-4`} />
      <text x={x} y={y - 8}>
        {lengthMm} mm
      </text>
    </g>
  );
}

export function PlaneOverlay(props: Props): VNode {
  const { scene, view, volume, viewport } = props;
  const { marks, display } = scene;
  const cursor = scene.viewState.cursor ?? computeGridCenter(volume.grid);
  const markAtCursor = marks.find((mark) => mark.observation.Center === cursor);
  const isCursorInPlane =
    ORTHOGONAL_VIEWS.includes(view) || computeSliceDistance(viewport, cursor) < MAX_POINT_OFFSET_MM;
  return (
    <svg class="overlay">
      {view !== 'Axial' && <SliceGaps {...props} />}
      {marks.map((mark) => (
        <PlaneMark key={mark.observation.Id} {...props} mark={mark} />
      ))}
      {display.marksVisible && isCursorInPlane && display.tool !== 'calipers' && (
        <Crosshair
          center={transformWorldToCanvas(viewport, cursor)}
          gap={markAtCursor && computeRingRadiusMm(markAtCursor) * viewport.pixelsPerMm + 5}
        />
      )}
      <Measurements {...props} />
      <ScaleBar {...props} />
    </svg>
  );
}
