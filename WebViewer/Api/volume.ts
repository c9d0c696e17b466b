/** Decodes the streamed volume format of Docs/viewer-files.md. */
import { computeVoxelOffset, countVoxels, type Grid } from '../Geometry/grid.ts';
import { HEADER_BYTES, parseBinaryHeader } from './binaryHeader.ts';
import { waitForRunningTasks } from './downloadPriority.ts';
import { sendRequest } from './http.ts';

export const MIN_HU = -1024;
export const MAX_HU = 3071;
const MISSING_IMAGE_NUMBER = -0x80000000;
/** This delta value announces that an absolute 16-bit value follows. */
const ESCAPE_CODE = -128;

export type SliceState = 'missing' | 'pending' | 'loaded';

export interface Volume {
  grid: Grid;
  hu: Int16Array;
  /** One element for each slice, from inferior to superior. `imageNumbers` has the same order. */
  sliceStates: SliceState[];
  imageNumbers: Int32Array;
  loadedSliceCount: number;
  /** The number of slices that are not missing. */
  expectedSliceCount: number;
}

const INCOMPLETE_MESSAGE = 'The images did not arrive completely.';

class ByteReader {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array>;
  #buffered: Uint8Array = new Uint8Array();

  constructor(stream: ReadableStream<Uint8Array>) {
    this.#reader = stream.getReader();
  }

  /** Waits for another byte, and returns false if the stream has ended instead. */
  async hasBytes(): Promise<boolean> {
    while (this.#buffered.length === 0) {
      const { value } = await this.#reader.read();
      if (!value) return false;
      this.#buffered = value;
    }
    return true;
  }

  /** Reads exactly `byteCount` bytes, and throws if the stream ends earlier. */
  async readBytes(byteCount: number): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(byteCount);
    for (let offset = 0; offset < byteCount;) {
      if (!(await this.hasBytes())) throw new TypeError(INCOMPLETE_MESSAGE);
      const chunk = this.#buffered.subarray(0, byteCount - offset);
      bytes.set(chunk, offset);
      offset += chunk.length;
      this.#buffered = this.#buffered.subarray(chunk.length);
    }
    return bytes.buffer;
  }
}

function decodeSlice(encoded: Int8Array, slice: Int16Array): void {
  for (let pixel = 0, offset = 0, hu = 0; pixel < slice.length; pixel++) {
    const delta = encoded[offset++];
    if (delta === ESCAPE_CODE) hu = (encoded[offset++] & 0xff) | (encoded[offset++] << 8);
    else hu += delta;
    slice[pixel] = hu;
  }
}

export function isVolumeComplete(volume: Volume): boolean {
  return volume.loadedSliceCount === volume.expectedSliceCount;
}

function createVolume(grid: Grid, imageNumbers: Int32Array): Volume {
  return {
    grid,
    hu: new Int16Array(countVoxels(grid)),
    sliceStates: Array.from(imageNumbers, () => 'pending'),
    imageNumbers,
    loadedSliceCount: 0,
    expectedSliceCount: imageNumbers.length,
  };
}

/** Which slices to download. */
export interface SliceRequest {
  /** The slices nearest to this level arrive first. The default is the middle of the volume. */
  firstZMm?: number;
  /** The default is all slices. */
  sliceCount?: number;
  signal?: AbortSignal;
}

/** Fills one volume from any number of responses, which may overlap in time and in their slices. */
export class VolumeLoader {
  /** Undefined until a response has begun. It is mutated in place. */
  volume?: Volume;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Downloads the slices of the request, and calls `onSlice` after each one that was not loaded before. */
  async loadSlices({ firstZMm, sliceCount, signal }: SliceRequest, onSlice?: (volume: Volume) => void): Promise<void> {
    const query = new URLSearchParams();
    if (firstZMm !== undefined) query.set('first', firstZMm.toFixed(3));
    if (sliceCount !== undefined) query.set('count', String(sliceCount));
    const reader = new ByteReader((await sendRequest(`${this.#path}?${query}`, { signal })).body!);
    const volume = await this.#readHeader(reader);
    const sliceLength = computeVoxelOffset(volume.grid, 0, 0, 1);
    while (await reader.hasBytes()) {
      if (sliceCount === undefined) await waitForRunningTasks();
      const [z, byteCount] = new Uint32Array(await reader.readBytes(8));
      const encoded = new Int8Array(await reader.readBytes(byteCount));
      if (volume.sliceStates[z] !== 'pending') continue;
      decodeSlice(encoded, volume.hu.subarray(z * sliceLength, (z + 1) * sliceLength));
      volume.sliceStates[z] = 'loaded';
      volume.loadedSliceCount++;
      onSlice?.(volume);
    }
    if (sliceCount === undefined && !isVolumeComplete(volume)) throw new TypeError(INCOMPLETE_MESSAGE);
  }

  /** Returns the volume that the response's slices belong to, which is a new one if the series has changed. */
  async #readHeader(reader: ByteReader): Promise<Volume> {
    const { grid, count } = parseBinaryHeader(await reader.readBytes(HEADER_BYTES), 'CTCV');
    const imageNumbers = new Int32Array(await reader.readBytes(4 * count));
    if (JSON.stringify(this.volume?.grid) !== JSON.stringify(grid)) this.volume = createVolume(grid, imageNumbers);
    const volume = this.volume!;
    // A response with some of the slices does not know whether the others are damaged.
    imageNumbers.forEach((number, z) => {
      if (number === MISSING_IMAGE_NUMBER && volume.sliceStates[z] === 'pending') volume.sliceStates[z] = 'missing';
    });
    volume.expectedSliceCount = volume.sliceStates.filter((state) => state !== 'missing').length;
    return volume;
  }
}
