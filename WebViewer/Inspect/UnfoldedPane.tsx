import type { VNode } from 'preact';
import { createLazyComponent } from '../Components/lazyComponent.tsx';
import type { Reading } from './useReading.ts';

const UnfoldedView = createLazyComponent(async () => (await import('../Unfolded/UnfoldedView.tsx')).UnfoldedView);

/** The unfolded wall of the displayed series and of one other, in the order of the result. */
export function UnfoldedPane({ reading }: { reading: Reading }): VNode {
  const {
    source: { colons = new Map() },
    viewState: { seriesIndex, distanceMm, cursor },
  } = reading.currentScene;
  const firstIndices = [...colons.keys()].slice(0, 2);
  return (
    <UnfoldedView
      study={reading.study}
      colons={colons}
      seriesIndices={firstIndices.includes(seriesIndex) ? firstIndices : [firstIndices[0], seriesIndex]}
      seriesIndex={seriesIndex}
      distanceMm={distanceMm}
      cursor={cursor}
      lesions={reading.display.marksVisible ? reading.selection.visibleLesions : []}
      onPick={reading.showWallPoint}
      onScroll={(index, newDistanceMm) => reading.navigateToTarget({ seriesIndex: index, distanceMm: newDistanceMm })}
    />
  );
}
