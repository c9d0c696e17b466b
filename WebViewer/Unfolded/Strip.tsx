import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ColonFile, Lesion } from '../Api/types.gen.ts';
import { isPageObscured, useLatest } from '../Components/hooks.ts';
import { getPointerPosition, trackGesture } from '../Components/pointer.ts';
import type { CoverageTracker } from '../Coverage/CoverageTracker.ts';
import type { WallCoverage } from '../Coverage/WallCoverage.ts';
import type { Vec2, Vec3 } from '../Geometry/vector.ts';
import { filterObservations, getLesionClass } from '../Model/lesion.ts';
import { findLesionPixel, findWallPixel, pickWall } from './picking.ts';
import { computeColumnRange, transformCanvasToPixel, transformPixelToCanvas, type Viewport } from './stripGeometry.ts';
import { createStripLabels } from './stripLabels.ts';
import { type StripMark, StripOverlay } from './StripOverlay.tsx';
import { OVERLAP_ROW_COUNT, StripTiles, TILE_COLUMN_COUNT } from './StripTiles.ts';

/** Wall counts as displayed once it has stayed on the screen for this long. */
const DWELL_MS = 250;
const RING_MARGIN_MM = 4;
const SEEN_COLOR = '#2fd08a';
const SEEN_OPACITY = 0.3;
/** Dots of this radius around the samples merge into an even tint. */
const PAINT_RADIUS_MM = 3;

interface Props {
  seriesIndex: number;
  name: string;
  tracker: CoverageTracker;
  coverage: WallCoverage;
  colon: ColonFile;
  lesions: Lesion[];
  viewport: Viewport;
  showsHeights: boolean;
  cursor?: Vec3;
  onPick: (point: Vec3, normal: Vec3) => void;
  /** A drag asks for `column` to be at the center. */
  onDrag: (column: number) => void;
}

/** By the center of an observation. Scrolling renders each frame, and the search takes milliseconds for a mass. */
type PixelCache = WeakMap<Vec3, Vec2 | undefined>;

function createMarks(
  { wall, grid }: WallCoverage,
  lesionPixels: PixelCache,
  lesions: Lesion[],
  seriesIndex: number,
): StripMark[] {
  return lesions.flatMap((lesion) =>
    filterObservations(lesion, seriesIndex).flatMap(({ Id, Center, DiameterMm }) => {
      if (!lesionPixels.has(Center)) lesionPixels.set(Center, findLesionPixel(wall, grid, Center, DiameterMm));
      const pixel = lesionPixels.get(Center);
      if (!pixel) return [];
      const radius = (DiameterMm / 2 + RING_MARGIN_MM) * wall.columns[pixel[0]].pixelsPerMm;
      return [{ key: Id, pixel, radius, className: getLesionClass(lesion), text: String(lesion.Number ?? '') }];
    }),
  );
}

/** Resizes `canvas` to `viewport` and clears it. The context that it returns uses CSS pixels. */
function resetCanvas(canvas: HTMLCanvasElement, { size }: Viewport): CanvasRenderingContext2D {
  const [width, height] = size.map((pixels) => Math.round(pixels * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, ...size);
  return context;
}

function drawWall(context: CanvasRenderingContext2D, viewport: Viewport, tiles: StripTiles, columnCount: number): void {
  const [firstColumn, lastColumn] = computeColumnRange(viewport);
  const firstTile = Math.floor(Math.max(firstColumn, 0) / TILE_COLUMN_COUNT);
  context.imageSmoothingQuality = 'high';
  for (let index = firstTile; index * TILE_COLUMN_COUNT <= Math.min(lastColumn, columnCount - 1); index++) {
    const tile = tiles.getTile(index);
    const [x] = transformPixelToCanvas(viewport, [index * TILE_COLUMN_COUNT - 0.5, 0]);
    context.drawImage(tile, x, 0, tile.width * viewport.zoom, viewport.size[1]);
  }
}

/** Tints the wall that has been displayed. The missed samples are erased afterwards, so that small regions show. */
function paintSeenWall(context: CanvasRenderingContext2D, viewport: Viewport, { wall, isSeen }: WallCoverage): void {
  const [firstColumn, lastColumn] = computeColumnRange(viewport);
  context.fillStyle = SEEN_COLOR;
  for (const state of [1, 0]) {
    context.globalCompositeOperation = state ? 'source-over' : 'destination-out';
    wall.samples.forEach(({ column, row }, index) => {
      if (isSeen[index] !== state || column < Math.max(firstColumn, 0) || column > lastColumn) return;
      const radius = PAINT_RADIUS_MM * wall.columns[column].pixelsPerMm * viewport.zoom * (state ? 1 : 0.7);
      const [x, y] = transformPixelToCanvas(viewport, [column, row]);
      const period = wall.rowCount * viewport.zoom;
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      if (Math.min(row, wall.rowCount - row) < 2 * OVERLAP_ROW_COUNT)
        context.fillRect(x - radius, y - radius + (2 * row < wall.rowCount ? period : -period), 2 * radius, 2 * radius);
    });
  }
}

function useDwellRecording(tracker: CoverageTracker, viewport: Viewport): void {
  const viewportRef = useLatest(viewport);
  useEffect(() => {
    let previousRange: Vec2 | undefined;
    const timer = setInterval(() => {
      const range = isPageObscured() ? undefined : computeColumnRange(viewportRef.current);
      if (range && previousRange)
        tracker.recordColumns(
          [Math.max(range[0], previousRange[0]), Math.min(range[1], previousRange[1])],
          viewportRef.current.zoom,
        );
      previousRange = range;
    }, DWELL_MS);
    return (): void => clearInterval(timer);
  }, [tracker, viewportRef]);
}

/** The unfolded wall of one series. */
export function Strip(props: Props): VNode {
  const { seriesIndex, tracker, coverage, colon, lesions, viewport, showsHeights, cursor } = props;
  const { wall, grid } = coverage;
  const [wallRef, paintRef] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const tiles = useMemo(() => new StripTiles(wall, showsHeights), [wall, showsHeights]);
  const labels = useMemo(() => createStripLabels(wall.columns, colon), [wall, colon]);
  const [lesionPixels] = useState<PixelCache>(() => new WeakMap());
  const marks = createMarks(coverage, lesionPixels, lesions, seriesIndex);
  const cursorPixel = useMemo(() => cursor && findWallPixel(wall, grid, cursor), [wall, grid, cursor]);
  useDwellRecording(tracker, viewport);
  useLayoutEffect(() => {
    drawWall(resetCanvas(wallRef.current!, viewport), viewport, tiles, wall.columns.length);
    if (paintRef.current) paintSeenWall(resetCanvas(paintRef.current, viewport), viewport, coverage);
  });

  function handlePointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    // The wall under the pointer at the press is picked, even if the strip is still moving.
    const hit = pickWall(wall, transformCanvasToPixel(viewport, getPointerPosition(event)));
    trackGesture(event, {
      onClick: () => hit && props.onPick(hit.point, hit.normal),
      onDrag: (_, [dx]) => props.onDrag(viewport.centerColumn - dx / viewport.zoom),
    });
  }

  return (
    <div class="strip" role="img" aria-label={`Unfolded wall, ${props.name}`} onPointerDown={handlePointerDown}>
      <canvas ref={wallRef} />
      {tracker.isPainted && <canvas ref={paintRef} class="paint" style={{ opacity: SEEN_OPACITY }} />}
      <StripOverlay
        viewport={viewport}
        rowCount={wall.rowCount}
        labels={labels}
        marks={marks}
        cursorPixel={cursorPixel}
        pixelsPerMm={wall.columns[Math.round(viewport.centerColumn)].pixelsPerMm}
      />
    </div>
  );
}
