/** The placement of a ruler's length. Coordinates are in CSS pixels. */
import { clamp, type Vec2 } from './vector.ts';

const LABEL_WIDTH_PIXELS = 70;
const LABEL_GAP_PIXELS = 14;
/** The orientation labels and the slider at a pane's sides would cover digits within this margin. */
const SIDE_MARGIN_PIXELS = 42;
/** The title and the captions lie within this margin of a pane's top and bottom. */
const CAPTION_MARGIN_PIXELS = 48;

export interface LabelPlacement {
  x: number;
  y: number;
  /** The SVG text-anchor. */
  anchor: 'start' | 'middle' | 'end';
}

/** Places the label beside the ruler `from`–`to`, or else above or below it, within the margins of a pane of `size`. */
export function computeLabelPlacement(from: Vec2, to: Vec2, [width, height]: Vec2): LabelPlacement {
  const [left, top] = from.map((value, axis) => Math.min(value, to[axis]) - LABEL_GAP_PIXELS);
  const [right, bottom] = from.map((value, axis) => Math.max(value, to[axis]) + LABEL_GAP_PIXELS);
  const clampY = (y: number): number => clamp(y, CAPTION_MARGIN_PIXELS, height - CAPTION_MARGIN_PIXELS);
  const [y, insetPixels] = [clampY((top + bottom) / 2), SIDE_MARGIN_PIXELS + LABEL_WIDTH_PIXELS];
  if (right <= width - insetPixels) return { x: Math.max(right, SIDE_MARGIN_PIXELS), y, anchor: 'start' };
  if (left >= insetPixels) return { x: Math.min(left, width - SIDE_MARGIN_PIXELS), y, anchor: 'end' };
  return { x: width / 2, y: clampY(top >= CAPTION_MARGIN_PIXELS ? top : bottom), anchor: 'middle' };
}
