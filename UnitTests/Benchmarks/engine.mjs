// Benchmarks of the command line. Each returns rows of the result table.
import path from 'node:path';
import { BUILD, createTemporaryDirectory, ENGINE, ROOT, runProgram } from '../Integration/harness.mjs';
import {
  computeMedians,
  computeSum,
  createMaxRow,
  createMinRow,
  createTimeRatioRow,
  formatDuration,
  formatNumber,
  getUncompressedScan,
  measureAlternately,
  measureAnalysis,
  measureEngineAnalysis,
  measureSeconds,
  options,
  REAL_SERIES,
  reducedRepeatCount,
} from './measurement.mjs';

/** Returns the time and memory that the baseline reports, which exclude Python's startup and imports. */
async function runBaseline(directory) {
  const { total, peakMiB } = JSON.parse((await runProgram(options.python, [options.baseline, directory])).stdout);
  return { seconds: total, mib: peakMiB };
}

async function measureCost(directory, ...args) {
  const { seconds, mib, series } = await measureAnalysis(directory, ...args);
  return { seconds, mib, voxels: series.Geometry.Size.reduce((product, count) => product * count) };
}

const comparisons = new Map();

async function compareWithBaseline(name) {
  const directory = await getUncompressedScan(name);
  if (!comparisons.has(name)) {
    const [engine, reference] = await measureAlternately(
      options.repeats,
      () => measureCost(directory),
      () => runBaseline(directory),
    );
    comparisons.set(name, { name, engine, reference });
  }
  return comparisons.get(name);
}

export async function benchmarkBaseline() {
  const results = [];
  for (const name of REAL_SERIES) results.push(await compareWithBaseline(name));
  const sumSeconds = (side) => computeSum(results.map((result) => result[side].seconds));
  const formatPerSeries = (key, unit) =>
    results
      .map(
        ({ name, engine, reference }) =>
          `${name} ${formatNumber(engine[key])} / ${formatNumber(reference[key])} ${unit}`,
      )
      .join(', ');
  const memoryRatio = Math.max(...results.map(({ engine, reference }) => engine.mib / reference.mib));
  return [
    createMinRow(
      '`analyze`: speed against the baseline',
      sumSeconds('reference') / sumSeconds('engine'),
      7,
      '×',
      formatPerSeries('seconds', 's'),
    ),
    createMaxRow(
      'Peak memory against the baseline, worst series',
      memoryRatio,
      0.25,
      '×',
      formatPerSeries('mib', 'MiB'),
    ),
  ];
}

export async function benchmarkThreads() {
  const pairs = [];
  for (const name of REAL_SERIES) {
    const directory = await getUncompressedScan(name);
    pairs.push(
      await measureAlternately(
        options.repeats,
        ...['1', '2'].map((count) => () => measureCost(directory, '--threads', count)),
      ),
    );
  }
  const sumSeconds = (side) => computeSum(pairs.map((pair) => pair[side].seconds));
  const details = pairs.map(
    ([oneThread, twoThreads], i) =>
      `${REAL_SERIES[i]} ${formatNumber(twoThreads.seconds)} / ${formatNumber(oneThread.seconds)} s`,
  );
  return [createMinRow('Two threads: speed against one', sumSeconds(0) / sumSeconds(1), 1.7, '×', details.join(', '))];
}

/** Threads that wait without spinning use no CPU time, so on two cores the idle time is the time of serial work. */
async function measureSerialWork(directory) {
  const { seconds, cpuSeconds } = await measureEngineAnalysis(ENGINE, directory, ['--threads', '2'], {
    OMP_WAIT_POLICY: 'passive',
  });
  return { serialSeconds: 2 * seconds - cpuSeconds, cpuSeconds };
}

export async function benchmarkSerialShare() {
  const directories = [];
  for (const name of REAL_SERIES) directories.push(await getUncompressedScan(name));
  const runs = await measureAlternately(
    options.repeats,
    ...directories.map((directory) => () => measureSerialWork(directory)),
  );
  const [serialSeconds, cpuSeconds] = ['serialSeconds', 'cpuSeconds'].map((key) =>
    computeSum(runs.map((run) => run[key])),
  );
  const details = `${formatDuration(serialSeconds)} of ${formatDuration(cpuSeconds)} of CPU time`;
  return [createMaxRow('Serial share of an analysis', (100 * serialSeconds) / cpuSeconds, 8, '%', details)];
}

/** Creates rows for the time and memory ratios of `large` to `small`, scaled to a size ratio of exactly ten. */
function createScalingRows(quantity, small, large, sizeKey, memoryKey) {
  const computeTenfoldRatio = (key) => (10 * large[key] * small[sizeKey]) / (small[key] * large[sizeKey]);
  const sizes = `${small[sizeKey].toLocaleString('en')} and ${large[sizeKey].toLocaleString('en')}`;
  return [
    createMaxRow(
      `Ten times the ${quantity}: time`,
      computeTenfoldRatio('seconds'),
      11,
      '×',
      `${sizes}: ${formatDuration(small.seconds)} and ${formatDuration(large.seconds)}`,
    ),
    createMaxRow(`Ten times the ${quantity}: memory`, computeTenfoldRatio(memoryKey), 11, '×'),
  ];
}

async function createPhantomJob(pixel, step, ...args) {
  const directory = createTemporaryDirectory();
  const sizes = [`--pixel=${pixel}`, `--step=${step}`, `--thickness=${step}`];
  await runProgram(ENGINE, ['phantom', directory, '--seed=77', '--positions=prone', ...sizes, ...args]);
  return () => measureCost(path.join(directory, 'prone'));
}

export async function benchmarkVoxels() {
  const jobs = [
    await createPhantomJob(1.6, 2.5),
    await createPhantomJob(0.8, 1, '--small'),
    await createPhantomJob(0.8, 1),
  ];
  const [coarse, small, large] = await measureAlternately(reducedRepeatCount, ...jobs);
  return [
    ...createScalingRows('voxels, by finer images', coarse, large, 'voxels', 'mib'),
    ...createScalingRows('voxels, by a larger body', small, large, 'voxels', 'mib'),
  ];
}

export async function benchmarkCandidates() {
  const [program, directory] = [path.join(BUILD, 'bin/benchmark-candidates'), await getUncompressedScan('b-supine')];
  const runs = [];
  for (let i = 0; i < reducedRepeatCount; i++) {
    const lines = (await runProgram(program, [directory])).stdout.trim().split('\n');
    const [emptyRun, fullSet, ...tenths] = lines.map((line) => JSON.parse(line));
    const computeMeanCost = (samples) =>
      Object.fromEntries(
        Object.keys(emptyRun).map((key) => [
          key,
          computeSum(samples.map((sample) => sample[key] - emptyRun[key])) / samples.length,
        ]),
      );
    runs.push([computeMeanCost(tenths), computeMeanCost([fullSet])]);
  }
  const [tenthSet, fullSet] = [0, 1].map((side) => computeMedians(runs.map((sample) => sample[side])));
  const { reference } = await compareWithBaseline('b-supine');
  return [
    ...createScalingRows('candidates', tenthSet, fullSet, 'count', 'bytes'),
    createTimeRatioRow(
      'View search and height map of a candidate, against the baseline',
      fullSet.mapSeconds,
      reference.seconds,
      0.001,
    ),
  ];
}

/** Trains the shipped model with an empty feature cache, and writes it to a temporary file. */
export async function benchmarkTraining() {
  const args = ['--cache', createTemporaryDirectory(), '--output', path.join(createTemporaryDirectory(), 'model')];
  const seconds = await measureSeconds(() => runProgram(path.join(ROOT, 'Resources/train-model.sh'), args));
  return [createMaxRow('Rebuilding the shipped model', seconds / 60, 15, ' min')];
}
