import { chmodSync, mkdirSync, readdirSync, readFileSync, rmdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { draftOf, homeFolder, makeFolder, writeWhole, writing } from '../../src/system/files.js';
import { scratchFolder } from '../support/cli.js';

const full = () => Promise.reject(Object.assign(new Error('ENOSPC: no space left, write'), { code: 'ENOSPC' }));

test('a full disk names the file, and mentions the cache only for a file in it', async () => {
  await expect(writing('out/a.csv', full)).rejects.toMatchObject({
    message: 'Cannot write out/a.csv: the disk is full (ENOSPC).',
    remedy: 'free some disk space',
    exitCode: 1,
  });
  await expect(writing(join(homeFolder(), 'a'), full)).rejects.toMatchObject({
    remedy: expect.stringContaining('WESCATTER_HOME'),
  });
});

test('a path that cannot be a file is named as the user gave it, and no draft stays', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'a'));
  writeWhole(join(folder, 'b'), 'text');
  expect(() => writeWhole(join(folder, 'a'), '')).toThrow(`Cannot write ${join(folder, 'a')}: it is a folder`);
  expect(() => writeWhole(join(folder, 'b', 'c'), '')).toThrow(/b.c: a part of the path is not a folder/);
  expect(readdirSync(folder)).toEqual(['a', 'b']);
});

test('a folder inside a working folder that was deleted is an error, and not an endless loop', () => {
  const [before, folder] = [process.cwd(), scratchFolder()];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  rmdirSync(folder);
  expect(() => makeFolder('results/runs')).toThrow('ENOENT');
});

test.each([0o600, 0o666])(
  'a rewritten file keeps the permissions %i, and its draft has them from the start',
  (mode) => {
    const path = join(scratchFolder(), 'a');
    writeWhole(path, 'old');
    chmodSync(path, mode);
    writeWhole(path, 'new');
    expect([path, draftOf(path)].map((file) => statSync(file).mode & 0o777)).toEqual([mode, mode]);
  },
);

test('a link is written through, and a name may be as long as the system allows', () => {
  const [path, link] = [join(scratchFolder(), '語'.repeat(85)), join(scratchFolder(), 'link')];
  symlinkSync(path, link);
  writeWhole(link, 'old');
  writeWhole(link, 'new');
  expect(readFileSync(path, 'utf8')).toBe('new');
});
