// Checks Docs/openapi.yaml, from which the viewer's types are generated, against the plugin's routes and responses.
import Ajv from 'ajv/dist/2020.js';
import { load as parseYaml } from 'js-yaml';
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Orthanc, ROOT } from './harness.mjs';
import { createDamagedPhantom, createPhantom } from './phantoms.mjs';
import { Reader } from './reader.mjs';
import { MllpReceiver } from './receivers.mjs';

const api = parseYaml(fs.readFileSync(path.join(ROOT, 'Docs/openapi.yaml'), 'utf8'));
const operations = Object.entries(api.paths).flatMap(([template, item]) =>
  Object.keys(item)
    .filter((key) => key !== 'parameters')
    .map((method) => ({ template, method: method.toUpperCase(), ...item[method] })),
);

/** Returns a copy of `schema` whose objects reject any member that they do not describe. */
const forbidUnknownMembers = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, node) => (node?.properties ? { additionalProperties: false, ...node } : node));

const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });
ajv.addSchema({ components: forbidUnknownMembers(api.components) }, 'responses');
// The action schemas are composed with allOf, which cannot be combined with additionalProperties.
ajv.addSchema({ components: api.components }, 'requests');

function assertValid(schema, value, description) {
  const errors = ajv.validate(schema, value) ? [] : ajv.errors;
  const messages = errors.map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
  assert.deepEqual(messages, [], `${description}:\n${messages.join('\n')}`);
}

/** Substitutes the path parameters of `template` with `values`, or else with the examples in openapi.yaml. */
function expandPath(template, values) {
  const getExample = (name) => api.paths[template].parameters.find((parameter) => parameter.name === name).example;
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? getExample(name));
}

/** Sends `operationId`, asserts that the response matches its description, and returns its body if that is JSON. */
async function checkOperation(orthanc, operationId, values = {}, { body, statuses = [200] } = {}) {
  const { method, template, responses } = operations.find((operation) => operation.operationId === operationId);
  const response = await orthanc.fetch(expandPath(template, values), { method, body });
  assert.ok(statuses.includes(response.status), `${operationId} returned status ${response.status}`);
  const contentType = response.headers.get('content-type').split(';')[0];
  const content = (responses[response.status] ?? api.components.responses.Error).content[contentType];
  assert.ok(content, `${operationId} returned the undocumented type ${contentType}`);
  if (contentType !== 'application/json') return undefined;
  const json = await response.json();
  assertValid(JSON.parse(JSON.stringify(content.schema).replaceAll('"#/', '"responses#/')), json, operationId);
  return json;
}

/** Checks the result, the worklist and the review of study `id`, and returns the result. */
async function checkStudy(orthanc, id) {
  await checkOperation(orthanc, 'getWorklist');
  await checkOperation(orthanc, 'getReview', { id });
  return checkOperation(orthanc, 'getStudy', { id });
}

/** Applies `action` to study `id`, checks both the request and the response, and returns the new review. */
async function checkAction(orthanc, id, action) {
  const body = { ...action, Revision: (await checkOperation(orthanc, 'getReview', { id })).Revision };
  assertValid({ $ref: 'requests#/components/schemas/Action' }, body, action.Action);
  return checkOperation(orthanc, 'act', { id }, { body });
}

test('openapi.yaml and the route table have the same routes', async (t) => {
  const orthanc = await Orthanc.startForTest(t, {}, ['sh', '-c', 'exec "$@" --verbose', 'sh']);
  const routes = [...orthanc.readLog().matchAll(/Colon CAD: serves (\w+) (.*)\\z/g)];
  const id = Array(5).fill('0123abcd').join('-');
  const values = { id, series: id, measurement: randomUUID(), snapshot: randomUUID(), asset: 'main.js' };
  const matchesOperation = ([, method, pattern], operation) =>
    method === operation.method && new RegExp(`${pattern}$`).test(expandPath(operation.template, values));
  for (const operation of operations)
    assert.ok(
      routes.some((route) => matchesOperation(route, operation)),
      `No route serves ${operation.method} ${operation.template}`,
    );
  for (const route of routes)
    assert.ok(
      operations.some((operation) => matchesOperation(route, operation)),
      `openapi.yaml lacks ${route[1]} ${route[2]}`,
    );
});

test('responses have exactly the members that openapi.yaml describes', async (t) => {
  const ris = await new MllpReceiver().start(t);
  const Destinations = { ris: { Protocol: 'Mllp', Host: '127.0.0.1', Port: ris.port } };
  const orthanc = await Orthanc.startForTest(t, { Ctc: { Destinations } });
  const phantom = await createPhantom('--patient-id', 'A', '--date', '20240131');
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const id = reader.study;
  const { Series } = await orthanc.waitUntilSettled(id);
  const values = { id, series: Series[0].ID };

  await t.test('for an analyzed study and its JSON files', async () => {
    await checkStudy(orthanc, id);
    for (const name of ['colon.json', `${Series[0].Candidates[0].Id}.json`])
      await checkOperation(orthanc, 'getFile', { id, name });
  });

  await t.test('for each action on a lesion', async () => {
    const [{ Id: Lesion }] = await reader.getMarkedPolyps();
    await checkAction(orthanc, id, { Action: 'Reject', Lesion, Reason: 'Fold' });
    await checkAction(orthanc, id, { Action: 'Reset', Lesion });
    await checkAction(orthanc, id, { Action: 'Correct', Lesion, DiameterMm: 9.6, Morphology: 'Flat', Segment: null });
    const { Lesions } = await checkAction(orthanc, id, { Action: 'Accept', Lesion });
    const Other = Lesions.find(({ Id }) => Id === Lesion).Sightings[1].Id;
    await checkAction(orthanc, id, { Action: 'Split', Lesion });
    await checkAction(orthanc, id, { Action: 'Join', Lesion, Other });
    const { Added } = await checkAction(orthanc, id, { Action: 'Add', DiameterMm: 7 });
    const { UndoToken } = await checkAction(orthanc, id, { Action: 'Remove', Lesion: Added });
    await checkAction(orthanc, id, { Action: 'Undo', Token: UndoToken });
    await checkAction(orthanc, id, { Action: 'Add', Series: 0, Point: Series[0].Geometry.Origin, DiameterMm: 7 });
  });

  await t.test('for each route of a signed study', async () => {
    await reader.decideAllMarks();
    const location = { Series: 0, Point: (await orthanc.get(`/ctc/studies/${id}`)).Series[0].Geometry.Origin };
    const Camera = { Position: location.Point, Direction: [0, 0, 1], Up: [0, 1, 0] };
    await checkAction(orthanc, id, { Action: 'AddBookmark', ...location, Text: 'A fold', Camera });
    const snapshot = { Action: 'AddSnapshot', ...location, Image: await reader.readSliceAsJpeg() };
    values.snapshot = (await checkAction(orthanc, id, snapshot)).AddedAnnotation;
    await checkAction(orthanc, id, { Action: 'AddCoverage', ...(await reader.createCoverage(0, [0xff])) });
    await checkAction(orthanc, id, { Action: 'EditReport', Comment: 'A comment', Category: null, Extracolonic: 'E3' });
    await checkAction(orthanc, id, {
      Action: 'EditReport',
      Segments: { Sigmoid: { Diverticulosis: 'Mild', Tagging: null } },
      ExtracolonicFindings: [{ Description: 'A cyst', SizeMm: 30, Snapshot: values.snapshot, Recommendation: 'MRI.' }],
    });
    await checkAction(orthanc, id, { Action: 'Sign', Signer: 'Reader', WholeColonRead: true });
    const finding = { Lesion: null, Found: true, DiameterMm: 7, Histology: 'Adenoma', Segment: 'Cecum' };
    await checkAction(orthanc, id, {
      Action: 'RecordColonoscopy',
      Colonoscopy: { Date: '20240301', Findings: [finding] },
    });
    values.asset = /[\w-]+\.js/.exec(await orthanc.fetchBytes('/ctc/app/'))[0];
    const options = {
      queueDelivery: { body: { Destination: 'ris' } },
      importLabels: { body: await orthanc.fetchBytes('/ctc/labels.csv') },
      // This backfill is so short that it may end before it is paused or resumed.
      pauseBackfill: { statuses: [200, 409] },
      resumeBackfill: { statuses: [200, 409] },
    };
    const checkedElsewhere = ['act', 'analyzeStudy', 'getMeasurementPicture', 'measure'];
    for (const { operationId } of operations)
      if (!checkedElsewhere.includes(operationId))
        await checkOperation(orthanc, operationId, values, options[operationId]);
    await checkOperation(orthanc, 'getFile', { id, name: 'absent.png' }, { statuses: [404] });
  });

  await t.test('for a failed study with a prior', async () => {
    const { study } = await Reader.createForPhantom(
      orthanc,
      await createDamagedPhantom('--patient-id', 'A', '--date', '20270104'),
    );
    const { Added, Priors } = await checkAction(orthanc, study, { Action: 'Add', DiameterMm: 12 });
    await checkAction(orthanc, study, { Action: 'Pair', Lesion: Added, Prior: Priors[0].Lesions[0].Id });
    assert.equal((await checkStudy(orthanc, study)).Status, 'Failed');
  });

  await t.test('for a study without CT images', async () => {
    const { ParentStudy } = await orthanc.post('/tools/create-dicom', { Tags: { Modality: 'MR' } });
    await checkOperation(orthanc, 'analyzeStudy', { id: ParentStudy });
    await orthanc.waitForAnalysis(ParentStudy);
    assert.equal((await checkStudy(orthanc, ParentStudy)).Status, 'Skipped');
  });

  await t.test('for a study that is not analyzed, and a lesion that a reader measured in it', async () => {
    await orthanc.stop();
    await orthanc.start({ Ctc: { AutoAnalyze: false, SecondReader: true } });
    const { directory, groundTruth } = await createPhantom('--positions', 'supine');
    const study = await orthanc.uploadInstances(directory);
    assert.equal((await checkStudy(orthanc, study)).Status, 'NotAnalyzed');
    const { Lesions } = await checkAction(orthanc, study, {
      Action: 'Add',
      Series: 0,
      Point: groundTruth.Series[0].Polyps[0].Center,
    });
    const body = { Series: 0, Point: groundTruth.Series[0].Polyps[0].Center };
    assert.equal((await checkOperation(orthanc, 'measure', { id: study }, { body })).Lesion, Lesions[0].Id);
    const measurement = Lesions[0].Sightings[0].Files.split('/')[2];
    for (const filename of ['M.json', 'M-ct.png'])
      await checkOperation(orthanc, 'getMeasurementPicture', { id: study, measurement, picture: filename });
    await checkAction(orthanc, study, { Action: 'RevealMarks' });
    await checkOperation(orthanc, 'analyzeStudy', { id: study });
    await checkStudy(orthanc, study);
  });
});
