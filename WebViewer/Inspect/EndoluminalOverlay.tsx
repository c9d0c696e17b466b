/** The marks and the measurements in the endoluminal view. */
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { castRay, type MeshBlock } from '../Api/wallMesh.ts';
import { type Camera, isSphereInFrustum, projectPoint } from '../Geometry/camera.ts';
import {
  computeDistance,
  interpolatePoints,
  normalizeVector,
  subtractVectors,
  type Vec2,
  type Vec3,
} from '../Geometry/vector.ts';
import { getLesionAxes, type LineSegment } from '../Model/calipers.ts';
import { MAX_VIEW_DISTANCE_MM } from '../Model/viewBlocks.ts';
import { Crosshair, MarkRing, MeasurementPreview, RulerLine } from './Annotations.tsx';
import type { Drawing } from './useDrawing.ts';
import { computeRingRadiusMm, type Mark } from './useMarks.ts';
import type { Scene } from './useScene.ts';

interface Viewpoint {
  camera: Camera;
  /** The displayed mesh blocks within MAX_VIEW_DISTANCE_MM of `camera`. */
  blocks: MeshBlock[];
}

export interface ViewContext extends Viewpoint {
  scene: Scene;
  size: Vec2;
}

/**
 * An occluded lesion is marked only within this distance along the centerline. That includes a lesion behind a fold,
 * and excludes one in another loop.
 */
const MAX_OCCLUDED_DISTANCE_MM = 45;

/** Returns true if `point` is in range, and no wall lies more than `radiusMm`, plus a margin, in front of it. */
function isSphereVisible({ blocks, camera: { position } }: Viewpoint, point: Vec3, radiusMm: number): boolean {
  const distanceMm = computeDistance(point, position);
  const direction = normalizeVector(subtractVectors(point, position));
  return (
    distanceMm < MAX_VIEW_DISTANCE_MM &&
    castRay(blocks, position, direction, Math.max(distanceMm - radiusMm - 2, 0)) === Infinity
  );
}

export function isMarkVisible(viewpoint: Viewpoint, { observation }: Pick<Mark, 'observation'>): boolean {
  return isSphereVisible(viewpoint, observation.Center, observation.DiameterMm / 2);
}

/** Returns the dotted diameter that is drawn across `mark` while it is visible. The calipers tool draws its own. */
export function getDottedDiameter({ scene: { display } }: ViewContext, mark: Mark): LineSegment | undefined {
  return mark.isSelected && display.marksVisible && display.tool !== 'calipers'
    ? getLesionAxes(mark.observation)
    : undefined;
}

/** Returns the scene's drawing if it belongs in this view and the wall does not hide it. */
export function getVisibleDrawing(context: ViewContext): Drawing | undefined {
  const { drawing } = context.scene;
  if (!drawing || (drawing.view ?? 'Endoluminal') !== 'Endoluminal') return undefined;
  const { from, to } = drawing;
  return isSphereVisible(context, interpolatePoints(from, to, 0.5), computeDistance(from, to) / 2)
    ? drawing
    : undefined;
}

function EndoluminalMark({ mark, ...context }: ViewContext & { mark: Mark }): VNode | null {
  const { scene, camera, size, blocks } = context;
  const { observation } = mark;
  const { Center, DistanceFromAnusMm } = observation;
  const projection = projectPoint(camera, size, Center);
  const isInView = projection && isSphereInFrustum(camera, size, Center, 2 * computeRingRadiusMm(mark));
  const isVisible = useMemo(
    () => isInView && isMarkVisible({ camera, blocks }, { observation }),
    [isInView, camera, blocks, observation],
  );
  if (!isInView) return null;
  const centerlineDistanceMm = Math.abs((DistanceFromAnusMm ?? Infinity) - scene.viewState.distanceMm);
  if (!isVisible && centerlineDistanceMm > MAX_OCCLUDED_DISTANCE_MM) return null;
  const caliper = isVisible ? getDottedDiameter(context, mark) : undefined;
  const [from, to] = caliper ? [projectPoint(camera, size, caliper.from), projectPoint(camera, size, caliper.to)] : [];
  return (
    <MarkRing
      mark={mark}
      center={projection.pixel}
      radius={computeRingRadiusMm(mark) * projection.pixelsPerMm}
      isOccluded={!isVisible}
      isHidden={!scene.display.marksVisible || scene.display.tool === 'calipers'}
      onSelect={scene.selectMark}
    >
      {from && to && <path class="caliper" d={`M${from.pixel.join()}L${to.pixel.join()}`} />}
    </MarkRing>
  );
}

export function EndoluminalOverlay(context: ViewContext): VNode {
  const { scene, camera, size } = context;
  const { marks, display, click } = scene;
  const { cursor, centerlinePosition } = scene.viewState;
  const drawing = getVisibleDrawing(context);
  const transformToPixel = (point: Vec3): Vec2 | undefined => projectPoint(camera, size, point)?.pixel;
  const isCursorShown =
    cursor && cursor !== centerlinePosition && !marks.some((mark) => mark.observation.Center === cursor);
  const isCursorInView = isCursorShown && isSphereInFrustum(camera, size, cursor, 1);
  const crosshair = isCursorInView && isSphereVisible(context, cursor, 1) && transformToPixel(cursor);
  return (
    <svg class="overlay">
      {marks.map((mark) => (
        <EndoluminalMark key={mark.observation.Id} {...context} mark={mark} />
      ))}
      {display.marksVisible && crosshair && <Crosshair center={crosshair} gap={10} length={10} />}
      {click?.measurement &&
        transformToPixel(click.point) &&
        isSphereVisible(context, click.point, click.measurement.DiameterMm) && (
          <MeasurementPreview scene={scene} transformToPixel={transformToPixel} />
        )}
      {drawing && <RulerLine scene={scene} ruler={drawing} size={size} transformToPixel={transformToPixel} />}
    </svg>
  );
}
