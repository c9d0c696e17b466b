// The Colon CAD SR is filed under its patient in every character set, and anonymization removes all identifiers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';

import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, runProgram } from './harness.mjs';
import { getCachedPhantom } from './phantoms.mjs';

const IDENTITY = {
  PatientID: 'ID-4711',
  IssuerOfPatientID: 'Mercy Clinic',
  PatientBirthDate: '19510203',
  AccessionNumber: 'ACC-0815',
  StudyID: 'ST-2323',
  StudyDate: '20190607',
  StudyTime: '081542',
  ReferringPhysicianName: 'Referrer^Rita',
  StudyDescription: 'Follow-up of ward 7',
};

// The Japanese name is the example of PS3.5 H.3.1, shortened.
const ENCODED_NAMES = [
  ['ISO_IR 100', 'Müller^Jörg', Buffer.from('Müller^Jörg', 'latin1')],
  ['ISO_IR 144', 'Иван', Buffer.from('b8d2d0dd', 'hex')],
  ['ISO_IR 192', '王^小东', Buffer.from('王^小东')],
  ['GB18030', '王^小东', Buffer.from('cdf55ed0a1b6ab', 'hex')],
  ['\\ISO 2022 IR 87', 'Yamada=山田', Buffer.from('Yamada=\x1b$B;3ED\x1b(B', 'latin1')],
];

let orthanc;
before(async () => (orthanc = await Orthanc.start({ Plugins: [] })));
after(() => orthanc.stop());

/**
 * Sets IDENTITY and the name `nameBytes` on the supine phantom, and analyzes it. With `truncate`, the series has three
 * slices, the last one truncated, so the analysis fails quickly and still writes an SR.
 */
async function analyzeWithIdentity(characterSet, nameBytes, truncate) {
  const [inputDirectory, outputDirectory] = [createTemporaryDirectory(), createTemporaryDirectory()];
  const sources = listDicomFiles(path.join(await getCachedPhantom(), 'supine')).slice(0, truncate ? 3 : undefined);
  for (const file of sources) fs.copyFileSync(file, path.join(inputDirectory, `Smith-${path.basename(file)}`));
  const files = listDicomFiles(inputDirectory);
  const nameFile = path.join(outputDirectory, 'name');
  fs.writeFileSync(nameFile, Buffer.concat([nameBytes, Buffer.alloc(nameBytes.length % 2, ' ')]));
  const tags = Object.entries({ ...IDENTITY, SpecificCharacterSet: characterSet });
  const tagOptions = tags.flatMap(([tag, value]) => ['-i', `${tag}=${value}`]);
  await runProgram('dcmodify', ['-nb', ...tagOptions, '-if', `PatientName=${nameFile}`, ...files]);
  if (truncate) fs.truncateSync(files.pop(), 5000);
  const analysis = runProgram(ENGINE, ['analyze', inputDirectory, '--output', outputDirectory]);
  await (truncate ? assert.rejects(analysis, { code: 1 }) : analysis);
  return { images: files, report: listDicomFiles(outputDirectory)[0] };
}

test('the SR has the same PatientName as the images, in every character set', async () => {
  for (const [characterSet, name, bytes] of ENCODED_NAMES) {
    const { images, report } = await analyzeWithIdentity(characterSet, bytes, true);
    const study = await orthanc.uploadInstances([report]);
    assert.equal((await orthanc.get(`/studies/${study}`)).PatientMainDicomTags.PatientName, name);
    assert.equal(await orthanc.uploadInstances(images), study);
    await orthanc.delete(`/studies/${study}`);
  }
});

test('anonymizing a study leaves no name, number, date or UID in its SR', async () => {
  const { images, report } = await analyzeWithIdentity('ISO_IR 100', Buffer.from('Doe^Jane'), false);
  const original = fs.readFileSync(report, 'latin1');
  const uids = new Set(original.match(/2\.25\.\d+/g));
  assert.ok(uids.size > images.length && original.includes('Composite Feature'));

  const study = await orthanc.uploadInstances([...images, report]);
  const anonymizedStudy = await orthanc.post(`/studies/${study}/anonymize`, {});
  const [instance] = await orthanc.listSrInstances(anonymizedStudy.ID);
  const anonymizedSr = (await orthanc.fetchBytes(`/instances/${instance}/file`)).toString('latin1');
  const identifiers = ['Doe', 'Smith', ...Object.values(IDENTITY), ...uids];
  assert.deepEqual(
    identifiers.filter((identifier) => anonymizedSr.includes(identifier)),
    [],
  );
});
