// Several Orthanc nodes on one PostgreSQL share the work through leases.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { drainQueue, getMetric } from './archive.mjs';
import { assertResultIsCurrent } from './assertions.mjs';
import { Orthanc, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';
import { startSharedArchive, suspendNode } from './postgresql.mjs';
import { ScriptedEngine } from './scripted-engine.mjs';

async function startNode(t, archive, Ctc) {
  const engine = new ScriptedEngine().blockAnalyses();
  return {
    engine,
    orthanc: await Orthanc.startForTest(t, { ...archive, Ctc: { Engine: engine.path, Workers: 1, ...Ctc } }),
  };
}

test('two nodes share the studies uploaded to one, and analyze each once', async (t) => {
  const archive = await startSharedArchive(t);
  const settings = { AutoAnalyze: false, LeaseSeconds: 3600 };
  const [nodeA, nodeB] = [await startNode(t, archive, settings), await startNode(t, archive, settings)];
  const studies = [];
  for (let i = 0; i < 3; i++) studies.push(await nodeA.orthanc.uploadInstances(await getSupineFiles(i)));
  await nodeA.orthanc.post('/ctc/backfill', { StoreReports: true });
  await Promise.all([nodeA.engine.waitForStart(), nodeB.engine.waitForStart()]);
  await waitUntil(
    'the metrics of one node to count the analyses of both',
    async () => (await getMetric(nodeB.orthanc, 'running')) === 2,
  );
  nodeA.engine.unblockAnalyses();
  nodeB.engine.unblockAnalyses();
  await waitUntil('the backfill', async () => (await nodeA.orthanc.get('/ctc/backfill')).State === 'Done');
  for (const study of studies) await assertResultIsCurrent(nodeB.orthanc, study, 92);
  assert.equal(nodeA.engine.getAnalysisPids().length + nodeB.engine.getAnalysisPids().length, studies.length);

  await nodeA.orthanc.delete(`/studies/${studies[0]}`);
  assert.equal((await nodeB.orthanc.get('/ctc/studies')).Total, 2);
});

test('another node takes over the lease of a killed or stalled node, and the stalled node does not overwrite its result', async (t) => {
  const archive = await startSharedArchive(t);
  const settings = { LeaseSeconds: 2 };
  const killedNode = await startNode(t, archive, settings);
  const study = await killedNode.orthanc.uploadInstances(await getSupineFiles());
  await killedNode.engine.waitForStart();

  const stalledNode = await startNode(t, archive, settings);
  await killedNode.orthanc.kill();
  await stalledNode.engine.waitForStart();

  const finalNode = await startNode(t, archive, settings);
  finalNode.engine.unblockAnalyses();
  await suspendNode(stalledNode.orthanc);
  stalledNode.engine.unblockAnalyses();
  const afterTakeover = await assertResultIsCurrent(finalNode.orthanc, study, 92);

  stalledNode.orthanc.process.kill('SIGCONT');
  await finalNode.orthanc.kill();
  await drainQueue(stalledNode.orthanc);
  const afterResume = await assertResultIsCurrent(stalledNode.orthanc, study, 92);
  assert.deepEqual(
    [afterResume.result.ResultId, afterResume.report],
    [afterTakeover.result.ResultId, afterTakeover.report],
  );
});
