import { anyText, duration, trueOrFalse, type ValueType, wholeNumber } from './values.js';

/** The one declaration of an option of a stream. Its flag, its config key and its place in a result are derived from it. */
export interface StreamOption {
  help: string;
  /** What stands for the value in `--help`. */
  placeholder?: string;
  type: ValueType<string | number | boolean>;
  /** It takes several values. Its flag may be repeated, and with `commas` one flag may also hold a list. */
  list?: 'commas' | 'repeated';
  /** It does not change which rows are read, only how they are scored or shown. */
  affects?: 'scores' | 'display';
  /** A saved model passes it on: to every use, or only to further training. */
  inModel?: 'always' | 'training';
}

const column = { placeholder: 'COL', type: anyText } as const;
const columns = { placeholder: 'COLS', type: anyText, list: 'commas' } as const;
const texts = { placeholder: 'TEXT', type: anyText, list: 'repeated', inModel: 'always' } as const;
const label = { placeholder: 'LABEL', type: anyText, inModel: 'always' } as const;

/** It stays text, so that a result and a config show it as it was typed. */
const period: ValueType<string> = {
  expects: duration(1).expects,
  parse: (text) => (duration(1).parse(text) === undefined ? undefined : text.trim()),
};

/** Every option of a stream. */
export const STREAM_TABLE = {
  target: { ...column, help: 'Label column: a name, a number, first or last (default: detected)' },
  labelsFrom: {
    placeholder: 'FILE',
    type: anyText,
    help: 'File with the labels: id,label with --id, and otherwise one for each row',
  },
  classes: { placeholder: 'LABELS', type: anyText, list: 'commas', help: 'Classes that may not have appeared yet' },
  ignore: { ...columns, help: 'Columns to leave out' },
  nominal: { ...columns, help: 'Columns to read as categories' },
  numeric: { ...columns, help: 'Columns to keep as numbers, whatever was detected' },
  text: { ...columns, help: 'Columns to read as words, whatever was detected' },
  missing: { ...texts, help: 'Text that stands for a missing value' },
  keep: { ...texts, help: 'Text such as NA that is a real value here, and not a missing one' },
  unlabelled: { ...texts, help: 'Label that stands for "no label"' },
  negative: { ...label, help: 'Make two classes: this label, and all the others' },
  positive: {
    ...label,
    affects: 'scores',
    help: 'The class that precision, recall, F1, the AUCs and --threshold are about',
  },
  time: { ...column, inModel: 'training', help: 'Column with the time of each row, or two as in day,clock' },
  timeFormat: {
    placeholder: 'FORMAT',
    type: anyText,
    inModel: 'training',
    help: 'How times are written: luxon tokens such as "MM/dd/yyyy HH:mm", excel or seconds',
  },
  sort: { type: trueOrFalse, help: 'Order the rows by --time, keeping the order of ties' },
  labelTime: {
    ...column,
    inModel: 'training',
    help: 'Column with the time at which each label came; empty means never',
  },
  labelDeadline: {
    placeholder: 'TIME',
    type: period,
    inModel: 'training',
    help: 'A label that has not come this long after its row, such as 7d, is due then',
  },
  id: { ...column, inModel: 'training', help: 'Column that names each row in predictions' },
  drifts: {
    placeholder: 'ROWS',
    type: wholeNumber(0),
    list: 'commas',
    affects: 'scores',
    help: 'Where the concept is known to change, as the number of rows before each change',
  },
  header: { type: trueOrFalse, help: 'Whether the file has a header (default: detected)' },
  delimiter: { placeholder: 'TEXT', type: anyText, help: 'Field separator (default: detected)' },
  encoding: { placeholder: 'NAME', type: anyText, help: 'Text encoding (default: utf-8)' },
  limit: { placeholder: 'ROWS', type: wholeNumber(1), help: 'Read only the first rows' },
  shuffle: { type: trueOrFalse, help: "Shuffle the rows (default: the dataset's own order)" },
  alias: { placeholder: 'NAME', type: anyText, affects: 'display', help: "The stream's name in tables and charts" },
} as const satisfies Record<string, StreamOption>;
