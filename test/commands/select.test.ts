import { expect, test } from 'vitest';
import { mean } from '../../src/core/support/arrays.js';
import { Random } from '../../src/core/support/random.js';
import { workspace } from '../support/cli.js';

const random = new Random(1, 'select');
/** The class is the sign of x. */
const XS = Array.from({ length: 600 }, () => Number(random.normal().toFixed(4)));
const classOf = (x) => (x > 0 ? 'up' : 'down');
const cellsOf = (csv) =>
  csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));

async function trained() {
  const space = workspace();
  space.write('old.csv', ['order,x,y', ...XS.slice(300).map((x, at) => `old-${at},${x},${classOf(x)}`)].join('\n'));
  space.write('new.csv', ['order,x', ...XS.slice(0, 300).map((x, at) => `new-${at + 1},${x}`)].join('\n'));
  await space.json(['run', 'old.csv', '--learner', 'linear', '--id', 'order', '--save-model', 'old.model']);
  return space;
}

test('select prints rows near the boundary with their ids, learns their answers, and does not offer them again', async () => {
  const { run, json, write } = await trained();
  const select = ['select', 'old.model', 'new.csv', '--labels'];
  const [header, ...rows] = cellsOf((await run([...select, 20])).stdout);
  expect(header).toEqual(['row', 'id']);
  expect(rows.map(([, id]) => id)).toEqual(rows.map(([row]) => `new-${row}`));
  // A random row lies 0.8 from the boundary on average.
  expect(mean(rows.map(([row]) => Math.abs(XS[row - 1])))).toBeLessThan(0.6);

  write('answers.csv', ['row,id,label', ...rows.map(([row, id]) => `${row},${id},${classOf(XS[row - 1])}`)].join('\n'));
  const { runs } = await json(['run', 'new.csv', '--from-model', 'old.model', '--labels-from', 'answers.csv']);
  expect(runs[0].summary.labelsUsed).toBe(20);

  const rest = await run([...select, 300, '--labels-from', 'answers.csv']);
  expect(rest.stderr).toContain('That leaves 280 of 300.');
  expect(new Set([...rows, ...cellsOf(rest.stdout).slice(1)].map(([row]) => row)).size).toBe(300);
});

test('with --query margin, select prints the rows whose scores from predict are closest', async () => {
  const { run } = await trained();
  const predictions = cellsOf((await run(['predict', 'old.model', 'new.csv'])).stdout).slice(1);
  const closest = predictions.sort((a, b) => Math.abs(a[2] - a[3]) - Math.abs(b[2] - b[3])).slice(0, 10);
  const { stdout } = await run(['select', 'old.model', 'new.csv', '--labels', 10, '--query', 'margin']);
  expect(
    cellsOf(stdout)
      .slice(1)
      .map(([row]) => row),
  ).toEqual(closest.map(([row]) => row));
});
