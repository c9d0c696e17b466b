// Reads actual values from the screen, and expected values from the DICOM files, without using the viewer's code.
import assert from 'node:assert/strict';

export function assertNear(actual, expected, tolerance, description = 'The value') {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${description} is ${actual}, not ${expected} ± ${tolerance}`);
}

export async function getElementCenter(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Returns the displayed [red, green, blue] at each of `points`, which are in CSS pixels. */
export async function readScreenColors(page, points) {
  // Encoding and decoding take most of the time, so only the bounding box is captured. With even edges, it consists of
  // whole device pixels at a device pixel ratio of 1.5.
  const computeEdges = (selectExtreme, offset) =>
    [0, 1].map((axis) => 2 * Math.floor(selectExtreme(...points.map((point) => point[axis])) / 2) + offset);
  const [[x, y], [right, bottom]] = [computeEdges(Math.min, 0), computeEdges(Math.max, 2)];
  const png = (await page.screenshot({ clip: { x, y, width: right - x, height: bottom - y } })).toString('base64');
  const offsets = points.map((point) => [point[0] - x, point[1] - y]);
  return JSON.parse(await page.evaluate(readImageColors, JSON.stringify([`data:image/png;base64,${png}`, offsets])));
}

/** Runs in the browser. Its argument and result are JSON, because Playwright is slow to serialize many small arrays. */
export async function readImageColors(json) {
  const [src, points] = JSON.parse(json);
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  const readPixel = (point) =>
    context.getImageData(...point.map((coordinate) => Math.floor(coordinate * devicePixelRatio)), 1, 1).data;
  return JSON.stringify(points.map((point) => [...readPixel(point)].slice(0, 3)));
}

/** Returns the [x, y] points of a square grid with spacing `step`, from -`radius` to `radius`. */
export function createOffsetGrid(radius, step) {
  const axisOffsets = Array.from(
    { length: 2 * Math.floor(radius / step) + 1 },
    (_, i) => (i - Math.floor(radius / step)) * step,
  );
  return axisOffsets.flatMap((y) => axisOffsets.map((x) => [x, y]));
}

async function readSlice(orthanc, instance) {
  const tags = await orthanc.get(`/instances/${instance}/simplified-tags`);
  const parseNumbers = (name) => tags[name].split('\\').map(Number);
  const bytes = await orthanc.fetchBytes(`/instances/${instance}/frames/0/raw`);
  const storedValues = new (tags.PixelRepresentation === '1' ? Int16Array : Uint16Array)(new Uint8Array(bytes).buffer);
  const [columnCount, slope, intercept] = [tags.Columns, tags.RescaleSlope, tags.RescaleIntercept].map(Number);
  return {
    number: Number(tags.InstanceNumber),
    origin: parseNumbers('ImagePositionPatient'),
    cosines: parseNumbers('ImageOrientationPatient'),
    spacing: parseNumbers('PixelSpacing'),
    getPixelHu: (column, row) => storedValues[row * columnCount + column] * slope + intercept,
  };
}

/** Reads an uncompressed axial `series` from Orthanc. sampleHu() interpolates at a patient point (PS3.3 C.7.6.2). */
export async function readSeries(orthanc, series) {
  const slices = [];
  for (const instance of (await orthanc.get(`/series/${series}`)).Instances)
    slices.push(await readSlice(orthanc, instance));
  slices.sort((a, b) => a.origin[2] - b.origin[2]);
  const interpolateLinear = (coordinate, getValue) =>
    (1 - (coordinate % 1)) * getValue(Math.floor(coordinate)) +
    (coordinate % 1 > 0 ? (coordinate % 1) * getValue(Math.ceil(coordinate)) : 0);
  const computeSliceIndex = (z) => (z - slices[0].origin[2]) / (slices[1].origin[2] - slices[0].origin[2]);

  function sampleSlice({ origin, cosines, spacing, getPixelHu }, point) {
    const [dx, dy] = [point[0] - origin[0], point[1] - origin[1]];
    const column = (dx * cosines[0] + dy * cosines[1]) / spacing[1];
    const row = (dx * cosines[3] + dy * cosines[4]) / spacing[0];
    return interpolateLinear(row, (j) => interpolateLinear(column, (i) => getPixelHu(i, j)));
  }
  return {
    slices,
    findNearestSlice: (z) => slices[Math.round(computeSliceIndex(z))],
    sampleHu: (point) => interpolateLinear(computeSliceIndex(point[2]), (k) => sampleSlice(slices[k], point)),
  };
}
