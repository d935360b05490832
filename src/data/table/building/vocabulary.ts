import { DICTIONARY_SIZE, hashedCell } from '../../../core/tokens.js';
import { listed } from '../../wording.js';
import { nameIn, PLAIN_NUMBERS } from '../cells/cells.js';
import { hashText } from '../cells/words.js';

const TRUTH_VALUE = /^(true|false)$/i;

/**
 * Numbers the names in one column by first appearance, so that a later row never changes an earlier one's number.
 * `True`, `TRUE` and `true` are one name, in the spelling that came first.
 */
export class Vocabulary {
  readonly names: string[];
  private readonly indices: Map<string, number>;
  private readonly knownCount: number;

  constructor(known: readonly string[]) {
    this.names = [...known];
    this.knownCount = known.length;
    this.indices = new Map(known.map((name, index) => [name, index]));
  }

  /** A known name that is a number is also found in another spelling, as another format may have written it. */
  find(name: string): number | undefined {
    const exact = this.indices.get(name);
    if (exact !== undefined) return exact;
    if (TRUTH_VALUE.test(name)) {
      const index = this.names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
      if (index >= 0) this.indices.set(name, index);
      return this.indices.get(name);
    }
    const plain = this.knownCount === 0 ? undefined : this.indices.get(nameIn(name, PLAIN_NUMBERS));
    return plain !== undefined && plain < this.knownCount ? plain : undefined;
  }

  /** What a table holds for a category: its code or, once the dictionary is full, its hash. */
  cellOf(name: string): number {
    if (this.names.length < DICTIONARY_SIZE) return this.add(name);
    return this.find(name) ?? hashedCell(hashText(name));
  }

  add(name: string): number {
    const found = this.find(name);
    if (found !== undefined) return found;
    // A copy, since the name may be a slice that would keep a whole piece of the file in memory.
    const own = structuredClone(name);
    this.indices.set(own, this.names.length);
    return this.names.push(own) - 1;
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
