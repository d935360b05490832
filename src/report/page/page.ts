/** A report as one HTML page, which loads nothing and runs no script. */
import { renderCsv } from '../formats/csv.js';
import { markupText } from '../formats/escaping.js';
import { tableIdentifiers } from '../formats/identifiers.js';
import { renderLatex } from '../formats/latex.js';
import type { Chart, Recipe, Report, Table } from '../model.js';
import { STYLE } from './style.js';
import { tableElements } from './table.js';

interface Section {
  id: string;
  title: string;
  elements: string[];
}

export interface PageChart extends Chart {
  svg: string;
  /** A copy that shows values on hover. */
  hoverSvg: string;
  /** What its lines show. */
  numbers?: Table;
}

/** Charts of one kind. */
export interface ChartGroup {
  kind: string;
  title: string;
  isWide: boolean;
  charts: PageChart[];
  /** A sentence on the charts that are not drawn, if there are any. */
  leftOut: string[];
}

function paragraphs(texts: string[], style = ''): string[] {
  return texts.map((text) => `<p${style && ` class="${style}"`}>${markupText(text)}</p>`);
}

function saveLink(text: string, file: string, type: string, contents: string): string {
  return `<a download="${file}" href="data:${type};base64,${Buffer.from(contents).toString('base64')}">${text}</a>`;
}

function tableSection(table: Table, name: string, notices?: string[]): Section {
  const id = `table-${name}`;
  const links = [
    saveLink('CSV', `${name}.csv`, 'text/csv', renderCsv(table, notices)),
    saveLink('LaTeX', `${name}.tex`, 'application/x-tex', renderLatex({ tables: [table], notices })),
  ];
  const elements = [...tableElements(table, id), `<p class="save">Save as ${links.join(' or ')}</p>`];
  return { id, title: table.title, elements };
}

function figure({ name, title, caption, svg, hoverSvg, numbers }: PageChart): string {
  const links = [
    saveLink('SVG', `${name}.svg`, 'image/svg+xml', svg),
    ...(numbers ? [saveLink('CSV', `${name}.csv`, 'text/csv', renderCsv(numbers))] : []),
  ];
  const link = `<span class="save">Save as ${links.join(' or ')}</span>`;
  const words = `<strong>${markupText(title)}.</strong> ${markupText(caption.join(' '))}`;
  return `<figure>${hoverSvg}<figcaption>${words} ${link}</figcaption></figure>`;
}

/** Sentences that all captions share are printed once, above the charts. */
function chartSection({ kind, title, isWide, charts, leftOut }: ChartGroup): Section {
  const shared = charts[0].caption.filter((sentence) => charts.every(({ caption }) => caption.includes(sentence)));
  const figures = charts.map((chart) =>
    figure({ ...chart, caption: chart.caption.filter((text) => !shared.includes(text)) }),
  );
  const elements = [
    ...paragraphs([[...shared, ...leftOut].join(' ')], 'caption'),
    `<div class="charts${isWide ? ' wide' : ''}">`,
    ...figures,
    '</div>',
  ];
  return { id: `chart-${kind}`, title, elements };
}

function recipeSection({ facts, listings }: Recipe): Section {
  const elements = [
    ...listings.flatMap(({ introduction, lines }) => [
      ...paragraphs([introduction]),
      `<pre>${lines.map(markupText).join('\n')}</pre>`,
    ]),
    `<ul>${facts.map((fact) => `<li>${markupText(fact)}</li>`).join('\n')}</ul>`,
  ];
  return { id: 'repeat', title: 'How to repeat this', elements };
}

function sectionElements({ id, title, elements }: Section): string[] {
  return [`<section id="${id}"><h2>${markupText(title)}</h2>`, ...elements, '</section>'];
}

function contents(sections: Section[]): string {
  const items = sections.map(({ id, title }) => `<li><a href="#${id}">${markupText(title)}</a></li>`);
  return `<nav><h2>Contents</h2><ul>${items.join('\n')}</ul></nav>`;
}

function summaryParagraph(sentence: string, tables: Table[], names: string[]): string {
  const at = tables.findIndex(({ supports }) => supports?.includes(sentence));
  const link = at < 0 ? '' : ` <a class="save" href="#table-${names[at]}">See the table</a>`;
  return `<p class="summary">${markupText(sentence)}${link}</p>`;
}

/** The answer, the first table and the ranks come first. The contents, the charts and the other tables follow. */
export function renderHtml(
  { title, summary = [], findings = [], facts, warnings, notices, tables, recipe }: Report,
  charts: ChartGroup[],
): string {
  const names = tableIdentifiers(tables);
  const tableSections = tables.map((table, at) => tableSection(table, names[at], notices));
  const opening = tableSections.splice(0, tables[1]?.name === 'average-ranks' ? 2 : 1);
  const rest = [
    { id: 'data', title: 'Data', elements: paragraphs(facts) },
    ...charts.map(chartSection),
    ...tableSections,
    ...(recipe ? [recipeSection(recipe)] : []),
  ];
  const lines = [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `<title>${markupText(title)}</title><style>${STYLE}</style></head><body>`,
    `<h1>${markupText(title)}</h1>`,
    ...[...summary, ...findings].map((sentence) => summaryParagraph(sentence, tables, names)),
    ...opening.flatMap(sectionElements),
    ...warnings.map((warning) => `<p class="warning"><strong>Warning:</strong> ${markupText(warning)}</p>`),
    contents([...opening, ...rest]),
    ...rest.flatMap(sectionElements),
    '</body></html>',
  ];
  return `${lines.join('\n')}\n`;
}
