// The feature stage: the one place where rows become a learner's inputs. A learner's definition names its kind of view,
// and this file chooses a view of that kind whose width is bounded. It reads no labels.
import { categoryCounts, type Feature, type Schema } from '../schema.js';
import type { OptionValues } from '../settings/options.js';
import { sum } from '../support/arrays.js';
import type { Task } from '../task.js';
import { DICTIONARY_SIZE } from '../tokens.js';
import { momentsTask } from './scaler.js';

interface ViewKind {
  /** The tasks that the stage maps over a batch. */
  tasks: readonly Task<never, unknown>[];
  /** With more categories in all, the widest columns are hashed. */
  mostCategories: number;
  /** The further categories, in all, that a growing stream may bring before they share inputs. */
  room: number;
}

export const VIEWS = {
  /** Numbers and category codes, with NaN where one is missing. */
  columns: { tasks: [], mostCategories: Number.POSITIVE_INFINITY, room: 4096 },
  /** Columns, for a program that makes each category an input of its own. */
  'one-hot': { tasks: [], mostCategories: 4096, room: 2048 },
  /** Numbers scaled and clipped, and categories one-hot, by `StandardisedView`. Its learners cost the square of that. */
  standardised: { tasks: [momentsTask], mostCategories: 1024, room: 512 },
} satisfies Record<string, ViewKind>;

export type ViewName = keyof typeof VIEWS;

/** WebAssembly addresses 4 GB, and half of that leaves room for a batch and for copies. */
export const LEARNER_BYTES_LIMIT = 2 * 2 ** 30;
/** The hashed columns of a view, unless the learner's memory allows fewer. Both are powers of two. */
const HASHED_WIDTH = 256;
const LEAST_HASHED_WIDTH = 16;
/** Every nominal column has room for at least this many further categories. */
const LEAST_ROOM = 16;

export interface Load {
  batchSize: number;
  partitions: number;
}

/** The part of a learner's definition that decides its view. */
export interface ViewRequest<Options = OptionValues> {
  /** Default: columns. */
  view?: ViewName;
  /** Whether it wants `batch.tokens()`. Words, sparse cells and ids are then not hashed into columns. */
  takesTokens?(options: Options): boolean;
  /** It takes tokens, and still wants words and sparse cells as hashed columns too. */
  wantsHashedColumns?: boolean;
  /** The most bytes that it may need, where that grows faster than a batch does. Checked before it is created. */
  memory?(schema: Schema, options: Options, load: Load): number;
}

/** How a source's rows become a learner's. Plain data, which plans and models store. */
export interface RowView {
  /** The source's columns that are kept, in order. */
  columns: number[];
  /**
   * For each of them, the most categories that the learner gets, or 0 if it is numeric. Any further category shares the
   * code of one of the last `sharedCodes`.
   */
  limits: number[];
  sharedCodes: number[];
  /** The other columns, and the source's tokens, are hashed with signs into this many numeric columns. It may be 0. */
  width: number;
  givesTokens: boolean;
}

function isNominal(feature: Feature): boolean {
  return feature.kind === 'nominal';
}

function viewOf(schema: Schema, request: ViewRequest, columns: number[], width: number, givesTokens: boolean): RowView {
  const counts = categoryCounts(schema);
  const nominal = columns.filter((column) => isNominal(schema.features[column]));
  const room = Math.max(LEAST_ROOM, Math.floor(VIEWS[request.view ?? 'columns'].room / nominal.length));
  const perNominal = (value: (column: number) => number): number[] =>
    columns.map((column) => (isNominal(schema.features[column]) ? value(column) : 0));
  const limits = perNominal((column) => Math.min(DICTIONARY_SIZE, counts[column] + room));
  return { columns, limits, sharedCodes: perNominal(() => room >> 1), width, givesTokens };
}

/** The numeric columns, and the narrowest nominal ones that have at most `categories` together. */
function narrowColumns(schema: Schema, categories: number): number[] {
  const counts = categoryCounts(schema);
  let total = 0;
  const kept = [...counts.keys()]
    .sort((a, b) => counts[a] - counts[b])
    .filter((column) => {
      total += counts[column];
      return total <= categories && counts[column] < DICTIONARY_SIZE;
    });
  return kept.sort((a, b) => a - b);
}

/** The views that a learner could have, from the one that loses least to the narrowest. */
function* candidateViews(schema: Schema, request: ViewRequest, givesTokens: boolean): Generator<RowView> {
  const { mostCategories } = VIEWS[request.view ?? 'columns'];
  const all = [...schema.features.keys()];
  const hashesTokens = Boolean(schema.tokenColumns?.length) && (!givesTokens || request.wantsHashedColumns);
  const keeping = (columns: number[], width: number): RowView => {
    const isHashed = hashesTokens || (!givesTokens && columns.length < all.length);
    return viewOf(schema, request, columns, isHashed ? width : 0, givesTokens);
  };
  if (sum(categoryCounts(schema)) <= mostCategories) {
    yield keeping(givesTokens ? all : narrowColumns(schema, mostCategories), HASHED_WIDTH);
  }
  for (let width = HASHED_WIDTH; width >= LEAST_HASHED_WIDTH; width /= 2)
    yield keeping(narrowColumns(schema, width), width);
  for (let width = HASHED_WIDTH; width >= LEAST_HASHED_WIDTH; width /= 2)
    yield viewOf(schema, request, [], width, givesTokens);
}

/** The view that keeps every column as it is and hashes nothing. It only bounds the categories that are yet to come. */
export function boundedView(schema: Schema, request: ViewRequest, options: OptionValues): RowView {
  return viewOf(schema, request, [...schema.features.keys()], 0, request.takesTokens?.(options) ?? false);
}

/** Whether the view's rows differ from the source's, or have tokens, while the source has this schema. */
export function changesRows(view: RowView, schema: Schema): boolean {
  return changesColumns(view, schema) || hasTokens(view, schema);
}

export function changesColumns({ columns, limits, width }: RowView, schema: Schema): boolean {
  if (width > 0 || columns.length < schema.features.length) return true;
  return schema.features.some((feature, at) => feature.kind === 'nominal' && feature.categories.length >= limits[at]);
}

export function hasTokens({ givesTokens }: RowView, { features, tokenColumns }: Schema): boolean {
  return givesTokens && (Boolean(tokenColumns?.length) || features.some(isNominal));
}

/**
 * The widest view of a source that fits the learner, if one does. It is undefined where the rows are used as
 * they are. A stream that `isEndless` may bring any number of further categories.
 */
export function viewFor(
  schema: Schema,
  request: ViewRequest,
  options: OptionValues,
  isEndless: boolean,
  load: Load = { batchSize: 1000, partitions: 1 },
): RowView | undefined {
  const fits = (view: RowView): boolean =>
    (request.memory?.(viewSchema(view, schema), options, load) ?? 0) <= LEARNER_BYTES_LIMIT;
  const views = [...candidateViews(schema, request, request.takesTokens?.(options) ?? false)];
  const view = views.find(fits) ?? views[0];
  return changesRows(view, schema) || (isEndless && schema.features.some(isNominal)) ? view : undefined;
}

/** The schema that the learner has: the kept columns, then the hashed ones. */
export function viewSchema(view: RowView, schema: Schema): Schema {
  const features = view.columns.map((column, at): Feature => {
    const feature = schema.features[column];
    const isCut = feature.kind === 'nominal' && feature.categories.length > view.limits[at];
    return isCut ? { ...feature, categories: feature.categories.slice(0, view.limits[at]) } : feature;
  });
  for (let at = 1; at <= view.width; at++) features.push({ name: `hashed ${at}`, kind: 'numeric', offset: 0 });
  const viewed = { features, classes: schema.classes, ...(view.width > 0 && { hashedColumns: view.width }) };
  return hasTokens(view, schema) ? { ...viewed, categoryTokens: schema.features.filter(isNominal).length } : viewed;
}

/** The names of the source's columns that the view hashes. */
export function hashedNames({ columns, width }: RowView, { features, tokenColumns = [] }: Schema): string[] {
  if (width === 0) return [];
  const kept = new Set(columns);
  return [...features.filter((_, column) => !kept.has(column)), ...tokenColumns].map(({ name }) => name);
}
