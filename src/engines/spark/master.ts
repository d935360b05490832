import { once } from 'node:events';
import { connect } from 'node:net';
import { Failure, UserError } from '../../core/support/errors.js';

const SCHEME = 'spark://';
const CONNECT_MS = 10_000;

function parseAddress(address: string): { host: string; port: number } {
  const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? [];
  if (host && Number(port) <= 65_535) return { host, port: Number(port) };
  throw new UserError(`"${SCHEME}${address}" is no address of a Spark master.`, `--master ${SCHEME}HOST:7077`);
}

async function knock(address: { host: string; port: number }): Promise<void> {
  const socket = connect(address);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) });
  } finally {
    socket.destroy();
  }
}

/** Fails at once if no standalone master of the URL listens. Spark itself would try for a minute. */
export async function checkMaster(url: string | undefined): Promise<void> {
  if (!url?.startsWith(SCHEME)) return;
  const addresses = url.slice(SCHEME.length).split(',').map(parseAddress);
  await Promise.any(addresses.map(knock)).catch(({ errors: [{ code }] }: AggregateError) => {
    throw new Failure(
      `The Spark master at ${url} does not answer (${code === 'ABORT_ERR' ? 'timed out' : code}).`,
      'start the master, or give the URL that its log and its web page show',
    );
  });
}
