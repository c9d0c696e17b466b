/** The inspector's position, and the functions that change it. All views render one ViewState, which links them. */
import type { CenterlinePoint, Correspondence, Lesion } from '../Api/types.gen.ts';
import { type Camera, createCamera, createOrbitCamera } from '../Geometry/camera.ts';
import { addScaled, clamp, computeDistance, normalizeVector, subtractVectors, type Vec3 } from '../Geometry/vector.ts';
import {
  findNearestCenterlinePoint,
  getCenterlineLength,
  interpolateCenterline,
  mapDistance,
  mapDistanceBySegments,
} from './centerline.ts';
import { createFlythroughCamera, type FlightPath, type Heading } from './flightCamera.ts';
import { findLesionAtPoint, findObservation } from './lesion.ts';

export interface ViewState {
  seriesIndex: number;
  /** The intersection of the three planes. Undefined stands for the center of the volume. */
  cursor?: Vec3;
  /** Zoomed planes recenter on this point whenever it is a new object. */
  focalPoint?: Vec3;
  camera?: Camera;
  /** The Id of an observation whose stored camera replaces `camera` once its file has loaded. */
  viewpointObservationId?: string;
  /** The distance from the anus along the centerline. */
  distanceMm: number;
  heading: Heading;
  /** The centerline's position at `distanceMm`, if moveAlongCenterline() produced this state. */
  centerlinePosition?: Vec3;
  /** The camera is outside the bowel, or in a part of it that the centerline does not pass through. */
  isOffCenterline?: boolean;
  /** A warning for the reader, if the position was only estimated from another series. */
  registrationWarning?: string;
}

export interface NavigationData {
  getCenterline: (seriesIndex: number) => CenterlinePoint[];
  getFlight?: (seriesIndex: number) => FlightPath['flight'];
  correspondences: Correspondence[];
}

/** What the inspector should show: a lesion, a point, a distance from the anus, or only a series. */
export interface NavigationTarget {
  seriesIndex?: number;
  lesion?: Lesion;
  point?: Vec3;
  /** Replaces the camera that would look at `point`. */
  camera?: Camera;
  distanceMm?: number;
  heading?: Heading;
  /** The Orthanc id of a prior study to show beside this one. */
  priorId?: string;
}

/** The distance along the centerline for one key press or one wheel notch. */
export const CENTERLINE_STEP_MM = 4;
export const ANTERIOR: Vec3 = [0, -1, 0];
const SUPERIOR: Vec3 = [0, 0, 1];
/** At this camera distance, the view includes a polyp and the surrounding wall. */
const VIEWING_DISTANCE_MM = 20;

export function isCursorOnCenterline(state: ViewState): boolean {
  return state.centerlinePosition !== undefined && state.centerlinePosition === state.cursor;
}

/** Moves the cursor and the camera to `requestedMm` from the anus. Returns `state` if there is no centerline. */
export function moveAlongCenterline(
  state: ViewState,
  navigation: NavigationData,
  requestedMm: number,
  heading: Heading = state.heading,
): ViewState {
  const { seriesIndex } = state;
  const centerline = navigation.getCenterline(seriesIndex);
  if (centerline.length === 0) return state;
  const distanceMm = clamp(requestedMm, 0, getCenterlineLength(centerline));
  const path = { centerline, flight: navigation.getFlight?.(seriesIndex) };
  const camera = createFlythroughCamera(path, distanceMm, heading, state.camera?.up ?? ANTERIOR);
  const point = interpolateCenterline(centerline, distanceMm);
  return { seriesIndex, cursor: point, focalPoint: point, centerlinePosition: point, camera, distanceMm, heading };
}

/**
 * Moves the cursor to `point`, and aims the camera at it from the centerline. If `point` is within half the lumen's
 * radius of the centerline, the camera looks along the colon instead.
 */
export function moveCursor(state: ViewState, navigation: NavigationData, point: Vec3): ViewState {
  const { seriesIndex, focalPoint, heading, distanceMm } = state;
  const nearest = findNearestCenterlinePoint(navigation.getCenterline(seriesIndex), point);
  const movedState = { seriesIndex, focalPoint, heading, distanceMm, cursor: point };
  const up = state.camera?.up ?? ANTERIOR;
  if (!nearest)
    return {
      ...movedState,
      camera: createCamera(point, state.camera?.direction ?? SUPERIOR, up),
      isOffCenterline: true,
    };
  const offsetMm = computeDistance(point, nearest.Point);
  if (offsetMm < nearest.RadiusMm / 2)
    return { ...moveAlongCenterline(state, navigation, nearest.DistanceMm), cursor: point, focalPoint };
  const cameraDistanceMm = clamp(VIEWING_DISTANCE_MM, offsetMm, offsetMm + nearest.RadiusMm / 2);
  const position = addScaled(point, normalizeVector(subtractVectors(nearest.Point, point)), cameraDistanceMm);
  return { ...movedState, camera: createOrbitCamera(point, position, up), distanceMm: nearest.DistanceMm };
}

function openSeries(
  state: ViewState,
  navigation: NavigationData,
  seriesIndex: number,
  distanceMm: number = 0,
): ViewState {
  const heading = distanceMm === 0 ? 1 : state.heading;
  return moveAlongCenterline({ seriesIndex, distanceMm: 0, heading }, navigation, distanceMm);
}

/**
 * Estimates the distance from the anus in series `seriesIndex` of `targetNavigation` that corresponds to the cursor of
 * `state`, with a warning about its accuracy. Returns undefined if the cursor is not in the colon.
 */
export function estimateLocation(
  state: ViewState,
  navigation: NavigationData,
  seriesIndex: number,
  targetNavigation: NavigationData = navigation,
): { distanceMm: number; warning: string } | undefined {
  const [source, target] = [navigation.getCenterline(state.seriesIndex), targetNavigation.getCenterline(seriesIndex)];
  const sourceMm = isCursorOnCenterline(state)
    ? state.distanceMm
    : state.cursor && findNearestCenterlinePoint(source, state.cursor)?.DistanceMm;
  if (sourceMm === undefined || target.length === 0) return undefined;
  const isSameStudy = targetNavigation === navigation;
  const distanceMm = isSameStudy
    ? mapDistance(navigation.correspondences, state.seriesIndex, seriesIndex, sourceMm)
    : undefined;
  if (distanceMm !== undefined) return { distanceMm, warning: 'Estimated along the centreline: look nearby too' };
  return {
    distanceMm: mapDistanceBySegments(source, target, sourceMm),
    warning: isSameStudy
      ? 'A rough guess: the positions did not match'
      : 'Estimated from the segments: look nearby too',
  };
}

function moveToCorrespondingLocation(state: ViewState, navigation: NavigationData, seriesIndex: number): ViewState {
  const estimate = estimateLocation(state, navigation, seriesIndex);
  if (!estimate) {
    const registrationWarning = state.cursor && 'That place was not found in this position';
    return { ...openSeries(state, navigation, seriesIndex), registrationWarning };
  }
  const initialState = { seriesIndex, distanceMm: 0, heading: state.heading };
  return {
    ...moveAlongCenterline(initialState, navigation, estimate.distanceMm),
    registrationWarning: estimate.warning,
  };
}

/** Moves to `lesion`. If series `seriesIndex` has no observation of it, moves to the corresponding location there. */
function moveToLesion(state: ViewState, navigation: NavigationData, lesion: Lesion, seriesIndex?: number): ViewState {
  const observation =
    findObservation(lesion, seriesIndex ?? state.seriesIndex) ?? lesion.Sightings.find(({ Series }) => Series !== null);
  if (observation?.Series == null) return state;
  const { Series, Center, DistanceFromAnusMm, Id } = observation;
  const movedState = moveCursor({ ...state, seriesIndex: Series, camera: undefined }, navigation, Center);
  const distanceMm = DistanceFromAnusMm ?? movedState.distanceMm;
  const lesionState = { ...movedState, distanceMm, focalPoint: Center, viewpointObservationId: Id };
  if (seriesIndex === undefined || seriesIndex === Series) return lesionState;
  return moveToCorrespondingLocation(lesionState, navigation, seriesIndex);
}

export function moveToTarget(state: ViewState, navigation: NavigationData, target: NavigationTarget): ViewState {
  const { lesion, seriesIndex, point, camera, distanceMm, heading = state.heading } = target;
  if (lesion?.Sightings.some(({ Series }) => Series !== null))
    return moveToLesion(state, navigation, lesion, seriesIndex);
  const openedState = openSeries({ ...state, heading }, navigation, seriesIndex ?? state.seriesIndex, distanceMm);
  if (!point) return openedState;
  const movedState = moveCursor({ ...openedState, heading }, navigation, point);
  return { ...movedState, focalPoint: [...point], camera: camera ?? movedState.camera };
}

/** Returns the one of `lesions` that the cursor is on. A fly-through that passes a lesion is not on it. */
export function findLesionAtCursor(state: ViewState, lesions: Lesion[]): Lesion | undefined {
  const { cursor, seriesIndex } = state;
  return cursor && !isCursorOnCenterline(state) ? findLesionAtPoint(lesions, seriesIndex, cursor) : undefined;
}

/**
 * Changes to series `seriesIndex`. If the cursor is on one of `lesions` that this series also shows, it moves to the
 * matched observation, and otherwise to the corresponding location.
 */
export function switchSeries(
  state: ViewState,
  navigation: NavigationData,
  lesions: Lesion[],
  seriesIndex: number,
): ViewState {
  const lesion = findLesionAtCursor(state, lesions);
  return lesion && findObservation(lesion, seriesIndex)
    ? moveToLesion(state, navigation, lesion, seriesIndex)
    : moveToCorrespondingLocation(state, navigation, seriesIndex);
}
