/** Formats values for display. A missing measurement is shown as an en dash. */
import type { Position, Row } from '../Api/types.gen.ts';

export function formatPatientName(row: Row): string {
  return row.PatientDisplayName || 'No name';
}

/** Converts YYYYMMDD to YYYY-MM-DD, and returns any other `dicomDate` unchanged. */
export function formatDate(dicomDate: string): string {
  return dicomDate.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
}

export function formatMm(lengthMm: number | null | undefined): string {
  return lengthMm == null ? '–' : `${lengthMm.toFixed(1)} mm`;
}

export function formatCm(lengthMm: number | null | undefined): string {
  return lengthMm == null ? '–' : `${Math.round(lengthMm / 10)} cm`;
}

export function formatHu(hu: number | null | undefined): string {
  return hu == null ? '–' : `${Math.round(hu)} HU`.replace('-', '−');
}

/** Uses three decimals below 0.1, because two would not distinguish `score` from a threshold in that range. */
export function formatScore(score: number | null | undefined): string {
  return score?.toFixed(score < 0.1 ? 3 : 2) ?? '–';
}

export function formatCount(count: number, singular: string, plural: string = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

/** Converts "LeftDecubitus" to "Left decubitus". */
export function formatPosition(position: Position): string {
  return position.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}

/**
 * Replaces the control characters that the server rejects, which are invisible in a text field. Word processors use a
 * vertical tab as a line break.
 */
export function replaceControlCharacters(text: string): string {
  return text.replaceAll('\v', '\n').replaceAll(/[^\P{Cc}\s]/gu, ' ');
}
