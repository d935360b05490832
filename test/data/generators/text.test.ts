import { expect, test } from 'vitest';
import { chooseGenerator } from '../../../src/data/generators/index.js';
import { streamText } from '../../../src/data/generators/text.js';

test('JSON Lines has the cells of the CSV, with numbers as numbers', () => {
  const linesOf = (format) =>
    Buffer.concat([...streamText(chooseGenerator('agrawal:rows=50'), 1, format)])
      .toString()
      .trimEnd()
      .split('\n');
  const [header, ...rows] = linesOf('csv').map((line) => line.split(','));
  const isText = (name) => ['elevel', 'car', 'zipcode', 'class'].includes(name);
  expect(linesOf('jsonl').map((line) => Object.entries(JSON.parse(line)))).toEqual(
    rows.map((cells) => header.map((name, at) => [name, isText(name) ? cells[at] : Number(cells[at])])),
  );
});
