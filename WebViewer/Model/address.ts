/** The parameters after "?" in the hash of a study's address, which let a reload or a link return to a location. */
import type { Lesion, Result } from '../Api/types.gen.ts';
import { computeDistance, type Vec3 } from '../Geometry/vector.ts';
import { findObservation } from './lesion.ts';
import { isCursorOnCenterline, type NavigationTarget, type ViewState } from './viewState.ts';

type AddressChanges = Record<string, string | undefined>;

/** Exceeds the rounding error of a point in the address. */
const POINT_TOLERANCE_MM = 0.1;

export function readAddress(): URLSearchParams {
  return new URLSearchParams(location.hash.split('?')[1]);
}

/** Sets `changes` in the address of study `studyId`, without a history entry. An undefined value removes a parameter. */
export function updateAddress(studyId: string, changes: AddressChanges): void {
  const [path] = location.hash.split('?');
  if (path !== `#/studies/${studyId}`) return;
  const parameters = readAddress();
  for (const [name, value] of Object.entries(changes))
    if (value === undefined) parameters.delete(name);
    else parameters.set(name, value);
  const query = parameters.toString().replaceAll('%2C', ',');
  history.replaceState(null, '', query ? `${path}?${query}` : path);
}

export function formatLocation(state: ViewState): AddressChanges {
  const isOnCenterline = isCursorOnCenterline(state);
  return {
    series: String(state.seriesIndex),
    distance: isOnCenterline ? state.distanceMm.toFixed(1) : undefined,
    toward: isOnCenterline && state.heading < 0 ? 'rectum' : undefined,
    point: isOnCenterline ? undefined : state.cursor?.map((coordinate) => coordinate.toFixed(2)).join(),
  };
}

/** Returns the comma-separated numbers in `text`, or undefined unless it has exactly `count` finite ones. */
function parseNumbers(text: string | null, count: number): number[] | undefined {
  const numbers = text?.split(',').map((item) => (item.trim() === '' ? NaN : Number(item)));
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** Returns the location that `parameters` name. It ignores a malformed value, and a series that `result` lacks. */
export function parseTarget(parameters: URLSearchParams, result: Result, lesions: Lesion[]): NavigationTarget {
  const priorId = parameters.get('prior') ?? undefined;
  const lesion = lesions.find(({ Id }) => Id === parameters.get('lesion'));
  const seriesIndex = parseNumbers(parameters.get('series'), 1)?.[0];
  if (seriesIndex === undefined || !(seriesIndex in result.Series)) return { lesion, priorId };
  const point = parseNumbers(parameters.get('point'), 3) as Vec3 | undefined;
  const center = lesion && findObservation(lesion, seriesIndex)?.Center;
  const distanceMm = parseNumbers(parameters.get('distance'), 1)?.[0];
  const isAtLesion = center && (point ? computeDistance(point, center) < POINT_TOLERANCE_MM : distanceMm === undefined);
  if (isAtLesion) return { seriesIndex, lesion, priorId };
  return { seriesIndex, point, distanceMm, heading: parameters.get('toward') === 'rectum' ? -1 : 1, priorId };
}
