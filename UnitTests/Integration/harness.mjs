// Runs a private Orthanc with the plugin, for the integration and browser tests.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const BUILD = path.resolve(ROOT, process.env.CTC_BUILD ?? 'build/release');

/** Returns the engine and the plugin of the build in `buildDirectory`. A plugin runs the engine of its own build. */
export const getBuildFiles = (buildDirectory) => ({
  engine: path.resolve(buildDirectory, 'bin/ctc-cad'),
  plugin: path.resolve(buildDirectory, 'lib/libOrthancCtc.so'),
});

export const ENGINE = getBuildFiles(BUILD).engine;
export const PLUGIN = process.env.CTC_PLUGIN_FILE ?? getBuildFiles(BUILD).plugin;
const ORTHANC = process.env.CTC_ORTHANC ?? '/usr/sbin/Orthanc';

/** The timeout of waitUntil. It only detects a hang: no test asserts how fast anything is. */
const TIMEOUT_MS = Number(process.env.CTC_TEST_TIMEOUT_S ?? 300) * 1000;

/** Runs `program` to completion and returns its stdout and stderr. Rejects on a nonzero exit status. */
export const runProgram = (program, args, options) =>
  promisify(execFile)(program, args, { maxBuffer: 1 << 28, ...options });

const runningProcesses = new Set();
const temporaryRoot = fs.mkdtempSync(path.join(os.tmpdir(), 'ctc-test-'));
process.on('exit', () => {
  for (const child of runningProcesses) child.kill('SIGKILL');
  fs.rmSync(temporaryRoot, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** Creates a directory that is removed when the test process exits. */
export const createTemporaryDirectory = () => fs.mkdtempSync(path.join(temporaryRoot, 'd'));

/** Starts a child process that is killed when the test process exits. */
export function startProcess(program, args, options) {
  const child = spawn(program, args, options);
  runningProcesses.add(child);
  child.on('exit', () => runningProcesses.delete(child));
  return child;
}

/** Polls `predicate` until it returns a truthy value, and returns that value. `description` is for the timeout error. */
export async function waitUntil(description, predicate) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let intervalMs = 20; Date.now() < deadline; intervalMs = Math.min(intervalMs * 1.3, 250)) {
    const value = await predicate();
    if (value) return value;
    await delay(intervalMs);
  }
  assert.fail(`Timed out after ${TIMEOUT_MS} ms waiting for ${description}`);
}

export async function findFreePort() {
  await using server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}

/** Returns the sorted paths of the .dcm files under `directory`. */
export function listDicomFiles(directory) {
  return fs
    .readdirSync(directory, { recursive: true })
    .filter((name) => name.endsWith('.dcm'))
    .map((name) => path.join(directory, name))
    .sort();
}

export class Orthanc {
  /** Starts a new server. `config` overrides the default Orthanc configuration, and `config.Ctc` the plugin settings. */
  static async start(config = {}) {
    const orthanc = new Orthanc(config);
    await orthanc.start();
    return orthanc;
  }

  /** Starts a new server, as start() does, with the plugin, page and engine of the build in `buildDirectory`. */
  static startWithBuild(buildDirectory, config = {}) {
    return Orthanc.start({ Plugins: [getBuildFiles(buildDirectory).plugin], ...config });
  }

  /** Starts a server that is killed when test `t` ends. `launcher` is a command, such as taskset, that execs Orthanc. */
  static async startForTest(t, config = {}, launcher = []) {
    const orthanc = new Orthanc(config);
    orthanc.launcher = launcher;
    t.after(() => orthanc.kill());
    await orthanc.start();
    return orthanc;
  }

  launcher = [];

  constructor(config) {
    this.directory = createTemporaryDirectory();
    this.scratchDirectory = createTemporaryDirectory();
    this.config = {
      DicomServerEnabled: false,
      RemoteAccessAllowed: false,
      StorageDirectory: path.join(this.directory, 'storage'),
      SyncStorageArea: false,
      HttpThreadsCount: 8,
      // Orthanc exits if mallopt() fails, as it does with a sanitizer's allocator.
      ...(process.env.CTC_SANITIZED && { MallocArenaMax: 0 }),
      TemporaryDirectory: this.scratchDirectory,
      StableAge: 1,
      Plugins: [PLUGIN],
      Ctc: { QuietSeconds: 0.5, Niceness: 0 },
    };
    this.#mergeConfig(config);
  }

  #mergeConfig(config) {
    this.config = { ...this.config, ...config, Ctc: { ...this.config.Ctc, ...config.Ctc } };
  }

  /** Starts the server on its existing storage and port, with `config` merged in. `undefined` removes a setting. */
  async start(config = {}) {
    this.#mergeConfig(config);
    this.config.HttpPort ??= await findFreePort();
    this.url = `http://127.0.0.1:${this.config.HttpPort}`;
    const configFile = path.join(this.directory, 'orthanc.json');
    fs.writeFileSync(configFile, JSON.stringify(this.config));
    const logOffset = this.readLog().length;
    const logDescriptor = fs.openSync(path.join(this.directory, 'log'), 'a');
    const [program, ...args] = [...this.launcher, ORTHANC, configFile];
    this.process = startProcess(program, args, { stdio: ['ignore', logDescriptor, logDescriptor] });
    fs.closeSync(logDescriptor);
    await waitUntil('Orthanc to start', () => {
      assert.ok(runningProcesses.has(this.process), `Orthanc exited during startup:\n${this.readLog()}`);
      return this.readLog().includes('Orthanc has started', logOffset);
    });
  }

  async stop(signal = 'SIGTERM') {
    if (!runningProcesses.has(this.process)) return;
    this.process.kill(signal);
    await once(this.process, 'exit');
  }

  kill() {
    return this.stop('SIGKILL');
  }

  readLog() {
    return fs.readFileSync(path.join(this.directory, 'log'), { encoding: 'utf8', flag: 'a+' });
  }

  /**
   * Works like the global fetch, so it does not check the status. Authenticates as the first of RegisteredUsers, and
   * sends a `body` that is an object as JSON.
   */
  async fetch(uri, { method = 'GET', body, headers } = {}) {
    const [user] = Object.entries(this.config.RegisteredUsers ?? {});
    const authorization = user && { Authorization: `Basic ${Buffer.from(user.join(':')).toString('base64')}` };
    const isJson = typeof body === 'object' && !Buffer.isBuffer(body);
    // No keep-alive: Orthanc closes an idle connection after one second, which would race with its reuse.
    const request = http.request(this.url + uri, { method, agent: false, headers: { ...authorization, ...headers } });
    request.end(isJson ? JSON.stringify(body) : body);
    const [response] = await once(request, 'response');
    // After the headers, a connection reset also rejects buffer(response), which reports it.
    request.on('error', () => {});
    const bytes = await buffer(response);
    return new Response(bytes.length > 0 ? bytes : null, { status: response.statusCode, headers: response.headers });
  }

  /** Returns the response body. Like all methods below, it throws unless the status is 2xx. */
  async fetchBytes(uri, options) {
    const response = await this.fetch(uri, options);
    const body = Buffer.from(await response.arrayBuffer());
    if (!response.ok) assert.fail(`${options?.method ?? 'GET'} ${uri}: ${response.status} ${body}`);
    return body;
  }

  async fetchJson(uri, options) {
    const body = await this.fetchBytes(uri, options);
    return body.length > 0 ? JSON.parse(body) : null;
  }

  get = (uri) => this.fetchJson(uri);
  post = (uri, body) => this.fetchJson(uri, { method: 'POST', body });
  put = (uri, body) => this.fetchJson(uri, { method: 'PUT', body });
  delete = (uri) => this.fetchJson(uri, { method: 'DELETE' });

  /** Uploads `source`: a directory, or an array of paths or Buffers. Returns the last instance's Orthanc study id. */
  async uploadInstances(source) {
    let instance;
    for (const file of typeof source === 'string' ? listDicomFiles(source) : source)
      instance = await this.post('/instances', Buffer.isBuffer(file) ? file : fs.readFileSync(file));
    return instance.ParentStudy;
  }

  #waitForResult(study, description, predicate) {
    return waitUntil(`study ${study} to be ${description}`, async () => {
      const result = await this.get(`/ctc/studies/${study}`);
      return !['Queued', 'Running'].includes(result.Status) && predicate(result) && result;
    });
  }

  /** Returns the result of `study` once it covers the currently stored images. */
  waitForAnalysis(study) {
    return this.#waitForResult(study, 'analyzed', () => true);
  }

  /** Returns the result of `study` once it is Settled, that is, once the Colon CAD SR is up to date too. */
  waitUntilSettled(study) {
    return this.#waitForResult(study, 'settled', (result) => result.Settled);
  }

  /** Returns the Orthanc ids of the SR instances of `study`. */
  async listSrInstances(study) {
    const allSeries = await this.get(`/studies/${study}/series`);
    return allSeries.filter((series) => series.MainDicomTags.Modality === 'SR').flatMap((series) => series.Instances);
  }
}
