import { getBytes } from './http.ts';
import { type ByteRange, countFileBytes, countTableBytes, type MeshBlock, parseWallMesh } from './wallMesh.ts';

/** It holds the table of 1,021 blocks. A colon has about 300. */
const EXPECTED_TABLE_BYTES = 16384;

/** Returns `ranges`, which are in ascending order, with the adjacent ones joined. */
function joinRanges(ranges: ByteRange[]): ByteRange[] {
  const joined: ByteRange[] = [];
  for (const [start, end] of ranges)
    if (joined.at(-1)?.[1] === start) joined.at(-1)![1] = end;
    else joined.push([start, end]);
  return joined;
}

/** Downloads a wall.bin in parts, so that the blocks in view can be drawn before the others have arrived. */
export class WallLoader {
  /** Undefined until the table has loaded. The mesh of a block must not be read until hasBlock() is true. */
  blocks?: MeshBlock[];
  isComplete = false;
  /** It must have a query string. */
  readonly #path: string;
  readonly #loadedBlocks = new Set<MeshBlock>();
  /** The memory of `blocks`. The parts that have not loaded are zero. */
  #file = new Uint8Array();
  #table = new Uint8Array();

  constructor(path: string) {
    this.#path = path;
  }

  hasBlock(block: MeshBlock): boolean {
    return this.isComplete || this.#loadedBlocks.has(block);
  }

  async loadTable(): Promise<void> {
    let bytes = await this.#loadRanges([[0, EXPECTED_TABLE_BYTES]]);
    const tableBytes = countTableBytes(bytes.buffer);
    if (tableBytes > bytes.length) bytes = await this.#loadRanges([[0, tableBytes]]);
    if (this.blocks) return;
    this.#table = bytes.subarray(0, tableBytes);
    this.#file = new Uint8Array(countFileBytes(bytes.buffer));
    this.#file.set(this.#table);
    this.blocks = parseWallMesh(this.#file.buffer);
  }

  /** `blocks` must be a subsequence of `this.blocks`. */
  async loadBlocks(blocks: MeshBlock[]): Promise<void> {
    const absentBlocks = blocks.filter((block) => !this.hasBlock(block));
    const ranges = joinRanges([[0, this.#table.length], ...absentBlocks.map((block) => block.byteRange)]);
    const bytes = await this.#loadRanges(ranges);
    if (!this.#startsWithTable(bytes)) throw new Error('wall.bin has changed since its table was loaded.');
    let offset = 0;
    for (const [start, end] of ranges) this.#file.set(bytes.subarray(offset, (offset += end - start)), start);
    for (const block of absentBlocks) this.#loadedBlocks.add(block);
  }

  /** Loads the file as a whole, which the browser can cache. Unless it has changed, `blocks` stay the same objects. */
  async loadAllBlocks(): Promise<void> {
    if (this.isComplete) return;
    const bytes = new Uint8Array(await getBytes(this.#path));
    if (this.#file.length === bytes.length && this.#startsWithTable(bytes)) this.#file.set(bytes);
    else this.blocks = parseWallMesh(bytes.buffer);
    this.isComplete = true;
  }

  #startsWithTable(bytes: Uint8Array): boolean {
    return this.#table.every((byte, index) => byte === bytes[index]);
  }

  async #loadRanges(ranges: ByteRange[]): Promise<Uint8Array<ArrayBuffer>> {
    const list = ranges.map(([start, end]) => `${start}-${end - 1}`).join();
    return new Uint8Array(await getBytes(`${this.#path}&ranges=${list}`));
  }
}
