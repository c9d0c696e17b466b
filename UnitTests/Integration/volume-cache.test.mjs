// The volumes of analyzed and opened series are cached privately, within a limit, and only while their images last.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { listScratchDirectory, uploadAndAnalyze } from './archive.mjs';
import { createTemporaryDirectory, ENGINE, Orthanc, runProgram, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

const engine = new ScriptedEngine('volume');
let orthanc, files, study, volumeUri;

before(async () => {
  // No study becomes stable, so the plugin stores no SR.
  orthanc = await Orthanc.start({
    StableAge: 3600,
    OverwriteInstances: true,
    Ctc: { Engine: engine.path, AutoAnalyze: false },
  });
  files = await getSupineFiles();
  study = await uploadAndAnalyze(orthanc, files);
  await orthanc.waitForAnalysis(study);
  volumeUri = `/ctc/studies/${study}/volumes/0`;
});
after(() => orthanc.kill());

const countDecodings = () => engine.getAnalysisPids().length;

/** Returns the line of each volume file that Orthanc has mapped. */
const listMappedVolumes = () =>
  fs.readFileSync(`/proc/${orthanc.process.pid}/maps`, 'utf8').match(/.*\/volume\.bin.*/g) ?? [];

const waitForCachedCount = (count) => waitUntil(`${count} cached volumes`, () => listMappedVolumes().length === count);

/** Returns what `ctc-cad volume` writes for `paths`. */
async function exportVolume(paths, ...options) {
  const directory = createTemporaryDirectory();
  for (const file of paths) fs.symlinkSync(file, path.join(directory, path.basename(file)));
  const output = path.join(createTemporaryDirectory(), 'volume');
  await runProgram(ENGINE, ['volume', directory, output, ...options]);
  return fs.readFileSync(output);
}

async function assertVolumeEquals(query, expected) {
  assert.ok((await orthanc.fetchBytes(volumeUri + query)).equals(expected), `volume${query}`);
}

test('an analysis caches the volume as a file without a name, and does not store it', async () => {
  await assertVolumeEquals('', await exportVolume(files));
  await assertVolumeEquals('?first=-400.5', await exportVolume(files, '--first=-400.5'));
  await assertVolumeEquals('?first=-300&count=3', await exportVolume(files, '--first=-300', '--count=3'));
  assert.equal(countDecodings(), 0);
  assert.match(listMappedVolumes().join(), /^[^,]* \(deleted\)$/);
  assert.deepEqual(listScratchDirectory(orthanc), []);
  assert.equal((await orthanc.fetch(`/ctc/studies/${study}/files/0/volume.bin`)).status, 404);
  for (const query of ['count=0', 'first=nan', 'first=1e9', 'first=1,5'])
    assert.equal((await orthanc.fetch(`${volumeUri}?${query}`)).status, 400, query);
});

test('after a restart, a few slices are decoded alone, and a whole volume is cached for the next request', async () => {
  await orthanc.kill();
  // Without workers, only requests fill the cache from here on.
  await orthanc.start({ Ctc: { Workers: 0 } });
  await assertVolumeEquals('?first=-300&count=3', await exportVolume(files, '--first=-300', '--count=3'));
  await waitForCachedCount(0);
  const expected = await exportVolume(files);
  for (let i = 0; i < 2; i++) await assertVolumeEquals('', expected);
  assert.equal(countDecodings(), 2);
});

test('an overwritten or a deleted image is never served, and evicts its volume', async () => {
  const modifiedFile = path.join(createTemporaryDirectory(), path.basename(files[0]));
  fs.copyFileSync(files[0], modifiedFile);
  await runProgram('dcmodify', ['-nb', '-m', 'InstanceNumber=777', modifiedFile]);
  const expected = await exportVolume([modifiedFile, ...files.slice(1)]);
  assert.ok(!expected.equals(await orthanc.fetchBytes(volumeUri)));
  const { ID } = await orthanc.post('/instances', fs.readFileSync(modifiedFile));
  await assertVolumeEquals('', expected);
  await waitForCachedCount(1);

  await orthanc.delete(`/instances/${ID}`);
  await waitForCachedCount(0);
  await assertVolumeEquals('', await exportVolume(files.slice(1)));
  await orthanc.delete(`/studies/${study}`);
  await waitForCachedCount(0);
});

test('VolumeCacheMb limits the cache, and compressed storage gives the same volumes', async () => {
  const expected = await exportVolume(files);
  await orthanc.kill();
  await orthanc.start({ StorageCompression: true, Ctc: { VolumeCacheMb: Math.ceil(expected.length / 2 ** 20) } });
  volumeUri = `/ctc/studies/${await orthanc.uploadInstances(files)}/volumes/0`;
  await assertVolumeEquals('', expected);
  const otherUri = `/ctc/studies/${await orthanc.uploadInstances(await getSupineFiles(1))}/volumes/0`;
  await orthanc.fetchBytes(`${otherUri}?count=100`);
  const initialCount = countDecodings();
  await assertVolumeEquals('', expected);
  await assertVolumeEquals('', expected);
  assert.equal(countDecodings(), initialCount + 1);
  await waitForCachedCount(1);
});

test('a volume that does not fit on the scratch disk is a server error that names the disk', async () => {
  await orthanc.uploadInstances(files.slice(0, 1));
  engine.setHook('echo "Cannot write volume.bin: No space left on device" >&2; exit 1');
  const response = await orthanc.fetch(volumeUri);
  assert.equal(response.status, 500);
  assert.match((await response.json()).Message, /scratch disk.*No space left/);
});

test('a file that leaves the storage area while the engine runs is an error, not a missing slice', async () => {
  await orthanc.kill();
  await orthanc.start({ StorageCompression: false });
  await orthanc.uploadInstances(files.slice(40, 41));
  engine.setHook('for link in $(find input -type l); do mv "$(readlink "$link")" moved; done');
  assert.equal((await orthanc.fetch(volumeUri)).status, 409);
  assert.deepEqual(listMappedVolumes(), []);
});
