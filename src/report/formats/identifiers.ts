import type { Table } from '../model.js';

const MOST_CHARACTERS = 100;

/** Only ASCII letters, digits and hyphens, so that LaTeX, links and every file system take it. */
function identifier(text: string): string {
  const words = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const joined = (words.match(/[a-z0-9]+/g) ?? []).join('-');
  // Long names usually differ at their ends.
  const half = MOST_CHARACTERS / 2;
  return joined.length > MOST_CHARACTERS ? `${joined.slice(0, half)}-${joined.slice(-half)}` : joined;
}

/** An identifier for each text, such as "ranks-labels-10". One that is already taken gets a number. */
export function uniqueIdentifiers(texts: string[]): string[] {
  const taken = new Set<string>();
  return texts.map(identifier).map((stem) => {
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
    taken.add(name);
    return name;
  });
}

export function tableIdentifiers(tables: Table[]): string[] {
  return uniqueIdentifiers(tables.map(({ name, subject = '' }) => `${name} ${subject}`));
}
