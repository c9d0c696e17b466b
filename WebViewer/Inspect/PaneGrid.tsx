import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useShortcuts } from '../Components/hooks.ts';
import type { ViewName } from './layouts.ts';
import { LoadStatus } from './LoadStatus.tsx';
import { formatSceneName, isPlaneView, Pane } from './Pane.tsx';
import type { Reading } from './useReading.ts';
import type { Scene } from './useScene.ts';

/** The panes of each side. The keys apply to the pane that the pointer last entered, or else to its side's first plane. */
export function PaneGrid({ reading }: { reading: Reading }): VNode {
  const { scenes, display, comparison } = reading;
  const [hovered, setHovered] = useState<{ sideIndex: number; view?: ViewName }>({ sideIndex: 0 });
  const hoveredScene = scenes.at(hovered.sideIndex) ?? scenes[0];
  const hoveredView = hoveredScene.viewNames.find((view) => view === hovered.view) ?? hoveredScene.viewNames[0];
  const getMaximizedView = (scene: Scene): ViewName | undefined =>
    scene.viewNames.find((view) => view === display.maximizedView);
  useShortcuts(reading.isActive, {
    x: () => reading.updateDisplay({ maximizedView: getMaximizedView(hoveredScene) ? undefined : hoveredView }),
  });

  function renderSide(scene: Scene): VNode {
    const { sideIndex, viewNames, source } = scene;
    const maximizedView = getMaximizedView(scene);
    const focusedView = [maximizedView ?? hoveredView, ...viewNames].find(isPlaneView);
    return (
      <div
        key={sideIndex}
        class={`side panes-${maximizedView ? 1 : viewNames.length} ${source.isPrior ? 'prior' : ''}`}
        role="group"
        aria-label={formatSceneName(scene)}
      >
        {viewNames.map((view) => (
          <Pane
            key={view}
            reading={reading}
            scene={scene}
            view={view}
            isHidden={(maximizedView ?? view) !== view}
            hasKeyboardFocus={scene === hoveredScene && view === focusedView}
            isHovered={scene === hoveredScene && view === (maximizedView ?? hoveredView)}
            onPointerEnter={() => setHovered({ sideIndex, view })}
          />
        ))}
      </div>
    );
  }
  return (
    <div class={`sides ${comparison.choice === undefined ? '' : 'paired'}`}>
      {scenes.map(renderSide)}
      {comparison.choice !== undefined && !comparison.second && (
        <div class="pane">
          <LoadStatus text="Opening the earlier study…" error={comparison.error} onRetry={comparison.retryLoad} />
        </div>
      )}
    </div>
  );
}
