// Shared by the benchmarks: options, input scans, timing, and the rows of the result table.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { createTemporaryDirectory, ENGINE, listDicomFiles, ROOT, runProgram } from '../Integration/harness.mjs';

export const DATA_DIRECTORY = path.resolve(ROOT, process.env.CTC_TEST_DATA ?? '../shared/data');

export const REAL_SERIES = ['a-supine', 'b-supine', 'b-prone', 'c-prone'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    ['python', 'baseline', 'reference', 'scans', 'repeats'].map((name) => [name, { type: 'string' }]),
  ),
});
export const options = {
  python: process.env.CTC_BASELINE_PYTHON ?? 'python3',
  baseline: process.env.CTC_BASELINE ?? path.join(DATA_DIRECTORY, '../tools/baseline.py'),
  scans: path.join(ROOT, 'build/uncompressed-scans'),
  ...values,
  repeats: Number(values.repeats ?? 5),
  groups: positionals,
};

/** The repeat count of slow measurements, such as those that first upload a whole series. */
export const reducedRepeatCount = Math.min(options.repeats, 3);

/**
 * Returns the directory of a copy of the real series `name`, which is created on first use. `syntax` is an option of
 * gdcmconv: raw, jpegls, jpeg or j2k.
 */
export async function getTranscodedScan(name, syntax) {
  const directory = path.resolve(options.scans, syntax === 'raw' ? name : `${name}.${syntax}`);
  if (fs.existsSync(directory)) return directory;
  const files = listDicomFiles(path.join(DATA_DIRECTORY, name));
  const partialDirectory = `${directory}.partial`;
  fs.mkdirSync(partialDirectory, { recursive: true });
  const convertFiles = async () => {
    for (let file; (file = files.pop());)
      await runProgram('gdcmconv', [`--${syntax}`, file, path.join(partialDirectory, path.basename(file))]);
  };
  await Promise.all(Array.from({ length: os.availableParallelism() }, convertFiles));
  fs.renameSync(partialDirectory, directory);
  return directory;
}

export const getUncompressedScan = (name) => getTranscodedScan(name, 'raw');

export async function measureSeconds(task) {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

/**
 * Runs `analyze --output` with the program `engine`, further `args` and the variables in `environment`. Returns its wall
 * time, CPU time, peak memory and first series result.
 */
export async function measureEngineAnalysis(engine, directory, args = [], environment = {}) {
  const outputDirectory = createTemporaryDirectory();
  const command = ['--format=%M %U %S', engine, 'analyze', directory, '--json', '--output', outputDirectory, ...args];
  let output;
  const seconds = await measureSeconds(
    async () => (output = await runProgram('/usr/bin/time', command, { env: { ...process.env, ...environment } })),
  );
  fs.rmSync(outputDirectory, { recursive: true });
  const [series] = JSON.parse(output.stdout).Series;
  if (series.Status !== 'Analyzed') throw new Error(`${directory}: ${series.Reason}`);
  const [kib, userSeconds, systemSeconds] = output.stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { seconds, cpuSeconds: userSeconds + systemSeconds, mib: kib / 1024, series };
}

export const measureAnalysis = (directory, ...args) => measureEngineAnalysis(ENGINE, directory, args);

export const computeSum = (numbers) => numbers.reduce((total, number) => total + number);

function computeMedian(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Returns the median of each key over `samples`, which are objects of numbers. */
export const computeMedians = (samples) =>
  Object.fromEntries(Object.keys(samples[0]).map((key) => [key, computeMedian(samples.map((sample) => sample[key]))]));

/**
 * Runs each of `jobs` once per round, and starts each round with the next job, so that no job always follows the same
 * one. A job returns an object of numbers. Returns an array of those objects for each job.
 */
export async function measureWithRotation(repeats, ...jobs) {
  const runs = jobs.map(() => []);
  for (let round = 0; round < repeats; round++)
    for (let offset = 0; offset < jobs.length; offset++) {
      const index = (round + offset) % jobs.length;
      runs[index].push(await jobs[index]());
    }
  return runs;
}

/** Runs `jobs` in a fixed order (A, B, A, B, ...) `repeats` times, and returns each job's medians. */
export async function measureAlternately(repeats, ...jobs) {
  const runs = jobs.map(() => []);
  for (let round = 0; round < repeats; round++)
    for (const [index, runJob] of jobs.entries()) runs[index].push(await runJob());
  return runs.map(computeMedians);
}

export const formatNumber = (number) => (number < 100 ? number.toPrecision(3) : number.toFixed(0));

export function formatDuration(seconds) {
  return seconds < 1 ? `${formatNumber(seconds * 1000)} ms` : `${formatNumber(seconds)} s`;
}

const createRow = (name, value, unit, target, isMet, detail) => [
  name,
  formatNumber(value) + unit,
  target,
  isMet ? 'yes' : 'no',
  detail,
];

export const createMaxRow = (name, value, limit, unit, detail = '') =>
  createRow(name, value, unit, `≤ ${limit}${unit}`, value <= limit, detail);

export const createMinRow = (name, value, limit, unit, detail = '') =>
  createRow(name, value, unit, `≥ ${limit}${unit}`, value >= limit, detail);

/** Creates a row for `seconds` / `referenceSeconds`, which must not exceed `limit`. */
export const createTimeRatioRow = (name, seconds, referenceSeconds, limit) =>
  createMaxRow(
    name,
    seconds / referenceSeconds,
    limit,
    '×',
    `${formatDuration(seconds)} against ${formatDuration(referenceSeconds)}`,
  );

/** Creates a row for the median of the per-round time ratios, which cancels any drift in machine speed. */
export function createPairedRatioRow(name, runs, referenceRuns, limit) {
  const ratio = computeMedian(runs.map(({ seconds }, round) => seconds / referenceRuns[round].seconds));
  return createMaxRow(
    name,
    ratio,
    limit,
    '×',
    `${formatDuration(computeMedians(runs).seconds)} against ${formatDuration(computeMedians(referenceRuns).seconds)}`,
  );
}

/** Creates a row for a time ratio that has no target. */
export const createInfoRow = (name, seconds, referenceSeconds) => [
  name,
  `${formatNumber(seconds / referenceSeconds)}×`,
  '',
  '',
  `${formatDuration(seconds)} against ${formatDuration(referenceSeconds)}`,
];
