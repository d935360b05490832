import { type Cell, footnotes, marksOf, oneLine, type Recipe, type Report, type Table } from '../model.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function escaped(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]|~#$&<>]/g, (character) => ENTITIES[character] ?? `\\${character}`);
}

/** At the start of a line, a name such as "1. x" or "- x" would open a list. */
function paragraph(text: string): string {
  return escaped(text.trimStart()).replace(/^(\d*)([-+.)])(?= )/, '$1\\$2');
}

function tableBlocks(table: Table): string[] {
  const notes = footnotes(table);
  const cellText = (cell: Cell): string => {
    const marks = marksOf(cell, notes);
    return `${cell.strong ? `**${escaped(cell.text)}**` : escaped(cell.text)}${marks && ` [${marks}]`}`;
  };
  const lines = [
    table.columns.map(({ text, detail, notes }) => cellText({ text: detail ? `${text} ${detail}` : text, notes })),
    table.columns.map(({ key }) => (key ? '---' : '---:')),
    ...table.rows.map((row) => row.map(cellText)),
  ];
  return [
    `## ${escaped(table.title)}`,
    lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    paragraph(table.caption.join(' ')),
    ...notes.map((note, at) => `[${at + 1}] ${escaped(note)}`),
  ];
}

/** No line of a listing starts with a backtick, so none can close its fence. */
function recipeBlocks({ facts, listings }: Recipe): string[] {
  return [
    '## How to repeat this',
    ...listings.flatMap(({ introduction, lines }) => [
      paragraph(introduction),
      ['```', ...lines.map(oneLine), '```'].join('\n'),
    ]),
    facts.map((fact) => `- ${paragraph(fact)}`).join('\n'),
  ];
}

export function renderMarkdown({
  title,
  summary = [],
  findings = [],
  facts,
  warnings,
  tables,
  recipe,
}: Report): string {
  const blocks = [
    `# ${escaped(title)}`,
    ...[...summary, ...findings, ...facts].map(paragraph),
    ...warnings.map((warning) => `**Warning:** ${escaped(warning)}`),
    ...tables.flatMap(tableBlocks),
    ...(recipe ? recipeBlocks(recipe) : []),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
