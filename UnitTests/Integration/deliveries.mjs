// Signs a study whose texts have HL7's delimiters, and follows its outbox.
import assert from 'node:assert/strict';
import { listDicomFiles, runProgram, waitUntil } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { Reader } from './reader.mjs';
import { parseHl7 } from './receivers.mjs';

const COMMENT = 'a|b^c~d\\e&f \\X0D\\ Привет\nPID|2||OTHER';
export const SIGNER = 'Dr O|Neil & Søn';

export const createMllpDestination = (Port, settings) => ({ Protocol: 'Mllp', Host: '127.0.0.1', Port, ...settings });
export const getResultStatus = (message) => parseHl7(message).OBR[0][25][0][0];
export const listDeliveries = (reader) => reader.orthanc.get(`${reader.uri}/deliveries`);
export const queueDelivery = (reader, Destination) => reader.orthanc.post(`${reader.uri}/deliveries`, { Destination });

export function waitForDelivery(reader, destination, state, errorPattern = /^/) {
  return waitUntil(`the delivery to ${destination} to be ${state}, with ${errorPattern}`, async () =>
    (await listDeliveries(reader)).find(
      ({ Destination, State, Error }) => Destination === destination && State === state && errorPattern.test(Error),
    ),
  );
}

export function waitForWorklistState(reader, state) {
  return waitUntil(`the worklist to show ${state}`, async () => (await reader.getWorklistRow())?.Delivery === state);
}

export async function amendReport(reader, Comment) {
  await reader.applyAction({ Action: 'EditReport', Comment });
  return reader.signReport({ AmendmentReason: 'A second look' });
}

export async function createSignedStudy(orthanc) {
  const phantom = await createPhantom('--positions', 'supine', '--patient-name', 'Yamada^Tarou^^Dr^Jr=山田^太郎');
  const tags = ['PatientID=A^1', 'IssuerOfPatientID=CLINIC', 'AccessionNumber=ACC7', 'ReferringPhysicianName=Roe^Ann'];
  await runProgram('dcmodify', ['-nb', ...tags.flatMap((tag) => ['-i', tag]), ...listDicomFiles(phantom.directory)]);
  const reader = await Reader.createForPhantom(orthanc, phantom);
  assert.equal((await orthanc.fetch(`${reader.uri}/report.hl7`)).status, 404);
  await reader.applyAction({ Action: 'EditReport', Comment: COMMENT });
  await reader.signReport({ Signer: SIGNER });
  return reader;
}
