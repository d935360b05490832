/** Turns text into tokens. */
import { finalise, type Tokens } from '../../../core/tokens.js';

/** A run of letters, a run of digits, or any other sign. Chinese has no blanks, so each of its characters is a word. */
const WORD = /\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{M}])+|\d+|\S/gu;
const [FNV_START, FNV_PRIME] = [0x811c9dc5, 0x01000193];
const [ZERO, NINE] = Buffer.from('09');

/** FNV-1a over the text in UTF-8, going on from `state`. */
function fnv(state: number, text: string): number {
  let hash = state;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) return Buffer.from(text.slice(at)).reduce((sum, byte) => Math.imul(sum ^ byte, FNV_PRIME), hash);
    hash = Math.imul(hash ^ code, FNV_PRIME);
  }
  return hash;
}

export function hashText(text: string): number {
  return finalise(fnv(FNV_START, text));
}

/** Places in the list of kinds below. */
const [BLANK, SIGN, DIGIT] = [0, 1, 3];
const KINDS = Uint8Array.from({ length: 128 }, (_, code) =>
  [/\s/, /[^\da-z]/, /[a-z]/, /\d/].findIndex((kind) => kind.test(String.fromCharCode(code))),
);
/** Up to this many words, looking through them is faster than a set. */
const FEW_WORDS = 64;

/** What `WORD` gives for lower-case ASCII, several times faster. */
function asciiHashes(start: number, text: string): number[] {
  const hashes: number[] = [];
  const add = (hash: number): void => {
    if (hashes.length > FEW_WORDS || !hashes.includes(hash)) hashes.push(hash);
  };
  for (let at = 0; at < text.length; ) {
    const first = at;
    const kind = KINDS[text.charCodeAt(at)];
    let hash = Math.imul(start ^ text.charCodeAt(at++), FNV_PRIME);
    if (kind === BLANK) continue;
    while (kind !== SIGN && at < text.length && KINDS[text.charCodeAt(at)] === kind) {
      hash = Math.imul(hash ^ text.charCodeAt(at++), FNV_PRIME);
    }
    add(finalise(hash));
    if (kind === DIGIT) add(finalise(fnv(start, `#${at - first}`)));
  }
  return hashes.length > FEW_WORDS ? [...new Set(hashes)] : hashes;
}

/** The hashes of the distinct words of a text, each as "column=word". A run of digits also gives "#" and its length. */
export function wordHashes(column: string, text: string): number[] {
  const start = fnv(FNV_START, `${column}=`);
  if (!/[^\0-\x7f]/.test(text)) return asciiHashes(start, text.toLowerCase());
  const hashes = new Set<number>();
  for (const word of text.normalize('NFC').toLowerCase().match(WORD) ?? []) {
    hashes.add(finalise(fnv(start, word)));
    if (word.charCodeAt(0) >= ZERO && word.charCodeAt(0) <= NINE) hashes.add(finalise(fnv(start, `#${word.length}`)));
  }
  return [...hashes];
}

/** `columns` holds the hashes of each row's words, column by column. Each of n words has the value 2 / n^0.25. */
export function tokensOfWords(columns: readonly (number[] | undefined)[][], rows: number): Tokens {
  const ends = new Uint32Array(rows);
  let count = 0;
  for (let row = 0; row < rows; row++) {
    for (const column of columns) count += column[row]?.length ?? 0;
    ends[row] = count;
  }
  const [hashes, values] = [new Uint32Array(count), new Float32Array(count)];
  for (let row = 0, at = 0; row < rows; row++) {
    for (const column of columns) {
      const words = column[row] ?? [];
      hashes.set(words, at);
      values.fill(2 / Math.sqrt(Math.sqrt(words.length)), at, at + words.length);
      at += words.length;
    }
  }
  return { ends, hashes, values };
}
