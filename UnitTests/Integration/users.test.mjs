// Tests logins, roles, the audit trail, outcomes and the authorization plugin. The steps share one study, in order.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { createTemporaryDirectory, Orthanc, PLUGIN, runProgram, waitUntil } from './harness.mjs';
import { createPhantom } from './phantoms.mjs';
import { Reader } from './reader.mjs';

const SIGN = { Action: 'Sign', Signer: 'Dr Ann', WholeColonRead: true };
const LOGINS = ['ann', 'trainee', 'reception', 'proxy'];
const CONFIG = {
  Name: 'North',
  AuthenticationEnabled: true,
  RegisteredUsers: Object.fromEntries(LOGINS.map((login) => [login, 'secret'])),
  Ctc: {
    Users: { Signers: ['ann'], SupervisedSigners: ['trainee'], ProxyHeader: 'X-Remote-User', ProxyLogins: ['proxy'] },
  },
};

const getCredentials = (login) => ({ Authorization: `Basic ${btoa(`${login}:secret`)}` });

/** Returns the header for which the mock of the authorization plugin serves a profile with these values. */
const getToken = (labels, permissions = ['view']) => ({
  token: JSON.stringify({ name: 'Eve', 'user-id': 'eve', permissions, 'authorized-labels': labels }),
});

async function buildAuthorizationMock() {
  const library = path.join(createTemporaryDirectory(), 'libAuthorization.so');
  const source = path.join(import.meta.dirname, 'authorization_mock.c');
  await runProgram('cc', ['-std=c23', '-shared', '-fPIC', '-o', library, source]);
  return library;
}

test('a clinic with logins', async (t) => {
  const orthanc = await Orthanc.startForTest(t, CONFIG);
  const phantom = await createPhantom('--positions', 'supine');
  const reader = await Reader.createForPhantom(orthanc, phantom);
  const { Series } = await orthanc.waitUntilSettled(reader.study);
  const postAs = async (login, action) => (await reader.tryAction(action, getCredentials(login))).status;
  const getUser = async (headers) => (await orthanc.fetchJson(reader.uri, { headers })).User;
  const getEvents = async (uri = reader.uri) => (await orthanc.get(`${uri}/audit`)).Events;
  const summarizeEvents = (events) => events.map(({ Login, Action }) => `${Login} ${Action}`);

  await t.test("a proxy's header is believed only with the proxy's password", async () => {
    const header = { 'X-Remote-User': 'ann' };
    assert.deepEqual(await getUser({ ...getCredentials('proxy'), ...header }), { Login: 'ann', Role: 'Signer' });
    assert.deepEqual(await getUser(getCredentials('proxy')), { Login: null, Role: 'Reader' });
    assert.deepEqual(await getUser({ ...getCredentials('reception'), ...header }), {
      Login: 'reception',
      Role: 'Reader',
    });
  });

  await t.test("coverage does not invalidate a signer's revision", async () => {
    await reader.applyAction({ Action: 'Add', DiameterMm: 14, Segment: 'Cecum' });
    const { Revision } = await reader.decideAllMarks();
    const coverage = { Action: 'AddCoverage', ...(await reader.createCoverage(0, [0xff, 0])) };
    const review = await orthanc.post(reader.uri, coverage);
    assert.deepEqual([review.Revision, review.Coverage[0].Percent], [Revision, 50]);
    assert.equal((await reader.tryAction({ ...coverage, Wall: '0'.repeat(16) })).status, 409);
  });

  await t.test("a trainee's report is stored only with a signer's countersignature", async () => {
    await reader.applyAction({ Action: 'AddBookmark', Series: 0, Point: Series[0].Geometry.Origin });
    assert.equal(await postAs('reception', SIGN), 403);
    assert.equal(await postAs('trainee', { ...SIGN, Signer: 'Dr Tom' }), 200);
    assert.equal((await reader.getWorklistRow()).Review.State, 'AwaitingCountersignature');
    assert.deepEqual(await reader.listInstances(), []);
    const { State, Signatures } = await reader.applyAction(SIGN);
    const [{ Login, Site, Drafter, DrafterLogin, Imported }] = Signatures;
    assert.deepEqual(
      [State, Login, Site, Drafter, DrafterLogin, Imported],
      ['Signed', 'ann', 'North', 'Dr Tom', 'trainee', undefined],
    );
  });

  await t.test('an amendment needs a signer and a reason, and each step stays in the trail', async () => {
    const earlierEvents = await getEvents();
    assert.deepEqual(summarizeEvents(earlierEvents).slice(-2), ['trainee Submit', 'ann Sign']);
    assert.equal(await postAs('reception', { Action: 'EditReport', Comment: 'Called the patient' }), 200);
    assert.equal(await postAs('reception', { ...SIGN, AmendmentReason: 'A comment' }), 403);
    assert.equal(await postAs('ann', SIGN), 400);
    assert.equal(await postAs('ann', { ...SIGN, AmendmentReason: 'A comment' }), 200);
    const events = await getEvents();
    assert.deepEqual(events.slice(0, -2), earlierEvents);
    assert.deepEqual(summarizeEvents(events).slice(-2), ['reception EditReport', 'ann Sign']);
    assert.match(events.at(-1).Details, /Reason for the amendment: A comment$/);
  });

  await t.test('a colonoscopy ends the follow-up, and gives the predictive value and the labels', async () => {
    const getOutcomes = (query = '') => orthanc.get(`/ctc/outcomes?${query}`);
    assert.deepEqual(
      (await getOutcomes()).FollowUp.map(({ Study }) => Study),
      [reader.study],
    );
    const { SignedLesions } = await reader.getReview();
    const Lesion = SignedLesions.find(({ DiameterMm }) => DiameterMm === 14).Uid;
    const finding = { Found: true, DiameterMm: 13, Histology: 'Adenoma', Segment: 'Rectum' };
    const Colonoscopy = {
      Date: (await reader.getWorklistRow()).StudyDate,
      Findings: [
        { ...finding, Lesion },
        { ...finding, Lesion: null },
      ],
    };
    await assert.rejects(
      reader.applyAction({ Action: 'RecordColonoscopy', Colonoscopy: { ...Colonoscopy, Date: '19900101' } }),
      /400[^]*before the study's date/,
    );
    assert.equal((await reader.applyAction({ Action: 'RecordColonoscopy', Colonoscopy })).State, 'Signed');
    const { Total, Readers, FollowUp } = await getOutcomes();
    assert.deepEqual([Total.Studies, Total.ReferralPercent, Total.PpvPercent, Total.Missed], [1, 100, 100, 1]);
    assert.deepEqual([Readers.map(({ Name }) => Name), FollowUp], [['ann'], []]);
    assert.equal((await getOutcomes('reader=trainee')).Total.Studies, 0);
    assert.equal((await getOutcomes('to=19000101')).Total.Studies, 0);
    assert.equal((await orthanc.fetch('/ctc/outcomes?period=Week')).status, 400);
    const labels = String(await orthanc.fetchBytes('/ctc/labels.csv?confirmed=true'));
    assert.equal(labels.match(/Adenoma/g).length, 2);
  });

  await t.test(
    'another site gets the signatures as imported, and its own trail follows /modify but not /anonymize',
    async (subtest) => {
      const other = await Orthanc.startForTest(subtest, { Ctc: { AutoAnalyze: false } });
      await other.uploadInstances(phantom.directory);
      const reports = await reader.listInstances();
      const files = await Promise.all(reports.map((id) => orthanc.fetchBytes(`/instances/${id}/file`)));
      assert.ok(files.every((file) => !file.includes('reception')));
      await other.uploadInstances(files);
      const { Signatures, User } = await other.fetchJson(reader.uri, { headers: getCredentials('ann') });
      assert.deepEqual(
        Signatures.map(({ Imported, Site }) => `${Imported} ${Site}`),
        ['true North', 'true North'],
      );
      assert.equal(User.Login, null, 'A password that Orthanc does not check names nobody');
      const { Events } = await other.get(`${reader.uri}/audit`);
      assert.deepEqual(summarizeEvents(Events), ['null ImportSignature', 'null ImportSignature']);

      async function summarizeCopy(operation, body) {
        const uri = `/ctc/studies/${(await other.post(`/studies/${reader.study}/${operation}`, body)).ID}/review`;
        return [(await other.get(uri)).Bookmarks.length, (await other.get(`${uri}/audit`)).Events];
      }
      assert.deepEqual(await summarizeCopy('modify', { Replace: { StudyDescription: 'Corrected' } }), [1, Events]);
      assert.deepEqual(await summarizeCopy('anonymize', {}), [0, []]);
    },
  );

  await t.test('everything is restored when the study is deleted and sent again', async () => {
    const [events, { Bookmarks, Colonoscopy }] = [await getEvents(), await reader.getReview()];
    await orthanc.delete(`/studies/${reader.study}`);
    await orthanc.uploadInstances(phantom.directory);
    await orthanc.waitUntilSettled(reader.study);
    const review = await reader.getReview();
    assert.deepEqual([review.Bookmarks, review.Colonoscopy, review.Coverage[0].Percent], [Bookmarks, Colonoscopy, 50]);
    assert.deepEqual(await getEvents(), events);
  });

  await t.test("behind the authorization plugin, a user sees only their labels' studies", async () => {
    await orthanc.stop();
    const Authorization = { WebServiceRootUrl: 'unused' };
    await orthanc.start({ Plugins: [PLUGIN, await buildAuthorizationMock()], Authorization });
    const getAs = (headers, uri) => orthanc.fetchJson(uri, { headers });
    await waitUntil('the worklist to load', async () => !(await getAs(getToken(['*']), '/ctc/studies')).Loading);
    assert.deepEqual(await getUser(getToken(['*'])), { Login: 'eve', Role: 'Reader' });
    const studyUri = `/ctc/studies/${reader.study}`;
    const uris = [
      studyUri,
      reader.uri,
      `${reader.uri}/report.pdf`,
      `${studyUri}/files/0/wall.bin`,
      `${studyUri}/volumes/0`,
      `/ctc/series/${Series[0].ID}`,
    ];

    async function assertVisibility(headers, isVisible) {
      for (const uri of uris) assert.equal((await orthanc.fetch(uri, { headers })).status, isVisible ? 200 : 403, uri);
      assert.equal((await getAs(headers, '/ctc/studies')).Total, Number(isVisible));
      assert.equal((await getAs(headers, '/ctc/outcomes')).Total.Studies, Number(isVisible));
      for (const uri of ['/ctc/studies.csv', '/ctc/labels.csv'])
        assert.equal(
          String(await orthanc.fetchBytes(uri, { headers }))
            .trim()
            .includes('\n'),
          isVisible,
          uri,
        );
    }
    await assertVisibility(getToken(['*']), true);
    await assertVisibility(getToken(['ward']), false);
    // Orthanc has labels from version 1.12.
    if ((await orthanc.get('/system')).HasLabels) {
      await orthanc.put(`/studies/${reader.study}/labels/ward`);
      await assertVisibility(getToken(['ward']), true);
      await assertVisibility(getToken(['other']), false);
      await assertVisibility(getToken([]), false);
    }
    for (const headers of [{}, getToken(['*'], ['upload'])])
      assert.equal((await orthanc.fetch('/ctc/studies', { headers })).status, 403);
    assert.equal((await orthanc.fetch('/ctc/backfill', { method: 'POST', headers: getToken(['ward']) })).status, 403);
  });
});
