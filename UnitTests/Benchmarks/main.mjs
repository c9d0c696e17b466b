// Prints the measurements that Docs/performance.md summarizes. Resources/benchmark.sh starts it.
import os from 'node:os';
import { benchmarkCodecs } from './codecs.mjs';
import {
  benchmarkBaseline,
  benchmarkCandidates,
  benchmarkSerialShare,
  benchmarkThreads,
  benchmarkTraining,
  benchmarkVoxels,
} from './engine.mjs';
import { benchmarkCommands, benchmarkReading } from './features.mjs';
import { benchmarkInspector } from './inspector.mjs';
import { benchmarkLargeArchive } from './large-archive.mjs';
import { options } from './measurement.mjs';
import { benchmarkPage } from './page.mjs';
import {
  benchmarkBackfill,
  benchmarkIngest,
  benchmarkLatency,
  benchmarkSkip,
  benchmarkVolumeCache,
  benchmarkWorklist,
} from './plugin.mjs';
import { benchmarkLargeReview, benchmarkSigning, benchmarkUnfolded } from './report.mjs';

const DEFAULT_GROUPS = {
  baseline: benchmarkBaseline,
  codecs: benchmarkCodecs,
  threads: benchmarkThreads,
  serial: benchmarkSerialShare,
  voxels: benchmarkVoxels,
  candidates: benchmarkCandidates,
  skip: benchmarkSkip,
  latency: benchmarkLatency,
  ingest: benchmarkIngest,
  worklist: benchmarkWorklist,
  archive: benchmarkLargeArchive,
  volumes: benchmarkVolumeCache,
  page: benchmarkPage,
  inspector: benchmarkInspector,
  unfolded: benchmarkUnfolded,
  signing: benchmarkSigning,
  'large-review': benchmarkLargeReview,
  backfill: benchmarkBackfill,
  commands: benchmarkCommands,
  reading: benchmarkReading,
};
const GROUPS = { ...DEFAULT_GROUPS, model: benchmarkTraining };

const requestedNames = options.groups.flatMap((name) => (name === 'all' ? Object.keys(GROUPS) : name));
const names = requestedNames.length > 0 ? requestedNames : Object.keys(DEFAULT_GROUPS);
if (!names.every((name) => Object.hasOwn(GROUPS, name)) || !(options.repeats >= 1)) {
  console.error(
    'Usage: benchmark.sh [--python FILE] [--baseline FILE] [--reference DIR] [--scans DIR] [--repeats N] [GROUP...]',
  );
  console.error(`Groups: all ${Object.keys(GROUPS).join(' ')}`);
  process.exit(2);
}

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
const cpus = os.cpus();
console.log(
  `${cpus.length} cores of ${cpus[0].model}, ${(os.totalmem() / 2 ** 30).toFixed(0)} GiB, Linux ${os.machine()}.\n`,
);
printRow(['What', 'Measured', 'Target', 'Met', 'From']);
console.log('|---|---|---|---|---|');
let hasFailed = false;
for (const name of names)
  try {
    (await GROUPS[name]()).forEach(printRow);
  } catch (error) {
    console.error(`The group ${name} could not be measured:`, error);
    hasFailed = true;
  }
// A failed group may have left servers running. The harness kills them on exit.
process.exit(hasFailed ? 1 : 0);
