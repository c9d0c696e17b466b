import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isVolumeComplete, type Volume } from '../Api/volume.ts';
import type { MeshBlock } from '../Api/wallMesh.ts';
import { createWheelAccumulator } from '../Components/pointer.ts';
import { useCoverageTrackers } from '../Coverage/coverageStore.ts';
import type { CoverageTracker } from '../Coverage/CoverageTracker.ts';
import type { Camera } from '../Geometry/camera.ts';
import type { Vec2 } from '../Geometry/vector.ts';
import { filterBlocksInRange, MAX_VIEW_DISTANCE_MM } from '../Model/viewBlocks.ts';
import { advanceCamera, startEndoluminalGesture } from './endoluminalInput.ts';
import { EndoluminalOverlay } from './EndoluminalOverlay.tsx';
import { REDRAW_EVENT } from './snapshot.ts';
import type { Scene } from './useScene.ts';
import { ATTENUATION_LEGEND, computeVertexColors } from './wallColors.ts';
import { WallRenderer, type WallStyle } from './WallRenderer.ts';

export interface ViewProps {
  scene: Scene;
  camera: Camera;
  /** Undefined while the pane is hidden. The WebGL context is retained until it is shown again. */
  size?: Vec2;
}

interface Props extends ViewProps {
  /** False if a part of the wall in view has not loaded. Then nothing is drawn, since the gap would look like lumen. */
  isLoaded: boolean;
  /** Called after each frame with the wall has been painted. */
  onDrawn: () => void;
}

function AttenuationLegend(): VNode {
  return (
    <p class="caption bottom left legend-row">
      {ATTENUATION_LEGEND.map(({ name, color }) => (
        <span key={name}>
          <i style={{ background: `rgb(${color.join()})` }} /> {name}
        </span>
      ))}
    </p>
  );
}

/** Returns the volume by which the wall is colored, if any. It must be complete. */
function getColoringVolume({ display, volume: { value } }: Scene): Volume | undefined {
  return display.isAttenuationShown && value && isVolumeComplete(value) ? value : undefined;
}

function useWallStyle(scene: Scene, tracker?: CoverageTracker): WallStyle {
  const volume = getColoringVolume(scene);
  const { fluidBlocks: fluidList } = scene.wall;
  // The seen wall is tinted anew for each revision of the coverage.
  const paintedRevision = tracker?.isPainted ? tracker.revision : undefined;
  return useMemo(() => {
    const fluidBlocks = new Set(fluidList);
    function computeColors(block: MeshBlock): Uint8Array {
      const mesh = block.getMesh();
      const seenMask = paintedRevision === undefined ? undefined : tracker?.computeSeenMask(mesh);
      return computeVertexColors(mesh, { isTaggedFluid: fluidBlocks.has(block), volume, seenMask });
    }
    return { fluidBlocks, computeColors };
  }, [volume, fluidList, tracker, paintedRevision]);
}

export function EndoluminalView({ scene, camera, size, isLoaded, onDrawn }: Props): VNode {
  const container = useRef<HTMLDivElement>(null);
  const renderer = useRef<WallRenderer>(undefined);
  const [accumulateWheel] = useState(createWheelAccumulator);
  const { loader, blocks: wallBlocks, fluidBlocks } = scene.wall;
  const blocks = useMemo(() => {
    if (!isLoaded) return [];
    const loadedBlocks = wallBlocks ?? loader!.blocks!.filter((block) => loader!.hasBlock(block));
    return filterBlocksInRange([...loadedBlocks, ...(fluidBlocks ?? [])], camera);
  }, [isLoaded, loader, wallBlocks, fluidBlocks, camera]);
  const tracker = useCoverageTrackers(scene.study, scene.source.isPrior ? [] : [scene.viewState.seriesIndex]).at(0);
  const style = useWallStyle(scene, tracker);

  useLayoutEffect(() => {
    const instance = (renderer.current = new WallRenderer(container.current!));
    container.current!.addEventListener(REDRAW_EVENT, () => instance.redrawFrame());
    return (): void => instance.releaseResources();
  }, []);
  useLayoutEffect(
    () => size && renderer.current?.drawBlocks(blocks, camera, size, style),
    [blocks, camera, size, style],
  );
  useLayoutEffect(() => {
    if (!size || !wallBlocks) return;
    const fluidSet = new Set(fluidBlocks);
    tracker?.recordView({
      blocks: blocks.filter((block) => !fluidSet.has(block)),
      occluders: blocks.filter((block) => fluidSet.has(block)),
      camera,
      size,
      viewAngleDegrees: scene.display.viewAngleDegrees,
      maxDistanceMm: MAX_VIEW_DISTANCE_MM,
    });
  }, [tracker, blocks, wallBlocks, fluidBlocks, camera, size, scene.display.viewAngleDegrees]);

  useEffect(() => void (isLoaded && onDrawn()));

  const context = size && { scene, camera, size, blocks };
  function handleWheel(event: WheelEvent): void {
    const step = -accumulateWheel(event);
    if (context && step !== 0) advanceCamera(context, step);
  }
  return (
    <div
      class={`viewport ${scene.display.tool}-tool`}
      onPointerDown={(event) => context && startEndoluminalGesture(event, context)}
      aria-busy={!isLoaded}
      onWheel={handleWheel}
      onContextMenu={(event) => event.preventDefault()}
    >
      <div ref={container} class="canvas-container" />
      {context && isLoaded && <EndoluminalOverlay {...context} />}
      {getColoringVolume(scene) && <AttenuationLegend />}
    </div>
  );
}
