import { useLayoutEffect, useState } from 'preact/hooks';
import { isPageObscured } from '../Components/hooks.ts';
import { getCenterlineLength } from '../Model/centerline.ts';
import type { LinkedViews, Side } from '../Model/linkedViews.ts';
import { moveAlongCenterline } from '../Model/viewState.ts';

export const SPEEDS_MM_PER_SECOND = { Slow: 12, Normal: 25, Fast: 50 };
/** Limits the step per frame, so that a low frame rate reduces the speed instead of skipping part of the wall. */
const MAX_STEP_MM = 3;

export interface Flythrough {
  isPlaying: boolean;
  setPlaying: (isPlaying: boolean) => void;
  speedMmPerSecond: number;
  setSpeed: (speedMmPerSecond: number) => void;
}

function isAtCenterlineEnd({ source, state: { heading, distanceMm, seriesIndex } }: Side): boolean {
  const lengthMm = getCenterlineLength(source.navigation.getCenterline(seriesIndex));
  return lengthMm === 0 || (heading > 0 ? distanceMm >= lengthMm : distanceMm <= 0);
}

/** Returns true if a displayed 3D view is waiting for its wall, also during an outage. */
function isWallLoading(): boolean {
  return document.querySelector('.endoluminal:not([hidden]) .load-status') !== null;
}

/** While playing and `isActive`, advances the active side of `views` in its heading, and stops at the end or under a dialog. */
export function useFlythrough(views: LinkedViews, onFrame: () => void, isActive: boolean): Flythrough {
  const [isRequested, setPlaying] = useState(false);
  const [speedMmPerSecond, setSpeed] = useState(SPEEDS_MM_PER_SECOND.Normal);
  const isPlaying = isRequested && isActive && !isAtCenterlineEnd(views.activeSide);

  useLayoutEffect(() => {
    if (!isPlaying) return setPlaying(false);
    let previousTime = performance.now();
    let frameId = requestAnimationFrame(function advanceFrame() {
      if (isPageObscured()) return setPlaying(false);
      const time = performance.now();
      const stepMm = Math.min((speedMmPerSecond * (time - previousTime)) / 1000, MAX_STEP_MM);
      previousTime = time;
      frameId = requestAnimationFrame(advanceFrame);
      if (isWallLoading()) return;
      views.updateSide(views.activeIndex, (state) =>
        moveAlongCenterline(state, views.activeSide.source.navigation, state.distanceMm + state.heading * stepMm),
      );
      onFrame();
    });
    return (): void => cancelAnimationFrame(frameId);
  }, [isPlaying, isRequested, speedMmPerSecond, views, onFrame]);

  return { isPlaying, setPlaying, speedMmPerSecond, setSpeed };
}
