import { VIEW_ANGLE_DEGREES } from '../Geometry/camera.ts';
import { clamp } from '../Geometry/vector.ts';
import type { Slab } from '../Model/reslice.ts';
import type { ViewName } from './layouts.ts';

/** In HU. */
export interface WindowLevel {
  width: number;
  level: number;
}

/** The polyp window is for detecting and measuring polyps. The soft-tissue window shows fat and tagging in them. */
export const WINDOW_PRESETS: Record<string, WindowLevel> = {
  Polyp: { width: 2000, level: 0 },
  'Soft tissue': { width: 400, level: 40 },
  Lung: { width: 1500, level: -600 },
};

/** A mean reduces the noise of a low-dose scan for extracolonic review. A MIP shows stones and lung nodules. */
export const SLAB_PRESETS: [string, Slab | undefined][] = [
  ['Thin slices', undefined],
  ['Mean 3 mm', { thicknessMm: 3, mode: 'mean' }],
  ['Mean 5 mm', { thicknessMm: 5, mode: 'mean' }],
  ['Mean 10 mm', { thicknessMm: 10, mode: 'mean' }],
  ['MIP 10 mm', { thicknessMm: 10, mode: 'MIP' }],
];

/** The action of the primary mouse button. */
export type Tool = 'cursor' | 'ruler' | 'calipers' | 'roi' | 'add';

/** The settings that are independent of the series and the position in ViewState. */
export interface DisplaySettings {
  windowLevel: WindowLevel;
  /** If undefined, each plane is scaled so that its whole slice fits. */
  pixelsPerMm?: number;
  /** It applies to the orthogonal planes. */
  slab?: Slab;
  /** The rotation of the lesion's planes about its long axis. */
  longAxisDegrees: number;
  /** Cleansing in the planes, and in the endoluminal view. */
  cleansingEnabled: boolean;
  isWallCleansed: boolean;
  isAttenuationShown: boolean;
  viewAngleDegrees: number;
  marksVisible: boolean;
  tool: Tool;
  /** The view that fills each side, if any. */
  maximizedView?: ViewName;
}

export const DEFAULT_DISPLAY: DisplaySettings = {
  windowLevel: WINDOW_PRESETS.Polyp,
  longAxisDegrees: 0,
  cleansingEnabled: false,
  isWallCleansed: true,
  isAttenuationShown: false,
  viewAngleDegrees: VIEW_ANGLE_DEGREES,
  marksVisible: true,
  tool: 'cursor',
};

export const ZOOM_STEP = 1.25;
/** The initial zoom on a lesion. A 6 mm polyp is then 18 pixels wide, and its loop of colon is still in view. */
export const LESION_PIXELS_PER_MM = 3;

/** Zooms `pixelsPerMm` in by `stepCount` steps, or out if `stepCount` is negative. */
export function applyZoom(pixelsPerMm: number, stepCount: number): number {
  return clamp(pixelsPerMm * ZOOM_STEP ** stepCount, 0.3, 30);
}
