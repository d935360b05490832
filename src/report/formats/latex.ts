import { piecesOf } from '../../core/support/collections.js';
import {
  type Cell,
  type Chart,
  detailRows,
  footnotes,
  marksOf,
  oneLine,
  type Recipe,
  type Report,
  type Table,
} from '../model.js';
import { latexText } from './escaping.js';
import { tableIdentifiers } from './identifiers.js';
import { columnWidths, panelsOf, panelWidth } from './panels.js';

/** About what fits in \footnotesize across a page, and in one of two columns. */
const [PAGE_CHARACTERS, COLUMN_CHARACTERS] = [138, 56];
const PAGE_LINES = 46;
/** LaTeX stops when too many floats wait for a place. */
const MOST_WAITING_FLOATS = 12;

/**
 * After \begin{document}, \@nodocument is \relax. That tells a file that is input from one that is compiled alone.
 * \wescatterfit shrinks a table that is wider than the text, if the document has loaded graphicx.
 */
const OPENING = String.raw`% Compile this file alone, or \input it into a document that loads booktabs, and graphicx for figures.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\wescatterend{}\else
\documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=1in]{geometry}
\def\wescatterend{\end{document}}\begin{document}\fi
\providecommand\wescatterfit[1]{\ifdefined\resizebox
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\else#1\fi}`;

function cellText(cell: Cell, notes: string[]): string {
  const text = cell.value === undefined ? latexText(cell.text) : latexText(cell.text).replace(/^-/, '$$-$$');
  const marks = marksOf(cell, notes);
  return `${cell.strong ? `\\textbf{${text}}` : text}${marks && `$^{${marks}}$`}`;
}

function tabular(table: Table, rows: Cell[][], panel: number[], notes: string[]): string {
  const firstFootRow = table.rows[table.rows.length - (table.footRows ?? 0)];
  const line = (row: Cell[]): string => `${panel.map((at) => cellText(row[at], notes)).join(' & ')} \\\\`;
  return [
    `\\wescatterfit{\\begin{tabular}{${panel.map((at) => (table.columns[at].key ? 'l' : 'r')).join('')}}`,
    '\\toprule',
    ...[table.columns, ...detailRows(table)].map(line),
    '\\midrule',
    ...rows.map((row) => `${row === firstFootRow ? '\\midrule\n' : ''}${line(row)}`),
    '\\bottomrule',
    '\\end{tabular}}\\par\\medskip',
  ].join('\n');
}

/** A name such as "sea:rows=900,noise=0.1" has no space at which a line could break. */
function prose(text: string): string {
  return latexText(text).replace(/(?<=[a-z0-9])([,/=]|\\_)(?=[a-z])/gi, '$1\\allowbreak{}');
}

function caption(title: string, sentences: string[], label: string): string {
  return `\\caption{${prose([`${title}.`, ...sentences].join(' '))}}\\label{${label}}`;
}

/** A wide table is cut into panels and a long one into several floats, so that booktabs is the only package needed. */
function tableFloats(table: Table, name: string): string[] {
  const notes = footnotes(table);
  const widths = columnWidths(table);
  const panels = panelsOf(table, widths, PAGE_CHARACTERS);
  const float = panels.some((panel) => panelWidth(panel, widths) > COLUMN_CHARACTERS) ? 'table*' : 'table';
  const noteLines = notes.map((note, at) => `$^{${at + 1}}$${prose(note)}`).join('\\par\n');
  const bold = table.rows.flat().some(({ strong }) => strong) ? ['The best of each row is bold.'] : [];
  return piecesOf(table.rows, Math.max(1, Math.floor(PAGE_LINES / panels.length) - 4)).map((rows, at) =>
    [
      `\\begin{${float}}[htbp]\\sloppy`,
      at === 0
        ? caption(table.title, [...bold, ...table.caption], `tab:${name}`)
        : caption(`${table.title} (continued)`, [], `tab:${name}:${at + 1}`),
      '\\medskip\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}',
      ...panels.map((panel) => tabular(table, rows, panel, notes)),
      ...(notes.length > 0 ? [`\\parbox{\\linewidth}{\\raggedright\\scriptsize ${noteLines}}`] : []),
      `\\end{${float}}`,
    ].join('\n'),
  );
}

function figureFloat(chart: Chart): string {
  return [
    '\\begin{figure}[htbp]\\sloppy\\centering',
    `\\wescatterfit{\\includegraphics{${chart.name}.pdf}}`,
    caption(chart.title, chart.caption, `fig:${chart.name}`),
    '\\end{figure}',
  ].join('\n');
}

function recipeComment({ facts, listings }: Recipe): string {
  const lines = [...listings.flatMap(({ introduction, lines }) => [introduction, ...lines]), ...facts];
  return lines.map((line) => `% ${oneLine(line)}`).join('\n');
}

/** They are typeset only if the file is compiled alone. */
function noticeLines(notices: string[]): string {
  const lines = notices.map((notice) => `\\noindent ${prose(notice)}\\par`);
  return ['\\ifx\\wescatterend\\empty\\else{\\sloppy', ...lines, '}\\fi'].join('\n');
}

/** Only floats reach the paper. Each of `charts` must be saved beside this file as a PDF under its name. */
export function renderLatex(
  { tables, recipe, notices = [] }: Pick<Report, 'tables'> & Partial<Report>,
  charts: Chart[] = [],
): string {
  const names = tableIdentifiers(tables);
  const floats = [...tables.flatMap((table, at) => tableFloats(table, names[at])), ...charts.map(figureFloat)];
  const blocks = [
    OPENING,
    ...(notices.length > 0 ? [noticeLines(notices)] : []),
    piecesOf(floats, MOST_WAITING_FLOATS)
      .map((group) => group.join('\n\n'))
      .join('\n\n\\clearpage\n\n'),
    ...(recipe ? [recipeComment(recipe)] : []),
    '\\wescatterend',
  ];
  return `${blocks.join('\n\n')}\n`;
}
