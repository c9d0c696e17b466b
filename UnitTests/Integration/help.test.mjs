// Tests --help, --version and the man page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { BUILD, createTemporaryDirectory, ENGINE, ROOT, runProgram } from './harness.mjs';

const getStdout = async (...command) => (await runProgram(command[0], command.slice(1))).stdout;
const parseExamples = (help) => [...help.matchAll(/^ +ctc-cad ([^[\n]+)$/gm)].map(([, args]) => args.split(' '));
const help = await getStdout(ENGINE, '--help');
const commands = [.../Commands:\n(.*?)\n\n/s.exec(help)[1].matchAll(/^ +(\S+)/gm)].map(([, name]) => name);

test('--version prints the latest version in NEWS', async () => {
  const [, version] = /^Version (\S+)/m.exec(fs.readFileSync(path.join(ROOT, 'NEWS'), 'utf8'));
  assert.equal(await getStdout(ENGINE, '--version'), `ctc-cad ${version}\n`);
});

test('the examples of --help run in an empty directory', async () => {
  const cwd = createTemporaryDirectory();
  for (const args of parseExamples(help)) await runProgram(ENGINE, args, { cwd });
  assert.ok(fs.readdirSync(path.join(cwd, 'results')).some((name) => name.endsWith('.dcm')));
});

test('each command has an example whose options exist, and the man page has all its options', async () => {
  const manPage = String(gunzipSync(fs.readFileSync(path.join(BUILD, 'Resources/Packaging/ctc-cad.1.gz'))));
  const sections = manPage.replaceAll('\\-', '-').split(/^\.SS /m);
  assert.ok(commands.includes('analyze'));
  for (const command of commands) {
    const commandHelp = await getStdout(ENGINE, command, '--help');
    const [example] = parseExamples(commandHelp.slice(commandHelp.indexOf('Example:')));
    assert.equal(example[0], command);
    // Options are parsed in order, so an invalid one fails before --help is reached.
    await runProgram(ENGINE, [...example, '--help']);
    const section = sections.find((candidate) => candidate.startsWith(`${command}\n`));
    for (const [, option] of commandHelp.matchAll(/^ {2}(--\S+)/gm))
      assert.ok(section.includes(`.B ${option}\n`), option);
  }
});
