// A wrapper around the engine for fault injection.
import fs from 'node:fs';
import path from 'node:path';
import { createTemporaryDirectory, ENGINE, waitUntil } from './harness.mjs';

/** A shell script that records each call of `command`, can block it or run a hook first, and then execs the engine. */
export class ScriptedEngine {
  directory = createTemporaryDirectory();
  path = path.join(this.directory, 'engine');

  constructor(command = 'analyze') {
    const script = `#!/bin/sh
if [ "$1" = ${command} ]; then
  echo $$ >>'${this.directory}/pids'
  while [ -e '${this.directory}/blocked' ]; do sleep 0.05; done
  . '${this.directory}/hook'
fi
exec '${ENGINE}' "$@"
`;
    fs.writeFileSync(this.path, script, { mode: 0o755 });
    this.setHook('');
  }

  /** Sets the shell `commands` that run before each analysis. */
  setHook(commands) {
    fs.writeFileSync(path.join(this.directory, 'hook'), commands);
    return this;
  }

  blockAnalyses() {
    fs.writeFileSync(path.join(this.directory, 'blocked'), '');
    return this;
  }

  unblockAnalyses() {
    fs.rmSync(path.join(this.directory, 'blocked'));
  }

  /** Returns the process id of each analysis that has started. */
  getAnalysisPids() {
    const text = fs.readFileSync(path.join(this.directory, 'pids'), { encoding: 'utf8', flag: 'a+' });
    return text.split('\n').filter(Boolean).map(Number);
  }

  /** Waits until `count` analyses have started, and returns the process id of the last of them. */
  waitForStart(count = 1) {
    return waitUntil(`analysis ${count} to start`, () => this.getAnalysisPids()[count - 1]);
  }
}

/** Returns false for a zombie too, which stays in /proc with state Z until its parent reaps it. */
export function isProcessAlive(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
