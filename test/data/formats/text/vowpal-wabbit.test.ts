import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../../../support/available.js';
import { extrasOf, lines, reader, refusal } from '../../../support/reading.js';

const TEXT = `1 2.0 first|size:0.5 height:3 tall |says black black
-1 'second | height:1.5 class:2|says white colour:red
|size height:4
1 1 0.5 fourth| height:-1e1
`;

test('labels, importance, tags, namespaces and values become columns', async () => {
  const { names, rows, table, notices } = await reader().read(TEXT, { id: 'tag' });
  expect(names).toEqual([
    'size^height',
    'size^tall',
    'says^black',
    'height',
    '^class',
    'says^white',
    'says^colour:red',
  ]);
  expect(rows()).toEqual([
    [1.5, 0.5, 2, 0, 0, 0, 0, '1'],
    [0, 0, 0, 1.5, 2, 1, 1, '-1'],
    [4, 0, 0, 0, 0, 0, 0, null],
    [0, 0, 0, -10, 0, 0, 0, '1'],
  ]);
  expect([extrasOf(table).ids, notices]).toEqual([
    ['first', 'second', '', 'fourth'],
    expect.stringContaining('weights'),
  ]);
});

describeWith(PYTHON, "Vowpal Wabbit's own parser", () => {
  test('finds the same values and tags', async () => {
    const program = `import json, sys, vowpalwabbit
vw = vowpalwabbit.Workspace(quiet=True, noconstant=True)
for line in sys.stdin:
    example, values = vw.parse(line.rstrip()), {}
    for index, value in example.iter_features():
        values[index] = values.get(index, 0) + value
    print(json.dumps([sorted(values.values()), example.get_tag()]))`;
    const printed = execFileSync(PYTHON, ['-W', 'ignore', '-c', program], { input: TEXT, encoding: 'utf8' });
    const { rows, table } = await reader().read(TEXT, { id: 'tag' });
    const values = rows().map((row) =>
      row
        .slice(0, -1)
        .filter(Boolean)
        .sort((a, b) => a - b),
    );
    expect(values.map((row, at) => [row, extrasOf(table).ids[at]])).toEqual(
      printed
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );
  });
});

test.each([
  ['1:0 2:3 |f a:1\n1:1 2:0 |f a:2\n', /line 1: .*Costs, actions/],
  ['1 | a:1\n1,2 | a:2\n', /line 2: .*lists of classes/],
  ['1 | a:1\n1 name | a:2\n', /line 2: .*start a tag with '/],
  [`${'1 | a:1\n'.repeat(9)}-1\n`, /line 10: the line has no \|/],
])('%j is refused with its cause', async (text, message) => {
  expect(await refusal(reader().read(text))).toMatch(message);
});

test.each([
  (row) => `${row % 5} | ${row % 3} | ${'pq'[row % 2]}`,
  (row) => `${row % 5} | New York | ${'pq'[row % 2]}`,
  (row) => `${row % 5}|New York|${'pq'[row % 2]}`,
])('fields between pipes stay a table: %#', async (line) => {
  expect((await reader().read(lines(30, line))).record).toMatchObject({ features: 2, classes: ['p', 'q'] });
});
