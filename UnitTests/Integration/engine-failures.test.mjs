// When the engine or the scratch disk fails, the analysis is retried a bounded number of times and then is Failed
// with the reason. The queue continues.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { drainQueue, getMetric, listScratchDirectory, uploadAndAnalyze } from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { createTemporaryDirectory, Orthanc, runProgram, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { isProcessAlive, ScriptedEngine } from './scripted-engine.mjs';

const MAX_ATTEMPTS = 3;

async function assertAnalysisFails(orthanc, study, expectedReason) {
  const result = await orthanc.waitUntilSettled(study);
  assert.equal(result.Series[0].Status, 'Failed');
  assert.match(result.Series[0].Reason, expectedReason);
  assert.match((await orthanc.get('/ctc/studies?status=Failed')).Studies[0].Reason, expectedReason);
  assert.deepEqual(await orthanc.listSrInstances(study), []);
  assert.deepEqual(listScratchDirectory(orthanc), []);
}

async function assertRecovers(orthanc, study) {
  await waitUntil('the recovery', async () => (await orthanc.get(`/ctc/studies/${study}`)).Status !== 'Failed');
  await assertResultIsCurrent(orthanc, study, 92);
  assert.equal((await orthanc.get('/ctc/studies')).PauseReason, null);
}

for (const [behavior, commands, settings, expectedReason] of [
  ['crashes', 'kill -SEGV $$', {}, /crashed \(Segmentation fault\)/],
  ['hangs', 'exec sleep 1000', { TimeoutSeconds: 1 }, /timed out after 1 s/],
  ['exceeds the memory limit', 'exec dd if=/dev/zero of=/dev/null bs=600M count=1', { MemoryLimitMb: 500 }, /memory/],
  ['exits with the out-of-memory status', 'exit 3', { MemoryLimitMb: 500 }, /out of memory at 500 MB/],
  ['exits with status 1, whatever its message says', 'echo "cannot allocate" >&2; exit 1', {}, /^cannot allocate$/],
  ['writes nothing', 'exit 0', {}, /no result/],
  ['writes a truncated result', 'mkdir output; echo "{" >output/1.json; exit 0', {}, /unreadable/],
])
  test(`the study is Failed after ${MAX_ATTEMPTS} attempts if the engine ${behavior}`, async (t) => {
    const engine = new ScriptedEngine().setHook(commands);
    const orthanc = await Orthanc.startForTest(t, {
      Ctc: { Engine: engine.path, AutoAnalyze: false, QuietSeconds: 0.1, ...settings },
    });
    await assertAnalysisFails(orthanc, await uploadAndAnalyze(orthanc, await getSupineFiles()), expectedReason);
    assert.equal(engine.getAnalysisPids().length, MAX_ATTEMPTS);
    assert.ok(!engine.getAnalysisPids().some(isProcessAlive));
    assert.equal(await getMetric(orthanc, 'failed_attempts_total'), MAX_ATTEMPTS);
    assert.equal(await getMetric(orthanc, 'failures_total'), 1);
  });

test('a transient failure is retried, and a failed reanalysis keeps the existing SR', async (t) => {
  const engine = new ScriptedEngine();
  engine.setHook(`mkdir '${engine.directory}/once' 2>/dev/null && kill -ABRT $$`);
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Engine: engine.path } });
  const study = await orthanc.uploadInstances(await getSupineFiles());
  const { report } = await assertResultIsCurrent(orthanc, study, 92);
  assert.ok((await getMetric(orthanc, 'last_duration_ms')) > 0);

  engine.setHook('kill -ABRT $$');
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  assert.equal((await orthanc.waitUntilSettled(study)).Status, 'Failed');
  assert.deepEqual(await orthanc.listSrInstances(study), [report]);
});

const canMount = await runProgram('unshare', [
  '-rm',
  'mount',
  '-t',
  'tmpfs',
  'tmpfs',
  createTemporaryDirectory(),
]).catch(() => false);

test(
  'a full scratch disk fails the study, which recovers once the disk has space, also after a restart',
  { skip: !canMount && 'this system does not allow mount namespaces' },
  async (t) => {
    const mountPoint = createTemporaryDirectory();
    const launcher = [
      'unshare',
      '-rm',
      'sh',
      '-c',
      `mount -t tmpfs -o size=2m tmpfs '${mountPoint}' && exec "$@"`,
      'sh',
    ];
    const orthanc = await Orthanc.startForTest(
      t,
      // With StorageCompression, the instances are copied to the scratch disk.
      { StorageCompression: true, Ctc: { AutoAnalyze: false, ScratchDirectory: mountPoint } },
      launcher,
    );
    const study = await uploadAndAnalyze(orthanc, await getSupineFiles());
    await waitUntil('the pause', async () => /scratch disk/.test((await orthanc.get('/ctc/studies')).PauseReason));
    await assertAnalysisFails(orthanc, study, /scratch disk.*No space left/);
    await drainQueue(orthanc);
    assert.equal(await getMetric(orthanc, 'failed_attempts_total'), MAX_ATTEMPTS);

    await orthanc.kill();
    orthanc.launcher = [];
    await orthanc.start();
    await assertRecovers(orthanc, study);
  },
);

test('a study that failed without a scratch directory recovers once that exists again', async (t) => {
  const ScratchDirectory = createTemporaryDirectory();
  const orthanc = await Orthanc.startForTest(t, { Ctc: { AutoAnalyze: false, QuietSeconds: 0.1, ScratchDirectory } });
  fs.rmdirSync(ScratchDirectory);
  const study = await uploadAndAnalyze(orthanc, await getSupineFiles());
  await assertAnalysisFails(orthanc, study, /scratch directory/);
  fs.mkdirSync(ScratchDirectory);
  await assertRecovers(orthanc, study);
});
