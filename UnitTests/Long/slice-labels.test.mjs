// A model that is trained on slices comes close to one that is trained on the points of the same implants.
// The copies and their features stay in the build directory, so a repeated run only fits and scores.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { BUILD, ENGINE, listDicomFiles, ROOT, runProgram } from '../Integration/harness.mjs';

const DATA_DIRECTORY = path.resolve(ROOT, process.env.CTC_TEST_DATA ?? '../shared/data');
const WORK_DIRECTORY = path.join(BUILD, 'slice-labels');
const skip = !fs.existsSync(DATA_DIRECTORY) && `${DATA_DIRECTORY} does not exist`;

const TRAINING_SCANS = ['b-supine', 'b-prone', 'c-prone'];
const TRAINING_LABELS = path.join(ROOT, 'Resources/training-labels.csv');
const COPIES_PER_SCAN = 3;
const TEST_OPTIONS = ['--seed=7000', '--rounds=12', '--lesions=40'];
const MAX_SENSITIVITY_LOSS = 0.03;
// One scan has few false marks, so the sensitivity is averaged over these numbers of them.
const FALSE_MARK_RATES = [1, 2, 3, 4, 5, 6, 8];

// The errors of a table that was compiled from colonoscopy reports.
const MAX_SLICE_ERROR = 3;
const MAX_RELATIVE_SIZE_ERROR = 0.25;
const WRONG_SEGMENT_FRACTION = 0.2;
const SEGMENTS = ['Rectum', 'Sigmoid', 'Descending', 'Transverse', 'Ascending', 'Cecum'];

const runEngine = (...args) => runProgram(ENGINE, args);
const getWorkPath = (...names) => path.join(WORK_DIRECTORY, ...names);

/** Returns a pseudorandom number from -1 to 1 that depends only on `key`. */
const drawError = (key) => createHash('sha256').update(key).digest().readInt32BE() / 2 ** 31;

/** Writes a copy of `scan` with implants. Its UIDs are fixed, since they determine the order of the cases. */
async function createCopy(scan, seed) {
  const directory = getWorkPath('copies', String(seed));
  const completionMarker = path.join(directory, 'complete');
  if (fs.existsSync(completionMarker)) return directory;
  fs.rmSync(directory, { recursive: true, force: true });
  const studyPaths = TRAINING_SCANS.filter((name) => name[0] === scan[0]).map((name) =>
    path.join(DATA_DIRECTORY, name),
  );
  const { stdout } = await runEngine('probe', path.join(DATA_DIRECTORY, scan));
  const seriesUid = /"SeriesInstanceUID": ?"([^"]+)"/.exec(stdout)[1];
  const options = ['--labels', TRAINING_LABELS, '--series', seriesUid, '--lesions=50', '--decoys=15', `--seed=${seed}`];
  await runEngine('implant', ...studyPaths, ...options, '--output', directory);
  const uids = ['-m', `StudyInstanceUID=2.25.${seed}`, '-m', `SeriesInstanceUID=2.25.${seed}.1`];
  await runProgram('dcmodify', ['--no-backup', ...uids, ...listDicomFiles(path.join(directory, 'images'))]);
  fs.writeFileSync(completionMarker, '');
  return directory;
}

/** Returns the Instance Number and z of each image in `directory`. */
async function readSlices(directory) {
  const { stdout } = await runProgram('dcmdump', ['+P', '0020,0013', '+P', '0020,0032', ...listDicomFiles(directory)]);
  return Array.from(stdout.matchAll(/IS \[(\d+)\][^[]*\[[^\]]*\\([^\]\\]+)\]/g), ([, number, z]) => ({
    number: Number(number),
    z: Number(z),
  }));
}

/** Returns the cells of a label row for `lesion` that has a slice instead of its point, and the errors of a table. */
function withholdPoint(lesion, slices, key) {
  const distances = slices.map(({ z }) => Math.abs(z - Number(lesion.Z)));
  const nearestNumber = slices[distances.indexOf(Math.min(...distances))].number;
  const slice = nearestNumber + Math.round((MAX_SLICE_ERROR + 0.49) * drawError(`${key} slice`));
  const segmentError = drawError(`${key} segment`);
  const segmentOffset = Math.abs(segmentError) < WRONG_SEGMENT_FRACTION ? Math.sign(segmentError) : 0;
  const segmentIndex = SEGMENTS.indexOf(lesion.Segment);
  return {
    Label: 'Lesion',
    Slice: Math.min(Math.max(slice, 1), slices.length),
    DiameterMm: Math.round(lesion.DiameterMm * (1 + MAX_RELATIVE_SIZE_ERROR * drawError(`${key} size`))),
    Segment: segmentIndex < 0 ? '' : (SEGMENTS[segmentIndex + segmentOffset] ?? lesion.Segment),
  };
}

/** Returns the label rows of the copy in `directory`, with points and with slices. */
async function readLabels(directory, seed) {
  const [header, ...lines] = fs.readFileSync(path.join(directory, 'labels.csv'), 'utf8').trim().split('\n');
  const rows = lines.map((line) => {
    const cells = line.split(',');
    return Object.fromEntries(header.split(',').map((name, index) => [name, cells[index]]));
  });
  // Real labels do not list the decoys.
  const points = rows.filter((row) => row.Label !== 'Rejected');
  const slices = await readSlices(path.join(directory, 'images'));
  const withheld = points.map((row, index) =>
    row.Label === 'Lesion' ? withholdPoint(row, slices, `${seed} ${index}`) : row,
  );
  const addSeries = (row) => ({ ...row, SeriesInstanceUID: `2.25.${seed}.1` });
  return { points: points.map(addSeries), slices: withheld.map(addSeries) };
}

/** Trains on `rows`, and returns the figures of that model on implants in the test patient. */
async function trainAndEvaluate(t, name, rows) {
  const columns = ['SeriesInstanceUID', 'Label', 'X', 'Y', 'Z', 'Slice', 'DiameterMm', 'Segment'];
  const labels = getWorkPath(`${name}.csv`);
  fs.writeFileSync(labels, [columns, ...rows.map((row) => columns.map((column) => row[column]))].join('\n'));
  const model = getWorkPath(`${name}.model`);
  const cache = ['--cache', getWorkPath('cache')];
  const { stderr } = await runEngine('train', getWorkPath('copies'), '--labels', labels, ...cache, '--output', model);
  assert.doesNotMatch(stderr, /excluded|not analysed/);
  t.diagnostic(`${name}: ${stderr.match(/^(A candidate fits|Fitting to).*/gm).join('; ')}`);

  const testPatient = [path.join(DATA_DIRECTORY, 'a-supine'), '--labels', path.join(ROOT, 'Resources/test-labels.csv')];
  const { stdout } = await runEngine('evaluate', ...testPatient, ...TEST_OPTIONS, ...cache, '--model', model, '--json');
  const evaluation = JSON.parse(stdout);
  const { Groups, Stages } = evaluation.Populations.find(({ Name }) => Name === 'Implants');
  const froc = Stages[0].Froc.filter(({ FalseMarks }) => FALSE_MARK_RATES.includes(FalseMarks));
  const meanSensitivity = froc.reduce((sum, point) => sum + point.Sensitivity.Value, 0) / FALSE_MARK_RATES.length;
  t.diagnostic(
    `${name}: ${Groups[0].Found} of ${Groups[0].Count} found with ${evaluation.FalseMarks.Unaltered.Marks} false ` +
      `marks; ${(100 * meanSensitivity).toFixed(1)}% at 1 to 8 false marks`,
  );
  return { sensitivity: Groups[0].Sensitivity.Value, meanSensitivity };
}

test('training on slices loses at most 3 points of sensitivity against training on points', { skip }, async (t) => {
  const copies = [];
  for (let seed = 1; seed <= COPIES_PER_SCAN * TRAINING_SCANS.length; seed++)
    copies.push(await readLabels(await createCopy(TRAINING_SCANS[seed % TRAINING_SCANS.length], seed), seed));
  const figures = {};
  for (const name of ['points', 'slices'])
    figures[name] = await trainAndEvaluate(
      t,
      name,
      copies.flatMap((copy) => copy[name]),
    );
  assert.ok(figures.slices.sensitivity >= figures.points.sensitivity - MAX_SENSITIVITY_LOSS);
  assert.ok(figures.slices.meanSensitivity >= figures.points.meanSensitivity - MAX_SENSITIVITY_LOSS);
});
