/** The frame of a view: its title, from which the reader chooses another view, and its buttons. */
import type { RefObject, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { isVolumeComplete } from '../Api/volume.ts';
import { useShortcuts, useSize } from '../Components/hooks.ts';
import { AXIAL, CORONAL, SAGITTAL } from '../Geometry/planes.ts';
import type { Vec2 } from '../Geometry/vector.ts';
import { formatDate } from '../Model/format.ts';
import { formatSeriesName } from '../Model/result.ts';
import { addSnapshot } from './Bookmarks.tsx';
import { Select } from './controls.tsx';
import { EndoluminalPane } from './EndoluminalPane.tsx';
import { HeightProfileView } from './HeightProfileView.tsx';
import { VIEW_NAMES, type ViewName } from './layouts.ts';
import { LoadStatus } from './LoadStatus.tsx';
import { CrossSectionView, LongAxisView } from './ObliqueView.tsx';
import { OrthogonalView } from './OrthogonalView.tsx';
import { UnfoldedPane } from './UnfoldedPane.tsx';
import type { Reading } from './useReading.ts';
import type { Scene } from './useScene.ts';

interface Props {
  reading: Reading;
  scene: Scene;
  view: ViewName;
  isHidden: boolean;
  /** True if the keys that scroll and zoom apply to this pane. */
  hasKeyboardFocus: boolean;
  isHovered: boolean;
  onPointerEnter: () => void;
}

export function isPlaneView(view: ViewName): boolean {
  return view !== 'Endoluminal' && view !== 'Height profile' && view !== 'Unfolded';
}

/** Names the series of `scene`, and the date of its study if that is a prior one. */
export function formatSceneName({ source: { study, isPrior }, viewState }: Scene): string {
  const name = formatSeriesName(study.result, viewState.seriesIndex);
  return isPrior ? `Prior ${formatDate(study.result.Study.StudyDate)}, ${name.toLowerCase()}` : name;
}

function PlaneContent({ scene, view, hasKeyboardFocus, size }: Props & { size?: Vec2 }): VNode {
  const { value: volume, error, retryDownload } = scene.volume;
  const plane = [AXIAL, CORONAL, SAGITTAL].find(({ name }) => name === view);
  const props = volume && size && { scene, view, volume, size, hasKeyboardFocus };
  const ObliqueView = view === 'Cross-section' ? CrossSectionView : LongAxisView;
  const key = `${scene.source.study.id}/${scene.viewState.seriesIndex}`;
  return (
    <>
      {props && (plane ? <OrthogonalView key={key} {...props} plane={plane} /> : <ObliqueView {...props} />)}
      {(!volume || error) && <LoadStatus text="Reading the series…" error={error} onRetry={retryDownload} />}
      {volume && !isVolumeComplete(volume) && (
        <progress aria-label="Images loaded" value={volume.loadedSliceCount} max={volume.expectedSliceCount} />
      )}
    </>
  );
}

function PaneContent(props: Props & { size?: Vec2 }): VNode {
  const { scene, view, size } = props;
  if (view === 'Endoluminal') return <EndoluminalPane scene={scene} size={size} />;
  if (view === 'Height profile')
    return <HeightProfileView study={scene.source.study} mark={scene.marks.find((mark) => mark.isSelected)} />;
  return <PlaneContent {...props} />;
}

function PaneTitle({ reading: { layout, scenes }, scene, view }: Props): VNode {
  const isSelectable = scene.viewNames === layout.views;
  return (
    <header>
      {isSelectable ? (
        <Select<ViewName>
          label="View"
          options={VIEW_NAMES.map((name) => [name, name])}
          value={view}
          onChange={(name) => layout.replaceView(view, name)}
        />
      ) : (
        <b>{view}</b>
      )}
      {(scenes.length > 1 || layout.name === 'Unfolded') &&
        view === scene.viewNames.find((name) => name !== 'Unfolded') && (
          <span class="series-name">{formatSceneName(scene)}</span>
        )}
    </header>
  );
}

function IconButton({
  label,
  title,
  path,
  onClick,
}: Record<'label' | 'title' | 'path', string> & { onClick: () => void }): VNode {
  return (
    <button class="tertiary" title={title} aria-label={label} onClick={onClick}>
      <svg viewBox="0 0 12 12">
        <path d={path} />
      </svg>
    </button>
  );
}

function PaneButtons({ scene, view, isHovered, content }: Props & { content: RefObject<HTMLElement | null> }): VNode {
  const isMaximized = scene.display.maximizedView === view;
  const canCapture = !scene.source.isPrior && (isPlaneView(view) || view === 'Endoluminal');
  const captureSnapshot = (): void => void addSnapshot(scene, view, content.current!);
  useShortcuts(scene.isActive && isHovered && canCapture, { g: (event) => event.repeat || captureSnapshot() });
  return (
    <div class="pane-buttons">
      {canCapture && (
        <IconButton
          label={`Snapshot of ${view}`}
          title="Add this view to the report. Key: G"
          path="M.7 3.5h2.5l1-1.5h3.6l1 1.5h2.5v7H.7zM6 5.2a1.7 1.7 0 1 0 .01 0"
          onClick={captureSnapshot}
        />
      )}
      <IconButton
        label={isMaximized ? 'Show all views' : `Enlarge ${view}`}
        title="Key: X"
        path={isMaximized ? 'M11 5H7V1M1 7h4v4' : 'M7 1h4v4M5 11H1V7'}
        onClick={() => scene.updateDisplay({ maximizedView: isMaximized ? undefined : view })}
      />
    </div>
  );
}

export function Pane(props: Props): VNode {
  const { view, isHidden, onPointerEnter } = props;
  const content = useRef<HTMLDivElement>(null);
  const size = useSize(content);
  // The unfolded view has its own title and buttons.
  if (view === 'Unfolded')
    return (
      <div class="pane" hidden={isHidden} onPointerEnter={onPointerEnter}>
        <div ref={content} class="pane-content">
          <UnfoldedPane reading={props.reading} />
        </div>
      </div>
    );
  return (
    <section
      class={`pane ${view.toLowerCase().replace(' ', '-')} ${isPlaneView(view) ? 'plane' : ''}`}
      aria-label={view}
      hidden={isHidden}
      onPointerEnter={onPointerEnter}
    >
      <div ref={content} class="pane-content">
        <PaneContent {...props} size={size} />
      </div>
      <PaneTitle {...props} />
      <PaneButtons {...props} content={content} />
    </section>
  );
}
