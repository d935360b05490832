/** The memory of a learner's processes, as Linux tells it. Elsewhere only a program's own report is known. */
import { readdirSync, readFileSync } from 'node:fs';
import { sum } from '../core/support/arrays.js';

const SAMPLE_MS = 200;

/** A process may end at any moment, and its files go with it. */
function unlessEnded<T>(read: () => T, ended: T): T {
  try {
    return read();
  } catch {
    return ended;
  }
}

function textOf(path: string): string {
  return unlessEnded(() => readFileSync(`/proc/${path}`, 'latin1'), '');
}

function bytesIn(path: string, field: RegExp): number {
  return 1024 * Number(field.exec(textOf(path))?.[1] ?? 0);
}

function withDescendants(id: string): string[] {
  const threads = unlessEnded(() => readdirSync(`/proc/${id}/task`), []);
  const children = threads.flatMap((thread) => textOf(`${id}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [id, ...children.flatMap(withDescendants)];
}

/**
 * Watches a process and its descendants. The system keeps the exact peak of each. Their sum is sampled, and counts a page
 * that they share once, so that a pool of forked workers is not charged many times for one model.
 */
export class PeakMemory {
  private bytes = 0;
  private readonly timer = setInterval(() => this.measure(), SAMPLE_MS).unref();

  constructor(private readonly id: number | undefined) {}

  /** The peak so far, or 0 if it is not known. */
  measure(): number {
    if (process.platform !== 'linux' || this.id === undefined) return 0;
    const ids = withDescendants(String(this.id));
    const peaks = ids.map((id) => bytesIn(`${id}/status`, /^VmHWM:\s*(\d+)/m));
    const shares = ids.length > 1 ? ids.map((id) => bytesIn(`${id}/smaps_rollup`, /^Pss:\s*(\d+)/m)) : [];
    this.bytes = Math.max(this.bytes, ...peaks, sum(shares));
    return this.bytes;
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
