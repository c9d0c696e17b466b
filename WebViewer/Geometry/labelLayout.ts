import type { Vec2 } from './vector.ts';

const STEPS_PER_TURN = 8;

/**
 * Returns a label position for each of `anchors`, at least `minDistance` from all others. A label stays on its anchor
 * unless it would overlap an earlier label; it then takes the first free position on a spiral around the anchor.
 */
export function layOutLabels(anchors: Vec2[], minDistance: number): Vec2[] {
  const positions: Vec2[] = [];
  const overlapsLabel = ([x, y]: Vec2): boolean =>
    positions.some((other) => Math.hypot(x - other[0], y - other[1]) < minDistance);
  for (const [index, anchor] of anchors.entries()) if (!overlapsLabel(anchor)) positions[index] = anchor;
  for (const [index, [x, y]] of anchors.entries())
    for (let step = 0; !(index in positions); step++) {
      const radius = minDistance * (1 + step / STEPS_PER_TURN / 4);
      const radians = (2 * Math.PI * step) / STEPS_PER_TURN;
      const position: Vec2 = [x + radius * Math.cos(radians), y - radius * Math.sin(radians)];
      if (!overlapsLabel(position)) positions[index] = position;
    }
  return positions;
}
