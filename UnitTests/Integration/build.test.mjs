// The build's own checks: the layer rule and the required toolchain.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createTemporaryDirectory, ROOT, runProgram } from './harness.mjs';

/** Builds a project with the layers Low (Base, Model) and High (Cli), in which `file` has the line `include`. */
async function buildLayers(file, include) {
  const root = createTemporaryDirectory();
  for (const directory of ['Base', 'Model', 'Cli']) {
    fs.mkdirSync(path.join(root, directory));
    fs.writeFileSync(path.join(root, directory, 'api.h'), '#pragma once\n');
    fs.writeFileSync(path.join(root, directory, 'api.c'), `int count_${directory};\n`);
  }
  fs.appendFileSync(path.join(root, file), `#include ${include}\n`);
  fs.writeFileSync(
    path.join(root, 'CMakeLists.txt'),
    `cmake_minimum_required(VERSION 4.4)
     project(Layers C)
     include("${ROOT}/Resources/CMake/Layers.cmake")
     ctc_add_layer(low DIRECTORIES Base Model)
     ctc_add_layer(high DIRECTORIES Cli USES low)`,
  );
  await runProgram('cmake', ['-S', root, '-B', path.join(root, 'build')]);
  await runProgram('cmake', ['--build', path.join(root, 'build'), '--target', 'high']);
}

test('a file may include a lower layer, or an earlier directory of its own layer', async () => {
  await assert.doesNotReject(buildLayers('Cli/api.c', '"Model/api.h"'));
  await assert.doesNotReject(buildLayers('Model/api.h', '"Base/api.h"'));
});

for (const [description, file, include] of [
  ['a higher layer', 'Model/api.c', '"Cli/api.h"'],
  ['a later directory of the same layer', 'Base/api.h', '"Model/api.h"'],
  ['a higher layer by a relative path', 'Model/api.c', '"../Cli/api.h"'],
  ['a higher layer in angle brackets', 'Model/api.c', '<Cli/api.h>'],
])
  test(`including ${description} fails the build, which names both files`, () =>
    assert.rejects(buildLayers(file, include), ({ stdout, stderr }) =>
      (stdout + stderr).replace(/\s+/g, ' ').includes(`${file} includes ${include.slice(1, -1)}`),
    ));

for (const [program, version, expected] of [
  ['cc', '12.2.0', /needs GCC 16 or later, but 'cc' is version 12\.2\.0/],
  ['cmake', 'cmake version 4.3.9', /needs CMake 4\.4 or later, but 'cmake' is version 4\.3\.9/],
  ['node', 'v24.1.0', /needs Node\.js 26 or later, but 'node' is version 24\.1\.0/],
])
  test(`install.sh names the required version if ${program} is too old`, async () => {
    const directory = createTemporaryDirectory();
    fs.writeFileSync(path.join(directory, program), `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });
    const env = { PATH: `${directory}:${process.env.PATH}` };
    await assert.rejects(runProgram(path.join(ROOT, 'Resources/install.sh'), [], { env }), { stderr: expected });
  });
