import { chalkStderr } from 'chalk';
import type { Feedback, Progress } from '../core/support/feedback.js';
import { printable } from '../core/support/terminal.js';

/** Without a terminal, a line of progress is printed this often. */
const PLAIN_EVERY_MS = 10_000;

/** The notices that the user has seen, which a summary need not repeat. */
export const noticesShown = new Set<string>();

type Unit = Parameters<Feedback['progress']>[2];

function amount(count: number, unit: Unit): string {
  if (unit === 'bytes') return `${(count / 1e6).toFixed(1)} MB`;
  return `${count.toLocaleString('en-US', { maximumFractionDigits: count < 10 ? 1 : 0 })} ${unit}`;
}

/** Such as "20,000 of 80,000 rows, 10,000 rows/s, 6 s left". */
export function progressText(done: number, total: number | undefined, unit: Unit, seconds: number): string {
  const rate = done / Math.max(seconds, 0.001);
  const left = total !== undefined && rate > 0 ? `, ${Math.ceil(Math.max(0, total - done) / rate)} s left` : '';
  const finished = amount(done, unit);
  const reached = total === undefined ? finished : `${finished.split(' ')[0]} of ${amount(total, unit)}`;
  return `${reached}, ${amount(rate, unit)}/s${left}`;
}

function plainProgress(title: string, describe: (done: number) => string): Progress {
  let due = performance.now() + PLAIN_EVERY_MS;
  return {
    update(done) {
      if (performance.now() < due) return;
      due = performance.now() + PLAIN_EVERY_MS;
      process.stderr.write(`${title}: ${describe(done)}\n`);
    },
    finish() {},
  };
}

/** Notices and progress on standard error: a bar on a terminal, plain lines elsewhere. */
export async function terminalFeedback(): Promise<Feedback> {
  const bars = process.stderr.isTTY ? (await import('cli-progress')).default : undefined;
  const label = bars && !process.env.NO_COLOR ? chalkStderr.yellow('Note:') : 'Note:';
  return {
    notice(text) {
      noticesShown.add(text);
      process.stderr.write(`${bars ? '\r\x1b[K' : ''}${label} ${printable(text)}\n`);
    },
    progress(name, total, unit) {
      const title = printable(name);
      const started = performance.now();
      const describe = (done: number): string => progressText(done, total, unit, (performance.now() - started) / 1000);
      if (!bars) return plainProgress(title, describe);
      const format = `{title} ${total === undefined ? '' : '[{bar}] '}{text}`;
      const bar = new bars.SingleBar(
        { format, barsize: 16, clearOnComplete: true, linewrap: true },
        bars.Presets.legacy,
      );
      bar.start(total ?? 1, 0, { title, text: '' });
      return { update: (done) => bar.update(done, { text: describe(done) }), finish: () => bar.stop() };
    },
  };
}
