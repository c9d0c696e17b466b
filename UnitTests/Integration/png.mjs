// Reads the engine's PNG files, which are indexed and unfiltered.
import zlib from 'node:zlib';

/** Returns the chunk types, the palette and the inflated image data of the PNG `file`. */
export function decodePng(file) {
  const chunks = [];
  for (let offset = 8; offset < file.length; offset += file.readUInt32BE(offset) + 12)
    chunks.push([
      file.toString('latin1', offset + 4, offset + 8),
      file.subarray(offset + 8, offset + 8 + file.readUInt32BE(offset)),
    ]);
  const data = chunks.filter(([type]) => type === 'IDAT').map(([, content]) => content);
  return {
    types: chunks.map(([type]) => type),
    palette: new Map(chunks).get('PLTE'),
    pixels: zlib.inflateSync(Buffer.concat(data)),
  };
}
