// Tests the packages in build/packages inside the minimal Debian trees that Resources/test-packages.sh creates.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { test } from 'node:test';
import {
  createTemporaryDirectory,
  findFreePort,
  listDicomFiles,
  Orthanc,
  ROOT,
  runProgram,
  waitUntil,
} from '../Integration/harness.mjs';
import { createDamagedPhantom, createPhantom } from '../Integration/phantoms.mjs';
import { startSharedArchive } from '../Integration/postgresql.mjs';
import { extractPdfText, Reader } from '../Integration/reader.mjs';

const { CTC_TREES, CTC_OWN_SUITE } = process.env;
const PACKAGE_DIRECTORY = path.join(ROOT, 'build/packages');
const DEBIAN_PLUGIN_DIRECTORY = '/usr/share/orthanc/plugins';
const INSTALL_PREFIX = '/opt/orthanc ctc';
const NAME_COMPONENTS = ['Müller', 'Иванов', '山田'];

const findPackageFile = (extension) =>
  path.join(
    PACKAGE_DIRECTORY,
    fs.readdirSync(PACKAGE_DIRECTORY).find((name) => name.endsWith(extension)),
  );
const getChrootCommand = (suite, user) => [
  path.join(ROOT, 'Resources/Packaging/enter.sh'),
  path.join(CTC_TREES, suite),
  user,
];

async function runInChroot(suite, ...command) {
  const [program, ...args] = getChrootCommand(suite, 'root');
  return (await runProgram(program, [...args, ...command])).stdout;
}

/** Creates a JPEG-LS compressed phantom whose PatientName has Latin, Cyrillic and Han characters. */
async function createCompressedPhantom() {
  const phantom = await createPhantom('--positions', 'supine', '--patient-name', NAME_COMPONENTS.join('^'));
  for (const file of listDicomFiles(phantom.directory)) await runProgram('dcmcjpls', [file, file]);
  return phantom;
}

const compressedPhantom = await createCompressedPhantom();

async function assertAnalyzesAndSigns(orthanc) {
  const reader = await Reader.createForPhantom(orthanc, compressedPhantom);
  assert.equal((await orthanc.waitUntilSettled(reader.study)).Status, 'Analyzed');
  assert.equal((await orthanc.listSrInstances(reader.study)).length, 1);
  assert.notEqual((await reader.getMarkedPolyps()).length, 0);
  assert.equal(
    (await orthanc.fetchBytes(`/ctc/studies/${reader.study}/files/0/overview.png`)).toString('ascii', 1, 4),
    'PNG',
  );
  assert.match(String(await orthanc.fetchBytes('/ctc/app/')), /<script/);
  await reader.signReport();
  // A character without a glyph in any font is drawn as a box, and is missing from the extracted text.
  const text = await extractPdfText(await reader.getPdf());
  for (const name of NAME_COMPONENTS) assert.ok(text.includes(name), `${name} is missing from the PDF text:\n${text}`);
  return reader;
}

async function assertOtherPluginsWork(orthanc, reader) {
  const plugins = await orthanc.get('/plugins');
  for (const name of ['ctc', 'gdcm', 'dicom-web', 'postgresql-index']) assert.ok(plugins.includes(name), name);
  assert.match((await orthanc.get('/system')).DatabaseBackendPlugin, /PostgreSQL/);
  assert.equal((await orthanc.get('/dicom-web/series?Modality=CT')).length, 1);
  const [series] = (await orthanc.get(`/ctc/studies/${reader.study}`)).Series;
  const [image] = (await orthanc.get(`/series/${series.ID}`)).Instances;
  await orthanc.fetchBytes(`/instances/${image}/preview`);
}

const waitForLabels = (orthanc, study, expected) =>
  waitUntil(`the labels ${expected}`, async () =>
    isDeepStrictEqual((await orthanc.get(`/studies/${study}/labels`)).sort(), expected),
  );

async function assertLabelsTrackState(orthanc, signedReader) {
  await orthanc.put(`/studies/${signedReader.study}/labels/own`, '');
  await waitForLabels(orthanc, signedReader.study, ['ctc-marked', 'ctc-signed', 'own']);
  await signedReader.applyAction({ Action: 'EditReport', Comment: 'Written after signing' });
  await waitForLabels(orthanc, signedReader.study, ['ctc-marked', 'ctc-to-read', 'own']);
  await waitForLabels(orthanc, await orthanc.uploadInstances((await createDamagedPhantom()).directory), [
    'ctc-failed',
    'ctc-to-read',
  ]);

  for (const [Ctc, expected] of [
    [{ SecondReader: true }, ['ctc-to-read']],
    [{ LabelStudies: false }, []],
  ]) {
    await orthanc.stop();
    await orthanc.start({ Ctc });
    const reader = await Reader.createForPhantom(orthanc, await createPhantom('--positions', 'supine'));
    await reader.getWorklistRow();
    assert.deepEqual(await orthanc.get(`/studies/${reader.study}/labels`), expected);
  }
}

test("the tarball does not bundle glibc, which must be the container's own", async () => {
  const { stdout } = await runProgram('tar', ['-tf', findPackageFile('.tar.gz')]);
  assert.match(stdout, /libglib-2\.0\.so/);
  assert.doesNotMatch(stdout, /lib(c|m|mvec|resolv)\.so/);
});

for (const suite of fs.readdirSync(CTC_TREES))
  test(`the tarball works on ${suite} together with the GDCM, DICOMweb and PostgreSQL plugins`, async (t) => {
    const directory = path.join(CTC_TREES, suite, INSTALL_PREFIX);
    fs.mkdirSync(directory);
    t.after(() => fs.rmSync(directory, { recursive: true }));
    await runProgram('tar', ['-xf', findPackageFile('.tar.gz'), '-C', directory, '--strip-components=1']);
    const config = { ...(await startSharedArchive(t)), Plugins: [DEBIAN_PLUGIN_DIRECTORY, `${INSTALL_PREFIX}/lib`] };
    const orthanc = await Orthanc.startForTest(t, config, getChrootCommand(suite, 'root'));
    const { Version, HasLabels } = await orthanc.get('/system');
    t.diagnostic(`Orthanc ${Version}${HasLabels ? ', with labels' : ''}`);
    const reader = await assertAnalyzesAndSigns(orthanc);
    await assertOtherPluginsWork(orthanc, reader);
    assert.match(
      await runInChroot(suite, `${INSTALL_PREFIX}/bin/ctc-cad`, 'analyze', compressedPhantom.directory),
      / Sessile /,
    );
    if (HasLabels) await assertLabelsTrackState(orthanc, reader);
  });

test("after apt has installed the .deb, Debian's Orthanc analyzes a study with its own configuration", async (t) => {
  const rootDirectory = path.join(CTC_TREES, CTC_OWN_SUITE);
  // policy-rc.d keeps the service from binding the standard ports. The test runs the service's command on free ports.
  fs.writeFileSync(path.join(rootDirectory, 'usr/sbin/policy-rc.d'), '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  const debFile = path.join(createTemporaryDirectory(), 'orthanc-ctc.deb');
  fs.copyFileSync(findPackageFile('.deb'), debFile);
  await runInChroot(CTC_OWN_SUITE, 'apt-get', 'update');
  await runInChroot(CTC_OWN_SUITE, 'apt-get', 'install', '--yes', '--no-install-recommends', debFile);
  assert.ok(fs.existsSync(path.join(rootDirectory, 'usr/share/man/man1/ctc-cad.1.gz')));

  const ports = { HttpPort: await findFreePort(), DicomPort: await findFreePort() };
  const file = path.join(rootDirectory, 'etc/orthanc/orthanc.json');
  for (const [name, port] of Object.entries(ports)) {
    const text = fs.readFileSync(file, 'utf8');
    const settingPattern = new RegExp(`^ *"${name}" *: *\\d+`, 'm');
    assert.match(text, settingPattern);
    fs.writeFileSync(file, text.replace(settingPattern, `"${name}": ${port}`));
  }
  const serviceCommand = [...getChrootCommand(CTC_OWN_SUITE, 'orthanc:orthanc'), 'sh', '-c', 'exec "$0" /etc/orthanc/'];
  const orthanc = await Orthanc.startForTest(t, ports, serviceCommand);
  await assertAnalyzesAndSigns(orthanc);
  await orthanc.stop();

  await runInChroot(CTC_OWN_SUITE, 'apt-get', 'purge', '--yes', 'orthanc-ctc');
  await orthanc.start();
  assert.ok(!(await orthanc.get('/plugins')).includes('ctc'));
  assert.equal((await orthanc.get('/studies')).length, 1);
});
