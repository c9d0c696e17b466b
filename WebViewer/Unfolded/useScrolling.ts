/** The scroll position of the unfolded view, in columns, with eased steps and automatic scrolling. */
import { useEffect, useState } from 'preact/hooks';
import { isPageObscured } from '../Components/hooks.ts';
import { clamp } from '../Geometry/vector.ts';

/** The time constant of a step's motion, which lets the eye follow the wall. */
const EASING_MS = 70;
/** After a longer pause between frames, automatic scrolling does not catch up, so that it skips no wall. */
const MAX_FRAME_MS = 100;

interface ScrollState {
  position: number;
  target: number;
  isPlaying: boolean;
}

export interface Scrolling extends ScrollState {
  /** Both stop automatic scrolling. */
  jumpTo: (position: number) => void;
  scrollBy: (columnCount: number) => void;
  togglePlaying: () => void;
}

function advanceState(
  state: ScrollState,
  elapsedMs: number,
  columnsPerSecond: number,
  maxPosition: number,
): ScrollState {
  if (state.isPlaying) {
    const position = Math.min(state.position + (columnsPerSecond * elapsedMs) / 1000, maxPosition);
    return { position, target: position, isPlaying: position < maxPosition };
  }
  const remainder = (state.target - state.position) * Math.exp(-elapsedMs / EASING_MS);
  return { ...state, position: state.target - (Math.abs(remainder) < 1 ? 0 : remainder) };
}

/** Automatic scrolling stops when the strips are covered, or not `isDisplayed`, so that no wall passes unseen. */
export function useScrolling(maxPosition: number, columnsPerSecond: number, isDisplayed: boolean): Scrolling {
  const [state, setState] = useState<ScrollState>({ position: 0, target: 0, isPlaying: false });
  const isMoving = state.isPlaying || state.position !== state.target;
  useEffect(() => {
    if (!isMoving) return undefined;
    let previousMs = performance.now();
    let frame = requestAnimationFrame(function advanceFrame(timeMs) {
      const elapsedMs = clamp(timeMs - previousMs, 0, MAX_FRAME_MS);
      previousMs = timeMs;
      const canPlay = isDisplayed && !isPageObscured();
      setState((previous) =>
        advanceState(
          { ...previous, isPlaying: previous.isPlaying && canPlay },
          elapsedMs,
          columnsPerSecond,
          maxPosition,
        ),
      );
      frame = requestAnimationFrame(advanceFrame);
    });
    return (): void => cancelAnimationFrame(frame);
  }, [isMoving, columnsPerSecond, maxPosition, isDisplayed]);

  return {
    ...state,
    jumpTo: (requested): void => {
      const position = clamp(requested, 0, maxPosition);
      setState({ position, target: position, isPlaying: false });
    },
    scrollBy: (columnCount) =>
      setState(({ position, target }) => ({
        position,
        target: clamp(target + columnCount, 0, maxPosition),
        isPlaying: false,
      })),
    togglePlaying: () =>
      setState(({ position, isPlaying }) => {
        const start = !isPlaying && position >= maxPosition ? 0 : position;
        return { position: start, target: start, isPlaying: !isPlaying };
      }),
  };
}
