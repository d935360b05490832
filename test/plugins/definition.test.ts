import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandWords } from '../../src/plugins/command.js';
import { ownLearner } from '../../src/plugins/definition.js';
import { workspace } from '../support/cli.js';

test('a command is split at spaces outside quotes, and nothing is expanded', () => {
  expect(commandWords(` python "my learner.py" --name='a "b"' C:\\data $HOME`)).toEqual([
    'python',
    'my learner.py',
    '--name=a "b"',
    'C:\\data',
    '$HOME',
  ]);
  expect(() => commandWords('python "mine.py')).toThrow('unclosed quote');
  expect(() => commandWords(' ')).toThrow('names no program');
});

test('the hash follows the files that a command names, and not the interpreter', () => {
  const { write, folder } = workspace();
  const hash = () =>
    ownLearner(`exec:${['python3', 'mine.py', 'mine.yaml'].map((name) => join(folder, name)).join(' ')}`).hash;
  const hashes = ['mine.py', 'mine.yaml', 'python3'].map((name) => write(name, name) && hash());
  expect(hashes[0]).toMatch(/^\w{64}$/);
  expect(hashes[1]).not.toBe(hashes[0]);
  expect(hashes[2]).toBe(hashes[1]);
});

test('a missing module and a script without exec: are refused before anything runs', () => {
  expect(() => ownLearner('./absent.mjs')).toThrow('no learner module at ./absent.mjs');
  expect(() => ownLearner('mine.py')).toThrow(expect.objectContaining({ remedy: 'exec:"python mine.py"' }));
});
