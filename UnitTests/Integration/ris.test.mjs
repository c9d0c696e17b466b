// A signed report as HL7 v2 and FHIR, and its delivery to receivers that fail, from an Orthanc that is killed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Fhir } from 'fhir';
import {
  amendReport,
  createMllpDestination,
  createSignedStudy,
  getResultStatus,
  listDeliveries,
  queueDelivery,
  SIGNER,
  waitForDelivery,
  waitForWorklistState,
} from './deliveries.mjs';
import { findFreePort, Orthanc, waitUntil } from './harness.mjs';
import { Reader, SERIES_NUMBERS } from './reader.mjs';
import { createAcknowledgment, getControlId, HttpReceiver, MllpReceiver, parseHl7 } from './receivers.mjs';

async function assertHl7Report(reader, message) {
  const { MSH, PID, OBR, OBX, ...others } = parseHl7(message);
  assert.deepEqual([PID.length, Object.keys(others)], [1, ['PV1']]);
  assert.deepEqual(
    [9, 12, 18].map((number) => MSH[0][number]),
    [[['ORU', 'R01', 'ORU_R01']], [['2.5.1']], [['UNICODE UTF-8']]],
  );
  assert.deepEqual(PID[0][3], [['A^1', '', '', 'CLINIC']]);
  assert.deepEqual(PID[0][5], [
    ['Yamada', 'Tarou', '', 'Jr', 'Dr'],
    ['山田', '太郎'],
  ]);
  assert.deepEqual(
    [3, 16, 18, 25, 32].map((number) => OBR[0][number]),
    [[['ACC7']], [['', 'Roe', 'Ann']], [['ACC7']], [['F']], [[`&${SIGNER}`]]],
  );
  const [studyUid, category, lines, [pdf]] = OBX.map((segment) => segment[5]);
  assert.deepEqual([studyUid, category], [[[reader.groundTruth.StudyInstanceUID]], [['C3']]]);
  assert.equal(`${lines.join('\n')}\n`, (await reader.getReview()).Text);
  assert.deepEqual(pdf, ['', 'Application', 'PDF', 'Base64', (await reader.getPdf()).toString('base64')]);
  assert.deepEqual(OBX.flatMap((segment) => segment[11][0]).join(''), 'FFFF');
}

function assertValidFhir(resource) {
  const { valid, messages } = new Fhir().validate(resource, { errorOnUnexpected: true });
  assert.ok(valid, JSON.stringify(messages));
}

test('a signed report reaches each kind of destination', async (t) => {
  const pacs = await Orthanc.startForTest(t, {
    Plugins: [],
    DicomServerEnabled: true,
    DicomPort: await findFreePort(),
  });
  const orthanc = await Orthanc.startForTest(t);
  const reader = await createSignedStudy(orthanc);
  const [ris, engine, ehr] = [new MllpReceiver(), await new HttpReceiver().start(t), await new HttpReceiver().start(t)];
  const risPort = await findFreePort();
  const Destinations = {
    ris: createMllpDestination(risPort, { ReceivingApplication: 'RIS^1.2.3^ISO', TimeoutSeconds: 600 }),
    engine: { Protocol: 'Hl7Http', Url: `http://127.0.0.1:${engine.port}/in`, IncludePdf: false },
    ehr: { Protocol: 'Fhir', Url: `http://127.0.0.1:${ehr.port}/fhir/`, Headers: { Authorization: 'Bearer test' } },
    pacs: { Protocol: 'Dicom', Modality: 'pacs', IncludePdf: true },
  };

  await t.test('REST has it as ORU^R01 and as a DiagnosticReport, and there is no destination by default', async () => {
    await assertHl7Report(reader, await orthanc.fetchBytes(`${reader.uri}/report.hl7`));
    const resource = await orthanc.get(`${reader.uri}/report.fhir.json`);
    assertValidFhir(resource);
    const { status, subject, basedOn, conclusion, conclusionCode, presentedForm } = resource;
    assert.deepEqual(
      [status, subject.identifier.value, basedOn[0].identifier.value, conclusionCode[0].coding[0].code],
      ['final', 'A^1', 'ACC7', '112243'],
    );
    assert.match(conclusion, /^C-RADS 2023 category C3[^]*Colonoscopy with polypectomy/);
    assert.deepEqual(Buffer.from(presentedForm[0].data, 'base64'), await reader.getPdf());
    assert.deepEqual([await listDeliveries(reader), (await reader.getWorklistRow()).Delivery], [[], undefined]);
  });

  await t.test(
    'a new destination gets an earlier report only on request, and despite an outage and a kill',
    async () => {
      await orthanc.stop();
      const DicomModalities = { pacs: ['ORTHANC', '127.0.0.1', pacs.config.DicomPort] };
      await orthanc.start({ DicomModalities, Ctc: { Destinations } });
      await waitForWorklistState(reader, 'NotQueued');
      await assert.rejects(queueDelivery(reader, 'other'), /400.*Destination/);
      await queueDelivery(reader, 'ris');
      assert.equal((await orthanc.get(`${reader.uri}/audit`)).Events.at(-1).Details, 'Report queued for ris');
      await waitForDelivery(reader, 'ris', 'Retrying', /Cannot connect/);
      await waitForWorklistState(reader, 'Retrying');

      ris.createResponse = () => undefined;
      await ris.start(t, risPort);
      const unacknowledged = await ris.waitForMessage(1);
      await orthanc.kill();
      ris.createResponse = createAcknowledgment;
      await orthanc.start();
      await waitForWorklistState(reader, 'Delivered');
      assert.deepEqual(ris.messages.map(getControlId), Array(2).fill(getControlId(unacknowledged)));
      await assertHl7Report(reader, ris.messages[1]);
      assert.deepEqual(parseHl7(ris.messages[1]).MSH[0][5], [['RIS', '1.2.3', 'ISO']]);
      assert.deepEqual([engine.messages, ehr.messages, await pacs.get('/instances')], [[], [], []]);
    },
  );

  await t.test('an amendment goes as a correction, and only a confirmation counts as delivered', async () => {
    ris.createResponse = (message) => createAcknowledgment(message, 'AE', 'No order for Yamada');
    engine.createResponse = () => [200, '<html>Log in</html>'];
    ehr.createResponse = () => [503, ''];
    await pacs.kill();
    const { Signatures } = await amendReport(reader, 'Amended');
    await waitForDelivery(reader, 'ris', 'Rejected', /AE: No order for Yamada/);
    await waitForDelivery(reader, 'engine', 'Retrying', /not an acknowledgment/);
    await waitForDelivery(reader, 'ehr', 'Retrying', /503/);
    await waitForDelivery(reader, 'pacs', 'Retrying');
    await waitForWorklistState(reader, 'Rejected');

    ris.createResponse = createAcknowledgment;
    engine.createResponse = (message) => [200, createAcknowledgment(message)];
    ehr.createResponse = (resource) => [201, resource];
    await pacs.start();
    for (const name of ['engine', 'ehr', 'pacs']) await waitForDelivery(reader, name, 'Delivered');
    assert.equal(ris.messages.length, 3, 'a refused message is not repeated');
    await queueDelivery(reader, 'ris');
    await waitForWorklistState(reader, 'Delivered');

    assert.notEqual(getControlId(ris.messages[3]), getControlId(ris.messages[0]));
    assert.equal(getResultStatus(ris.messages[3]), 'C');
    const { OBX } = parseHl7(engine.messages.at(-1).body);
    assert.equal(OBX.map((segment) => segment[2] + segment[11]).join(), 'STC,STC,TXC');
    assert.match(OBX[2][5].join('\n'), /Amendment\nA second look/);
    const { method, url, headers, body } = ehr.messages.at(-1);
    assertValidFhir(JSON.parse(body));
    assert.deepEqual(
      [method, url, headers.authorization, headers['content-type'], JSON.parse(body).status],
      ['PUT', `/fhir/DiagnosticReport/${Signatures[0].Id}`, 'Bearer test', 'application/fhir+json', 'corrected'],
    );
    const [{ ID }] = await orthanc.post('/tools/lookup', Signatures[1].SOPInstanceUID);
    const { pdf, measurements, keyImages } = SERIES_NUMBERS;
    const others = await Promise.all([pdf, measurements, keyImages].map((number) => reader.listInstances(number)));
    assert.ok(others.every((ids) => ids.length > 0));
    assert.deepEqual((await pacs.get('/instances')).sort(), [ID, ...others.flat()].sort());
    assert.doesNotMatch(orthanc.readLog(), /Yamada|Bearer/);
  });

  await t.test("a corrected or merged study's report goes as a correction, and a copy's does not", async () => {
    const waitForReissue = async (study) => {
      await waitUntil('the reissued report', async () => {
        const response = await orthanc.fetch(`/studies/${study}/metadata/4302`);
        return response.ok && (await response.json()).Content !== '';
      });
      return new Reader(orthanc, study);
    };
    const modifyStudy = async (PatientName, KeepSource) => {
      const request = { Replace: { PatientName }, KeepSource, Force: true };
      return waitForReissue((await orthanc.post(`/studies/${reader.study}/modify`, request)).ID);
    };
    const assertCorrection = (messageCount, name) => {
      const { PID, OBR } = parseHl7(ris.messages.at(-1));
      assert.deepEqual([ris.messages.length, PID[0][5], OBR[0][25]], [messageCount, [name], [['C']]]);
    };
    const copy = await modifyStudy('Pseudonym', true);
    await amendReport(copy, 'For teaching');
    assert.ok((await listDeliveries(copy)).every(({ State }) => State === 'NotQueued'));
    assert.equal((await orthanc.get(`/studies/${copy.study}/metadata/4311`)).IsCopy, true);
    await orthanc.delete(`/studies/${copy.study}`);
    const corrected = await modifyStudy('Right^Name', false);
    await waitForWorklistState(corrected, 'Delivered');
    assertCorrection(5, ['Right', 'Name']);

    const Tags = { PatientID: 'B', PatientName: 'Other^Patient', Modality: 'OT' };
    const target = await orthanc.get(`/instances/${(await orthanc.post('/tools/create-dicom', { Tags })).ID}/study`);
    // The signed SR stays behind.
    const Resources = (await orthanc.waitForAnalysis(corrected.study)).Series.map(({ ID }) => ID);
    await orthanc.post(`/studies/${target.ID}/merge`, { Resources, KeepSource: false });
    await waitForWorklistState(await waitForReissue(target.ID), 'Delivered');
    assertCorrection(6, ['Other', 'Patient']);

    const Keep = ['StudyInstanceUID', 'SeriesInstanceUID', 'SOPInstanceUID'];
    const Replace = { PatientID: 'C', PatientName: 'Third^Patient' };
    await orthanc.post(`/patients/${target.ParentPatient}/modify`, { Replace, Keep, KeepSource: false, Force: true });
    await ris.waitForMessage(7);
    assertCorrection(7, ['Third', 'Patient']);
    assert.equal(new Set(ris.messages.slice(-4).map(getControlId)).size, 4);
  });
});

test('a study that is signed without an analysis is delivered, and is on the worklist', async (t) => {
  const ris = await new MllpReceiver().start(t);
  const Destinations = { ris: createMllpDestination(ris.port) };
  const orthanc = await Orthanc.startForTest(t, { Ctc: { AutoAnalyze: false, Destinations } });
  const { ID } = await orthanc.post('/tools/create-dicom', { Tags: { PatientID: 'A', Modality: 'CT' } });
  const reader = new Reader(orthanc, (await orthanc.get(`/instances/${ID}/study`)).ID);
  await reader.signReport();
  await waitForWorklistState(reader, 'Delivered');
  assert.deepEqual([ris.messages.length, (await reader.getWorklistRow()).Status], [1, 'NotAnalyzed']);
});
