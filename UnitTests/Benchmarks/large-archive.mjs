// Benchmarks of the routes that cover all studies, in an archive of the usual size and in one of ten times that.
import { hash } from 'node:crypto';
import { getRawMetadata } from '../Integration/archive.mjs';
import { createMllpDestination } from '../Integration/deliveries.mjs';
import { Orthanc, PLUGIN, waitUntil } from '../Integration/harness.mjs';
import { createPhantom } from '../Integration/phantoms.mjs';
import { Reader } from '../Integration/reader.mjs';
import { MllpReceiver } from '../Integration/receivers.mjs';
import { createTimeRatioRow, measureAlternately, measureSeconds, reducedRepeatCount } from './measurement.mjs';

const STUDY_COUNTS = [1000, 100];
/** Allows a cost that is linear in the number of studies. */
const MAX_RATIO = 11;

/** Analyzes and signs a phantom, and returns what the plugin has stored for it, as text by URI suffix. */
async function createTemplate() {
  const orthanc = await Orthanc.start();
  const reader = await Reader.createForPhantom(orthanc, await createPhantom('--positions', 'supine'));
  const result = await orthanc.waitUntilSettled(reader.study);
  await reader.signReport();
  await reader.getWorklistRow();
  const items = {};
  for (const key of [4203, 4300, 4301])
    items[`metadata/${key}`] = await getRawMetadata(orthanc, `/studies/${reader.study}`, key);
  items['attachments/4200'] = String(await orthanc.fetchBytes(`/studies/${reader.study}/attachments/4200/data`));
  await orthanc.kill();
  const [{ SeriesInstanceUID, Candidates }] = result.Series;
  return { items, studyUid: result.StudyInstanceUID, seriesUid: SeriesInstanceUID, point: Candidates[0].Center };
}

/** Stores a study of one empty CT image with the result and the signed review of `template`. Returns its Orthanc id. */
async function storeCopy(orthanc, template, index) {
  const Tags = { Modality: 'CT', PatientID: `P${index}`, StudyDate: `${1990 + (index % 35)}0101` };
  const { ParentStudy, ParentSeries } = await orthanc.post('/tools/create-dicom', { Tags });
  const [study, series] = [await orthanc.get(`/studies/${ParentStudy}`), await orthanc.get(`/series/${ParentSeries}`)];
  // With the stamp of Plugin/Store/study_inputs.c, the result counts as current.
  const stamp = hash('sha1', `${series.ID} 1 ${series.LastUpdate},`);
  for (const [suffix, text] of Object.entries(template.items)) {
    const copy = text
      .replaceAll(template.studyUid, study.MainDicomTags.StudyInstanceUID)
      .replaceAll(template.seriesUid, series.MainDicomTags.SeriesInstanceUID)
      .replace(/"Stamp":"\w+"/, `"Stamp":"${stamp}"`);
    await orthanc.put(`/studies/${ParentStudy}/${suffix}`, copy);
  }
  return ParentStudy;
}

async function startArchive(template, studyCount, receiver) {
  const orthanc = await Orthanc.start({ Plugins: [] });
  const studies = [];
  for (let index = 0; index < studyCount; index++) studies.push(await storeCopy(orthanc, template, index));
  await orthanc.delete('/changes');
  await orthanc.kill();
  const Destinations = { Ris: createMllpDestination(receiver.port, { IncludePdf: false }) };
  await orthanc.start({ Plugins: [PLUGIN], Ctc: { Workers: 0, Destinations } });
  await waitUntil('the worklist to load', async () => !(await orthanc.get('/ctc/studies?patient=none')).Loading);
  return { orthanc, studies, importCount: 0 };
}

/** Returns, by the name of its row, each task that takes an archive of signed studies. */
const createSignedTasks = (receiver) => ({
  'The worklist as CSV': ({ orthanc }) => orthanc.fetchBytes('/ctc/studies.csv'),
  async 'Outcomes and the follow-up list'({ orthanc, studies }) {
    const { Total, FollowUp } = await orthanc.get('/ctc/outcomes');
    if (Total.Studies !== studies.length || FollowUp.length === 0) throw new Error('The copies are not signed');
  },
  'Exporting all labels': ({ orthanc }) => orthanc.fetchBytes('/ctc/labels.csv'),
  async 'Sending every report by HL7'({ orthanc, studies }) {
    const expectedCount = receiver.messages.length + studies.length;
    for (const study of studies) await orthanc.post(`/ctc/studies/${study}/review/deliveries`, { Destination: 'Ris' });
    await receiver.waitForMessage(expectedCount);
  },
});

/** The same for unsigned studies. Each import adds a lesion at another distance from the given point of the series. */
const createUnsignedTasks = ([x, y, z]) => ({
  async 'Importing a label into every study'(archive) {
    const point = [x - 15 * ++archive.importCount * Math.sign(x), y, z];
    const rows = archive.studies.map((_, index) => `P${index},Supine,Lesion,${point},8\n`);
    const csv = `PatientID,Position,Label,X,Y,Z,DiameterMm\n${rows.join('')}`;
    const { Imported, Skipped } = await archive.orthanc.post('/ctc/labels.csv', csv);
    if (Imported !== rows.length) throw new Error(`A label was not imported: ${Skipped[0]}`);
  },
});

async function measureTasks(template, receiver, tasks) {
  const [archives, rows] = [[], []];
  for (const studyCount of STUDY_COUNTS) archives.push(await startArchive(template, studyCount, receiver));
  for (const [name, runTask] of Object.entries(tasks)) {
    const jobs = archives.map((archive) => async () => ({ seconds: await measureSeconds(() => runTask(archive)) }));
    const [large, small] = await measureAlternately(reducedRepeatCount, ...jobs);
    rows.push(createTimeRatioRow(`${name}: 1,000 studies against 100`, large.seconds, small.seconds, MAX_RATIO));
  }
  await Promise.all(archives.map(({ orthanc }) => orthanc.kill()));
  return rows;
}

export async function benchmarkLargeArchive() {
  using cleanup = new DisposableStack();
  const receiver = await new MllpReceiver().start({ after: (close) => cleanup.defer(close) });
  const template = await createTemplate();
  const unsignedItems = Object.entries(template.items).filter(([suffix]) => !suffix.startsWith('metadata/43'));
  const unsignedTemplate = { ...template, items: Object.fromEntries(unsignedItems) };
  return [
    ...(await measureTasks(template, receiver, createSignedTasks(receiver))),
    ...(await measureTasks(unsignedTemplate, receiver, createUnsignedTasks(template.point))),
  ];
}
