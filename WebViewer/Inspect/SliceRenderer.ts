import type { Types } from '@cornerstonejs/core';
import { renderGrayscaleImage } from 'cornerstone-cpu/renderGrayscaleImage.js';
import { MAX_HU } from '../Api/volume.ts';
import { moveInPlane, type SliceViewport } from '../Geometry/planes.ts';
import { clamp, type Vec2 } from '../Geometry/vector.ts';
import { NO_DATA_HU, type Slice, transformWorldToPixel } from '../Model/reslice.ts';
import type { WindowLevel } from './displaySettings.ts';

/** Interpolation at the edge of the canvas reads this many pixels of the slice beyond it. */
const CROP_MARGIN_PIXELS = 2;

/** Returns the part of `slice` that `viewport` shows. At a lesion, that is a sixth of an axial slice. */
function cropSlice(slice: Slice, { size: canvasSize, center, pixelsPerMm }: SliceViewport): Slice {
  const { plane, spacing } = slice;
  const size = slice.size.map((count, axis) =>
    Math.min(count, Math.ceil(canvasSize[axis] / pixelsPerMm / spacing[axis]) + 2 * CROP_MARGIN_PIXELS),
  ) as Vec2;
  const [left, top] = transformWorldToPixel(slice, center).map((index, axis) =>
    clamp(Math.round(index - (size[axis] - 1) / 2), 0, slice.size[axis] - size[axis]),
  );
  const pixels = new Int16Array(size[0] * size[1]);
  for (let row = 0; row < size[1]; row++) {
    const offset = (top + row) * slice.size[0] + left;
    pixels.set(slice.pixels.subarray(offset, offset + size[0]), row * size[0]);
  }
  const origin = moveInPlane(plane, slice.origin, [left * spacing[0], top * spacing[1]]);
  return { plane, spacing, size, origin, pixels };
}

/** Returns the members of an image that the CPU renderer reads. */
function createImage({ pixels, size: [width, height], spacing }: Slice): Types.IImage {
  return {
    width,
    height,
    columnPixelSpacing: spacing[0],
    rowPixelSpacing: spacing[1],
    minPixelValue: NO_DATA_HU,
    maxPixelValue: MAX_HU,
    isPreScaled: true,
    voxelManager: { getScalarData: () => pixels },
  } as Types.IImage;
}

/**
 * Draws slices on a 2D canvas with Cornerstone3D's CPU renderer. That needs neither WebGL nor a 3D texture of the whole
 * series, which integrated graphics may take seconds to upload, or may reject. It works in the slice's own coordinates,
 * so the plane may turn between frames.
 */
export class SliceRenderer {
  private readonly canvas: HTMLCanvasElement;
  /** Holds a slice's gray levels, before they are scaled. */
  private readonly renderingTools = { renderCanvas: document.createElement('canvas') };

  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
    this.renderingTools.renderCanvas.width = 0;
    // The first call sets a context's options. These keep both canvases off the GPU, which may itself be emulated.
    canvas.getContext('2d', { alpha: false, willReadFrequently: true });
    this.renderingTools.renderCanvas.getContext('2d', { willReadFrequently: true });
  }

  drawSlice(wholeSlice: Slice, sliceViewport: SliceViewport, { width, level }: WindowLevel): void {
    const { size, center, pixelsPerMm } = sliceViewport;
    const slice = cropSlice(wholeSlice, sliceViewport);
    const { canvas, renderingTools } = this;
    const [canvasWidth, canvasHeight] = size.map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== canvasWidth || canvas.height !== canvasHeight)
      Object.assign(canvas, { width: canvasWidth, height: canvasHeight });
    const image = createImage(slice);
    const [x, y] = transformWorldToPixel(slice, center).map((index, axis) => (slice.size[axis] - 1) / 2 - index);
    const viewport = {
      scale: pixelsPerMm * devicePixelRatio * Math.min(...slice.spacing),
      translation: { x, y },
      rotation: 0,
      displayedArea: { tlhc: { x: 1, y: 1 }, brhc: { x: image.width, y: image.height }, presentationSizeMode: 'NONE' },
      // The linear function of PS3.3 C.11.2.1.2 then maps `level` ± `width` / 2 to white and black.
      voi: { windowWidth: width + 1, windowCenter: level + 0.5 },
    } as Types.CPUFallbackViewport;
    renderGrayscaleImage({ canvas, image, viewport, renderingTools }, true);
  }
}
