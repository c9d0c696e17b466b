/** What the orthogonal and the oblique planes share: the canvas, the captions, and the input. */
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Volume } from '../Api/volume.ts';
import { useLatest, useShortcuts } from '../Components/hooks.ts';
import { createWheelAccumulator, getPointerPosition } from '../Components/pointer.ts';
import { formatDirection, type SliceViewport, transformCanvasToWorld } from '../Geometry/planes.ts';
import { scaleVector, type Vec2, type Vec3 } from '../Geometry/vector.ts';
import { formatHu } from '../Model/format.ts';
import { getPixelHu, type Slice, transformWorldToPixel } from '../Model/reslice.ts';
import type { ViewName } from './layouts.ts';
import { startPlaneGesture } from './planeInput.ts';
import { PlaneOverlay } from './PlaneOverlay.tsx';
import { SliceRenderer } from './SliceRenderer.ts';
import { getDisplayedCleansing, type Scene } from './useScene.ts';

export interface PlaneProps {
  scene: Scene;
  view: ViewName;
  volume: Volume;
  /** The size of the canvas in CSS pixels. */
  size: Vec2;
  /** True if the arrow keys and the zoom keys apply to this plane. */
  hasKeyboardFocus: boolean;
}

interface Props extends PlaneProps {
  /** It must be a new object whenever its pixels have changed. */
  slice: Slice;
  viewport: SliceViewport;
  caption: string;
  /** A positive `stepCount` stands for the down key, or the wheel turned toward the reader. */
  onScroll: (stepCount: number) => void;
  onZoom: (stepCount: number) => void;
  onPan?: (center: Vec3) => void;
  children?: ComponentChildren;
}

function SliceCanvas({ scene, slice, viewport }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const renderer = useRef<SliceRenderer>(undefined);
  const latestViewport = useLatest(viewport);
  const { windowLevel } = scene.display;
  // Serializing makes the effect below compare the viewport by value.
  const viewportKey = JSON.stringify(viewport);
  useLayoutEffect(() => {
    renderer.current ??= new SliceRenderer(canvas.current!);
    renderer.current.drawSlice(slice, latestViewport.current, windowLevel);
  }, [slice, viewportKey, windowLevel, latestViewport]);
  return <canvas ref={canvas} class="canvas-container" />;
}

function Captions({ scene, slice, viewport, caption, hoverPixel }: Props & { hoverPixel?: Vec2 }): VNode {
  const { width, level } = scene.display.windowLevel;
  const { right, down } = viewport.plane;
  const directions = { top: scaleVector(down, -1), right, bottom: down, left: scaleVector(right, -1) };
  const hu =
    hoverPixel && getPixelHu(slice, transformWorldToPixel(slice, transformCanvasToWorld(viewport, hoverPixel)));
  return (
    <>
      <p class="caption details">{caption}</p>
      <p class="caption bottom left">
        <output>{hu !== undefined && formatHu(hu)}</output>
        {getDisplayedCleansing(scene) && <span class="badge warning">cleansed</span>}
        <span>{`W ${width} L ${level}`.replace('-', '−')}</span>
      </p>
      {Object.entries(directions).map(([edge, direction]) => (
        <span key={edge} class={`orientation-label ${edge}`}>
          {formatDirection(direction)}
        </span>
      ))}
    </>
  );
}

export function SliceView(props: Props): VNode {
  const { scene, view, volume, slice, viewport, onScroll, onZoom, onPan } = props;
  const [hoverPixel, setHoverPixel] = useState<Vec2>();
  const [accumulateWheel] = useState(createWheelAccumulator);
  useShortcuts(props.hasKeyboardFocus && scene.isActive, {
    ArrowUp: () => onScroll(-1),
    ArrowDown: () => onScroll(1),
    PageUp: () => onScroll(-10),
    PageDown: () => onScroll(10),
    '+': () => onZoom(1),
    '=': () => onZoom(1),
    '-': () => onZoom(-1),
  });
  function handleWheel(event: WheelEvent): void {
    const step = accumulateWheel(event);
    if (step !== 0 && event.ctrlKey) onZoom(-step);
    else if (step !== 0) onScroll(step * (event.shiftKey ? 5 : 1));
  }
  return (
    <div
      class={`viewport ${scene.display.tool}-tool`}
      onPointerDown={(event) => startPlaneGesture(event, { scene, view, viewport }, onPan)}
      onPointerMove={(event) => setHoverPixel(getPointerPosition(event))}
      onPointerLeave={() => setHoverPixel(undefined)}
      onWheel={handleWheel}
      onContextMenu={(event) => event.preventDefault()}
    >
      <SliceCanvas {...props} />
      <PlaneOverlay scene={scene} view={view} volume={volume} slice={slice} viewport={viewport} />
      {props.children}
      <Captions {...props} hoverPixel={hoverPixel} />
    </div>
  );
}

interface SliderProps {
  label: string;
  max: number;
  value: number;
  /** True if `max` is at the top. */
  isInverted?: boolean;
  onInput: (value: number) => void;
}

/** The scroll bar at the right edge of a plane. */
export function SliceSlider({ label, max, value, isInverted, onInput }: SliderProps): VNode {
  return (
    <input
      type="range"
      class={`slider ${isInverted ? 'inverted' : ''}`}
      aria-label={label}
      max={max}
      value={value}
      onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
    />
  );
}
