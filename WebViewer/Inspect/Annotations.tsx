/** The SVG annotations that the planes and the endoluminal view share. Coordinates are in CSS pixels. */
import './overlay.css';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { isPixelInside } from '../Geometry/planes.ts';
import { computeLabelPlacement } from '../Geometry/rulerLabel.ts';
import { computeDistance, type Vec2, type Vec3 } from '../Geometry/vector.ts';
import type { LineSegment } from '../Model/calipers.ts';
import { formatMm } from '../Model/format.ts';
import { getLesionClass } from '../Model/lesion.ts';
import type { Mark } from './useMarks.ts';
import type { Scene } from './useScene.ts';

interface MarkRingProps {
  mark: Mark;
  center: Vec2;
  radius: number;
  /** True if the wall hides the lesion from the camera. */
  isOccluded?: boolean;
  /** A hidden ring keeps its layout, which tells whether the lesion is on screen. */
  isHidden?: boolean;
  onSelect: (mark: Mark) => void;
  children?: ComponentChildren;
}

export function MarkRing({
  mark,
  center: [x, y],
  radius,
  isOccluded,
  isHidden,
  onSelect,
  children,
}: MarkRingProps): VNode {
  const labelOffset = radius * Math.SQRT1_2 + 3;
  return (
    <g
      class={`mark ${getLesionClass(mark.lesion)} ${isOccluded ? 'occluded' : ''}`}
      aria-current={mark.isSelected}
      visibility={isHidden ? 'hidden' : undefined}
    >
      <circle cx={x} cy={y} r={radius} />
      <text
        x={x + labelOffset}
        y={y - labelOffset}
        onPointerDown={(event) => event.stopPropagation()}
        onClick={() => onSelect(mark)}
      >
        {mark.lesion.Number}
      </text>
      {children}
    </g>
  );
}

interface MeasurementProps {
  scene: Scene;
  /** Returns undefined for a point behind the camera. */
  transformToPixel: (point: Vec3) => Vec2 | undefined;
}

/** Reports to `scene` that a measurement is on screen, for as long as it is mounted. */
function MeasurementPresence({ scene: { registerMeasurement } }: { scene: Scene }): null {
  useLayoutEffect(registerMeasurement, [registerMeasurement]);
  return null;
}

export function RulerLine(props: MeasurementProps & { ruler: LineSegment; size: Vec2 }): VNode | null {
  const { scene, ruler, size, transformToPixel } = props;
  const [from, to] = [transformToPixel(ruler.from), transformToPixel(ruler.to)];
  if (!from || !to || !(isPixelInside(from, size) || isPixelInside(to, size))) return null;
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const [dx, dy] = [((to[1] - from[1]) / length) * 7, ((from[0] - to[0]) / length) * 7];
  const createTickPath = ([x, y]: Vec2): string => `M${x - dx},${y - dy}L${x + dx},${y + dy}`;
  const label = computeLabelPlacement(from, to, size);
  return (
    <g class="ruler">
      <MeasurementPresence scene={scene} />
      <path d={`M${from.join()}L${to.join()}${createTickPath(from)}${createTickPath(to)}`} />
      <circle class="grip" cx={from[0]} cy={from[1]} r={9} />
      <circle class="grip" cx={to[0]} cy={to[1]} r={9} />
      <text x={label.x} y={label.y} text-anchor={label.anchor}>
        {formatMm(computeDistance(ruler.from, ruler.to))}
      </text>
    </g>
  );
}

/** The projected diameter and height of the measurement of `scene.click`, which the reader has not confirmed. */
export function MeasurementPreview({ scene, transformToPixel }: MeasurementProps): VNode {
  const { Calipers, DiameterMm } = scene.click?.measurement ?? {};
  const [from, to, base, apex] = Calipers ? [...Calipers.Diameter, ...Calipers.Height].map(transformToPixel) : [];
  return (
    <g class="measurement">
      <MeasurementPresence scene={scene} />
      {from && to && base && apex && (
        <>
          <path class="caliper" d={`M${from.join()}L${to.join()}M${base.join()}L${apex.join()}`} />
          <circle cx={from[0]} cy={from[1]} r={2} />
          <circle cx={to[0]} cy={to[1]} r={2} />
          <text x={Math.max(from[0], to[0]) + 10} y={Math.min(from[1], to[1]) - 10}>
            {formatMm(DiameterMm)}
          </text>
        </>
      )}
    </g>
  );
}

/** Four arms of `length` that start `gap` from `center`, so that they do not cover the structure at the cursor. */
export function Crosshair({
  center: [x, y],
  gap = 26,
  length = 14,
}: {
  center: Vec2;
  gap?: number;
  length?: number;
}): VNode {
  const horizontalArms = `M${x + gap},${y}h${length}M${x - gap},${y}h${-length}`;
  const verticalArms = `M${x},${y + gap}v${length}M${x},${y - gap}v${-length}`;
  return <path class="crosshair" d={horizontalArms + verticalArms} />;
}
