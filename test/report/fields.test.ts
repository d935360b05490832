import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { resultSchema } from '../../src/core/result/schema.js';

/** A stream's `request` holds reading options, which the page on data describes. */
function fieldNames({ properties = {}, items = undefined }) {
  const nested = Object.entries(properties).flatMap(([name, field]) =>
    name === 'request' ? [name] : [name, ...fieldNames(field)],
  );
  return items ? fieldNames(items) : nested;
}

test('the page on results names every field of a result', () => {
  const fields = fieldNames(z.toJSONSchema(resultSchema, { unrepresentable: 'any' }));
  const page = readFileSync('docs/guide/result-format.md', 'utf8');
  const named = new Set([...page.matchAll(/`([\w.]+)`/g)].flatMap(([, path]) => path.split('.')));
  expect(fields).toEqual(expect.arrayContaining(['falseAlarms', 'candidates', 'delayRows']));
  expect(fields.filter((field) => !named.has(field))).toEqual([]);
});
