/** The mouse gestures in a plane. */
import { getPointerPosition, trackGesture } from '../Components/pointer.ts';
import {
  computeSliceDistance,
  moveInPlane,
  type SliceViewport,
  transformCanvasToWorld,
  transformWorldToCanvas,
} from '../Geometry/planes.ts';
import { clamp, type Vec2, type Vec3 } from '../Geometry/vector.ts';
import { findEndpoint } from '../Model/calipers.ts';
import { moveCursor } from '../Model/viewState.ts';
import type { ViewName } from './layouts.ts';
import type { Drawing } from './useDrawing.ts';
import type { Scene } from './useScene.ts';

export interface PlaneContext {
  scene: Scene;
  view: ViewName;
  viewport: SliceViewport;
}

/** A plane shows calipers whose ends are within this distance of it, and a ruler only in its own slice. */
const MAX_CALIPER_OFFSET_MM = 1.5;
const MAX_RULER_OFFSET_MM = 0.01;

/** Returns the scene's drawing if it lies in the displayed slice. */
export function getDisplayedDrawing({ scene: { drawing }, view, viewport }: PlaneContext): Drawing | undefined {
  if (!drawing || (drawing.view ?? view) !== view) return undefined;
  const offsetMm = Math.max(computeSliceDistance(viewport, drawing.from), computeSliceDistance(viewport, drawing.to));
  return offsetMm < (drawing.view ? MAX_RULER_OFFSET_MM : MAX_CALIPER_OFFSET_MM) ? drawing : undefined;
}

/** Moves the endpoint under the pointer, or else draws anew. The center of an ROI moves the whole circle. */
function startDrawing(event: PointerEvent, context: PlaneContext): void {
  const { scene, view, viewport } = context;
  const { tool } = scene.display;
  const drawing = getDisplayedDrawing(context);
  const start = getPointerPosition(event);
  const endpoint = drawing && findEndpoint(drawing, start, (point) => transformWorldToCanvas(viewport, point));
  if (drawing && endpoint) {
    const onDrag = (_: Vec2, [dx, dy]: Vec2): void => {
      const movePoint = (point: Vec3): Vec3 =>
        moveInPlane(viewport.plane, point, [dx / viewport.pixelsPerMm, dy / viewport.pixelsPerMm]);
      const to = tool === 'roi' ? movePoint(drawing.to) : drawing.to;
      scene.setDrawing({ ...drawing, to, [endpoint]: movePoint(drawing[endpoint]) });
    };
    trackGesture(event, { onDrag, thresholdPixels: 0 });
  } else if (tool !== 'calipers') {
    const from = transformCanvasToWorld(viewport, start);
    trackGesture(event, {
      onDrag: (position) => scene.setDrawing({ view, from, to: transformCanvasToWorld(viewport, position) }),
      onClick: () => scene.setDrawing(undefined),
    });
  }
}

/** Starts the gesture for the button of `event` and the current tool. Panning reports the new center to `onPan`. */
export function startPlaneGesture(event: PointerEvent, context: PlaneContext, onPan?: (center: Vec3) => void): void {
  const { scene, viewport } = context;
  const { display, updateDisplay, updateViewState, navigation, measureAtPoint } = scene;
  function adjustWindow(_: Vec2, [dx, dy]: Vec2): void {
    const { width, level } = display.windowLevel;
    updateDisplay({
      windowLevel: {
        width: Math.round(clamp(width * 1.005 ** dx, 10, 4000)),
        level: Math.round(clamp(level + (dy * width) / 400, -1000, 2000)),
      },
    });
  }
  function panViewport(_: Vec2, [dx, dy]: Vec2): void {
    onPan?.(transformCanvasToWorld(viewport, [viewport.size[0] / 2 - dx, viewport.size[1] / 2 - dy]));
  }
  function setCursor(position: Vec2): void {
    updateViewState((state) => moveCursor(state, navigation, transformCanvasToWorld(viewport, position)));
  }

  if (event.button === 2) trackGesture(event, { onDrag: adjustWindow });
  else if (event.button === 1 || event.shiftKey) trackGesture(event, { onDrag: panViewport });
  else if (display.tool === 'add' && !scene.source.isPrior)
    trackGesture(event, { onClick: (position) => measureAtPoint(transformCanvasToWorld(viewport, position)) });
  else if (display.tool === 'add' || display.tool === 'cursor')
    trackGesture(event, { onDrag: setCursor, onClick: setCursor });
  else startDrawing(event, context);
}
