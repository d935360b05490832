import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { plotGroups } from '../../src/report/charts/index.js';
import { cliques } from '../../src/report/charts/ranks.js';
import { BROWSER_TYPEFACE } from '../../src/report/drawing/svg.js';
import { render } from '../../src/report/render.js';
import { describeWith } from '../support/available.js';
import { smallGrid } from '../support/runs.js';
import { base, folderWith, inspectPdf, rendered, resultOf, run, scored, seeded } from './support.js';

async function panelsOf(kind, runs, view = {}) {
  const [{ plots }] = plotGroups(await analyse(resultOf(runs, { ...view, charts: [kind] })));
  return plots[0].panels(BROWSER_TYPEFACE);
}

const layersOf = (panel, type) => panel.layers.filter((layer) => layer.type === type);
const drawnText = (svg) =>
  [...svg.matchAll(/<text[^>]*>(.*?)<\/text>/g)].map(([, text]) => text.replace(/<[^>]*>/g, ''));

/** Two windows of 300 scored rows. The first starts at row 300, and the second spans rows 600 to 1,200. */
function windowed(f1s, changes = {}, times = []) {
  const windows = f1s.map((f1, at) => ({
    ...base.runs[0].windows[0],
    start: 300 * (at + 1),
    rows: 300,
    f1,
    time: times[at],
  }));
  return { ...run(changes), windows };
}

describe('the windows chart', () => {
  test('draws any metric as the mean of the seeds, with a band that stops at 100%', async () => {
    const runs = [
      [0.5, 0.9],
      [0.52, 1],
    ].map((f1s, seed) => windowed(f1s, { protocol: { seed } }));
    const [plot] = await panelsOf('windows', runs, { y: 'f1' });
    expect(layersOf(plot, 'line')[0].items.map(({ x, y }) => [x, y])).toEqual([
      [450, 51],
      [900, 95],
    ]);
    // With one degree of freedom, t is 12.706.
    const [first, second] = layersOf(plot, 'area')[0].items;
    expect(first.y2).toBeCloseTo(51 + 12.706, 2);
    expect([second.y2, plot.y.domain[1]]).toEqual([100, 100]);
  });

  test('starts at the first scored row, and leaves out a last window of only a few rows', async () => {
    const full = windowed([0.5, 0.6, 0]);
    const windows = full.windows.with(2, { ...full.windows[2], rows: 20 });
    const [plot] = await panelsOf('windows', [{ ...full, windows }], { y: 'f1' });
    expect(layersOf(plot, 'line')[0].items.map(({ x, y }) => [x, y])).toEqual([
      [450, 50],
      [750, 60],
    ]);
    expect(plot.x.domain).toEqual([300, 1200]);
  });

  test('marks true drifts in the plot, and alarms above it at the rows where they were raised', async () => {
    const changes = { stream: { drifts: [600] }, summary: { detection: { alarms: [779] } } };
    const [alarms, plot] = await panelsOf('windows', [windowed([0.5, 0.6], changes)], { y: 'f1' });
    expect(layersOf(alarms, 'symbol')[0].items.map(({ x }) => x)).toEqual([780]);
    expect(layersOf(plot, 'rule')[0].items).toEqual([{ x: 600 }]);
  });

  test('follows the time if the rows have one', async () => {
    const timed = windowed([0.5, 0.6], { stream: { drifts: [600] } }, ['2024-03-01T00:00:00Z', '2024-03-11T00:00:00Z']);
    const [plot] = await panelsOf('windows', [timed], { y: 'f1' });
    expect(layersOf(plot, 'rule')[0].items).toEqual([{ x: Date.UTC(2024, 2, 11) }]);
    const svg = await rendered(resultOf([timed], { y: 'f1', charts: ['windows'] }), 'svg');
    expect(drawnText(svg).join('|')).toMatch(/Mar \d\d.*Time \(UTC\), from 2024-03-01/);
  });
});

test('equal lines differ in their dashes and in the shapes and places of their markers', async () => {
  const { runs } = await smallGrid({ learners: [...'abcd'].map((alias) => ({ name: 'majority', alias })) });
  const [plot] = await panelsOf('windows', runs);
  const kinds = (type, of) => new Set(layersOf(plot, type).map(of).map(String)).size;
  expect(kinds('line', ({ style }) => style.strokeDash)).toBe(4);
  expect(kinds('symbol', ({ style }) => style.shape)).toBe(4);
  expect(kinds('symbol', ({ items }) => items[0].x)).toBe(4);
});

test('a page that cannot hold every chart still has some of every stream', async () => {
  const streams = Object.fromEntries([...'uvwxyz'].map((name) => [name, [0.5]]));
  const runs = [0.1, 0.2, 0.3].flatMap((labels) => scored(streams, { labels }));
  const { plots, leftOut } = plotGroups(await analyse(resultOf(runs))).find(({ kind }) => kind === 'windows');
  expect(plots.map(({ name }) => name.split('-')[2]).join('')).toBe('uuvvwwxxyyzz');
  expect(leftOut.join()).toContain('12 of the 18');
});

test("a chart of an ablation explains each variant, and states the method's caveat once", async () => {
  const learners = ['reg', 'no-aug', 'no-pseudo'].map((variant) => ({ name: 'wescatternet', variant }));
  const svg = await rendered(resultOf((await smallGrid({ learners })).runs, { charts: ['bars'] }), 'svg');
  expect(svg).toMatch(/<desc>.*wescatternet\/no-aug: No noisy copies.*All learners: .*departs from its paper/);
});

test.each(['sweep', 'bars'])('the axis of %s stays between 0 and 100%', async (kind) => {
  const runs = [...seeded('a', [0.9, 1], { labels: 0.1 }), ...seeded('a', [0, 0.2], { labels: 0.5 })];
  const [{ x, y = x }] = await panelsOf(kind, runs);
  expect(y.domain).toEqual([0, 100]);
});

test('the critical-difference diagram joins only the longest groups within the critical difference', () => {
  expect(cliques([1, 1.5, 2, 2.8, 5], 1)).toEqual([
    [1, 2],
    [2, 2.8],
  ]);
});

test('long names are wrapped and not cut, and no title or caption is drawn', async () => {
  const names = [1, 2].map((end) => `hyperplane:rows=100000,features=10,drift=gradual,noise=0.05,speed=0.000${end}`);
  const svg = await rendered(resultOf(scored({ [names[0]]: [0.5], [names[1]]: [0.6] }), { charts: ['bars'] }), 'svg');
  for (const name of names) expect(drawnText(svg)).toContain(name);
  expect(drawnText(svg).join()).not.toContain('Batch size');
  expect(svg).toMatch(/<desc>.*Batch size: 300/);
});

describeWith('/usr/bin/pdftotext', 'a PDF figure', () => {
  const bars = (names) =>
    resultOf(
      names.flatMap((name) => seeded(name, [0.5])),
      { charts: ['bars'] },
    );

  test('is one column wide, has its text in an embedded font, and holds no picture', async () => {
    const pdf = await rendered(bars(['Łódź', 'Δέντρο', 'Лес']), 'pdf');
    const width = Number(/Page size: +([\d.]+)/.exec(inspectPdf('pdfinfo', pdf))[1]);
    expect(width / 72).toBeGreaterThan(3);
    expect(width / 72).toBeLessThan(3.5);
    for (const name of ['Łódź', 'Δέντρο', 'Лес']) expect(inspectPdf('pdftotext', pdf, '-')).toContain(name);
    expect(inspectPdf('pdffonts', pdf).trim().split('\n').slice(2)).toEqual([
      expect.stringMatching(/DejaVu.* yes +yes +yes/),
    ]);
    expect(Buffer.from(pdf).includes('/Subtype /Image')).toBe(false);
  });

  test('writes a character that its font lacks as a code point, and says so', async () => {
    const notices = [];
    const [{ contents }] = await render(bars(['森', 'b']), 'pdf', { notice: (text) => notices.push(text) });
    expect(inspectPdf('pdftotext', contents, '-')).toContain('[U+68EE]');
    expect(notices.join()).toMatch(/"森" cannot be drawn.*--font/);
  });

  test('takes the first font of a collection', async () => {
    const single = readFileSync('node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf');
    // A collection's header says where each font starts, and the offsets of all tables count from the file's start.
    const header = Buffer.from('74746366' + '00010000' + '00000001' + '00000010', 'hex');
    for (let at = 20; at < 20 + 16 * single.readUInt16BE(4); at += 16)
      single.writeUInt32BE(single.readUInt32BE(at) + header.length, at);
    const font = `${folderWith({ 'both.ttc': Buffer.concat([header, single]) })}/both.ttc`;
    const [{ contents }] = await render(bars(['a', 'b']), 'pdf', { font });
    expect(inspectPdf('pdffonts', contents)).toContain('DejaVuSerif');
  });

  test('takes another font, and refuses a file that is none', async () => {
    const font = 'node_modules/dejavu-fonts-ttf/ttf/DejaVuSerif.ttf';
    const [{ contents }] = await render(bars(['a', 'b']), 'pdf', { font });
    expect(inspectPdf('pdffonts', contents)).toContain('DejaVuSerif');
    await expect(render(bars(['a', 'b']), 'pdf', { font: 'package.json' })).rejects.toThrow(
      'Cannot use package.json as a font',
    );
  });
});
