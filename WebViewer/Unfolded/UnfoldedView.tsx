import './unfolded.css';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { addUrgentTask } from '../Api/downloadPriority.ts';
import type { Lesion } from '../Api/types.gen.ts';
import { useLatest, useSize } from '../Components/hooks.ts';
import { CoveragePanel, type PickHandler } from '../Coverage/CoveragePanel.tsx';
import { useCoverageTrackers } from '../Coverage/coverageStore.ts';
import type { CoverageTracker } from '../Coverage/CoverageTracker.ts';
import { requestViewpoint } from '../Coverage/wallPicking.ts';
import type { Vec2, Vec3 } from '../Geometry/vector.ts';
import { formatSeriesName } from '../Model/result.ts';
import type { ColonFiles, Study } from '../Model/study.ts';
import { type Alignment, alignStrips, findColumn } from './alignment.ts';
import { findWallPixel } from './picking.ts';
import { Strip } from './Strip.tsx';
import { createViewport, type Viewport } from './stripGeometry.ts';
import { DEFAULT_OPTIONS, UnfoldedToolbar } from './UnfoldedToolbar.tsx';
import { type Scrolling, useScrolling } from './useScrolling.ts';

/** The height of the row above each strip. */
const HEADER_PIXELS = 22;
/** The steps of the keys and of a wheel notch, as fractions of the view's width. Pages overlap. */
const LINE_FRACTION = 0.1;
const PAGE_FRACTION = 0.8;
const WHEEL_NOTCH_PIXELS = 100;
/** The view follows the cursor only when it is farther from the center than this fraction of the width. */
const FOLLOW_FRACTION = 0.45;
const SCROLL_DEBOUNCE_MS = 300;

interface Props {
  study: Study;
  colons: ColonFiles;
  /** One or two analyzed series, from top to bottom. */
  seriesIndices: number[];
  /** The location in the other views. */
  seriesIndex: number;
  distanceMm: number;
  cursor?: Vec3;
  /** The lesions to ring. */
  lesions: Lesion[];
  onPick: PickHandler;
  /** Called when the reader has stopped scrolling. */
  onScroll: (seriesIndex: number, distanceMm: number) => void;
}

/** A series whose wall has loaded and is not empty. */
interface LoadedStrip {
  seriesIndex: number;
  coverage: NonNullable<CoverageTracker['coverage']>;
}

interface StripLayout {
  strips: LoadedStrip[];
  alignment?: Alignment;
}

function useStripLayout(study: Study, seriesIndices: number[], trackers: CoverageTracker[]): StripLayout {
  const [first, second] = trackers.map(({ coverage }) => (coverage?.wall.columns.length ? coverage : undefined));
  const [firstIndex, secondIndex] = seriesIndices;
  const correspondences = useLatest(study.result.Correspondences ?? []);
  return useMemo(() => {
    const strips = [first, second].flatMap((coverage, i) =>
      coverage ? [{ seriesIndex: i === 0 ? firstIndex : secondIndex, coverage }] : [],
    );
    const series = strips.map(({ seriesIndex, coverage }) => ({ seriesIndex, columns: coverage.wall.columns }));
    return { strips, alignment: strips.length > 0 ? alignStrips(series, correspondences.current) : undefined };
  }, [first, second, firstIndex, secondIndex, correspondences]);
}

/** Loads the `current` tracker before the others, and before any volume, so that it shares no CPU with them. */
function useLoadInTurn(trackers: CoverageTracker[], current: CoverageTracker): void {
  useLayoutEffect(() => {
    const isSettled = current.coverage !== undefined || current.loadError !== undefined;
    if (!isSettled) addUrgentTask(current.load());
    else for (const tracker of trackers) if (tracker.loadError === undefined) void tracker.load();
  });
}

/** Follows the location of the other views, and reports to them where the reader has scrolled. */
function useLinkedLocation(props: Props, layout: StripLayout, scrolling: Scrolling, viewColumnCount: number): void {
  const { seriesIndex, distanceMm, cursor } = props;
  const latest = useLatest({ props, layout, scrolling, viewColumnCount });
  const linked = useRef<{ layout?: StripLayout; position: number }>({ position: 0 });

  useEffect(() => {
    const stripIndex = layout.strips.findIndex((strip) => strip.seriesIndex === seriesIndex);
    if (!layout.alignment || stripIndex < 0) return;
    const { wall, grid } = layout.strips[stripIndex].coverage;
    const column = (cursor && findWallPixel(wall, grid, cursor)?.[0]) ?? findColumn(wall.columns, distanceMm);
    const { scrolling: current, viewColumnCount: columnCount } = latest.current;
    const offset = Math.abs(column - layout.alignment.getColumn(stripIndex, current.position));
    const isEcho =
      distanceMm ===
      wall.columns[Math.round(layout.alignment.getColumn(stripIndex, linked.current.position))].distanceMm;
    if (layout === linked.current.layout && (isEcho || offset < FOLLOW_FRACTION * columnCount)) return;
    linked.current = { layout, position: layout.alignment.findPosition(stripIndex, column) };
    current.jumpTo(linked.current.position);
  }, [seriesIndex, distanceMm, cursor, layout, latest]);

  const { position, isPlaying } = scrolling;
  const location = useLatest(cursor);
  useEffect(() => {
    if (isPlaying || position === linked.current.position) return undefined;
    const cursorAtStop = location.current;
    const timer = setTimeout(() => {
      const {
        props: current,
        layout: { strips, alignment },
      } = latest.current;
      // A click since the strip stopped has chosen a location, which must stay.
      if (!alignment || location.current !== cursorAtStop) return;
      const stripIndex = Math.max(
        strips.findIndex((strip) => strip.seriesIndex === current.seriesIndex),
        0,
      );
      const column = strips[stripIndex].coverage.wall.columns[Math.round(alignment.getColumn(stripIndex, position))];
      linked.current.position = position;
      if (column.distanceMm < Infinity) current.onScroll(strips[stripIndex].seriesIndex, column.distanceMm);
    }, SCROLL_DEBOUNCE_MS);
    return (): void => clearTimeout(timer);
  }, [position, isPlaying, latest, location]);
}

function handleKeyDown(event: KeyboardEvent, scrolling: Scrolling, viewColumnCount: number): void {
  const isControlKey = (event.target as Element).matches(event.key === ' ' ? 'button, select' : 'select');
  const handlers: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => scrolling.scrollBy(-LINE_FRACTION * viewColumnCount),
    ArrowRight: () => scrolling.scrollBy(LINE_FRACTION * viewColumnCount),
    PageUp: () => scrolling.scrollBy(-PAGE_FRACTION * viewColumnCount),
    PageDown: () => scrolling.scrollBy(PAGE_FRACTION * viewColumnCount),
    Home: () => scrolling.jumpTo(0),
    End: () => scrolling.jumpTo(Infinity),
    ' ': scrolling.togglePlaying,
  };
  const handler = handlers[event.key];
  if (!handler || isControlKey || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  handler();
}

function handleWheel(event: WheelEvent, scrolling: Scrolling, viewColumnCount: number): void {
  event.preventDefault();
  const delta = event.deltaY || event.deltaX;
  const notchCount = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta / WHEEL_NOTCH_PIXELS : Math.sign(delta);
  scrolling.scrollBy(notchCount * LINE_FRACTION * viewColumnCount);
}

/** Divides `size` among `stripCount` strips and their headers. */
function createStripViewport([width, height]: Vec2, stripCount: number, strips: LoadedStrip[]): Viewport {
  const rowCount = strips.at(0)?.coverage.wall.rowCount ?? 1;
  return createViewport([width, Math.max(height / stripCount - HEADER_PIXELS, 1)], rowCount, 0);
}

function StripPlaceholder({ tracker }: { tracker: CoverageTracker }): VNode {
  if (tracker.coverage) return <p class="placeholder">No distended wall was found in this position.</p>;
  if (tracker.loadError === undefined) return <p class="placeholder">Unfolding the colon…</p>;
  return (
    <p class="placeholder" role="alert">
      The colon could not be unfolded. {tracker.loadError}{' '}
      <button onClick={() => void tracker.load()}>Try again</button>
    </p>
  );
}

/** The colon's wall laid flat, with the positions one above the other and aligned at the center. */
export function UnfoldedView(props: Props): VNode {
  const { study, colons, seriesIndex, onPick } = props;
  const [options, setOptions] = useState(DEFAULT_OPTIONS);
  const isEnlarged = options.isEnlarged && props.seriesIndices.includes(seriesIndex);
  const seriesIndices = isEnlarged ? [seriesIndex] : props.seriesIndices;
  const trackers = useCoverageTrackers(study, seriesIndices);
  useLoadInTurn(trackers, trackers[Math.max(seriesIndices.indexOf(seriesIndex), 0)]);
  const layout = useStripLayout(study, seriesIndices, trackers);
  const { strips, alignment } = layout;
  const [rootRef, stripsRef] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const size = useSize(stripsRef);
  const viewport = size && createStripViewport(size, seriesIndices.length, strips);
  const viewColumnCount = viewport ? viewport.size[0] / viewport.zoom : 0;
  const scrolling = useScrolling(alignment?.maxPosition ?? 0, options.columnsPerSecond, size !== undefined);
  useLinkedLocation(props, layout, scrolling, viewColumnCount);
  useEffect(() => rootRef.current?.focus({ preventScroll: true }), [rootRef]);

  function renderStrip(index: number, tracker: CoverageTracker): VNode {
    const stripIndex = strips.findIndex((strip) => strip.seriesIndex === index);
    if (!alignment || !viewport || stripIndex < 0) return <StripPlaceholder tracker={tracker} />;
    return (
      <Strip
        key={strips[stripIndex].coverage.wall.wallKey}
        seriesIndex={index}
        name={formatSeriesName(study.result, index)}
        tracker={tracker}
        coverage={strips[stripIndex].coverage}
        colon={colons.get(index)!}
        lesions={props.lesions}
        viewport={{ ...viewport, centerColumn: alignment.getColumn(stripIndex, scrolling.position) }}
        showsHeights={options.showsHeights}
        cursor={index === seriesIndex ? props.cursor : undefined}
        onPick={(point, normal) => {
          scrolling.jumpTo(scrolling.position);
          void requestViewpoint(tracker, { point, normal }, (viewpoint) => onPick(index, point, viewpoint));
        }}
        onDrag={(column) => scrolling.jumpTo(alignment.findPosition(stripIndex, column))}
      />
    );
  }

  return (
    <section
      ref={rootRef}
      class="unfolded"
      aria-label="Unfolded colon"
      tabIndex={0}
      onKeyDown={(event) => handleKeyDown(event, scrolling, viewColumnCount)}
    >
      <UnfoldedToolbar
        scrolling={scrolling}
        maxPosition={alignment?.maxPosition ?? 0}
        options={options}
        canEnlarge={props.seriesIndices.length > 1}
        onChange={(changes) => setOptions({ ...options, ...changes })}
      />
      <div ref={stripsRef} class="strips" onWheel={(event) => handleWheel(event, scrolling, viewColumnCount)}>
        {seriesIndices.map((index, i) => (
          <div key={index} class="position" aria-current={index === seriesIndex}>
            <header style={{ height: HEADER_PIXELS }}>
              <strong>{formatSeriesName(study.result, index)}</strong>
              <CoveragePanel study={study} seriesIndex={index} onPick={onPick} />
            </header>
            {renderStrip(index, trackers[i])}
          </div>
        ))}
      </div>
    </section>
  );
}
