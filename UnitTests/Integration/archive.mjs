// Sets up and inspects the contents of a test Orthanc.
import fs from 'node:fs';
import path from 'node:path';
import { createTemporaryDirectory, PLUGIN, waitUntil } from './harness.mjs';
import { getSupineFiles } from './phantoms.mjs';

/** Returns the result attachment of `study`, as the engine wrote it. */
export const getStoredResult = (orthanc, study) => orthanc.get(`/studies/${study}/attachments/4200/data`);

/** Reads metadata `key` through Orthanc's core API, which, unlike the plugin's routes, cannot trigger reconciliation. */
export async function getRawMetadata(orthanc, resourceUri, key) {
  return (await orthanc.get(`${resourceUri}/metadata?expand`))[key];
}

export async function getMetric(orthanc, name) {
  const text = String(await orthanc.fetchBytes('/tools/metrics-prometheus'));
  return Number(new RegExp(`^orthanc_ctc_${name} (\\S+)`, 'm').exec(text)[1]);
}

export const listScratchDirectory = (orthanc) => fs.readdirSync(orthanc.scratchDirectory);

/** Creates a study of one instance that has `tags` and no pixel data, and returns its Orthanc id. */
export async function createEmptyStudy(orthanc, tags) {
  return (await orthanc.post('/tools/create-dicom', { Tags: tags })).ParentStudy;
}

/** Analyzes one study, copies its state to empty studies up to a total of `studyCount`, and restarts Orthanc. */
export async function fillWorklist(orthanc, studyCount) {
  const analyzedStudy = await orthanc.uploadInstances(await getSupineFiles());
  await orthanc.waitUntilSettled(analyzedStudy);
  const state = await getRawMetadata(orthanc, `/studies/${analyzedStudy}`, 4203);
  await orthanc.kill();
  await orthanc.start({ Plugins: [] });
  for (let i = 1; i < studyCount; i++) {
    const tags = {
      Modality: 'CT',
      PatientName: `Name${(i * 7919) % studyCount}^Given`,
      StudyDate: `${1990 + (i % 35)}0101`,
    };
    await orthanc.put(`/studies/${await createEmptyStudy(orthanc, tags)}/metadata/4203`, state);
  }
  await orthanc.delete('/changes');
  await orthanc.kill();
  // Workers: 0 keeps the plugin from reconciling the copied states.
  await orthanc.start({ Plugins: [PLUGIN], Ctc: { Workers: 0 } });
  await waitUntil('the worklist to load', async () => !(await orthanc.get('/ctc/studies?patient=none')).Loading);
}

/** Uploads `files` and requests their analysis. With AutoAnalyze off, exactly one runs, however slow the upload is. */
export async function uploadAndAnalyze(orthanc, files) {
  const study = await orthanc.uploadInstances(files);
  await orthanc.post(`/ctc/studies/${study}/analyze`);
  return study;
}

/** Waits until the workers have processed all earlier arrivals, by queuing a sentinel study that is due after them. */
export async function drainQueue(orthanc) {
  const sentinel = await createEmptyStudy(orthanc, { Modality: 'MR', PatientName: 'Sentinel' });
  await orthanc.post(`/ctc/studies/${sentinel}/analyze`);
  await orthanc.waitUntilSettled(sentinel);
  await orthanc.delete(`/studies/${sentinel}`);
}

/** Writes `source` to a temporary file for Orthanc's LuaScripts setting, and returns its path. */
export function writeLuaScript(source) {
  const file = path.join(createTemporaryDirectory(), 'rule.lua');
  fs.writeFileSync(file, source);
  return file;
}
