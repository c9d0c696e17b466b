import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createTemporaryDirectory, ENGINE, listDicomFiles, runProgram } from './harness.mjs';
import { getCachedPhantom } from './phantoms.mjs';

const readText = (directory, name) => fs.readFileSync(path.join(directory, name), 'utf8');

test('the phantom has the requested polyps and positions in truth.json and labels.csv', async () => {
  const directory = await getCachedPhantom('--positions=prone,LeftDecubitus', '--polyp=sigmoid:flat:9', '--growth=1.5');
  const { Series } = JSON.parse(readText(directory, 'truth.json'));
  assert.deepEqual(
    Series.map(({ Position, Polyps }) => [
      Position,
      Polyps.map((polyp) => [polyp.Segment, polyp.Morphology, polyp.DiameterMm]),
    ]),
    ['Prone', 'LeftDecubitus'].map((position) => [position, [['Sigmoid', 'Flat', 10.5]]]),
  );
  for (const series of Series) {
    assert.equal(listDicomFiles(path.join(directory, series.Folder)).length, 92);
    assert.match(readText(directory, 'labels.csv'), new RegExp(`${series.SeriesInstanceUID}.*10\\.5`));
  }
});

test('a phantom without polyps is labeled as negative', async () => {
  assert.match(readText(await getCachedPhantom('--no-polyps', '--positions=supine'), 'labels.csv'), /negative/i);
});

test('the phantom is not written to a non-empty directory', async () => {
  const directory = createTemporaryDirectory();
  fs.writeFileSync(path.join(directory, 'notes.txt'), '');
  await assert.rejects(runProgram(ENGINE, ['phantom', directory, '--small']), { code: 1, stderr: /is not empty/ });
  assert.deepEqual(fs.readdirSync(directory), ['notes.txt']);
});

for (const [option, expectedError] of [
  ['--positions=supine,supine', /twice/],
  ['--positions=standing', /'standing' is not a position/],
  ['--polyp=sigmoid:8', /SEGMENT:SHAPE:MM/],
  ['--polyp=liver:flat:8', /'liver' is not a segment/],
  ['--polyp=cecum:flat:nan', /diameter must be from/],
  ['--pixel=0.01', /--pixel must be from/],
  ['--date=2024-01-31', /YYYYMMDD/],
]) {
  test(`phantom ${option} is a usage error with a message`, async () => {
    await assert.rejects(runProgram(ENGINE, ['phantom', createTemporaryDirectory(), option]), {
      code: 2,
      stderr: expectedError,
    });
  });
}
