import { piecesOf } from '../../core/support/collections.js';
import { type Cell, footnotes, markedText, marksOf, type Report, type Table } from '../model.js';
import { latexText } from './latex-text.js';
import { columnWidths, panelsOf } from './panels.js';

/** About what fits between one-inch margins in \footnotesize. */
const LINE_CHARACTERS = 105;
const PAGE_LINES = 48;
/** LaTeX stops when too many floats wait for a place. */
const FLOATS_IN_WAITING = 12;

/** After \begin{document}, \@nodocument is \relax: that tells a file that is input from one that is compiled alone. */
const OPENING = String.raw`% Compile this file alone, or \input it into a document that loads booktabs.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\wescatterend{}\else
\documentclass{article}\usepackage{booktabs}\usepackage[margin=1in]{geometry}
\def\wescatterend{\end{document}}\begin{document}\fi`;

function cellText(cell: Cell, notes: string[]): string {
  const text = cell.value === undefined ? latexText(cell.text) : latexText(cell.text).replace(/^-/, '$$-$$');
  const marks = marksOf(cell, notes);
  return `${cell.strong ? `\\textbf{${text}}` : text}${marks && `$^{${marks}}$`}`;
}

function tabular({ columns }: Table, rows: Cell[][], panel: number[], notes: string[]): string {
  const line = (row: Cell[]): string => `${panel.map((at) => cellText(row[at], notes)).join(' & ')} \\\\`;
  return [
    `\\begin{tabular}{${panel.map((at) => (columns[at].key ? 'l' : 'r')).join('')}}`,
    '\\toprule',
    line(columns),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}\\par\\medskip',
  ].join('\n');
}

/** A wide table is cut into panels and a long one into floats, so that booktabs is the only package needed. */
function floatsOf(table: Table): string[] {
  const notes = footnotes(table);
  const texts = [table.columns, ...table.rows].map((row) => row.map((cell) => markedText(cell, notes)));
  const panels = panelsOf(table, columnWidths(texts), LINE_CHARACTERS);
  const prose = [
    latexText(table.caption.join(' ')),
    ...notes.map((note, at) => `$^{${at + 1}}$${latexText(note)}`),
  ].join('\\par\n');
  return piecesOf(table.rows, Math.max(1, Math.floor(PAGE_LINES / panels.length) - 3)).map((rows, at) =>
    [
      '\\begin{table}[htbp]',
      `\\caption{${latexText(table.title)}${at > 0 ? ' (continued)' : ''}}`,
      '\\smallskip\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}',
      ...panels.map((panel) => tabular(table, rows, panel, notes)),
      `\\parbox{\\linewidth}{\\raggedright\\scriptsize ${prose}}`,
      '\\end{table}',
    ].join('\n'),
  );
}

export function renderLatex({ tables, warnings }: Report): string {
  const blocks = [
    OPENING,
    ...warnings.map((warning) => `\\noindent\\textbf{Warning:} ${latexText(warning)}`),
    piecesOf(tables.flatMap(floatsOf), FLOATS_IN_WAITING)
      .map((floats) => floats.join('\n\n'))
      .join('\n\n\\clearpage\n\n'),
    '\\wescatterend',
  ];
  return `${blocks.join('\n\n')}\n`;
}
