// The archive of the model-based test: small scans, and an Orthanc that can be suspended before it stores an instance.
import fs from 'node:fs';
import path from 'node:path';
import { writeLuaScript } from './archive.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, runProgram } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';

const PHANTOM_OPTIONS = ['--positions', 'supine', '--pixel', '2', '--step', '2.5', '--thickness', '2.5'];
/** The time of a step is mostly proportional to the number of images, so a scan is only a slab around its polyp. */
const SLICE_COUNT = 10;

/**
 * Returns the path of an engine for slabs, which have too little gas to pass the probe or to be analyzed without
 * --force. Unless `writesFiles`, an analysis writes only its result, which takes a fifth of the time.
 */
function writeEngineScript(writesFiles) {
  const analysis = writesFiles ? '"$@" --force' : 'analyze "$2" --force --json >output/result.json';
  const script = `#!/bin/sh
[ "$1" = probe ] && exit
[ "$1" = analyze ] && mkdir -p output && exec '${ENGINE}' ${analysis}
exec '${ENGINE}' "$@"
`;
  const file = path.join(createTemporaryDirectory(), 'engine');
  fs.writeFileSync(file, script, { mode: 0o755 });
  return file;
}

/** Returns the files of a scan of `patientId`, in a study of its own. Each `index` gives other pixels. */
export async function createScanFiles(patientId, index) {
  const patient = ['--patient-id', patientId, '--patient-name', `${patientId}^Test`, '--date', '20250101'];
  const polyp = ['--seed', `${index + 1}`, '--polyp', `transverse:sessile:${12 + index}`];
  const { directory, groundTruth } = await createPhantom(...PHANTOM_OPTIONS, ...patient, ...polyp);
  const files = listDicomFiles(directory);
  const { stdout } = await runProgram('dcmdump', ['+P', 'ImagePositionPatient', ...files]);
  const polypZ = groundTruth.Series[0].Polyps[0].Center[2];
  const distances = [...stdout.matchAll(/\\([^\\]+)\]/g)].map(([, z]) => Math.abs(z - polypZ));
  const firstIndex = distances.indexOf(Math.min(...distances)) - SLICE_COUNT / 2;
  return files.slice(firstIndex, firstIndex + SLICE_COUNT);
}

export class SuspendableOrthanc extends Orthanc {
  /** Before it stores an instance, Orthanc reads the FIFO in this directory that has its SeriesNumber, if any. */
  #fifoDirectory = createTemporaryDirectory();
  #fifoDescriptor;

  /** Unless `hasCadSrs`, an analysis stores no images and no Colon CAD SR, so a study may end with its last scan. */
  constructor(hasCadSrs) {
    super({ Ctc: { Engine: writeEngineScript(hasCadSrs) } });
    const script = `function ReceivedInstanceFilter(tags)
      local fifo = io.open('${this.#fifoDirectory}/' .. tags.SeriesNumber)
      if fifo then fifo:read() end
      return true
    end`;
    this.config.LuaScripts = [writeLuaScript(script)];
  }

  /** Makes the next attempt to store an instance with `seriesNumber` block until kill() is called. */
  async suspendAtSeries(seriesNumber) {
    await runProgram('mkfifo', [path.join(this.#fifoDirectory, `${seriesNumber}`)]);
  }

  /** Returns whether such an attempt is blocked. A FIFO can be opened for writing only while it has a reader. */
  isSuspended() {
    const [name] = fs.readdirSync(this.#fifoDirectory);
    try {
      const flags = fs.constants.O_WRONLY | fs.constants.O_NONBLOCK;
      this.#fifoDescriptor ??= fs.openSync(path.join(this.#fifoDirectory, name), flags);
    } catch (error) {
      if (error.code !== 'ENXIO') throw error;
    }
    return this.#fifoDescriptor !== undefined;
  }

  async kill() {
    await super.kill();
    if (this.#fifoDescriptor !== undefined) fs.closeSync(this.#fifoDescriptor);
    this.#fifoDescriptor = undefined;
    for (const name of fs.readdirSync(this.#fifoDirectory)) fs.rmSync(path.join(this.#fifoDirectory, name));
  }
}
