/** The mouse gestures in the endoluminal view. */
import { castRay } from '../Api/wallMesh.ts';
import { getPointerPosition, trackGesture } from '../Components/pointer.ts';
import { type Camera, computeViewRay, dollyCamera, projectPoint, rotateCamera } from '../Geometry/camera.ts';
import { addScaled, computeDistance, scaleVector, type Vec2, type Vec3 } from '../Geometry/vector.ts';
import { computeFreeDistance, findEndpoint, pickRulerPoint, unprojectAtDepth } from '../Model/calipers.ts';
import { MAX_VIEW_DISTANCE_MM } from '../Model/viewBlocks.ts';
import { CENTERLINE_STEP_MM, moveAlongCenterline } from '../Model/viewState.ts';
import { ZOOM_STEP } from './displaySettings.ts';
import { getDottedDiameter, getVisibleDrawing, isMarkVisible, type ViewContext } from './EndoluminalOverlay.tsx';

/** The depth below the wall of an orbit's target that is not a lesion's center. */
const MAX_TARGET_DEPTH_MM = 3;
const MIN_SURFACE_DISTANCE_MM = 2;

function pickWallPoint({ blocks, camera, size }: ViewContext, pixel: Vec2): Vec3 | undefined {
  const direction = computeViewRay(camera, size, pixel);
  const depthMm = castRay(blocks, camera.position, direction);
  return depthMm < MAX_VIEW_DISTANCE_MM ? addScaled(camera.position, direction, depthMm) : undefined;
}

function pickEndpoint(context: ViewContext, pixel: Vec2): Vec3 | undefined {
  const marks = context.scene.marks.filter((mark) => isMarkVisible(context, mark));
  const observations = marks.map((mark) => mark.observation);
  const calipers = marks.flatMap((mark) => getDottedDiameter(context, mark) ?? []);
  return pickRulerPoint({ ...context, observations, calipers }, pixel, pickWallPoint(context, pixel));
}

/** Returns how far `camera` can be from its target without leaving the lumen, or 0 if no such position exists. */
function computeOrbitDistance({ scene, blocks }: ViewContext, { target, position, direction }: Camera): number {
  if (!target) return 0;
  const radii = scene.marks.map(({ observation: { Center, DiameterMm } }) =>
    computeDistance(Center, target) < DiameterMm / 2 ? DiameterMm / 2 : 0,
  );
  const radiusMm = Math.max(MAX_TARGET_DEPTH_MM, ...radii);
  const distanceMm = computeFreeDistance(
    blocks,
    target,
    radiusMm,
    scaleVector(direction, -1),
    computeDistance(position, target),
  );
  return distanceMm > MIN_SURFACE_DISTANCE_MM ? distanceMm : 0;
}

/** Shows `camera`. In an orbit, the wall pushes it toward its target, and it stops where the tissue begins. */
function moveCamera(context: ViewContext, camera: Camera): void {
  const { target, direction } = camera;
  const distanceMm = computeOrbitDistance(context, camera);
  // A target in the gas or deep in the tissue has no surface to keep in view, so its orbit is not limited.
  if (distanceMm === 0 && computeOrbitDistance(context, context.camera) > 0) return;
  const position = target && distanceMm > 0 ? addScaled(target, direction, -distanceMm) : camera.position;
  context.scene.updateViewState((state) => ({
    ...state,
    camera: { ...camera, position },
    viewpointObservationId: undefined,
  }));
}

/** Starts to move an endpoint or to draw a ruler. Returns false if the current tool does neither at the pointer. */
function startDrawing(event: PointerEvent, context: ViewContext): boolean {
  const { scene, camera, size } = context;
  const start = getPointerPosition(event);
  const drawing = getVisibleDrawing(context);
  const endpoint = drawing && findEndpoint(drawing, start, (point) => projectPoint(camera, size, point)?.pixel);
  if (drawing && endpoint) {
    const [x, y] = projectPoint(camera, size, drawing[endpoint])!.pixel;
    const onDrag = (_: Vec2, [dx, dy]: Vec2): void => {
      const pixel: Vec2 = [x + dx, y + dy];
      const point = drawing.view
        ? pickEndpoint(context, pixel)
        : unprojectAtDepth(camera, size, pixel, drawing[endpoint]);
      if (point) scene.setDrawing({ ...drawing, [endpoint]: point });
    };
    trackGesture(event, { onDrag, thresholdPixels: 0 });
    return true;
  }
  const from = scene.display.tool === 'ruler' && pickEndpoint(context, start);
  if (!from) return false;
  function extendRuler(pixel: Vec2): void {
    const to = pickEndpoint(context, pixel);
    if (from && to) scene.setDrawing({ view: 'Endoluminal', from, to });
  }
  trackGesture(event, { onDrag: extendRuler, onClick: () => scene.setDrawing(undefined) });
  return true;
}

export function startEndoluminalGesture(event: PointerEvent, context: ViewContext): void {
  const { scene, camera, size } = context;
  if (event.button === 0 && startDrawing(event, context)) return;
  function handleClick(pixel: Vec2): void {
    const point = pickWallPoint(context, pixel);
    if (point && scene.display.tool === 'add' && !scene.source.isPrior) scene.measureAtPoint(point);
    else if (point) scene.updateViewState((state) => ({ ...state, cursor: point, focalPoint: point }));
  }
  trackGesture(event, {
    onDrag: (_, displacement) => moveCamera(context, rotateCamera(camera, size, displacement)),
    onClick: handleClick,
  });
}

/** Approaches the camera's target by `stepCount` steps, or advances along the centerline if it has no target. */
export function advanceCamera(context: ViewContext, stepCount: number): void {
  const { scene, camera } = context;
  if (camera.target) return moveCamera(context, dollyCamera(camera, camera.target, ZOOM_STEP ** (stepCount / 2)));
  scene.updateViewState((state) =>
    moveAlongCenterline(state, scene.navigation, state.distanceMm + stepCount * state.heading * CENTERLINE_STEP_MM),
  );
}
