import './inspect.css';
import './panes.css';
import type { VNode } from 'preact';
import type { Lesion } from '../Api/types.gen.ts';
import { isCenterInside, useLesionShortcuts } from '../Components/useLesionShortcuts.ts';
import { findLesionAtPoint } from '../Model/lesion.ts';
import { FlythroughBar } from './FlythroughBar.tsx';
import { PaneGrid } from './PaneGrid.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toolbar } from './Toolbar.tsx';
import { type InspectorProps, useReading } from './useReading.ts';
import type { Scene } from './useScene.ts';

/**
 * Returns true if the cursor of `scene` is on the selected `lesion`, and a visible pane of it shows the ring. The ring
 * alone is not enough: at the edge of a whole slice, it is not what the reader is looking at.
 */
function isLesionOnScreen(lesion: Lesion, { source, sideIndex, viewState: { seriesIndex, cursor } }: Scene): boolean {
  if (source.isPrior || !cursor || findLesionAtPoint([lesion, ...source.lesions], seriesIndex, cursor) !== lesion)
    return false;
  const side = document.querySelectorAll('.side')[sideIndex];
  const rings = side.querySelectorAll('.overlay .mark[aria-current=true]:not(.occluded) > circle');
  return [...rings].some((ring) => isCenterInside(ring, ring.closest('.pane')!));
}

function Inspector(props: InspectorProps): VNode {
  const { study, selection, isActive } = props;
  const reading = useReading(props);
  useLesionShortcuts(study, selection, isActive, (lesion) =>
    reading.scenes.some((scene) => isLesionOnScreen(lesion, scene)),
  );
  return (
    <div class="inspector">
      <Sidebar reading={reading} />
      <main>
        <Toolbar reading={reading} />
        <PaneGrid reading={reading} />
        <FlythroughBar reading={reading} />
      </main>
    </div>
  );
}

export function InspectTab(props: InspectorProps): VNode {
  if (props.study.result.Series.length === 0) return <p class="placeholder">This study has no CT series.</p>;
  return <Inspector {...props} />;
}
