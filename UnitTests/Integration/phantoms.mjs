// Generates test studies with `ctc-cad phantom --small`. `options` are further command-line options.
import fs from 'node:fs';
import path from 'node:path';
import { computeDistance } from './geometry.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, runProgram } from './harness.mjs';

/** Creates a phantom with new UIDs, and returns its directory and its parsed truth.json. */
export async function createPhantom(...options) {
  const directory = createTemporaryDirectory();
  await runProgram(ENGINE, ['phantom', directory, '--small', ...options]);
  return { directory, groundTruth: JSON.parse(fs.readFileSync(path.join(directory, 'truth.json'))) };
}

/** Creates a supine phantom whose analysis fails, because one slice has less pixel data than its Rows require. */
export async function createDamagedPhantom(...options) {
  const phantom = await createPhantom('--positions', 'supine', ...options);
  await runProgram('dcmodify', ['-nb', '-m', 'Rows=300', listDicomFiles(phantom.directory)[40]]);
  return phantom;
}

const phantomCache = new Map();

/** Returns the directory of a phantom that is generated once per test file and `options`. Callers must not modify it. */
export async function getCachedPhantom(...options) {
  return (await phantomCache.getOrInsertComputed(options.join(' '), () => createPhantom(...options))).directory;
}

/** Returns the files of a cached supine-only study, which halves the analysis time. Its PatientID is P`patientIndex`. */
export async function getSupineFiles(patientIndex = 0, ...options) {
  return listDicomFiles(
    await getCachedPhantom('--positions', 'supine', '--patient-id', `P${patientIndex}`, ...options),
  );
}

export async function getFilesByPosition() {
  const directory = await getCachedPhantom();
  return {
    supine: listDicomFiles(path.join(directory, 'supine')),
    prone: listDicomFiles(path.join(directory, 'prone')),
  };
}

/** Returns the polyp of `groundTruth` within 5 mm of an observation of `lesion`, or undefined. */
export function findMatchingPolyp(lesion, groundTruth) {
  for (const { Center, Position } of lesion.Sightings) {
    const polyps = groundTruth.Series.find((series) => series.Position === Position)?.Polyps ?? [];
    const match = polyps.find((polyp) => computeDistance(polyp.Center, Center) < 5);
    if (match) return match;
  }
  return undefined;
}
