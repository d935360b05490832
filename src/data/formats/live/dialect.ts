/** How the lines of a live stream are matched to its columns as they change. */
import { ROLE } from '../../../kernels/reading/scanner.js';
import type { Layout } from '../../table/cells/block.js';
import { isNumeric, nameIn } from '../../table/cells/cells.js';
import { distinctNames, nameFinder } from '../../table/columns/names.js';
import { listed } from '../../wording.js';
import { detectDelimiter, rowsOf } from '../text/delimited/dialect.js';
import { namesIn } from '../text/delimited/other-lines.js';
import { fits } from '../text/delimited/records.js';
import { isJsonLines } from '../text/json-lines/describe.js';
import type { DelimitedSyntax, Syntax } from '../text/parsing/syntax.js';

export interface Dialect {
  /** As the last header, or else the start of the stream, says. */
  syntax: Syntax;
  /** While the rows are longer than that: the column of each of their fields, or -1. */
  longer?: number[];
}

export interface Change {
  dialect: Dialect;
  notices: string[];
  /** Replaces it for the next row alone. */
  trial?: Dialect;
}

const LONGER_NOTICE =
  'Some rows have more fields than the first ones. The new fields are left out, and are taken to stand at the end or just ' +
  'before the label; if they do not, send a header line. The first such row may only have a stray delimiter, so it is ' +
  'predicted and counts as unlabelled.';

export function syntaxOf({ syntax, longer }: Dialect): Syntax {
  return longer && syntax.format === 'delimited' ? { ...syntax, fields: longer } : syntax;
}

const fieldsOf = ({ fields }: DelimitedSyntax, { names }: Layout): number[] => fields ?? [...names.keys()];

/** A header's fields are matched to the columns by name. */
export function afterHeader(header: string[], delimiter: string, { names, roles }: Layout): Change {
  const headings = distinctNames(namesIn(header));
  const find = nameFinder(headings);
  const fields = headings.map(() => -1);
  for (const [column, name] of names.entries()) {
    const field = find(name);
    if (field !== undefined && (fields[field] < 0 || headings[field] === name)) fields[field] = column;
  }
  const added = headings.filter((_, field) => fields[field] < 0);
  const lacking = names.filter((_, column) => roles[column] !== ROLE.skip && !fields.includes(column));
  const isPlain = fields.length === names.length && fields.every((column, field) => column === field);
  const notices: string[] = [];
  if (added.length > 0)
    notices.push(`Left out ${listed(added)}, which a later header adds. A running model keeps its columns.`);
  if (lacking.length > 0)
    notices.push(`A later header lacks ${listed(lacking)}, which is missing in the rows below it.`);
  return { dialect: { syntax: { format: 'delimited', delimiter, header, ...(!isPlain && { fields }) } }, notices };
}

/**
 * What a row with the wrong number of fields shows, if it is not simply bad. The new fields of a longer row stand at its
 * end or just before its label. The label is whichever of the two possible fields holds a class. The first longer row
 * is read without its label, as its values may have been shifted by a stray delimiter.
 */
export function afterRaggedRow(
  cells: string[],
  { syntax, longer }: Dialect,
  layout: Layout,
  isClass: (name: string) => boolean,
): Change | undefined {
  if (syntax.format !== 'delimited') return undefined;
  const usual = fieldsOf(syntax, layout);
  if (fits(cells, usual.length)) return longer && { dialect: { syntax }, notices: [] };
  if (cells.length < usual.length) return undefined;
  const added: number[] = new Array(cells.length - usual.length).fill(-1);
  const atEnd = [...usual, ...added];
  const label = usual.findIndex((column) => layout.roles[column] === ROLE.label);
  if (label < 0) return { dialect: { syntax, longer: atEnd }, notices: [LONGER_NOTICE] };
  const trial = { syntax, longer: atEnd.with(label, -1) };
  const [stays, moves] = [label, label + added.length].map((field) => isClass(nameIn(cells[field], layout.numbers)));
  if (label > 0 && stays === moves) return { dialect: { syntax }, trial, notices: [LONGER_NOTICE] };
  const fields = label === 0 || stays ? atEnd : usual.toSpliced(label, 0, ...added);
  return { dialect: { syntax, longer: fields }, trial, notices: [LONGER_NOTICE] };
}

/**
 * The rows after a restart may come from another program: as JSON Lines, under a header with another delimiter or few
 * of the columns, or without their label. Undefined if the first `line` shows nothing of the kind.
 */
export function afterRestart(line: string, { syntax }: Dialect, layout: Layout): Change | undefined {
  const { names, roles, texts } = layout;
  if (syntax.format !== 'delimited' && syntax.format !== 'json-lines') return undefined;
  if (isJsonLines(line)) {
    return syntax.format === 'json-lines'
      ? undefined
      : { dialect: { syntax: { format: 'json-lines', keys: names } }, notices: [] };
  }
  const find = nameFinder(names);
  const isFeature = (cell: string): boolean =>
    texts.has(find(cell) ?? -1) || [ROLE.number, ROLE.word].some((role) => role === roles[find(cell) ?? -1]);
  const usual = syntax.format === 'delimited' ? [syntax.delimiter] : [];
  for (const delimiter of [...usual, detectDelimiter(line)]) {
    const [{ cells }] = rowsOf(line, delimiter);
    const known = namesIn(cells).filter((cell) => find(cell) !== undefined);
    if (2 * known.length > namesIn(cells).length && known.some(isFeature) && !known.every(isNumeric)) {
      return afterHeader(cells, delimiter, layout);
    }
  }
  if (syntax.format !== 'delimited' || syntax.header) return undefined;
  const fields = [...names.keys()].filter((column) => roles[column] !== ROLE.label);
  const { length } = rowsOf(line, syntax.delimiter)[0].cells;
  if (length === names.length && syntax.fields)
    return { dialect: { syntax: { ...syntax, fields: undefined } }, notices: [] };
  const lacksLabel =
    length === names.length - 1 && length === fields.length && (length > 2 || layout.extras.id === undefined);
  return lacksLabel ? { dialect: { syntax: { ...syntax, fields } }, notices: [] } : undefined;
}
