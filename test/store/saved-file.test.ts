import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSaved } from '../../src/store/saved-file.js';
import { scratchFolder } from '../support/cli.js';

test.each([
  ['x,y\n', /is not a wescatter model/],
  ['wescatter model 2 abc\n', /no model is larger than 2 GB/],
])('a file of 3 GB that starts with %j is refused unread', (start, message) => {
  const path = join(scratchFolder(), 'large');
  writeFileSync(path, start);
  truncateSync(path, 3e9);
  expect(() => readSaved(path, 'model')).toThrow(message);
});

test('a folder is no model', () => {
  expect(() => readSaved(scratchFolder(), 'model')).toThrow(/is a folder, not a model/);
});
