// Runs a private PostgreSQL server that listens only on a Unix socket in its own directory.
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createTemporaryDirectory, PLUGIN, runProgram, startProcess, waitUntil } from './harness.mjs';

const VERSIONS_DIRECTORY = '/usr/lib/postgresql';
const getProgramPath = (name) =>
  path.join(VERSIONS_DIRECTORY, String(Math.max(...fs.readdirSync(VERSIONS_DIRECTORY).map(Number))), 'bin', name);
const INDEX_PLUGIN =
  process.env.CTC_POSTGRESQL_PLUGIN_FILE ?? '/usr/share/orthanc/plugins/libOrthancPostgreSQLIndex.so';

/** Returns the uid and gid spawn options for the server, which cannot run as root. */
async function getServerUser() {
  if (process.getuid() !== 0) return {};
  const getPostgresId = async (option) => Number((await runProgram('id', [option, 'postgres'])).stdout);
  return { uid: await getPostgresId('-u'), gid: await getPostgresId('-g') };
}

/** Starts a server for test `t`, and returns the Orthanc configuration with which several nodes share it. */
export async function startSharedArchive(t) {
  const user = await getServerUser();
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'ctc-postgresql-'));
  if (user.uid) fs.chownSync(directory, user.uid, user.gid);
  const options = { ...user, cwd: directory };
  await runProgram(
    getProgramPath('initdb'),
    ['-D', directory, '-U', 'orthanc', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    options,
  );
  const server = startProcess(getProgramPath('postgres'), ['-D', directory, '-k', directory, '-h', '', '-F'], {
    ...options,
    stdio: 'ignore',
  });
  t.after(async () => {
    server.kill('SIGQUIT');
    await once(server, 'exit');
    fs.rmSync(directory, { recursive: true });
  });
  await waitUntil('PostgreSQL to accept connections', () =>
    runProgram(getProgramPath('pg_isready'), ['-h', directory]).catch(() => false),
  );
  return {
    Plugins: [INDEX_PLUGIN, PLUGIN],
    StorageDirectory: createTemporaryDirectory(),
    PostgreSQL: { EnableIndex: true, Lock: false, ConnectionUri: `postgresql://orthanc@/postgres?host=${directory}` },
  };
}

/** Runs `sql` in the database of `orthanc`, and returns its output. */
export async function runQuery(orthanc, sql) {
  const { ConnectionUri } = orthanc.config.PostgreSQL;
  return (await runProgram(getProgramPath('psql'), ['-XAt', '-c', sql, ConnectionUri])).stdout.trim();
}

/** Suspends a node with SIGSTOP between transactions. Inside one, its locks would block the other nodes too. */
export function suspendNode(orthanc) {
  const activeSessionQuery =
    "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND state <> 'idle'";
  return waitUntil('the node to have no open transaction', async () => {
    orthanc.process.kill('SIGSTOP');
    if (Number(await runQuery(orthanc, activeSessionQuery)) === 1) return true;
    orthanc.process.kill('SIGCONT');
    return false;
  });
}
