import { parse } from 'csv-parse/sync';
import { vi } from 'vitest';
import { SILENT } from '../../../src/core/support/feedback.js';
import { Random } from '../../../src/core/support/random.js';
import { runLive } from '../../../src/run/live/live.js';
import { workspace } from '../../support/cli.js';

export const HOUR = 3_600_000;

export function inWorkspace() {
  const space = workspace();
  vi.stubEnv('WESCATTER_HOME', space.home);
  return space;
}

/** Pieces of 1 to `longest` bytes. With `stopping`, the pipe then stays open and is stopped. */
async function* cut(text, longest, stopping) {
  const [bytes, random] = [Buffer.from(text), new Random(longest, 'cuts')];
  for (let at = 0, size = 0; at < bytes.length; at += size) {
    size = 1 + random.below(longest);
    yield bytes.subarray(at, at + size);
  }
  if (!stopping) return;
  stopping.abort();
  await new Promise(() => {});
}

/** Runs `live` on a text, and gives its run with the notices and the lines that it printed. */
export async function live(text, { stream = {}, longest = 1e6, isStopped = false, ...request }) {
  const { folder } = inWorkspace();
  const [pieces, notices, stopping] = [[], [], new AbortController()];
  const pipe = {
    input: cut(text, longest, isStopped && stopping),
    write: async (bytes) => void pieces.push(bytes),
    report() {},
    stop: stopping.signal,
  };
  const common = {
    stream: { source: '-', ...stream },
    learner: { name: 'linear' },
    engine: { workers: 1 },
    out: folder,
  };
  const feedback = { ...SILENT, notice: (notice) => notices.push(notice) };
  const run = (await runLive({ ...common, ...request }, pipe, feedback))?.runs[0];
  return { ...run, run, notices, lines: parse(Buffer.concat(pieces), { columns: true }) };
}

export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** Orders in which new shops and a third outcome appear late. With `lag`, most labels come on later lines. */
export function changingOrders(seed, rows, lag = 0) {
  const random = new Random(seed, 'orders');
  const later = new Map();
  return Array.from({ length: rows }, (_, row) => {
    const shop = random.below(2 + Math.floor(row / 25));
    const amount = Math.round(1000 * random.normal()) / 100;
    const outcome = row > rows / 2 && shop % 3 === 2 ? 'disputed' : amount + shop > 2 ? 'paid' : 'refused';
    const order = {
      id: `o${row}`,
      at: new Date(Date.UTC(2024, 0, 1) + row * HOUR).toISOString(),
      shop: `s${shop}`,
      amount,
    };
    const isLate = lag > 0 && row >= 30 && random.below(4) > 0;
    const due = row + random.below(lag + 1);
    if (isLate) later.set(due, [...(later.get(due) ?? []), { id: order.id, outcome }]);
    return [isLate ? order : { ...order, outcome }, ...(later.get(row) ?? [])];
  }).flat();
}
