import { setTimeout } from 'node:timers/promises';
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { Failure, UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { RemoteFile } from './definitions.js';

/** A download that has not begun is given up after this many requests, which take three seconds. */
const ATTEMPTS = 5;
/** Once bytes have arrived, it takes this many requests in a row without a new byte, over five minutes. */
const ATTEMPTS_ONCE_BEGUN = 37;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 10_000;
const LONGEST_ASKED_WAIT_MS = 60_000;
const SILENCE_MS = 30_000;
const MOST_REDIRECTS = 10;
const WEB_PAGE = /^\s*<(!doctype|html|head|body|\?xml|!--|h1|title)/i;

/** A source does not deliver the right file. Another source may. */
export class DownloadFailure extends Failure {}

/** The host does not answer at all, so its other files are not worth a try. */
export class Unreachable extends DownloadFailure {}

/** A temporary failure of the server, which is worth another try. */
class Busy extends Error {
  constructor(
    message: string,
    readonly waitMs = 0,
  ) {
    super(message);
  }
}

/** Where a file is fetched from. `WESCATTER_MIRROR` replaces the origin, and the file's name replaces a query. */
export function addressOf({ url, name }: RemoteFile): string {
  const mirror = process.env.WESCATTER_MIRROR;
  if (!mirror) return url;
  if (!/^https?:\/\//i.test(mirror) || !URL.canParse(mirror)) {
    throw new UserError('WESCATTER_MIRROR is not a URL.', 'one that starts with http:// or https://');
  }
  const { pathname, search } = new URL(url);
  return mirror.replace(/\/+$/, '') + pathname + (search && !pathname.endsWith(`/${name}`) ? `/${name}` : '');
}

/** As in curl, a proxy without a scheme is an HTTP proxy. The value is never shown, since it may hold a password. */
function proxyFrom(lowerCaseName: string): string | undefined {
  const name = process.env[lowerCaseName] ? lowerCaseName : lowerCaseName.toUpperCase();
  const value = process.env[name]?.trim();
  if (!value) return undefined;
  const url = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new UserError(`${name} is not the address of an HTTP proxy.`, `${name}=http://HOST:PORT`);
}

/** undici warns that this agent is experimental, which is nothing that a user can act on. */
function proxyAwareAgent(): Dispatcher {
  const [httpProxy, httpsProxy] = ['http_proxy', 'https_proxy'].map((name) => proxyFrom(name) ?? '');
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return new EnvHttpProxyAgent({ httpProxy, httpsProxy, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Retry-After holds seconds or a date. */
function askedWaitMs(header: unknown): number {
  const text = String(header);
  return (/^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now()) || 0;
}

function waitMs(failures: number, error: unknown): number {
  const asked = error instanceof Busy ? Math.min(error.waitMs, LONGEST_ASKED_WAIT_MS) : 0;
  return Math.max(asked, Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS));
}

/** The state of one file's download, over all its requests. */
class Transfer {
  /** Whether the server has answered any request. */
  isAnswered = false;

  constructor(
    private readonly url: string,
    /** The next byte that is needed. */
    public position: number,
    /** The whole file's size, from its definition or else from the server. */
    private size: number | undefined,
    private readonly onSize: (bytes: number) => void,
  ) {}

  /** One request. A server that ignores the range sends everything, and the bytes that are already there are dropped. */
  async *request(dispatcher: Dispatcher): AsyncGenerator<Buffer> {
    const from = this.position;
    const { statusCode, headers, body } = await request(this.url, {
      dispatcher,
      maxRedirections: MOST_REDIRECTS,
      headers: {
        'user-agent': 'wescatter',
        'accept-encoding': 'identity',
        ...(from > 0 && { range: `bytes=${from}-` }),
      },
    });
    this.isAnswered = true;
    try {
      if (statusCode === 416 && from > 0) return;
      this.checkStatus(statusCode, headers['retry-after']);
      const [, first, total] = /(\d+)-\d+\/(\d+)?/.exec(String(headers['content-range'])) ?? [];
      let at = statusCode === 206 ? Number(first) : 0;
      if (!(at <= from)) throw new DownloadFailure(`${this.url}: the server sends another range than was asked for.`);
      const announced = Number(statusCode === 206 ? total : headers['content-length']);
      const start = at;
      for await (const chunk of body) {
        if (at === start) this.checkStart(at === 0 ? chunk : undefined, announced);
        at += chunk.length;
        if (at <= this.position) continue;
        const fresh = chunk.subarray(chunk.length - (at - this.position));
        this.position = at;
        yield fresh;
      }
      if (at < (this.size ?? Math.max(1, from))) throw new Busy('the server ends the file early');
    } finally {
      body.on('error', () => {}).destroy();
    }
  }

  private checkStatus(status: number, retryAfter: unknown): void {
    const message = `the server answers ${status}`;
    if (status === 408 || status === 429 || status >= 500) throw new Busy(message, askedWaitMs(retryAfter));
    if (status !== 200 && status !== 206) throw new DownloadFailure(`${this.url}: ${message}.`);
  }

  /** Keeps a maintenance page or a short notice from being taken for the file, or for the rest of it. */
  private checkStart(firstBytes: Buffer | undefined, announced: number): void {
    if (firstBytes && WEB_PAGE.test(firstBytes.toString('utf8', 0, 200))) {
      throw new Busy('the server sends a web page instead of the file');
    }
    if (announced < this.position) throw new Busy('the server sends something shorter than the file');
    if (this.size !== undefined || !announced) return;
    this.size = announced;
    this.onSize(announced);
  }
}

/**
 * A file's bytes from `from` on, over as many requests as it takes. undici's own retries cannot do that: they give up
 * on a server that ignores ranges, and take an early end or a maintenance page for the file.
 */
export async function* fetchBytes(
  file: RemoteFile,
  feedback: Feedback,
  from = 0,
  onSize: (bytes: number) => void = () => {},
): AsyncGenerator<Buffer> {
  const url = addressOf(file);
  const transfer = new Transfer(url, from, file.bytes, onSize);
  const dispatcher = proxyAwareAgent();
  let failures = 0;
  try {
    for (;;) {
      const { position } = transfer;
      try {
        return yield* transfer.request(dispatcher);
      } catch (error) {
        if (error instanceof DownloadFailure) throw error;
        failures = transfer.position > position ? 0 : failures + 1;
        const reason = `${url}: ${(error as Error).message || (error as NodeJS.ErrnoException).code}.`;
        if (failures === ATTEMPTS && !transfer.isAnswered) throw new Unreachable(reason);
        if (failures === (transfer.position > 0 ? ATTEMPTS_ONCE_BEGUN : ATTEMPTS)) throw new DownloadFailure(reason);
        if (failures === ATTEMPTS) feedback.notice(`${reason} Trying again for five minutes.`);
        await setTimeout(waitMs(failures, error));
      }
    }
  } finally {
    await dispatcher.destroy();
  }
}
