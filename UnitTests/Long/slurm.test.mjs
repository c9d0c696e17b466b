// Runs Resources/Examples/slurm-array.sh on a private one-node Slurm cluster that listens on loopback.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import {
  createTemporaryDirectory,
  ENGINE,
  findFreePort,
  ROOT,
  runProgram,
  startProcess,
  waitUntil,
} from '../Integration/harness.mjs';

const SHARD_COUNT = 3;
const TIMEOUT_MS = 30 * 60 * 1000;
const POLL_INTERVAL_MS = 1000;

// Slurm binds either to every interface or to the address of the host's name.
const { address } = await dns.lookup(os.hostname(), { family: 4 });
const skip = !address.startsWith('127.') && `the host's name resolves to ${address}, which is not loopback`;

async function formatConfiguration(directory) {
  const { username } = os.userInfo();
  const hostname = os.hostname().split('.')[0];
  return `
    ClusterName=test
    SlurmctldHost=${hostname}(${address})
    SlurmctldPort=${await findFreePort()}
    SlurmdPort=${await findFreePort()}
    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    SlurmUser=${username}
    SlurmdUser=${username}
    AuthInfo=socket=${directory}/munge.socket
    StateSaveLocation=${directory}/state
    SlurmdSpoolDir=${directory}/spool
    SlurmctldPidFile=${directory}/slurmctld.pid
    SlurmdPidFile=${directory}/slurmd.pid
    SlurmctldLogFile=${directory}/slurmctld.log
    SlurmdLogFile=${directory}/slurmd.log
    MailProg=/bin/true
    MinJobAge=0
    ProctrackType=proctrack/linuxproc
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    SlurmdParameters=config_overrides
    NodeName=${hostname} NodeAddr=${address} CPUs=2 RealMemory=16384
    PartitionName=test Nodes=ALL Default=YES
  `.replace(/^ +/gm, '');
}

/** Starts the daemons, which stop when test `t` ends. Returns the options with which to run Slurm's commands. */
async function startCluster(t) {
  const directory = createTemporaryDirectory();
  const getPath = (name) => path.join(directory, name);
  const options = { cwd: directory, env: { ...process.env, SLURM_CONF: getPath('slurm.conf'), CTC_CAD: ENGINE } };
  fs.writeFileSync(options.env.SLURM_CONF, await formatConfiguration(directory));
  fs.writeFileSync(getPath('munge.key'), randomBytes(128), { mode: 0o600 });
  const daemons = [];
  t.after(async () => {
    await runProgram('scancel', ['--partition=test'], options).catch(() => {});
    for (const daemon of daemons.toReversed()) if (daemon.kill()) await once(daemon, 'exit');
  });
  const startDaemon = (name, args) =>
    daemons.push(startProcess(`/usr/sbin/${name}`, args, { ...options, stdio: 'ignore' }));
  // Without --force, munged insists that other users can reach its socket.
  const mungeFiles = ['key', 'log', 'pid', 'seed'].map((kind) => `--${kind}-file=${getPath(`munge.${kind}`)}`);
  startDaemon('munged', ['--foreground', '--force', `--socket=${getPath('munge.socket')}`, ...mungeFiles]);
  await waitUntil('munged', () => fs.existsSync(getPath('munge.socket')));
  startDaemon('slurmctld', ['-D']);
  startDaemon('slurmd', ['-D']);
  await waitUntil('an idle node', () =>
    runProgram('sinfo', ['--noheader', '--format=%t'], options).then(
      ({ stdout }) => stdout.trim() === 'idle',
      () => false,
    ),
  );
  return options;
}

/** Submits `args` with the example, waits for every job to succeed, and returns the output of the last one. */
async function runJobArray(args, options) {
  const example = path.join(ROOT, 'Resources/Examples/slurm-array.sh');
  const jobId = (await runProgram(example, [String(SHARD_COUNT), ...args], options)).stdout.trim();
  const listStates = async (...filter) =>
    (await runProgram('squeue', ['--noheader', '--format=%T', ...filter], options)).stdout.trim();
  while ((await listStates()) !== '') await delay(POLL_INTERVAL_MS);
  assert.match(await listStates('--states=all'), /^(COMPLETED\n?)+$/);
  return fs.readFileSync(path.join(options.cwd, `slurm-${jobId}.out`), 'utf8');
}

test('a job array gives the model and the evaluation of an unsharded run', { skip, timeout: TIMEOUT_MS }, async (t) => {
  const options = await startCluster(t);
  const readOutput = (name) => fs.readFileSync(path.join(options.cwd, name), 'utf8');
  for (const seed of ['1', '2'])
    await runProgram(ENGINE, ['phantom', `patient ${seed}`, '--small', '--seed', seed], options);
  const selectPatient = (seed) => [`patient ${seed}`, '--labels', `patient ${seed}/labels.csv`];

  const training = ['train', ...selectPatient(1), '--rounds=2', '--wall-rounds=1', '--lesions=25', '--name=site'];
  const log = await runJobArray([...training, '--output=sharded.model'], options);
  assert.equal(log.match(/, cached$/gm).length, 6);
  assert.doesNotMatch(log, /analysed|wall of/);
  await runProgram(ENGINE, [...training, '--output=whole.model'], options);
  assert.ok(readOutput('sharded.model') === readOutput('whole.model'), 'the models differ');

  const evaluation = ['evaluate', ...selectPatient(2), '--rounds=1', '--lesions=10', '--model=whole.model'];
  assert.doesNotMatch(await runJobArray([...evaluation, '--output=sharded'], options), /, analysed/);
  await runProgram(ENGINE, [...evaluation, '--output=whole'], options);
  assert.equal(readOutput('sharded/evaluation.json'), readOutput('whole/evaluation.json'));
});
