/** Pointer and wheel input for the planes and the endoluminal view. Positions are CSS pixels within the element. */
import type { Vec2 } from '../Geometry/vector.ts';

/** A pointer that moves less than this between press and release counts as a click. */
const DRAG_THRESHOLD_PIXELS = 4;
const WHEEL_STEP_PIXELS = 30;

export function getPointerPosition(event: MouseEvent): Vec2 {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

interface GestureHandlers {
  /** `displacement` is measured from the position of the pointerdown event. */
  onDrag?: (position: Vec2, displacement: Vec2) => void;
  onClick?: (position: Vec2) => void;
  /** Replaces DRAG_THRESHOLD_PIXELS. */
  thresholdPixels?: number;
}

/** Captures the pointer of `downEvent` until it is released, so that a drag continues outside the element. */
export function trackGesture(downEvent: PointerEvent, handlers: GestureHandlers): void {
  const { onDrag, onClick, thresholdPixels = DRAG_THRESHOLD_PIXELS } = handlers;
  const element = downEvent.currentTarget as HTMLElement;
  const start = getPointerPosition(downEvent);
  const controller = new AbortController();
  const { signal } = controller;
  let isDragging = false;
  function handleMove(event: PointerEvent): void {
    const position = getPointerPosition(event);
    const displacement: Vec2 = [position[0] - start[0], position[1] - start[1]];
    isDragging ||= Math.hypot(...displacement) > thresholdPixels;
    if (isDragging) onDrag?.(position, displacement);
  }
  element.setPointerCapture(downEvent.pointerId);
  element.addEventListener('pointermove', handleMove, { signal });
  element.addEventListener('pointerup', () => isDragging || onClick?.(start), { signal });
  element.addEventListener('lostpointercapture', () => controller.abort(), { signal });
}

/**
 * Returns a function that converts a wheel event to -1 (up), 0 or 1 (down). A mouse notch is one step, and the small
 * deltas of a touchpad accumulate until they reach WHEEL_STEP_PIXELS.
 */
export function createWheelAccumulator(): (event: WheelEvent) => number {
  let accumulatedPixels = 0;
  return (event) => {
    event.preventDefault();
    const pixelsPerUnit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_STEP_PIXELS;
    accumulatedPixels += (event.deltaY || event.deltaX) * pixelsPerUnit;
    if (Math.abs(accumulatedPixels) < WHEEL_STEP_PIXELS) return 0;
    const step = Math.sign(accumulatedPixels);
    accumulatedPixels = 0;
    return step;
  };
}
