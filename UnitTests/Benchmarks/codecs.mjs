// The analysis of compressed series, against the build in `--reference`.
import path from 'node:path';
import {
  computeSum,
  createMinRow,
  formatDuration,
  getTranscodedScan,
  measureAlternately,
  measureAnalysis,
  measureEngineAnalysis,
  options,
  REAL_SERIES,
  reducedRepeatCount,
} from './measurement.mjs';

const SYNTAXES = { 'JPEG-LS': 'jpegls', 'JPEG lossless': 'jpeg', 'JPEG 2000': 'j2k' };
const MIN_SPEEDUP = 1.5;

/** Returns the median seconds of this build and of the reference, which run in turn, for the series in `directory`. */
async function compareWithReference(directory) {
  const referenceEngine = path.resolve(options.reference, 'bin/ctc-cad');
  const checksums = new Set();
  const recordRun = ({ seconds, series }) => {
    checksums.add(series.PixelChecksum);
    return { seconds };
  };
  const [engine, reference] = await measureAlternately(
    reducedRepeatCount,
    async () => recordRun(await measureAnalysis(directory)),
    async () => recordRun(await measureEngineAnalysis(referenceEngine, directory)),
  );
  if (checksums.size > 1) throw new Error(`${directory}: the builds decode different pixels`);
  return { seconds: engine.seconds, referenceSeconds: reference.seconds };
}

export async function benchmarkCodecs() {
  if (options.reference === undefined) {
    console.error('The group codecs is skipped: it needs --reference, the build directory of an earlier version.');
    return [];
  }
  const rows = [];
  for (const [label, syntax] of Object.entries(SYNTAXES)) {
    const results = [];
    for (const name of REAL_SERIES) results.push(await compareWithReference(await getTranscodedScan(name, syntax)));
    const seconds = computeSum(results.map((result) => result.seconds));
    const referenceSeconds = computeSum(results.map((result) => result.referenceSeconds));
    rows.push(
      createMinRow(
        `\`analyze\` of ${label}: speed against the reference`,
        referenceSeconds / seconds,
        MIN_SPEEDUP,
        '×',
        `${formatDuration(seconds)} against ${formatDuration(referenceSeconds)} for ${REAL_SERIES.length} series`,
      ),
    );
  }
  return rows;
}
