/** `--label-deadline`, for streams in which only one class announces itself, as clicks and chargebacks do. */
import { NO_LABEL } from '../../core/schema.js';
import { deadlineOf } from '../../core/settings/stream.js';
import { indices } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { quoted } from '../wording.js';
import { classesOf, silentClass } from './classes.js';
import type { Reading, ReadOptions } from './reading.js';
import { blocksInOrder } from './select.js';
import { readAll, readLabels, readLabelTimes, readTimes } from './table.js';
import { writeTable } from './writer.js';

const counted = (rows: number): string => (rows === 1 ? '1 row' : `${whole(rows)} rows`);

/**
 * Makes every label due by the deadline. A row without a label gets the negative class, and so does one whose label came
 * too late, since nothing else was known at the deadline. Rows whose deadline lies past the end of the stream are still
 * open. If the negative class is never written they all go without a label, or only their positives would be scored.
 */
export async function withDeadline(source: string, reading: Reading, options: ReadOptions): Promise<Reading> {
  const { table } = reading;
  const wait = deadlineOf(options) as number;
  const [times, labels] = [readAll(readTimes(table), table), readAll(readLabels(table), table)];
  const due = table.has?.labelTime ? readAll(readLabelTimes(table), table) : times.slice();
  const announced = table.schema.classes.map(() => 0);
  let end = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < table.rows; row++) {
    if (labels[row] !== NO_LABEL && due[row] <= times[row] + wait) announced[labels[row]]++;
    end = Math.max(end, times[row], Number.isFinite(due[row]) && !reading.limited ? due[row] : times[row]);
  }
  const name = silentClass(table.schema.classes, options, announced);
  const hasBlanks = table.labelledRows < table.rows;
  if (name === undefined && hasBlanks) {
    throw new UserError(
      `--label-deadline needs the class of the rows of ${source} that have no label.`,
      'add --negative with a name for that class, such as --negative none',
    );
  }
  const { known } = options;
  const { classes, classOf } = classesOf(source, table.schema.classes, {
    known,
    classes: name === undefined ? [] : [name],
  });
  const negative = name === undefined ? NO_LABEL : classes.indexOf(name);
  const isOneSided = hasBlanks && !labels.some((label) => classOf[label] === negative);
  const counts = { silent: 0, late: 0, open: 0 };
  for (let row = 0; row < table.rows; row++) {
    const deadline = times[row] + wait;
    let label = classOf[labels[row]] ?? NO_LABEL;
    if (deadline > end && (isOneSided || label === NO_LABEL)) {
      counts.open++;
      label = NO_LABEL;
      due[row] = Number.POSITIVE_INFINITY;
    } else if (label === NO_LABEL) {
      counts.silent++;
      label = negative;
      due[row] = deadline;
    } else if (due[row] > deadline) {
      const isLate = Number.isFinite(due[row]) && label !== negative;
      if (isLate) counts.late++;
      if (isLate && negative !== NO_LABEL) label = negative;
      due[row] = deadline;
    }
    labels[row] = label;
  }
  if (counts.open === table.rows) {
    throw new UserError(
      `${source} ends before any row reaches its deadline of ${options.labelDeadline}, so no label is settled.`,
      'a shorter --label-deadline, or a longer stream',
    );
  }
  const blocks = blocksInOrder(table, indices(table.rows), { labels, labelTimes: due });
  const settled = await writeTable({ ...table, schema: { ...table.schema, classes } }, blocks);
  return { ...reading, table: settled, notices: [...reading.notices, ...noticesOf(counts, name)] };
}

function noticesOf({ silent, late, open }: Record<string, number>, negative: string | undefined): string[] {
  const lateLabels = `The label of ${counted(late)} came after the deadline`;
  const notices = [
    silent > 0 && `The class is ${quoted(negative ?? '')} for ${counted(silent)} with no label by the deadline.`,
    late > 0 && negative !== undefined && `${lateLabels}, and counts as ${quoted(negative)}.`,
    late > 0 &&
      negative === undefined &&
      `${lateLabels}, and is learned then. If silence means a class, add --negative.`,
    open > 0 &&
      `The deadline of ${counted(open)} lies past the end of the stream, so they are neither scored nor learned.`,
  ];
  return notices.filter((notice) => notice !== false);
}
