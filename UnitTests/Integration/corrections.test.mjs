// A reader's corrections of the centerline, from the review to a new result.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createTemporaryDirectory, ENGINE, Orthanc, runProgram } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { Reader } from './reader.mjs';

test('a correction causes a new analysis, and decisions and the signature survive it', async (context) => {
  const orthanc = await Orthanc.start();
  context.after(() => orthanc.kill());
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--positions', 'supine'));
  const studyUri = `/ctc/studies/${reader.study}`;
  async function getDescendingStart() {
    await orthanc.waitForAnalysis(reader.study);
    const { Centreline } = await orthanc.get(`${studyUri}/files/0/colon.json`);
    return Centreline.find(({ Segment }) => Segment === 'Descending');
  }
  const { Centreline } = await orthanc.get(`${studyUri}/files/0/colon.json`);
  const automaticStart = await getDescendingStart();
  const correctedStart = Centreline.find(({ DistanceMm }) => DistanceMm === automaticStart.DistanceMm - 20);
  await reader.decideAllMarks();
  const decisions = await reader.getDecisions();
  assert.notEqual(decisions.length, 0);

  const correction = { Kind: 'Boundary', Point: correctedStart.Point, Segment: 'Descending' };
  await reader.applyAction({ Action: 'AddCenterlineCorrection', Series: 0, ...correction });
  assert.equal((await getDescendingStart()).DistanceMm, correctedStart.DistanceMm);
  assert.deepEqual(await reader.getDecisions(), decisions);

  await reader.signReport();
  await orthanc.post(`${studyUri}/analyze`, {});
  assert.equal((await getDescendingStart()).DistanceMm, correctedStart.DistanceMm);
  const { State, CenterlineCorrections } = await reader.getReview();
  assert.equal(State, 'Signed');

  await reader.applyAction({ Action: 'RemoveAnnotation', Annotation: CenterlineCorrections[0].Id });
  assert.equal((await getDescendingStart()).DistanceMm, automaticStart.DistanceMm);
  assert.deepEqual(await reader.getDecisions(), decisions);
  assert.equal((await reader.getReview()).Signatures.length, 1);
});

test('analyze names the defect of a file of corrections', async () => {
  const directory = createTemporaryDirectory();
  const file = path.join(directory, 'corrections.json');
  const analyze = () => runProgram(ENGINE, ['analyze', directory, '--corrections', file]);
  await assert.rejects(analyze(), /Cannot read the corrections in .*corrections\.json/);
  fs.writeFileSync(file, JSON.stringify([{ Kind: 'Exclude', SeriesInstanceUID: '1.2' }]));
  await assert.rejects(analyze(), /corrections\[0\]\.Point is missing/);
});
