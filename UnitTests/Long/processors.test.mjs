// Results on emulated CPUs must equal the native ones. Resources/long-tests.sh first builds the engine for arm64.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { omitTimings } from '../Integration/assertions.mjs';
import { createTemporaryDirectory, ENGINE, ROOT, runProgram } from '../Integration/harness.mjs';
import { getCachedPhantom } from '../Integration/phantoms.mjs';

const ARM64_BUILD = path.join(ROOT, 'build/arm64');
const EMULATED_CPUS = {
  'x86-64 with only SSE2 and SSE3': ['qemu-x86_64', '-cpu', 'qemu64', ENGINE],
  'x86-64 with AVX2': ['qemu-x86_64', '-cpu', 'Haswell', ENGINE],
  arm64: ['qemu-aarch64', '-L', path.join(ARM64_BUILD, 'sysroot'), path.join(ARM64_BUILD, 'bin/ctc-cad')],
};

/** Returns the series results, wall meshes and cleansed voxels. Omits the PNG files, which also depend on the fonts. */
async function runAnalysis(program, ...args) {
  const outputDirectory = createTemporaryDirectory();
  const { stdout } = await runProgram(program, [
    ...args,
    'analyze',
    await getCachedPhantom(),
    '--json',
    '--output',
    outputDirectory,
  ]);
  const result = JSON.parse(stdout);
  const readOutputFile = (...names) => fs.readFileSync(path.join(outputDirectory, result.StudyInstanceUID, ...names));
  const files = ['0', '1'].flatMap((series) => [
    readOutputFile(series, 'wall.bin'),
    readOutputFile(series, 'cleansing.bin'),
  ]);
  return { series: omitTimings(result.Series), files };
}

for (const [name, command] of Object.entries(EMULATED_CPUS))
  test(`${name} gives the same result as the native CPU`, async () => {
    const [emulated, native] = [await runAnalysis(...command), await runAnalysis(ENGINE)];
    assert.ok(native.series.every(({ Candidates }) => Candidates.some(({ Marked }) => Marked)));
    assert.deepEqual(emulated, native);
  });
