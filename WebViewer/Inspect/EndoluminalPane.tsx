import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { addUrgentTask } from '../Api/downloadPriority.ts';
import { useForceUpdate } from '../Components/hooks.ts';
import { createLazyComponent } from '../Components/lazyComponent.tsx';
import type { Vec2 } from '../Geometry/vector.ts';
import { getCenterlinePoint } from '../Model/centerline.ts';
import { formatCm } from '../Model/format.ts';
import { filterBlocksInView } from '../Model/viewBlocks.ts';
import type { ViewProps } from './EndoluminalView.tsx';
import { LoadStatus } from './LoadStatus.tsx';
import type { Scene } from './useScene.ts';
import type { Wall } from './useWall.ts';
import { hasWebGl } from './webGl.ts';

const EndoluminalView = createLazyComponent(async () => (await import('./EndoluminalView.tsx')).EndoluminalView);

function CameraLocation({ scene: { viewState, navigation, camera } }: { scene: Scene }): VNode | null {
  const centerline = navigation.getCenterline(viewState.seriesIndex);
  if (centerline.length === 0) return null;
  if (viewState.isOffCenterline) return <span>off the centreline</span>;
  const { Segment, Gap } = getCenterlinePoint(centerline, viewState.distanceMm);
  return (
    <>
      <span>
        {Segment !== 'Unknown' && `${Segment.toLowerCase()}, `}
        {formatCm(viewState.distanceMm)} from the anus
        {!camera?.target && `, towards the ${viewState.heading > 0 ? 'cecum' : 'rectum'}`}
      </span>
      {Gap && <span class="badge error">collapsed or not scanned: read it in 2D</span>}
    </>
  );
}

/** Returns true if `scene.camera` will be replaced by a lesion's stored one, which is loading. */
function isCameraProvisional({ marks, viewState }: Scene): boolean {
  const mark = marks.find(({ observation }) => observation.Id === viewState.viewpointObservationId);
  return mark !== undefined && mark.observation.Files !== null && !mark.finding;
}

/** Returns true if all of the wall that `camera` sees has loaded. Until then, it requests that part ahead of the rest. */
function useBlocksInView({ scene, camera, size }: ViewProps): boolean {
  const { loader, blocks: completeBlocks } = scene.wall;
  const forceUpdate = useForceUpdate();
  const isLoading = useRef(false);
  const blocks =
    !completeBlocks && loader?.blocks && size && !isCameraProvisional(scene)
      ? filterBlocksInView(loader.blocks, camera, size)
      : undefined;
  const isLoaded = completeBlocks !== undefined || (blocks?.every((block) => loader!.hasBlock(block)) ?? false);
  useLayoutEffect(() => {
    if (isLoaded || !blocks || isLoading.current) return;
    isLoading.current = true;
    // After a failure, the view waits for the whole file, which reports the errors.
    loader!.loadBlocks(blocks).then(
      () => {
        isLoading.current = false;
        forceUpdate();
      },
      () => {},
    );
  });
  return isLoaded;
}

/** Holds back the bulk downloads until the returned function is called, once for each wall. */
function useFirstFramePriority({ loader }: Wall): () => void {
  const endTask = useRef(() => {});
  useLayoutEffect(() => {
    addUrgentTask(new Promise<void>((resolve) => (endTask.current = resolve)));
    return endTask.current;
  }, [loader]);
  return () => endTask.current();
}

function WallView(props: ViewProps): VNode {
  const { wall } = props.scene;
  const isLoaded = useBlocksInView(props);
  return (
    <>
      <EndoluminalView {...props} isLoaded={isLoaded} onDrawn={useFirstFramePriority(wall)} />
      {(!isLoaded || wall.error) && <LoadStatus text="Loading the wall…" error={wall.error} onRetry={wall.retryLoad} />}
      {isLoaded && !wall.blocks && <progress aria-label="Wall loaded" value={0} />}
    </>
  );
}

/** The endoluminal view, or the reason why it is unavailable, with the camera's location. */
export function EndoluminalPane({ scene, size }: { scene: Scene; size?: Vec2 }): VNode {
  const { camera, wall } = scene;
  return (
    <>
      {!hasWebGl() ? (
        <p class="placeholder">The 3D view needs WebGL, which this browser does not offer.</p>
      ) : !camera ? (
        <p class="placeholder">Click inside the colon in a plane to see it from there.</p>
      ) : (
        <WallView scene={scene} camera={camera} size={size} />
      )}
      <p class="caption details">
        <CameraLocation scene={scene} />
        {wall.fluidBlocks && <span class="badge warning">not cleansed</span>}
        {wall.fluidError && <span class="badge error">{wall.fluidError}</span>}
      </p>
    </>
  );
}
