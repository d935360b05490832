import { parse } from 'csv-parse/sync';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CHART_KINDS } from '../../src/core/result.js';
import { describeWith } from '../support/available.js';
import { altered } from '../support/runs.js';
import { AWKWARD_NAMES, awkwardResult, inspectPdf, rendered } from './support.js';

const CHROMIUM = '/usr/bin/chromium';
const result = await awkwardResult();
const html = await rendered(result, 'html');

const downloads = new Map(
  [...html.matchAll(/download="([^"]*)" href="data:[^,]*,([^"]*)"/g)].map(([, name, data]) => [
    name,
    Buffer.from(data, 'base64').toString(),
  ]),
);

test('the page loads nothing, and can save every table and every kind of chart', () => {
  expect(html.replaceAll(/xmlns(:xlink)?="[^"]*"/g, '')).not.toMatch(/<script|<link|<img|src=|https?:|@import/);
  const charts = [...downloads.keys()].filter((name) => name.endsWith('.svg'));
  expect(new Set(charts.map((name) => name.split('-')[0]))).toEqual(new Set(CHART_KINDS));
  expect(parse(downloads.get('overview.csv'))[0]).toContain('a|b');
  expect(downloads.get('overview.tex')).toContain('\\label{tab:overview}');
  const tables = html.match(/class="scroll/g).length;
  const saved = [...downloads.keys()].filter((name) => name.endsWith('.tex'));
  expect(saved.filter((name) => downloads.has(name.replace(/tex$/, 'csv')))).toHaveLength(tables);
});

describeWith(CHROMIUM, 'in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
  }, 120_000);
  afterAll(() => browser?.close());

  async function open(text, width = 1200) {
    const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
    await page.setContent(text);
    return page;
  }

  /** The widest tables of a report, with long names and a figure of its own in the last column. */
  async function widePage(width) {
    const runs = result.runs
      .filter(({ learner }) => AWKWARD_NAMES.slice(0, 2).includes(learner.alias))
      .map((run) =>
        altered(run, {
          stream: { name: `hyperplane:rows=100000,drift=gradual,features=${run.stream.features}` },
          summary: { augmented: 584 * run.summary.batches },
          timing: { peakBytes: 793e6 },
        }),
      );
    return open(
      await rendered({ ...result, runs, view: { charts: ['ranks'] } }, 'html', ['results', 'metrics']),
      width,
    );
  }

  test('names are text, the contents lead to their sections, and a chart shows values on hover', async () => {
    const page = await open(html);
    for (const selector of ['td', 'svg text'])
      expect(await page.locator(selector).allTextContents()).toEqual(
        expect.arrayContaining(AWKWARD_NAMES.slice(0, -1)),
      );
    const targets = await page.$$eval('nav a', (links) =>
      links.map((link) => document.querySelector(`${link.hash} h2`).textContent === link.textContent),
    );
    expect(targets).toEqual(Array(await page.locator('section').count()).fill(true));
    const area = page.locator('#chart-sweep path:has(title)').first();
    await area.hover();
    const [first, second] = result.runs.map(({ summary }) => summary.accuracy);
    expect(await page.locator('path:hover > title').textContent()).toContain(
      `<script>: ${(50 * (first + second)).toFixed(2)} ±`,
    );
  });

  test('a saved chart is well-formed', async () => {
    const page = await open('');
    const svgs = [...downloads].filter(([name]) => name.endsWith('.svg')).map(([, svg]) => svg);
    const errors = await page.evaluate(
      (all) => all.filter((svg) => new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror')),
      svgs,
    );
    expect(errors).toEqual([]);
  });

  test('on a phone the first figure is in view, and names stay in view while a table scrolls', async () => {
    const page = await widePage(375);
    const boxes = () =>
      page.$$eval('#table-results .scroll tbody tr:first-child td', (cells) =>
        cells.map((cell) => cell.getBoundingClientRect().toJSON()),
      );
    const before = await boxes();
    expect(before[3].right).toBeLessThanOrEqual(375);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await page.$eval('#table-results .scroll', (box) => box.scrollTo(10_000, 0));
    const after = await boxes();
    for (const at of [0, 1, 2]) expect(Math.abs(after[at].left - before[at].left)).toBeLessThan(1);
    expect(after.at(-1).left).toBeGreaterThanOrEqual(after[2].right - 1);
    expect(after.at(-1).right).toBeLessThanOrEqual(375);
  });

  test('on paper every column is there, and no figure is cut', async () => {
    const page = await widePage(700);
    const text = inspectPdf('pdftotext', await page.pdf({ format: 'A4' }), '-');
    for (const figure of ['584', '793']) expect(text.match(new RegExp(`\\b${figure}\\b`, 'g'))).toHaveLength(8);
    await page.emulateMedia({ media: 'print' });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(700);
  });
});
