// Receivers of report messages on the loopback interface, and a parser of HL7 v2 that is independent of the plugin.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { waitUntil } from './harness.mjs';

/** Prints each segment as its fields by number, each a list of repetitions, each a list of unescaped components. */
const PARSER = `
import hl7, json, sys
message = hl7.parse(sys.stdin.buffer.read().decode('utf-8'))
def split(value):
    return value if isinstance(value, list) else [value]
json.dump([[[[message.unescape(str(component)) for component in split(repetition)] for repetition in split(field)]
            for field in segment] for segment in message], sys.stdout)
`;

/** Parses `message` with Debian's python3-hl7. Returns the segments in lists by name. */
export function parseHl7(message) {
  const segments = JSON.parse(execFileSync('/usr/bin/python3', ['-c', PARSER], { input: message, maxBuffer: 1 << 26 }));
  return Object.groupBy(segments, (segment) => segment[0][0][0]);
}

export const getControlId = (message) => message.split('|')[9];

export function createAcknowledgment(message, code = 'AA', explanation = '') {
  const header = 'MSH|^~\\&|RIS||||20270101120000||ACK^R01^ACK|1|P|2.5.1';
  return `${header}\rMSA|${code}|${getControlId(message)}|${explanation}\r`;
}

/** Records what it receives in `messages`. A test replaces `createResponse` to make it fail. */
class Receiver {
  messages = [];
  #sockets = new Set();

  /** Listens until test `t` ends, on `port`, or on a free one. */
  async listen(t, server, port = 0) {
    server.on('connection', (socket) => this.#sockets.add(socket.on('error', () => {})));
    t.after(() => {
      server.close();
      for (const socket of this.#sockets) socket.destroy();
    });
    await once(server.listen(port, '127.0.0.1'), 'listening');
    this.port = server.address().port;
    return this;
  }

  /** Waits until `count` messages have arrived, and returns the last of them. */
  waitForMessage(count) {
    return waitUntil(`message ${count} on port ${this.port}`, () => this.messages[count - 1]);
  }
}

export class MllpReceiver extends Receiver {
  /** Returns the response to a message, or undefined to leave the sender waiting. */
  createResponse = (message) => createAcknowledgment(message);

  start(t, port) {
    const server = net.createServer((socket) => {
      let block = '';
      socket.setEncoding('utf8').on('data', (chunk) => {
        block += chunk;
        if (!block.startsWith('\v') || !block.endsWith('\x1c\r')) return;
        const message = block.slice(1, -2);
        this.messages.push(message);
        const response = this.createResponse(message);
        if (response !== undefined) socket.write(`\v${response}\x1c\r`);
      });
    });
    return this.listen(t, server, port);
  }
}

export class HttpReceiver extends Receiver {
  /** Returns the status and the body of the response to a message. */
  createResponse = () => [200, ''];

  start(t) {
    const server = http.createServer(async (request, response) => {
      // The sender may be killed during a request.
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const { method, url, headers } = request;
      this.messages.push({ method, url, headers, body });
      const [status, responseBody] = this.createResponse(body);
      response.writeHead(status).end(responseBody);
    });
    return this.listen(t, server);
  }
}
