import type { Lesion, Observation, Review } from '../Api/types.gen.ts';
import { computeDistance, findMinimum, type Vec3 } from '../Geometry/vector.ts';
import { formatCm, formatMm } from './format.ts';

/** A cursor within this distance of a lesion's surface counts as being on the lesion. */
const DEFAULT_MARGIN_MM = 10;

export function needsDecision(lesion: Lesion): boolean {
  return lesion.Number !== null && lesion.Decision === null;
}

export function formatLesionName(lesion: Lesion): string {
  return lesion.Number === null ? 'Unmarked' : `Lesion ${lesion.Number}`;
}

export function formatLesionSummary(lesion: Pick<Lesion, 'DiameterMm' | 'Morphology' | 'Segment'>): string {
  const segment = lesion.Segment === 'Unknown' ? 'segment unknown' : lesion.Segment;
  return `${formatMm(lesion.DiameterMm)} ${lesion.Morphology ?? 'lesion'}, ${segment}`.toLowerCase();
}

export function formatLesionWithLocation(lesion: Lesion): string {
  const distanceMm = lesion.DistanceFromAnusMm;
  return formatLesionSummary(lesion) + (distanceMm === null ? '' : `, at ${formatCm(distanceMm)}`);
}

/** Returns the CSS class that sets the color of the marks of `lesion`. */
export function getLesionClass(lesion: Lesion): string {
  return lesion.Decision?.toLowerCase() ?? (lesion.Number === null ? 'unmarked' : 'undecided');
}

/** Returns the lesion of `review` that the reader has paired with `priorLesion`, if any. */
export function findPairedLesion(review: Review, priorLesion: Lesion): Lesion | undefined {
  return review.Lesions.find((lesion) => lesion.Pairings.some(({ Id }) => Id === priorLesion.Id));
}

/** A series usually has one observation of `lesion`. It has more if the reader joined several marks on one mass. */
export function filterObservations(lesion: Lesion, seriesIndex: number): Observation[] {
  return lesion.Sightings.filter((observation) => observation.Series === seriesIndex);
}

export function findObservation(lesion: Lesion, seriesIndex: number): Observation | undefined {
  return filterObservations(lesion, seriesIndex).at(0);
}

/** Of the `lesions` whose surface is within `marginMm` of `point`, returns the one with the nearest center. */
export function findLesionAtPoint(
  lesions: Lesion[],
  seriesIndex: number,
  point: Vec3,
  marginMm: number = DEFAULT_MARGIN_MM,
): Lesion | undefined {
  const nearby = lesions.flatMap((lesion) =>
    filterObservations(lesion, seriesIndex)
      .map(({ Center, DiameterMm }) => ({
        lesion,
        distanceMm: computeDistance(Center, point),
        radiusMm: DiameterMm / 2,
      }))
      .filter(({ distanceMm, radiusMm }) => distanceMm < radiusMm + marginMm),
  );
  return findMinimum(nearby, ({ distanceMm }) => distanceMm)?.lesion;
}
