/** Requests to Orthanc. Each `path` is relative to /ctc/, so that a reverse proxy may add any prefix. */
import type { ErrorBody } from './types.gen.ts';

/** Browsers limit keepalive bodies to 64 KiB, and a UTF-16 code unit takes at most 3 bytes. */
const MAX_KEEPALIVE_LENGTH = 21000;

/** Returns an absolute URL without the credentials of the page's own URL, which fetch() would reject. */
export function resolveApiUrl(path: string): string {
  return new URL(path, location.origin + location.pathname.replace(/app\/?$/, '')).href;
}

/** An error response. Its message can be shown to the reader. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const UNREACHABLE_MESSAGE = 'Orthanc cannot be reached.';

/** Returns true if repeating the request that threw `error` may succeed. A download that breaks off throws a TypeError. */
export function isTransientError(error: unknown): boolean {
  if (error instanceof HttpError) return [502, 503, 504].includes(error.status);
  return error instanceof TypeError || getErrorMessage(error) === UNREACHABLE_MESSAGE;
}

async function parseErrorResponse(response: Response): Promise<HttpError> {
  const body = (await response.json().catch(() => ({}))) as Partial<ErrorBody>;
  return new HttpError(response.status, body.Details ?? body.Message ?? `Orthanc answered ${response.status}.`);
}

/** Dispatches 'reconnect' at the first successful response after Orthanc was unreachable. */
export const connectionEvents = new EventTarget();
let isUnreachable = false;

/** Unlike Orthanc's own errors, those of a reverse proxy are not JSON. */
function isGatewayError({ status, headers }: Response): boolean {
  return [502, 503, 504].includes(status) && !headers.get('Content-Type')?.includes('json');
}

/** Returns a successful response. Otherwise it throws an Error whose message can be shown to the reader. */
export async function sendRequest(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(resolveApiUrl(path), init).catch((cause: unknown) => {
    if (init?.signal?.aborted) throw cause;
    isUnreachable = true;
    throw new Error(UNREACHABLE_MESSAGE);
  });
  isUnreachable ||= isGatewayError(response);
  if (!response.ok) throw await parseErrorResponse(response);
  if (isUnreachable) {
    isUnreachable = false;
    connectionEvents.dispatchEvent(new Event('reconnect'));
  }
  return response;
}

export async function getJson<T>(path: string): Promise<T> {
  return (await sendRequest(path)).json() as Promise<T>;
}

export async function getBytes(path: string): Promise<ArrayBuffer> {
  return (await sendRequest(path)).arrayBuffer();
}

/** Sends X-Ctc-Request for the plugin's CSRF check: a cross-origin page cannot set a custom header. */
export async function postBody<T>(path: string, contentType: string, body: BodyInit): Promise<T> {
  const headers = { 'Content-Type': contentType, 'X-Ctc-Request': '1' };
  // A tab is hidden before it closes, and only a keepalive request outlives it.
  const keepalive = document.hidden && typeof body === 'string' && body.length <= MAX_KEEPALIVE_LENGTH;
  return (await sendRequest(path, { method: 'POST', headers, body, keepalive })).json() as Promise<T>;
}

export function postJson<T>(path: string, body: object = {}): Promise<T> {
  return postBody<T>(path, 'application/json', JSON.stringify(body));
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
