/** Colors the unfolded wall in tiles, which are created on first use. */
import { HEIGHT_LEVEL_MASK, SUBMERGED_FLAG, type UnfoldedWall, UNTAGGED_FLUID_FLAG } from '../Api/unfoldedFile.ts';
import { interpolatePoints, type Vec3 } from '../Geometry/vector.ts';

export const TILE_COLUMN_COUNT = 256;
const SHARED_COLUMN_COUNT = 4;
const BYTE_VALUE_COUNT = 256;
/** These rows are repeated above and below the circumference, so that a polyp on the seam appears whole. */
export const OVERLAP_ROW_COUNT = 24;

const MUCOSA_COLOR: Vec3 = [255, 180, 150];
const SUBMERGED_COLOR: Vec3 = [255, 194, 150];
const FLUID_COLOR: Vec3 = [140, 180, 220];
/** The scale of the engine's height maps, from low to high. */
export const HEIGHT_COLORS: Vec3[] = [
  [42, 30, 92],
  [52, 90, 144],
  [34, 144, 140],
  [98, 200, 96],
  [250, 230, 44],
];
/** The dark end of that scale needs more light to show the relief. */
const HEIGHT_COLOR_GAIN = 1.3;

function computeColor(attribute: number, showsHeights: boolean): Vec3 {
  if (attribute & UNTAGGED_FLUID_FLAG) return FLUID_COLOR;
  if (!showsHeights) return attribute & SUBMERGED_FLAG ? SUBMERGED_COLOR : MUCOSA_COLOR;
  const position = ((attribute & HEIGHT_LEVEL_MASK) / HEIGHT_LEVEL_MASK) * (HEIGHT_COLORS.length - 1);
  const color = interpolatePoints(
    HEIGHT_COLORS[Math.floor(position)],
    HEIGHT_COLORS[Math.ceil(position)],
    position % 1,
  );
  return color.map((channel) => channel * HEIGHT_COLOR_GAIN) as Vec3;
}

/** Returns the RGBA pixel for each attribute byte and brightness. */
function createPalette(showsHeights: boolean): Uint32Array {
  const bytes = new Uint8ClampedArray(4 * BYTE_VALUE_COUNT ** 2).fill(255);
  for (let attribute = 0, offset = 0; attribute < BYTE_VALUE_COUNT; attribute++) {
    const color = computeColor(attribute, showsHeights);
    for (let brightness = 0; brightness < BYTE_VALUE_COUNT; brightness++, offset += 4)
      for (let channel = 0; channel < 3; channel++) bytes[offset + channel] = (color[channel] * brightness) / 255;
  }
  return new Uint32Array(bytes.buffer);
}

export class StripTiles {
  readonly #wall: UnfoldedWall;
  readonly #palette: Uint32Array;
  readonly #tiles = new Map<number, HTMLCanvasElement>();

  constructor(wall: UnfoldedWall, showsHeights: boolean) {
    this.#wall = wall;
    this.#palette = createPalette(showsHeights);
  }

  /** Returns the tile at `tileIndex`, with the overlap, and with columns of the next tile so that no gap shows. */
  getTile(tileIndex: number): HTMLCanvasElement {
    const tile = this.#tiles.get(tileIndex) ?? this.#createTile(tileIndex * TILE_COLUMN_COUNT);
    this.#tiles.set(tileIndex, tile);
    return tile;
  }

  #createTile(firstColumn: number): HTMLCanvasElement {
    const { rowCount, columns } = this.#wall;
    const width = Math.min(TILE_COLUMN_COUNT + SHARED_COLUMN_COUNT, columns.length - firstColumn);
    const image = new ImageData(width, rowCount + 2 * OVERLAP_ROW_COUNT);
    const { height } = image;
    const [pixels, palette] = [new Uint32Array(image.data.buffer), this.#palette];
    for (let x = 0; x < width; x++) {
      const brightness = this.#wall.image.getBrightness(firstColumn + x);
      const attributes = this.#wall.image.getAttributes(firstColumn + x);
      for (let y = 0, row = rowCount - OVERLAP_ROW_COUNT; y < height; y++, row = row + 1 < rowCount ? row + 1 : 0)
        pixels[y * width + x] = palette[attributes[row] * BYTE_VALUE_COUNT + brightness[row]];
    }
    const canvas = Object.assign(document.createElement('canvas'), { width, height });
    canvas.getContext('2d')!.putImageData(image, 0, 0);
    return canvas;
  }
}
