/** The part of a strip that is on the screen. A `pixel` is a [column, row] of the unfolded wall. */
import type { Vec2 } from '../Geometry/vector.ts';
import { OVERLAP_ROW_COUNT } from './StripTiles.ts';

export interface Viewport {
  /** In CSS pixels. */
  size: Vec2;
  centerColumn: number;
  /** CSS pixels per pixel. The circumference and its overlap fill the height. */
  zoom: number;
}

export function createViewport(size: Vec2, rowCount: number, centerColumn: number): Viewport {
  return { size, centerColumn, zoom: size[1] / (rowCount + 2 * OVERLAP_ROW_COUNT) };
}

export function transformPixelToCanvas({ size, centerColumn, zoom }: Viewport, [column, row]: Vec2): Vec2 {
  return [size[0] / 2 + (column - centerColumn) * zoom, (row + OVERLAP_ROW_COUNT + 0.5) * zoom];
}

export function transformCanvasToPixel({ size, centerColumn, zoom }: Viewport, [x, y]: Vec2): Vec2 {
  return [centerColumn + (x - size[0] / 2) / zoom, y / zoom - OVERLAP_ROW_COUNT - 0.5];
}

/** Returns the first and the last column on the screen, which may lie beyond the strip's ends. */
export function computeColumnRange({ size, centerColumn, zoom }: Viewport): Vec2 {
  return [centerColumn - size[0] / 2 / zoom, centerColumn + size[0] / 2 / zoom];
}
