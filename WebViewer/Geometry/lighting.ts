/** The light of the endoluminal view: a point light at the camera that fades with distance, like an endoscope's. */
import { clamp } from './vector.ts';

/** The brightness of wall that is seen edge-on, as a fraction of that of wall that faces the camera. */
export const AMBIENT_FRACTION = 0.14;

/**
 * Returns the diffuse term of WallRenderer's shader, from 0 to 1, for wall at `distanceMm` whose normal has
 * `incidenceCosine` with the direction to the camera. The light has faded to 0 at `maxDistanceMm`.
 */
export function computeBrightness(distanceMm: number, incidenceCosine: number, maxDistanceMm: number): number {
  const fraction = clamp(distanceMm / maxDistanceMm, 0, 1);
  const falloff = 1 - fraction ** 2 * (3 - 2 * fraction);
  return falloff * (AMBIENT_FRACTION + (1 - AMBIENT_FRACTION) * incidenceCosine);
}
