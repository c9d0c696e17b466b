// Measures the repeatability of polyp sizes, from which Engine/Review/growth.[ch] take their limits. It implants polyps
// in a real series with 1 mm between slices, and measures them in copies with thicker slices and more noise.
// Usage: node UnitTests/Benchmarks/repeatability.mjs SERIES_DIRECTORY [CTC_CAD]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { computeDistance, findNearestItem } from '../Integration/geometry.mjs';

const [SERIES_DIRECTORY, ENGINE = path.join(import.meta.dirname, '../../build/release/bin/ctc-cad')] =
  process.argv.slice(2);
const ADDED_NOISE_LEVELS_HU = [0, 40, 80];
const MAX_MATCH_DISTANCE_MM = 5;
/** `ctc-cad implant` writes unsigned 16-bit pixels as the last element of an Explicit VR Little Endian file. */
const PIXEL_COUNT = 512 * 512;
const SLICE_THICKNESS_HEADER = Buffer.from('\x18\x00\x50\x00DS\x04\x00', 'latin1');

const runEngine = (...args) => execFileSync(ENGINE, args, { encoding: 'utf8' });
const sum = (values) => values.reduce((total, value) => total + value, 0);
const getPixels = (file) => new Uint16Array(file.buffer, file.byteOffset + file.length - 2 * PIXEL_COUNT, PIXEL_COUNT);

let randomState = 1;
/** Park and Miller's generator, so that every run has the same noise. Returns a number between 0 and 1. */
function drawUniform() {
  randomState = (randomState * 48271) % 2147483647;
  return randomState / 2147483647;
}

/** Returns Gaussian noise of unit variance, averaged over 2 x 2 pixels as a reconstruction kernel correlates it. */
function createNoise(length) {
  const drawGaussian = () => Math.sqrt(-2 * Math.log(drawUniform())) * Math.cos(2 * Math.PI * drawUniform());
  const white = Float32Array.from({ length: length + 513 }, drawGaussian);
  return Float32Array.from({ length }, (_, i) => (white[i] + white[i + 1] + white[i + 512] + white[i + 513]) / 2);
}

const noise = createNoise(8 * PIXEL_COUNT);

/** Returns a copy of the middle one of `files` with the mean of their pixels, and `noiseHu` of added noise. */
function degradeSlice(files, noiseHu) {
  const output = Buffer.from(files[(files.length - 1) / 2]);
  if (files.length > 1)
    output.write(files.length.toFixed(2), output.indexOf(SLICE_THICKNESS_HEADER) + SLICE_THICKNESS_HEADER.length);
  const [inputs, pixels] = [files.map(getPixels), getPixels(output)];
  const noiseOffset = Math.floor(drawUniform() * (noise.length - PIXEL_COUNT));
  for (let i = 0; i < PIXEL_COUNT; i++) {
    let total = 0;
    for (let slice = 0; slice < inputs.length; slice++) total += inputs[slice][i];
    pixels[i] = Math.max(0, total / inputs.length + noiseHu * noise[noiseOffset + i] + 0.5);
  }
  return output;
}

/** Returns the candidate of each of `polyps` in one degraded copy of `files`, or undefined where there is none. */
function measurePolyps(files, polyps, { isThick, noiseHu }) {
  using directory = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'ctc-repeatability-'));
  for (let index = 1; index < files.length - 1; index += isThick ? 2 : 1) {
    const inputs = isThick ? files.slice(index - 1, index + 2) : [files[index]];
    fs.writeFileSync(path.join(directory.path, `${index}.dcm`), degradeSlice(inputs, noiseHu));
  }
  const { Candidates } = JSON.parse(runEngine('analyze', directory.path, '--json')).Series[0];
  return polyps.map(({ Center }) => {
    const nearest = findNearestItem(Candidates, Center, (candidate) => candidate.Center);
    return computeDistance(nearest.Center, Center) < MAX_MATCH_DISTANCE_MM ? nearest : undefined;
  });
}

/** Bland and Altman: 95% of the differences between two measurements lie within 1.96 * sqrt(2) within-polyp SDs. */
function computeRepeatabilityCoefficient(groups) {
  const deviations = groups.flatMap((values) => values.map((value) => value - sum(values) / values.length));
  const variance = sum(deviations.map((deviation) => deviation ** 2)) / (deviations.length - groups.length);
  return 1.96 * Math.sqrt(2 * variance);
}

function printRepeatability(name, scans) {
  const groups = scans[0].candidates
    .map((_, index) => scans.flatMap(({ candidates }) => candidates[index] ?? []))
    .filter(({ length }) => length > 1);
  const compute = (getValue) => computeRepeatabilityCoefficient(groups.map((group) => group.map(getValue)));
  const diameterMm = compute(({ DiameterMm }) => DiameterMm);
  const volumePercent = 100 * Math.expm1(compute(({ VolumeMm3 }) => Math.log(VolumeMm3)));
  console.log(
    `${name}: ${groups.flat().length} measurements of ${groups.length} polyps, ` +
      `diameter ${diameterMm.toFixed(2)} mm, volume +${volumePercent.toFixed(0)}%`,
  );
}

using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'ctc-repeatability-'));
const implanted = path.join(scratch.path, 'implanted');
// Growth changes the category only for polyps of 6 to 9 mm.
runEngine(
  'implant',
  SERIES_DIRECTORY,
  '--output',
  implanted,
  '--seed=4000',
  '--large-share=0',
  '--kinds=sessile:70,stalked:15,flat:15',
);
const { Lesions } = JSON.parse(fs.readFileSync(path.join(implanted, 'truth.json')));
const files = fs
  .globSync(path.join(implanted, 'images/*.dcm'))
  .sort()
  .map((file) => fs.readFileSync(file));
const scans = [false, true]
  .flatMap((isThick) => ADDED_NOISE_LEVELS_HU.map((noiseHu) => ({ isThick, noiseHu })))
  .map((scan) => ({ ...scan, candidates: measurePolyps(files, Lesions, scan) }));
printRepeatability(
  'Slice thickness alone',
  scans.filter(({ noiseHu }) => noiseHu === 0),
);
printRepeatability(
  'Noise alone',
  scans.filter(({ isThick }) => !isThick),
);
printRepeatability('Both', scans);
