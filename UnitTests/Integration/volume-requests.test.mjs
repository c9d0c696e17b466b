// Requests for the viewer's volumes share their work, are limited in number, and end with their clients.
import assert from 'node:assert/strict';
import http from 'node:http';
import { after, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { createEmptyStudy, listScratchDirectory } from './archive.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { isProcessAlive, ScriptedEngine } from './scripted-engine.mjs';

/** Nothing signals that a request is waiting, so the tests allow this long for a process that must not start or end. */
const OBSERVATION_MS = 1000;

const engine = new ScriptedEngine('volume');
let orthanc, volumeUri;

before(async () => {
  orthanc = await Orthanc.start({
    HttpThreadsCount: 20,
    Ctc: { Engine: engine.path, AutoAnalyze: false, VolumeCacheMb: 0 },
  });
  volumeUri = `/ctc/studies/${await orthanc.uploadInstances(await getSupineFiles())}/volumes/0`;
});
after(() => orthanc.kill());

/** Sends a request whose response is never read. Its destroy() closes the connection. */
const openRequest = (uri) => http.get(orthanc.url + uri, { agent: false }).on('error', () => {});

const listRunningPids = () => engine.getAnalysisPids().filter(isProcessAlive);

test('concurrent requests for one series share one process, even if the first client leaves', async () => {
  const expected = await orthanc.fetchBytes(volumeUri);
  engine.blockAnalyses();
  const firstRequest = openRequest(volumeUri);
  await engine.waitForStart(2);
  const downloads = Promise.all(Array.from({ length: 11 }, () => orthanc.fetchBytes(volumeUri)));
  await delay(OBSERVATION_MS);
  firstRequest.destroy();
  await delay(OBSERVATION_MS);
  engine.unblockAnalyses();
  for (const bytes of await downloads) assert.ok(bytes.equals(expected));
  assert.equal(engine.getAnalysisPids().length, 2);
});

test('two processes serve twelve series, and no work remains once the clients have left', async () => {
  const uris = [];
  for (let i = 0; i < 12; i++)
    uris.push(`/ctc/studies/${await createEmptyStudy(orthanc, { Modality: 'CT' })}/volumes/0`);
  engine.blockAnalyses();
  const requests = uris.map(openRequest);
  await waitUntil('two processes', () => listRunningPids().length >= 2);
  await delay(OBSERVATION_MS);
  assert.equal(listRunningPids().length, 2);
  assert.equal(listScratchDirectory(orthanc).length, 2);

  for (const request of requests) request.destroy();
  await waitUntil('the work to end', () => listRunningPids().length + listScratchDirectory(orthanc).length === 0);
  engine.unblockAnalyses();
  assert.equal((await orthanc.fetchBytes(volumeUri)).toString('latin1', 0, 4), 'CTCV');
});

test('the process ends with its client while another client polls over a persistent connection', async (t) => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const poll = () =>
    new Promise((resolve) => {
      const request = http.get(`${orthanc.url}/system`, { agent }, (response) => response.resume().on('end', resolve));
      request.on('error', resolve);
    });
  engine.blockAnalyses();
  await poll();
  const request = openRequest(volumeUri);
  await waitUntil('the process', () => poll().then(() => listRunningPids().length === 1));
  request.destroy();
  await waitUntil('the process to end', () => poll().then(() => listRunningPids().length === 0));
  engine.unblockAnalyses();
});
