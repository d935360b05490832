import { type FileMetaData, parquetSchema, type SchemaTree } from 'hyparquet';
import type { Declaration } from '../../table/columns/row-source.js';

/** What pandas records of a data frame. An index that only counts the rows is an object, and has no column. */
interface PandasMetadata {
  index_columns?: unknown[];
  columns?: { field_name?: string; pandas_type?: string; numpy_type?: string }[];
}

const DATES = /^(DATE|TIMESTAMP)/;
const UNUSABLE = /^(JSON|BSON|INTERVAL|GEOMETRY|GEOGRAPHY|NULL|UNKNOWN|VARIANT)$/;
const NUMBERS_IN_BYTES = /^(DECIMAL|FLOAT16)$/;

function declaredType({ element, children }: SchemaTree): Declaration {
  const annotation = element.logical_type?.type ?? element.converted_type ?? '';
  if (children.length > 0 || element.repetition_type === 'REPEATED' || UNUSABLE.test(annotation)) return 'unusable';
  if (element.type === 'INT96' || DATES.test(annotation)) return 'dates';
  if (annotation.startsWith('TIME')) return 'duration';
  if (element.type === 'BOOLEAN') return 'nominal';
  if (NUMBERS_IN_BYTES.test(annotation)) return 'numeric';
  if (element.type === 'FIXED_LEN_BYTE_ARRAY') return annotation === 'UUID' ? 'text' : 'unusable';
  return element.type === 'BYTE_ARRAY' ? 'text' : 'numeric';
}

/** The names of the columns that pandas marks as its index, as categories and as lengths of time. */
function pandasColumns({
  key_value_metadata: entries,
}: FileMetaData): Record<'index' | 'categorical' | 'durations', Set<unknown>> {
  try {
    const notes: PandasMetadata = JSON.parse(entries?.find(({ key }) => key === 'pandas')?.value ?? '{}');
    const categorical = notes.columns?.filter((column) => column.pandas_type === 'categorical');
    const durations = notes.columns?.filter((column) => /^(timedelta|period)/.test(column.numpy_type ?? ''));
    return {
      index: new Set(notes.index_columns),
      categorical: new Set(categorical?.map((column) => column.field_name)),
      durations: new Set(durations?.map((column) => column.field_name)),
    };
  } catch {
    return { index: new Set(), categorical: new Set(), durations: new Set() };
  }
}

/** Whether the file marks any column as text. If so, its other columns of bytes are really binary. */
function marksText({ schema }: FileMetaData): boolean {
  return schema.some((element) => element.logical_type?.type === 'STRING' || element.converted_type === 'UTF8');
}

/** What a file declares of each of its columns, by name and in their order. */
export function declarationsOf(metadata: FileMetaData): Map<string, Declaration> {
  const { index, categorical, durations } = pandasColumns(metadata);
  const binary = marksText(metadata) ? bytesColumns(metadata) : [];
  return new Map(
    parquetSchema(metadata).children.map((field): [string, Declaration] => {
      const [{ name }, type] = [field.element, declaredType(field)];
      if (type === 'unusable' || type === 'dates') return [name, type];
      if (index.has(name) || /^__index_level_\d+__$/.test(name)) return [name, 'index'];
      if (binary.includes(name)) return [name, 'unusable'];
      if (durations.has(name)) return [name, 'duration'];
      return [name, categorical.has(name) ? 'nominal' : type];
    }),
  );
}

/** The columns of bytes that are not declared as text. Older programs write their text so. */
export function bytesColumns(metadata: FileMetaData): string[] {
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  return elements
    .filter((element) => element.type === 'BYTE_ARRAY' && !element.logical_type && !element.converted_type)
    .map(({ name }) => name);
}
