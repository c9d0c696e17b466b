// Drives Debian's Firefox ESR through WebDriver BiDi. Playwright sends commands that this Firefox does not have.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createTemporaryDirectory, startProcess, waitUntil } from '../Integration/harness.mjs';

/** Starts a headless Firefox that quits when test `t` ends, and returns functions that drive its tab. */
export async function launchFirefox(t) {
  const profileDirectory = createTemporaryDirectory();
  const args = ['--headless', '--profile', profileDirectory, '--remote-debugging-port', '0'];
  const options = { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, HOME: profileDirectory } };
  const firefox = startProcess('firefox-esr', args, options);
  const exit = once(firefox, 'exit');
  t.after(() => firefox.kill() && exit);
  let log = '';
  firefox.stderr.on('data', (chunk) => (log += chunk));
  const [url] = await waitUntil('Firefox to listen', () => {
    assert.equal(firefox.exitCode, null, `Firefox exited during startup:\n${log}`);
    return /ws:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(log);
  });
  const socket = new WebSocket(`${url}/session`);
  await once(socket, 'open');

  const [resolvers, pageErrors] = [[], []];
  socket.addEventListener('message', ({ data }) => {
    const message = JSON.parse(data);
    if (message.type !== 'event') resolvers[message.id](message);
    else if (message.params.level === 'error') pageErrors.push(message.params.text);
  });
  socket.addEventListener('close', () => resolvers.forEach((resolve) => resolve({ message: 'Firefox has exited' })));
  async function sendCommand(method, params) {
    const { promise, resolve } = Promise.withResolvers();
    socket.send(JSON.stringify({ id: resolvers.push(resolve) - 1, method, params }));
    const { result, message } = await promise;
    return result ?? assert.fail(`${method}: ${message}`);
  }
  await sendCommand('session.new', { capabilities: {} });
  await sendCommand('session.subscribe', { events: ['log.entryAdded'] });
  const [{ context }] = (await sendCommand('browsingContext.getTree', {})).contexts;
  await sendCommand('browsingContext.setViewport', { context, viewport: { width: 1366, height: 768 } });
  const performActions = (type, actions) =>
    sendCommand('input.performActions', { context, actions: [{ type, id: type, actions }] });

  return {
    pageErrors,
    openUrl: (pageUrl) => sendCommand('browsingContext.navigate', { context, url: pageUrl, wait: 'complete' }),
    /** Returns the result of `runInPage(argument)` in the page. Both pass through JSON. */
    async evaluateFunction(runInPage, argument) {
      const expression = `JSON.stringify((${runInPage})(${JSON.stringify(argument)}) ?? null)`;
      const response = await sendCommand('script.evaluate', { expression, target: { context }, awaitPromise: false });
      assert.equal(response.type, 'success', response.exceptionDetails?.text);
      return JSON.parse(response.result.value);
    },
    pressKey: (value) =>
      performActions('key', [
        { type: 'keyDown', value },
        { type: 'keyUp', value },
      ]),
    dragMouse(from, to) {
      const [start, end] = [from, to].map(([x, y]) => ({ type: 'pointerMove', x, y }));
      return performActions('pointer', [
        start,
        { type: 'pointerDown', button: 0 },
        end,
        { type: 'pointerUp', button: 0 },
      ]);
    },
  };
}
