import { expect, test } from 'vitest';
import { lines, reader, refusal } from '../../../support/reading.js';

const HEADER = `% A comment
@RELATION 'two words'
@ATTRIBUTE 'body mass' REAL
@attribute colour {'light blue', red, "a,b"}
@attribute seen date "yyyy-MM-dd"
@attribute class {yes, no, never}
@DATA
`;

test('dense ARFF may have quotes, comments, missing values and weights', async () => {
  const { rows, names, record } = await reader().read(
    `${HEADER}1.5,'light blue',2024-01-01,no\n% between\n?,"a,b",?,yes,{3}\n\n2, red, 2024-01-02, ? % after\n`,
  );
  expect([names, record.classes]).toEqual([
    ['body mass', 'colour'],
    ['never', 'no', 'yes'],
  ]);
  expect(rows()).toEqual([
    [1.5, 'light blue', 'no'],
    [null, 'a,b', 'yes'],
    [2, 'red', null],
  ]);
});

test('sparse ARFF leaves out zeros and first values', async () => {
  expect(await reader().rows(`${HEADER}{0 2, 3 no}\n{1 red}\n{}\n`)).toEqual([
    [2, 'light blue', 'no'],
    [0, 'red', 'yes'],
    [0, 'light blue', 'yes'],
  ]);
});

test('LIBSVM may count from 0, and have query ids and rows without a label', async () => {
  const { rows, names } = await reader().read('+1 qid:3 0:1 2:-2.5 # note\n-1 1:1e2\n2:4\n');
  expect(names).toEqual(['x0', 'x1', 'x2']);
  expect(rows()).toEqual([
    [1, 0, -2.5, '1'],
    [0, 100, 0, '-1'],
    [0, 0, 4, null],
  ]);
});

test.each([
  ['an undeclared value', `${HEADER}1,red,?,no\n1,green,?,no\n`, /line 9, column "colour": "green" is not among/],
  ['a sparse index out of range', `${HEADER}{9 1}\n`, /line 8: "9 1" is not an index from 0 to 3/],
  ['a sparse row that is cut off', `${HEADER}{0 1}\n{0 1, 1 red`, /line 9: .*no closing brace/],
  ['a relational attribute', '@relation r\n@attribute bag relational\n@data\n', /line 2: the type "relational"/],
  ['ARFF without rows', HEADER, /no rows/],
  ['a LIBSVM pair that is cut off', '1 1:1 2:1 3:1\n0 1:1 2:1 3:', /line 2: "3:" is not an index:value pair/],
  ['a repeated LIBSVM index', '1 1:1\n0 2:1 2:3\n', /line 2: the index 2 occurs twice/],
])('%s is refused with its cause', async (_, text, message) => {
  expect(await refusal(reader().read(text))).toMatch(message);
});

const SMALL =
  '@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute class {p, q, r}\n@data\n1,2,p\n3,4,q\n';

test.each([
  ['commas and blanks mixed', SMALL.replace('1,2,p', '1 2,p').replace('3,4,q', '3,4\tq').replace('p, q', 'p q')],
  ['sparse rows without commas', SMALL.replace('1,2,p', '{0 1 1 2}').replace('3,4,q', '{0,3,1,4,2,q}')],
  ['Latin-1 in comments', Buffer.from(`% Jos\xe9\n${SMALL.replace('3,4,q', '% caf\xe9\n3,4,q % \xe9')}`, 'latin1')],
  ['thousands of comment lines', `${lines(9000, (row) => `% A long note about the data, number ${row}`)}${SMALL}`],
  ['thousands of comment lines below @data', SMALL.replace('@data\n', `@data\n${'% note\n'.repeat(60_000)}`)],
])('ARFF with %s is read as Weka reads it', async (_, text) => {
  const { rows, record } = await reader().read(text);
  expect([rows().join(' '), record.classes]).toEqual(['1,2,p 3,4,q', ['p', 'q', 'r']]);
});

test("ARFF's quotes and strings mean what they hold", async () => {
  const header = "@attribute code string\n@attribute class {a, 'a ', NA}\n@data\n";
  expect(await reader().rows(`${header}007,a\n'?','a '\n?,NA\n`)).toEqual([
    ['007', 'a'],
    ['?', 'a '],
    [null, 'NA'],
  ]);
});

test('a value of several words without quotes is one value where the rows use it so', async () => {
  const text = '@attribute x real\n@attribute class {light blue, red}\n@data\n1,light blue\n2,red\n';
  expect((await reader().read(text)).record.classes).toEqual(['light blue', 'red']);
});

test('signed LIBSVM labels may have weights', async () => {
  expect((await reader().rows('-1:0.5 2:1\n1:2 3:4\n')).join(' ')).toBe('0,1,0,-1 0,0,4,1');
});

test('in LIBSVM, a weight on some labels is not taken for a feature of an unlabelled row', async () => {
  const read = await reader().read('0 2:5 3:1\n1:2 2:6\n1 3:7\n0:0.5 2:8\n');
  expect(read.rows()).toEqual([
    [0, 5, 1, '0'],
    [0, 6, 0, '1'],
    [0, 0, 7, '1'],
    [0, 8, 0, '0'],
  ]);
  expect(read.notices).toContain('weights');
  expect((await reader().rows('0 1:5\n1:2 2:6\n1 2:7\n'))[1]).toEqual([2, 6, null]);
});

test.each([
  ['1:0.5 3:1 4:2\n2:0.5 3:2\n', /no line starts with a class.*remove the weights/],
  ['0 0.5 1:3 2:1\n1 2 1:4 2:1\n', /line 1: "0.5" is not an index:value pair/],
  ['@attribute a real\n@attribute y {p,q}\n@data 1,p\n2,q\n', /line 3: a row follows @data/],
])('%j is refused with its cause', async (text, message) => {
  expect(await refusal(reader().read(text))).toMatch(message);
});
