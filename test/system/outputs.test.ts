import { linkSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MODEL, Outputs, PREDICTIONS } from '../../src/system/outputs.js';
import { scratchFolder } from '../support/cli.js';

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return (name = '') => join(folder, name);
}

test('no name of an input may be written, even by force', () => {
  const at = folderWith({ data: 'wescatter model 2' });
  linkSync(at('data'), at('hard'));
  symlinkSync(at('data'), at('soft'));
  symlinkSync(at(), at('here'));
  const names = ['data', 'hard', 'soft', 'here/data'].map((name) => at(name));
  for (const input of names) {
    for (const output of names) {
      expect(() => new Outputs([input], true).file('--out', output, MODEL)).toThrow('which this command reads');
    }
  }
});

test('an earlier output or an empty file is replaced, and another kind only by force', () => {
  const at = folderWith({ model: 'wescatter model 1 abc', empty: '', data: 'row,batch,label\n' });
  for (const name of ['model', 'empty', 'new']) expect(new Outputs([]).file('--out', at(name), MODEL)).toBe(at(name));
  for (const name of ['model', 'data']) {
    expect(() => new Outputs([]).file('--out', at(name), PREDICTIONS)).toThrow('is not a file of predictions');
    expect(new Outputs([], true).file('--out', at(name), PREDICTIONS)).toBe(at(name));
  }
  expect(readdirSync(at())).toEqual(['data', 'empty', 'model']);
});

test('two flags cannot write one new file, even through a linked folder', () => {
  const at = folderWith({});
  symlinkSync(at(), at('here'));
  const outputs = new Outputs([], true);
  outputs.file('--save-model', at('a'), MODEL);
  expect(() => outputs.file('--predictions', at('here/a'), PREDICTIONS)).toThrow('which --save-model also writes');
});
