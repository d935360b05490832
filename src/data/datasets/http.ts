import { setTimeout } from 'node:timers/promises';
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { Failure, UserError } from '../../core/support/errors.js';

/** Tries in a row that bring no new byte. */
const ATTEMPTS = 5;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 60_000;
const SILENCE_MS = 30_000;
const MOST_REDIRECTS = 10;

/** The server answers, but not with the right file, so another source may be worth a try. */
export class Unavailable extends Failure {}

/** An answer that may be different next time. */
class Busy extends Error {
  constructor(
    status: number,
    readonly waitMs: number,
  ) {
    super(`the server answers ${status}`);
  }
}

/** The URL with `WESCATTER_MIRROR`, if that is set, in place of its origin. */
export function mirrored(url: string): string {
  const mirror = process.env.WESCATTER_MIRROR;
  if (!mirror) return url;
  if (/^https?:\/\//i.test(mirror) && URL.canParse(mirror)) return mirror.replace(/\/+$/, '') + new URL(url).pathname;
  throw new UserError('WESCATTER_MIRROR is not a URL.', 'one that starts with http:// or https://');
}

/** undici warns that this agent is experimental, which is nothing that a user can act on. */
function proxyAwareAgent(): Dispatcher {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Retry-After holds seconds or a date. */
function askedWaitMs(header: unknown): number {
  const text = String(header);
  return (/^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now()) || 0;
}

/** One request. A server that ignores the range sends everything, and what is already there is dropped. */
async function* bytesFrom(
  url: string,
  from: number,
  dispatcher: Dispatcher,
  onSize: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const range = from > 0 ? { range: `bytes=${from}-` } : {};
  const { statusCode, headers, body } = await request(url, {
    dispatcher,
    maxRedirections: MOST_REDIRECTS,
    headers: { 'user-agent': 'wescatter', 'accept-encoding': 'identity', ...range },
  });
  try {
    if (statusCode === 416 && from > 0) return;
    if (statusCode === 408 || statusCode === 429 || statusCode >= 500)
      throw new Busy(statusCode, askedWaitMs(headers['retry-after']));
    if (statusCode !== 200 && statusCode !== 206) throw new Unavailable(`${url}: the server answers ${statusCode}.`);
    let position = statusCode === 206 ? Number(/\d+/.exec(String(headers['content-range']))?.[0]) : 0;
    if (!(position <= from)) throw new Unavailable(`${url}: the server sends another range than was asked for.`);
    if (headers['content-length']) onSize(position + Number(headers['content-length']));
    for await (const chunk of body) {
      if (position + chunk.length > from) yield chunk.subarray(Math.max(0, from - position));
      position += chunk.length;
    }
  } finally {
    body.on('error', () => {}).destroy();
  }
}

/** A file's bytes from `from` on, over as many connections as it takes. `onSize` hears the whole file's size. */
export async function* fetchBytes(url: string, from: number, onSize: (bytes: number) => void): AsyncGenerator<Buffer> {
  const dispatcher = proxyAwareAgent();
  let [position, failures] = [from, 0];
  try {
    for (;;) {
      try {
        for await (const chunk of bytesFrom(url, position, dispatcher, onSize)) {
          [position, failures] = [position + chunk.length, 0];
          yield chunk;
        }
        return;
      } catch (error) {
        if (error instanceof Unavailable) throw error;
        const { message, code } = error as NodeJS.ErrnoException;
        if (++failures === ATTEMPTS)
          throw new (error instanceof Busy ? Unavailable : Failure)(`${url}: ${message || code}.`);
        const asked = error instanceof Busy ? error.waitMs : 0;
        await setTimeout(Math.min(LONGEST_WAIT_MS, Math.max(asked, FIRST_WAIT_MS * 2 ** (failures - 1))));
      }
    }
  } finally {
    await dispatcher.destroy();
  }
}
