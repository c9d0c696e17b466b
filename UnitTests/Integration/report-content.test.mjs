// What a report takes from the study and from the site's settings: dose, coverage, snapshots, letterhead and wording.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { createTemporaryDirectory, ENGINE, listDicomFiles, Orthanc, ROOT, runProgram } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { extractPdfText, Reader } from './reader.mjs';

const TEMPLATE = fs.readFileSync(path.join(ROOT, 'Resources/report.pot'), 'utf8');
const directory = createTemporaryDirectory();

function writeFile(name, content) {
  fs.writeFileSync(path.join(directory, name), content);
  return path.join(directory, name);
}

/** Compiles the template with the result of `translate` for each message, and returns the path of the catalog. */
async function compileCatalog(name, translate, ...options) {
  const source = TEMPLATE.replaceAll(
    /^msgid "(.+)"\nmsgstr ""/gm,
    (_, id) => `msgid "${id}"\nmsgstr "${translate(id)}"`,
  );
  const catalog = path.join(directory, `${name}.mo`);
  await runProgram('msgfmt', [...options, '-o', catalog, writeFile(`${name}.po`, source)]);
  return catalog;
}

/** Replaces each Latin letter outside a placeholder with a Cyrillic one, so that untranslated words stand out. */
const transliterate = (message) =>
  message === '1.5' ? '1,5' : message.replaceAll(/\{\w+\}|[a-z]/gi, (part) => (part.length > 1 ? part : 'ж'));

const createCode = (CodeValue) => [{ CodeValue, CodingSchemeDesignator: 'DCM', CodeMeaning: CodeValue }];
const createItem = (code, members) => ({ ConceptNameCodeSequence: createCode(code), ...members });

/** Returns a CT Acquisition container of TID 10013. */
function createIrradiationEvent(UID, typeCode, ctdiVol, dlp) {
  const createNumber = (code, NumericValue) => createItem(code, { MeasuredValueSequence: [{ NumericValue }] });
  const ContentSequence = [
    createItem('113820', { ConceptCodeSequence: createCode(typeCode) }),
    createItem('113769', { UID }),
    createItem('113829', { ContentSequence: [createNumber('113830', ctdiVol), createNumber('113838', dlp)] }),
  ];
  return createItem('113819', { ContentSequence });
}

const findSection = ({ Sections }, key) => Sections.find(({ Title, Key = Title }) => Key === key)?.Text;

test('the template of the catalog has the current messages', async () => {
  assert.equal((await runProgram(path.join(ROOT, 'Resources/extract-messages.sh'))).stdout, TEMPLATE);
});

test("a report has the study's dose, the reader's coverage and snapshots, and the site's settings", async (t) => {
  const orthanc = await Orthanc.startForTest(t);
  const phantom = await createPhantom();
  const supineFiles = listDicomFiles(path.join(phantom.directory, 'supine'));
  await runProgram('dcmodify', ['-nb', '-i', 'CTDIvol=2', ...supineFiles.filter((_, index) => index % 2 === 0)]);
  await runProgram('dcmodify', ['-nb', '-i', 'CTDIvol=5', ...supineFiles.filter((_, index) => index % 2 === 1)]);
  const reader = await Reader.createForPhantom(orthanc, phantom);

  await t.test("the dose is the images' mean, or that of the dose reports with each event counted once", async () => {
    assert.equal(findSection(await reader.getReview(), 'Dose'), 'CTDIvol per scan: 3.5 mGy.');
    const localizer = createIrradiationEvent('1.1', '113805', '0.1', '5');
    const scan = createIrradiationEvent('1.2', '113804', '3.2', '140.2');
    for (const ContentSequence of [
      [localizer, scan],
      [scan, createIrradiationEvent('1.3', '113804', '3.2', '90')],
    ])
      await orthanc.post('/tools/create-dicom', { Parent: reader.study, Tags: { Modality: 'SR', ContentSequence } });
    await orthanc.waitForAnalysis(reader.study);
    assert.equal(
      findSection(await reader.getReview(), 'Dose'),
      'CTDIvol per scan: 3.2; 3.2 mGy. Total DLP: 235 mGy·cm.',
    );
  });

  await t.test('the PDF has the proposed grades, the coverage, and a snapshot as a key image', async () => {
    const { Series } = await orthanc.waitForAnalysis(reader.study);
    const index = Series.findIndex(({ Position }) => Position === 'Prone');
    await reader.applyAction({ Action: 'AddCoverage', ...(await reader.createCoverage(index, [0xff, 0x7f])) });
    const Image = await reader.readSliceAsJpeg();
    const snapshot = { Action: 'AddSnapshot', Series: index, Point: Series[index].Geometry.Origin, Text: '№7', Image };
    const Snapshot = (await reader.applyAction(snapshot)).AddedAnnotation;
    const ExtracolonicFindings = [{ Description: 'Киста', SizeMm: 41.5, Snapshot, Recommendation: 'УЗИ.' }];
    await reader.applyAction({ Action: 'EditReport', Extracolonic: 'E3', ExtracolonicFindings });
    const [first, second] = await reader.getMarkedPolyps();
    await reader.applyAction({ Action: 'Correct', Lesion: first.Id, DiameterMm: 32, Confidence: 'High' });
    await reader.applyAction({ Action: 'Correct', Lesion: second.Id, Benign: 'Lipoma', Flexure: 'Splenic' });
    const { Signatures } = await reader.signReport();
    const pdf = await reader.getPdf();
    const text = (await extractPdfText(pdf)).replaceAll(/\s+/g, ' ');
    for (const pattern of [
      /Impression .*C-RADS 2023 category C4.*Recommendation.*Technique/,
      /Tagging: adequate \(all segments\)/,
      /supine not tracked, prone 93%/,
      /Киста, 41\.5 mm\. See snapshot 1\..*Snapshot 1 \(prone\): №7/,
    ])
      assert.match(text, pattern);
    assert.ok(pdf.includes(Buffer.from(Image, 'base64')), 'the snapshot is embedded');
    assert.match((await runProgram('pdfinfo', [writeFile('a4.pdf', pdf)])).stdout, /\(A4\)/);

    const [{ ID }] = await orthanc.post('/tools/lookup', Signatures[0].SOPInstanceUID);
    const { ContentSequence } = await orthanc.get(`/instances/${ID}/tags?simplify`);
    const groups = ContentSequence.flatMap((item) => item.ContentSequence ?? []).map((item) => JSON.stringify(item));
    for (const [{ Number }, finding] of [
      [first, '"Mass"'],
      [second, '"Lipoma"'],
    ]) {
      const group = groups.find((item) => item.includes(`"TextValue":"Lesion ${Number}"`));
      assert.ok(group.includes(finding) && !group.includes('Polyp'), group);
    }
  });

  await t.test("the site's settings leave a signed text alone, and apply to every word of the next one", async () => {
    const signed = await reader.getReview();
    const [instance] = await orthanc.get(
      `/series/${(await orthanc.waitForAnalysis(reader.study)).Series[0].ID}/instances`,
    );
    const Report = {
      Letterhead: ['Клиника <b>', '--1 & 2'],
      Logo: writeFile('logo.png', await orthanc.fetchBytes(`/instances/${instance.ID}/preview`)),
      PaperSize: 'Letter',
      Catalog: await compileCatalog('cyrillic', transliterate, '--endianness=big'),
      Phrases: { Indication: ['Скрининг.'] },
      Recommendations: { C4: 'Консилиум.' },
    };
    await orthanc.stop();
    await orthanc.start({ Ctc: { Report } });
    const { State, Sections } = await reader.getReview();
    assert.deepEqual([State, Sections], ['Signed', signed.Sections]);
    assert.deepEqual((await orthanc.get('/ctc/phrases')).Indication, ['Скрининг.']);

    await reader.applyAction({
      Action: 'EditReport',
      Segments: { Cecum: { Distension: 'Limited', Diverticulosis: 'Mild' } },
    });
    const review = await reader.signReport({ Signer: 'Врач', AmendmentReason: 'Перевод' });
    assert.match(findSection(review, 'Recommendation'), /Консилиум\.\nКиста, 41,5 жж: УЗИ\./);
    const pdf = await reader.getPdf();
    const text = await extractPdfText(pdf);
    assert.match(text, /Клиника <b>\s+--1 & 2/);
    assert.match((await runProgram('pdfinfo', [writeFile('letter.pdf', pdf)])).stdout, /\(letter\)/);
    const { MainDicomTags, PatientMainDicomTags } = await orthanc.get(`/studies/${reader.study}`);
    const givenText = JSON.stringify([MainDicomTags, PatientMainDicomTags].map(Object.values)) + 'Test Reader UTC';
    const latinWords = new Set(text.match(/[a-z]{2,}/gi)).difference(new Set(givenText.match(/[a-z]{2,}/gi)));
    assert.deepEqual([...latinWords], []);
  });

  await t.test('an invalid setting is named', async () => {
    await orthanc.stop();
    const Catalog = await compileCatalog('sizeless', (message) => message.replace('{size} mm {kind}', '{kind}'));
    await orthanc.start({
      Ctc: { Report: { Catalog }, Destinations: { ris: { Protocol: 'Mllp', Hots: '127.0.0.1' } } },
    });
    assert.match(orthanc.readLog(), /"Ctc.Report".*"\{size\} mm \{kind\} \{site\}" has other placeholders/);
    assert.match(orthanc.readLog(), /"Ctc.Destinations".*ris\.Hots/);
    assert.deepEqual(await orthanc.get(`${reader.uri}/deliveries`), []);
  });
});

test('ctc-cad report names an invalid catalog, logo or paper size', async () => {
  const report = { FormatVersion: 1, Study: { StudyInstanceUID: '1.2.3' }, Signer: 'Reader', Category: 'C1' };
  const file = writeFile(
    'report.json',
    JSON.stringify({ ...report, Time: '2027-01-04T10:00:00Z', Sections: [], Lesions: [] }),
  );
  const truncated = fs.readFileSync(await compileCatalog('whole', transliterate)).subarray(0, 8000);
  for (const [option, value, pattern] of [
    ['--catalog', file, /not a catalog that msgfmt has compiled/],
    ['--catalog', writeFile('truncated.mo', truncated), /truncated/],
    ['--logo', file, /not a PNG/],
    ['--paper-size', 'A3', /A4 or Letter/],
  ])
    await assert.rejects(runProgram(ENGINE, ['report', file, '--output', directory, option, value]), pattern);
});
