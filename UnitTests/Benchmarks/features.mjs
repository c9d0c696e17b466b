// Benchmarks of the other commands and routes. They have no targets, and are compared with one analysis.
import path from 'node:path';
import { uploadAndAnalyze } from '../Integration/archive.mjs';
import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, runProgram } from '../Integration/harness.mjs';
import { Reader } from '../Integration/reader.mjs';
import {
  measureAlternately,
  measureAnalysis,
  DATA_DIRECTORY,
  reducedRepeatCount,
  createInfoRow,
  getUncompressedScan,
  measureSeconds,
} from './measurement.mjs';

const createTimedJob = (task) => async () => ({ seconds: await measureSeconds(task) });

/** `jobs` maps each row's name to a function that returns `{ seconds }`. */
async function compareWithAnalysis(jobs) {
  const directory = await getUncompressedScan('b-supine');
  const measureReference = async () => ({ seconds: (await measureAnalysis(directory)).seconds });
  const [analysis, ...costs] = await measureAlternately(reducedRepeatCount, measureReference, ...Object.values(jobs));
  return Object.keys(jobs).map((name, i) => createInfoRow(name, costs[i].seconds, analysis.seconds));
}

export async function benchmarkCommands() {
  const [supine, prone] = [await getUncompressedScan('b-supine'), await getUncompressedScan('b-prone')];
  const createCommandJob = (...args) => createTimedJob(() => runProgram(ENGINE, args));
  const createOutputJob = (...args) =>
    createTimedJob(() => runProgram(ENGINE, [...args, path.join(createTemporaryDirectory(), 'output')]));
  return compareWithAnalysis({
    '`analyze`, two positions': createOutputJob('analyze', supine, prone, '--output'),
    '`analyze`, compressed images': createOutputJob('analyze', path.join(DATA_DIRECTORY, 'b-supine'), '--output'),
    '`analyze`, every export': createOutputJob(
      'analyze',
      supine,
      '--export=measurements,key-images,seg,nifti,ply,csv',
      '--output',
    ),
    '`probe`': createCommandJob('probe', supine),
    '`volume`': createOutputJob('volume', supine),
    '`phantom`, two positions': createOutputJob('phantom'),
    '`implant`, 40 lesions': createOutputJob('implant', supine, '--lesions=40', '--output'),
    '`evaluate`, one phantom': createOutputJob('evaluate', '--phantoms=1', '--output'),
  });
}

export async function benchmarkReading() {
  const orthanc = await Orthanc.start({ Ctc: { AutoAnalyze: false } });
  const study = await uploadAndAnalyze(
    orthanc,
    [await getUncompressedScan('b-supine'), await getUncompressedScan('b-prone')].flatMap(listDicomFiles),
  );
  await orthanc.waitUntilSettled(study);
  const reader = new Reader(orthanc, study);
  const { Id } = (await reader.getReview()).Lesions[0];
  const rows = await compareWithAnalysis({
    'REST: a result': createTimedJob(() => orthanc.get(`/ctc/studies/${study}`)),
    'REST: reading the review, and a decision': createTimedJob(() =>
      reader.applyAction({ Action: 'Accept', Lesion: Id }),
    ),
    'REST: a whole series for the viewer': createTimedJob(() => orthanc.fetchBytes(`/ctc/studies/${study}/volumes/0`)),
  });
  await orthanc.kill();
  return rows;
}
