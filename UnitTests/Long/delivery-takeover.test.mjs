// Two nodes that share an outbox.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  amendReport,
  createMllpDestination,
  createSignedStudy,
  getResultStatus,
  waitForDelivery,
  waitForWorklistState,
} from '../Integration/deliveries.mjs';
import { Orthanc } from '../Integration/harness.mjs';
import { startSharedArchive } from '../Integration/postgresql.mjs';
import { Reader } from '../Integration/reader.mjs';
import { createAcknowledgment, MllpReceiver } from '../Integration/receivers.mjs';

test('a node takes over a delivery from a killed one, but not before its lease has expired', async (t) => {
  const [shortLease, longLease] = [await new MllpReceiver().start(t), await new MllpReceiver().start(t)];
  shortLease.createResponse = longLease.createResponse = () => undefined;
  const Destinations = {
    short: createMllpDestination(shortLease.port, { TimeoutSeconds: 2 }),
    long: createMllpDestination(longLease.port, { TimeoutSeconds: 600 }),
  };
  const config = { ...(await startSharedArchive(t)), Ctc: { Destinations, LeaseSeconds: 3 } };
  const nodeA = await Orthanc.startForTest(t, config);
  const { study, groundTruth } = await createSignedStudy(nodeA);
  await Promise.all([shortLease.waitForMessage(1), longLease.waitForMessage(1)]);
  await nodeA.kill();

  shortLease.createResponse = longLease.createResponse = createAcknowledgment;
  const reader = new Reader(await Orthanc.startForTest(t, config), study, groundTruth);
  await waitForDelivery(reader, 'short', 'Delivered');
  await amendReport(reader, 'Amended');
  await waitForDelivery(reader, 'short', 'Delivered');
  assert.equal(getResultStatus(shortLease.messages.at(-1)), 'C');
  assert.equal(longLease.messages.length, 1, 'the correction waits for the original');

  await nodeA.start();
  await waitForWorklistState(reader, 'Delivered');
  assert.deepEqual(longLease.messages.map(getResultStatus), ['F', 'C']);
});
