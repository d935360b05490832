import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { NO_LABEL } from '../../../core/schema.js';
import { whole } from '../../../core/support/wording.js';
import { writing } from '../../../system/files.js';
import { quoted } from '../../wording.js';
import type { PlacedBlock } from '../cells/block.js';
import { labelTimeFile, timeFile } from '../table.js';
import type { TableWriter } from '../writer.js';

/** Bounds the memory for rows without a label. Beyond it, the oldest is given up. */
const MOST_WAITING = 2 ** 22;
/** In milliseconds. A label is due just after the time of the row before its line, and so after all rows of that time. */
const MOMENT = 0.001;

function numbersIn(path: string): Float64Array | undefined {
  if (!existsSync(path)) return undefined;
  return new Float64Array(new Uint8Array(readFileSync(path)).buffer);
}

/**
 * Joins lines of an id and a label to their rows, as `live` does: a line labels the latest row with its id that has no
 * label yet, and that label is due where the line stands.
 */
export class LabelLines {
  private readonly waiting = new Map<string, number>();
  /** It moves on with the map. */
  private readonly oldest = this.waiting.keys();
  /** For each line that found its row: that row, its label, and the number of rows before the line. */
  private readonly joined: number[] = [];
  private strays = 0;
  private firstStray = '';

  get any(): boolean {
    return this.joined.length + this.strays > 0;
  }

  /** Takes a block whose first row is row `start` of the table. */
  add(
    { ids = [], labelLines = [] }: PlacedBlock,
    labels: Int16Array,
    start: number,
    numberOf: (name: string) => number,
  ): void {
    let row = 0;
    const passRowsBefore = (end: number): void => {
      for (; row < end; row++) if (labels[row] === NO_LABEL && ids[row]) this.wait(ids[row], start + row);
    };
    for (const { before, id, name } of labelLines) {
      passRowsBefore(before);
      const labelled = this.waiting.get(id);
      if (labelled !== undefined) this.joined.push(labelled, numberOf(name), start + before);
      else if (this.strays++ === 0) this.firstStray = id;
      this.waiting.delete(id);
    }
    passRowsBefore(labels.length);
  }

  /** Writes the labels and their times into the table, whose own times must be complete. Returns the notices. */
  finish(writer: TableWriter, source: string): string[] {
    if (this.joined.length > 0) this.store(writer);
    if (this.strays === 0) return [];
    const lines = this.strays === 1 ? '1 label line' : `${whole(this.strays)} label lines`;
    return [
      `Left out ${lines} of ${source} for which no earlier row waits, such as the one for ${quoted(this.firstStray)}.`,
    ];
  }

  private wait(id: string, row: number): void {
    if (this.waiting.size === MOST_WAITING) this.waiting.delete(this.oldest.next().value as string);
    this.waiting.set(id, row);
  }

  /** Without times, a label time counts the rows that came before the label. */
  private store(writer: TableWriter): void {
    const labels = writer.readLabels(0, writer.rows);
    const times = numbersIn(timeFile(writer));
    const ownTime = (row: number): number =>
      labels[row] === NO_LABEL ? Number.POSITIVE_INFINITY : (times?.[row] ?? row);
    const due = numbersIn(labelTimeFile(writer)) ?? Float64Array.from(labels, (_, row) => ownTime(row));
    for (let at = 0; at < this.joined.length; at += 3) {
      const [row, label, before] = this.joined.slice(at, at + 3);
      labels[row] = label;
      due[row] = times ? Math.max(times[row], times[before - 1]) + MOMENT : before;
    }
    writer.writeLabels(labels, 0);
    writing(labelTimeFile(writer), () => writeFileSync(labelTimeFile(writer), due));
  }
}
