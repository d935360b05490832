import { listed } from '../../wording.js';
import { nameIn, PLAIN_NUMBERS } from '../cells/cells.js';

/** Numbers the names in one column by first appearance, so that a later row never changes an earlier one's number. */
export class Vocabulary {
  readonly names: string[];
  private readonly indices: Map<string, number>;

  constructor(known: readonly string[]) {
    this.names = [...known];
    this.indices = new Map(known.map((name, index) => [name, index]));
  }

  /** A number is also found in its plain spelling, as another format may have written it. */
  find(name: string): number | undefined {
    return this.indices.get(name) ?? this.indices.get(nameIn(name, PLAIN_NUMBERS));
  }

  add(name: string): number {
    if (!this.indices.has(name)) this.indices.set(name, this.names.push(name) - 1);
    return this.indices.get(name) as number;
  }
}

/** Names that differ only in letter case or a final full stop may be one, or not: "a" and "A" can be two letters. */
export function lookalikeNotice(column: string, names: readonly string[]): string[] {
  const seen = new Map<string, string>();
  for (const name of names) {
    const key = name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
    const twin = seen.get(key);
    if (twin !== undefined) {
      return [
        `${listed([column])} has values that differ only in spelling: ${listed([twin, name])}. They are kept apart.`,
      ];
    }
    seen.set(key, name);
  }
  return [];
}
