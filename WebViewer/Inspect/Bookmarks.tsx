/** The reader's bookmarks, and the snapshots that go into the report. */
import type { VNode } from 'preact';
import { getErrorMessage } from '../Api/http.ts';
import type { Annotation, Snapshot } from '../Api/types.gen.ts';
import { useShortcuts } from '../Components/hooks.ts';
import { createCamera } from '../Geometry/camera.ts';
import { computeGridCenter } from '../Geometry/grid.ts';
import { normalizeVector } from '../Geometry/vector.ts';
import { findNearestCenterlinePoint } from '../Model/centerline.ts';
import { formatCm, formatPosition, replaceControlCharacters } from '../Model/format.ts';
import { formatLesionName } from '../Model/lesion.ts';
import { getFileUrl } from '../Model/study.ts';
import { findLesionAtCursor } from '../Model/viewState.ts';
import type { ViewName } from './layouts.ts';
import { captureViewport } from './snapshot.ts';
import type { Reading } from './useReading.ts';
import type { Scene } from './useScene.ts';

const MAX_TEXT_LENGTH = 500;

/** Returns the members of an action that locate the cursor of `scene`, or undefined until its volume has a center. */
function describeLocation({
  viewState,
  volume,
  camera,
}: Scene): (Pick<Annotation, 'Point' | 'Camera'> & { Series: number }) | undefined {
  const point = viewState.cursor ?? (volume.value && computeGridCenter(volume.value.grid));
  const storedCamera = camera ? { Position: camera.position, Direction: camera.direction, Up: camera.up } : null;
  return point && { Series: viewState.seriesIndex, Point: point, Camera: storedCamera };
}

/** Names the lesion or the part of the colon at the cursor, or returns undefined outside the colon. */
function formatCursorLocation({ viewState, navigation, source }: Scene): string | undefined {
  const lesion = findLesionAtCursor(viewState, source.lesions);
  if (lesion && lesion.Number !== null) return formatLesionName(lesion);
  const { cursor, seriesIndex } = viewState;
  const nearest = cursor && findNearestCenterlinePoint(navigation.getCenterline(seriesIndex), cursor);
  return nearest && `${nearest.Segment === 'Unknown' ? 'Colon' : nearest.Segment}, ${formatCm(nearest.DistanceMm)}`;
}

/** Adds what the `.pane` element `pane` shows of `scene` to the report. A failure is shown as a message. */
export async function addSnapshot(scene: Scene, view: ViewName, pane: Element): Promise<void> {
  const { study } = scene;
  const [location, viewport] = [describeLocation(scene), pane.querySelector('.viewport:has(canvas)')];
  if (scene.source.isPrior) return;
  if (!location || !viewport || pane.querySelector('[aria-busy=true], .slice-gap.pending')) {
    study.session.showMessage({ kind: 'error', text: 'Not saved. This view has no complete image yet.' });
    return;
  }
  const text = [formatCursorLocation(scene), view.toLowerCase()].filter(Boolean).join(', ');
  try {
    await study.submitAction({
      Action: 'AddSnapshot',
      ...location,
      Text: text,
      Image: await captureViewport(viewport),
    });
  } catch (error) {
    study.session.showMessage({ kind: 'error', text: `Not saved. ${getErrorMessage(error)}` });
  }
}

function AnnotationItem({ reading, annotation }: { reading: Reading; annotation: Annotation | Snapshot }): VNode {
  const { study } = reading;
  const { Id, Series, Point, Camera, Text, Position } = annotation;
  const kind = 'File' in annotation ? 'snapshot' : 'bookmark';
  function showAnnotation(): void {
    const camera = Camera ? createCamera(Camera.Position, normalizeVector(Camera.Direction), Camera.Up) : undefined;
    if (Series !== null) reading.navigateToTarget({ seriesIndex: Series, point: Point, camera });
  }
  async function saveText(input: HTMLInputElement): Promise<void> {
    input.blur();
    await study.submitAction({ Action: 'EditAnnotation', Annotation: Id, Text: replaceControlCharacters(input.value) });
  }
  return (
    <li>
      <button
        aria-label={`Go to ${kind}`}
        title={Series === null ? 'Its images are gone' : `Go there: ${formatPosition(Position).toLowerCase()}`}
        disabled={Series === null}
        onClick={showAnnotation}
      >
        {'File' in annotation ? <img src={getFileUrl(study, annotation.File)} alt="" /> : 'Go'}
      </button>
      <input
        key={Text}
        aria-label={`Label of the ${kind}`}
        maxLength={MAX_TEXT_LENGTH}
        defaultValue={Text}
        onChange={(event) => void saveText(event.currentTarget)}
      />
      <button
        class="tertiary"
        aria-label={`Remove ${kind}`}
        onClick={() => void study.submitAction({ Action: 'RemoveAnnotation', Annotation: Id })}
      >
        ×
      </button>
    </li>
  );
}

export function BookmarkButton({ scene }: { scene: Scene }): VNode {
  function addBookmark(): void {
    const location = describeLocation(scene);
    if (location)
      void scene.study.submitAction({ Action: 'AddBookmark', ...location, Text: formatCursorLocation(scene) });
  }
  useShortcuts(scene.isActive, { b: (event) => event.repeat || addBookmark() });
  return (
    <button title="Remember this place. Key: B" onClick={addBookmark}>
      Bookmark
    </button>
  );
}

export function BookmarkList({ reading }: { reading: Reading }): VNode {
  const { Bookmarks, Snapshots } = reading.study.review;
  const renderList = (title: string, annotations: Annotation[]): VNode | false =>
    annotations.length > 0 && (
      <>
        <h3 class="muted">{title}</h3>
        <ul class="annotation-list" aria-label={title}>
          {annotations.map((annotation) => (
            <AnnotationItem key={annotation.Id} reading={reading} annotation={annotation} />
          ))}
        </ul>
      </>
    );
  return (
    <>
      {renderList('Bookmarks', Bookmarks)}
      {renderList('Snapshots in the report', Snapshots)}
    </>
  );
}
