import type { VNode } from 'preact';
import { clamp, type Vec2 } from '../Geometry/vector.ts';
import { transformPixelToCanvas, type Viewport } from './stripGeometry.ts';
import type { StripLabels } from './stripLabels.ts';

const SEGMENT_BAR_PIXELS = 4;
const TEXT_MARGIN_PIXELS = 6;
const CURSOR_PATH = 'M-14 0h8M6 0h8M0 -14v8M0 6v8';
const SCALE_BAR_MM = 10;
const SCALE_TEXT_PIXELS = 46;
/** An upper bound of the mean width of a label's characters. */
const CHARACTER_PIXELS = 6.5;

export interface StripMark {
  key: string;
  pixel: Vec2;
  /** In pixels of the unfolded wall. */
  radius: number;
  className: string;
  text: string;
}

interface Props {
  viewport: Viewport;
  rowCount: number;
  labels: StripLabels;
  marks: StripMark[];
  cursorPixel?: Vec2;
  /** Of the unfolded wall at the center column; 0 if it shows no wall. */
  pixelsPerMm: number;
}

/** The segments, distances, unseen stretches, marks and cursor over a strip. Text stays within the overlap rows. */
export function StripOverlay({ viewport, rowCount, labels, marks, cursorPixel, pixelsPerMm }: Props): VNode {
  const [width, height] = viewport.size;
  const computeX = (column: number): number => transformPixelToCanvas(viewport, [column, 0])[0];
  const seamYs = [-0.5, rowCount - 0.5].map((row) => transformPixelToCanvas(viewport, [0, row])[1]);
  const createTranslations = ([column, row]: Vec2): string[] =>
    [-rowCount, 0, rowCount].map((dy) => `translate(${transformPixelToCanvas(viewport, [column, row + dy]).join()})`);
  const scaleBarPixels = SCALE_BAR_MM * pixelsPerMm * viewport.zoom;
  const scaleBarX = width - SCALE_TEXT_PIXELS - scaleBarPixels;
  // A clipped distance would read as another number.
  const isTickInside = ({ column, text }: StripLabels['ticks'][number]): boolean =>
    Math.abs(computeX(column) - width / 2) <= (width - text.length * CHARACTER_PIXELS) / 2;
  return (
    <svg width={width} height={height}>
      <path class="seam" d={seamYs.map((y) => `M0 ${y}H${width}`).join('')} />
      <path class="center" d={`M${width / 2} 0V${seamYs[0]}M${width / 2} ${seamYs[1]}V${height}`} />
      {labels.segments.map(({ firstColumn, lastColumn, text, color }) => {
        const [left, right] = [firstColumn, lastColumn].map((column) => clamp(computeX(column), 0, width));
        return (
          right > left && (
            <svg key={firstColumn} class="segment" x={left} width={right - left}>
              <rect width="100%" height={SEGMENT_BAR_PIXELS} fill={color} />
              {left + TEXT_MARGIN_PIXELS + text.length * CHARACTER_PIXELS < scaleBarX && (
                <text x={TEXT_MARGIN_PIXELS} y={SEGMENT_BAR_PIXELS + 10}>
                  {text}
                </text>
              )}
            </svg>
          )
        );
      })}
      {labels.ticks.filter(isTickInside).map(({ column, text }) => (
        <text key={text} class="tick" x={computeX(column)} y={height - 2}>
          {text}
        </text>
      ))}
      {labels.gaps.map(({ firstColumn, text }, index) => (
        <g key={index} class="gap" transform={`translate(${computeX(firstColumn)},${height / 2}) rotate(-90)`}>
          <path d={`M${-height / 2} 0h${height}`} />
          <text y={-5}>{text}</text>
        </g>
      ))}
      {marks.flatMap(({ key, pixel, radius, className, text }) =>
        createTranslations(pixel).map((transform, copy) => (
          <g key={key + copy} class={`mark ${className}`} transform={transform}>
            <circle r={radius * viewport.zoom} />
            <text x={radius * viewport.zoom + 3}>{text}</text>
          </g>
        )),
      )}
      {cursorPixel &&
        createTranslations(cursorPixel).map((transform, copy) => (
          <path key={copy} class="cursor" d={CURSOR_PATH} transform={transform} />
        ))}
      {scaleBarPixels > 0 && (
        <g class="scale" transform={`translate(${scaleBarX},${SEGMENT_BAR_PIXELS + 6})`}>
          <path d={`M0 0h${scaleBarPixels}`} />
          <text x={scaleBarPixels + 3} y={4}>
            {SCALE_BAR_MM} mm
          </text>
        </g>
      )}
    </svg>
  );
}
