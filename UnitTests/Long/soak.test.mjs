// Uploads 50 studies from 4 concurrent senders while Orthanc is killed 20 times at seeded random intervals.
// Then reanalyzes all of them without a kill, to detect memory growth.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { listScratchDirectory } from '../Integration/archive.mjs';
import { assertResultIsCurrent } from '../Integration/assertions.mjs';
import { Orthanc, waitUntil } from '../Integration/harness.mjs';
import { getSupineFiles } from '../Integration/phantoms.mjs';

const STUDY_COUNT = 50;
const SENDER_COUNT = 4;
const KILL_COUNT = 20;
const MAX_UPTIME_MS = 8000;
/** A leak of one study's images or files would be several times this. */
const MAX_GROWTH_MB = 10;

let seed = Number(process.env.CTC_SEED ?? 1);
const getRandomFraction = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** Uploads `files` like a scanner, which retries each one after a connection error. An HTTP error fails the test. */
async function uploadWithRetry(orthanc, files) {
  let study;
  for (const file of files)
    study = await waitUntil('Orthanc to accept a file', () =>
      orthanc.uploadInstances([file]).catch((error) => {
        if (error instanceof assert.AssertionError) throw error;
        return null;
      }),
    );
  return study;
}

const getResidentMb = (orthanc) =>
  Number(/RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${orthanc.process.pid}/status`, 'utf8'))[1]) / 1024;

test('no study or SR is lost or duplicated across kills, and memory does not grow', async (t) => {
  // Without this limit, Orthanc's storage cache would grow to 128 MB.
  const orthanc = await Orthanc.startForTest(t, { MaximumStorageCacheSize: 1, Ctc: { Workers: 2, Threads: 1 } });
  const studies = [];
  let nextStudyIndex = 0;
  let killCount = 0;
  const runSender = async () => {
    while (nextStudyIndex < STUDY_COUNT) {
      const studyIndex = nextStudyIndex++;
      // Distributes the uploads evenly over the kills.
      await waitUntil('the next kill', () => killCount >= Math.floor((studyIndex / STUDY_COUNT) * KILL_COUNT));
      studies.push(await uploadWithRetry(orthanc, await getSupineFiles(studyIndex)));
    }
  };
  const killRepeatedly = async () => {
    for (; killCount < KILL_COUNT; killCount++) {
      await delay(getRandomFraction() * MAX_UPTIME_MS);
      await orthanc.kill();
      await orthanc.start();
    }
  };
  await Promise.all([killRepeatedly(), ...Array.from({ length: SENDER_COUNT }, runSender)]);

  assert.equal(new Set(studies).size, STUDY_COUNT);
  for (const study of studies)
    await waitUntil(
      'the SR, without a request to the plugin',
      async () => (await orthanc.listSrInstances(study)).length > 0,
    );
  for (const study of studies) await assertResultIsCurrent(orthanc, study, 92);
  assert.equal((await orthanc.get('/statistics')).CountInstances, STUDY_COUNT * 93);
  assert.equal((await orthanc.get('/ctc/studies?status=Analyzed')).Total, STUDY_COUNT);
  assert.deepEqual(listScratchDirectory(orthanc), []);

  const memorySamplesMb = [];
  for (let batchStart = 0; batchStart < STUDY_COUNT; batchStart += 10) {
    const batch = studies.slice(batchStart, batchStart + 10);
    for (const study of batch) await orthanc.post(`/ctc/studies/${study}/analyze`);
    for (const study of batch) {
      await orthanc.waitUntilSettled(study);
      await orthanc.fetchBytes(`/ctc/studies/${study}/files/0/overview.png`);
    }
    memorySamplesMb.push(getResidentMb(orthanc));
  }
  t.diagnostic(`Orthanc's memory after each 10 analyses: ${memorySamplesMb.map((mb) => mb.toFixed(1)).join(', ')} MB`);
  // A sample may include a worker's buffers that are not freed yet. The minimum of two excludes those, but not a leak.
  assert.ok(Math.min(...memorySamplesMb.slice(-2)) - Math.min(...memorySamplesMb.slice(0, 2)) < MAX_GROWTH_MB);
});
