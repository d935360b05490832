/** A stored value is the source's value minus `offset`, so that large numbers keep their differences in float32. */
export interface NumericFeature {
  name: string;
  kind: 'numeric';
  offset: number;
}

/** A stored value is an index into `categories`. */
export interface NominalFeature {
  name: string;
  kind: 'nominal';
  categories: string[];
}

export type Feature = NumericFeature | NominalFeature;

/** A column of words, or the cells of sparse rows. */
export interface TokenColumn {
  name: string;
  kind: 'text' | 'sparse';
}

/** What a learner knows of a stream beforehand. A row has one float32 per feature, NaN where it is missing. */
export interface Schema {
  features: Feature[];
  /** Ordered by name. A label is an index into this list. */
  classes: string[];
  /** Of a source: the columns that are stored as tokens, and are not among the features. */
  tokenColumns?: TokenColumn[];
  /** Of a learner that takes tokens: how many of each row's first tokens stand for nominal columns. */
  categoryTokens?: number;
  /** Of a learner: how many of its last features are hashed columns. */
  hashedColumns?: number;
}

/** Stands for "none" in an array with one label per row. */
export const NO_LABEL = -1;

/** The number of inputs once nominal features are one-hot. */
export function oneHotWidth(schema: Schema): number {
  return schema.features.reduce(
    (sum, feature) => sum + (feature.kind === 'nominal' ? feature.categories.length : 1),
    0,
  );
}

/** A schema of plain numeric features named x1, x2 and so on. */
export function numericSchema(features: number, classes: string[]): Schema {
  return {
    features: Array.from({ length: features }, (_, at) => ({ name: `x${at + 1}`, kind: 'numeric', offset: 0 })),
    classes,
  };
}

/** Per feature, its number of categories, or 0 if it is numeric. */
export function categoryCounts({ features }: Schema): Int32Array {
  return Int32Array.from(features, (feature) => (feature.kind === 'nominal' ? feature.categories.length : 0));
}

export function numericColumns({ features }: Schema): number[] {
  return [...features.keys()].filter((column) => features[column].kind === 'numeric');
}

/** How much of a growing schema is known. Plain data. */
export interface SchemaSize {
  /** Per feature; 0 for a numeric one. */
  categories: number[];
  classes: number;
}

export function sizeOf(schema: Schema): SchemaSize {
  return { categories: [...categoryCounts(schema)], classes: schema.classes.length };
}

/** The schema as it was when it had this size. Whatever has not grown since is the same object. */
export function schemaOfSize(schema: Schema, size: SchemaSize): Schema {
  const features = schema.features.map((feature, at) =>
    feature.kind === 'nominal' && feature.categories.length > size.categories[at]
      ? { ...feature, categories: feature.categories.slice(0, size.categories[at]) }
      : feature,
  );
  const isWhole = size.classes === schema.classes.length && features.every((one, at) => one === schema.features[at]);
  return isWhole ? schema : { ...schema, features, classes: schema.classes.slice(0, size.classes) };
}
