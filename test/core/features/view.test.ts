import { expect, test } from 'vitest';
import { boundedView, changesRows, hashedNames, viewFor, viewSchema } from '../../../src/core/features/view.js';
import { viewRows } from '../../../src/core/features/view-rows.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { numericSchema } from '../../../src/core/schema.js';
import { resolveOptions } from '../../../src/core/settings/options.js';
import { DICTIONARY_SIZE, hashedCell } from '../../../src/core/tokens.js';

const nominal = (name, count) => ({
  name,
  kind: 'nominal',
  categories: Array.from({ length: count }, (_, at) => `v${at}`),
});
const amount = { name: 'amount', kind: 'numeric', offset: 0 };
const schemaOf = (features, more) => ({ features, classes: ['a', 'b'], ...more });
const TEXT = { tokenColumns: [{ name: 'message', kind: 'text' }] };
const STANDARDISED = { view: 'standardised' };
const TOKENS = { takesTokens: () => true };
const tokensOf = (ends, hashes, values) => ({
  ends: Uint32Array.from(ends),
  hashes: Uint32Array.from(hashes),
  values: Float32Array.from(values),
});

test('a narrow file is used as it is', () => {
  expect(viewFor(schemaOf([amount, nominal('c', 900)]), STANDARDISED, {}, false)).toBeUndefined();
  expect(viewFor(schemaOf([amount, nominal('c', 9000)]), {}, {}, false)).toBeUndefined();
  expect(viewFor(schemaOf([amount]), TOKENS, {}, true)).toBeUndefined();
});

test('the widest columns are hashed, with one signed cell for each category', () => {
  const schema = schemaOf([nominal('user', 5000), amount, nominal('country', 20)]);
  const view = viewFor(schema, STANDARDISED, {}, false);
  expect(hashedNames(view, schema)).toEqual(['user']);
  expect(viewSchema(view, schema).features).toHaveLength(258);
  const rows = Float32Array.from({ length: 3 * 5000 }, (_, at) => [at / 3, 2.5, 7][at % 3]);
  const { features } = viewRows(view, schema, 5000, rows);
  const cells = Array.from({ length: 5000 }, (_, row) =>
    features
      .subarray(258 * row, 258 * (row + 1))
      .filter(Boolean)
      .join(),
  );
  expect(new Set(cells)).toEqual(new Set(['2.5,7,1', '2.5,7,-1']));
  expect(new Set([...features.keys()].filter((at) => features[at]).map((at) => at % 258)).size).toBe(258);
});

test('words are hashed by their low bits, and signed by their top bit', () => {
  const schema = schemaOf([], TEXT);
  const tokens = tokensOf([0, 3], [0x105, 0x80000005, 9], [2, 0.5, 1]);
  const { features } = viewRows(viewFor(schema, {}, {}, false), schema, 2, new Float32Array(0), tokens);
  expect([...features.entries()].filter(([, value]) => value)).toEqual([
    [261, 1.5],
    [265, 1],
  ]);
});

test('a learner of tokens gets a token for each nominal column, by its names, before the words', () => {
  const hashesFor = (categories, cells) => {
    const schema = schemaOf([amount, { name: 'c', kind: 'nominal', categories }], TEXT);
    const view = viewFor(schema, TOKENS, {}, false);
    const features = Float32Array.from(cells.flatMap((cell) => [1, cell]));
    const viewed = viewRows(view, schema, 3, features, tokensOf([1, 1, 2], [11, 12], [3, 4]));
    expect(viewed.features).toBe(features);
    expect(viewSchema(view, schema).categoryTokens).toBe(1);
    expect([[...viewed.tokens.ends], [...viewed.tokens.values]]).toEqual([
      [2, 3, 5],
      [1, 3, 0, 1, 4],
    ]);
    return [...viewed.tokens.hashes];
  };
  const hashes = hashesFor(['p', 'q'], [0, Number.NaN, 1]);
  expect(new Set(hashes).size).toBe(5);
  expect(hashesFor(['q', 'p'], [1, Number.NaN, 0])).toEqual(hashes);
});

test('categories past the bound share the last codes, and cost nothing before', () => {
  const view = boundedView(schemaOf([nominal('c', 3)]), STANDARDISED, {});
  expect(changesRows(view, schemaOf([nominal('c', 500)]))).toBe(false);
  const grown = schemaOf([nominal('c', DICTIONARY_SIZE)]);
  const codes = [2, 514, 515, 9000, hashedCell(77)];
  const { features } = viewRows(view, grown, 5, Float32Array.from(codes));
  expect(viewSchema(view, grown).features[0].categories).toHaveLength(515);
  expect([...features]).toEqual([2, 514, ...codes.slice(2).map((code) => 259 + (code % 256))]);
});

const WIDE = [
  schemaOf(
    Array.from({ length: 26 }, (_, at) => nominal(`c${at}`, at < 5 ? DICTIONARY_SIZE : 190)),
    TEXT,
  ),
  numericSchema(20_000, ['a', 'b']),
];

test.each(LEARNERS)('$name has a view of any stream that fits its memory', (definition) => {
  const options = resolveOptions(definition.name, definition.options);
  for (const schema of WIDE) {
    const view = viewFor(schema, definition, options, false);
    const bytes = definition.memory?.(view ? viewSchema(view, schema) : schema, options, {
      batchSize: 1000,
      partitions: 1,
    });
    expect(bytes ?? 0).toBeLessThanOrEqual(2 ** 31);
  }
});
