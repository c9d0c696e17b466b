// The real scans give the same result through Orthanc as from the command line.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { assertMatchesCommandLine, assertResultIsCurrent } from '../Integration/assertions.mjs';
import { listDicomFiles, Orthanc, ROOT } from '../Integration/harness.mjs';

const DATA_DIRECTORY = path.resolve(ROOT, process.env.CTC_TEST_DATA ?? '../shared/data');
const skip = !fs.existsSync(DATA_DIRECTORY) && `${DATA_DIRECTORY} does not exist`;
const MAX_STORED_BYTES_PER_SERIES = 20e6;

for (const names of [['a-supine'], ['b-supine', 'b-prone'], ['c-prone']])
  test(`the plugin's result for ${names.join(' and ')} matches the command line's`, { skip }, async (t) => {
    const orthanc = await Orthanc.startForTest(t, { Ctc: { QuietSeconds: 2 } });
    const directories = names.map((name) => path.join(DATA_DIRECTORY, name));
    const files = directories.flatMap(listDicomFiles);
    const study = await orthanc.uploadInstances(files);
    await assertResultIsCurrent(orthanc, study, files.length);
    await assertMatchesCommandLine(orthanc, study, ...directories);
    const storedBytes = await orthanc.get(`/studies/${study}/attachments/4201/size`);
    t.diagnostic(`Stored files: ${(storedBytes / 1e6).toFixed(1)} MB`);
    assert.ok(storedBytes < MAX_STORED_BYTES_PER_SERIES * names.length);
  });

test('an ordinary abdominal CT is skipped', { skip }, async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const study = await orthanc.uploadInstances(path.join(DATA_DIRECTORY, 'not-ctc-abdomen'));
  assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Skipped');
  assert.deepEqual(await orthanc.listSrInstances(study), []);
});
