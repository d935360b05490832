/** Lines of LIBSVM and of Vowpal Wabbit's text, as a label and tokens. Blanks are the separator. */
import { isBlank, isLineEnd, LINE_FEED, RETURN, readNumber, SPACE, skipBlanks } from './cells';
import { digitAt } from './digits';
import { IRREGULAR, intern } from './words';

const APOSTROPHE: u8 = 39;
const HASH_SIGN: u8 = 35;
const COLON: u8 = 58;
const CARET: u32 = 94;
const BAR: u8 = 124;
const LAST_INDEX: u32 = 1 << 24;
const INDEX_SEED: u32 = 0x9e3779b9;
const FNV_START: u32 = 0x811c9dc5;
const FNV_PRIME: u32 = 0x01000193;
/** A 1 in each of eight bytes, and in each pair of bytes. */
const ONES: u64 = ((<u64>0x01010101) << 32) | 0x01010101;
const PAIRS: u64 = 0x1000100010001;
const SPACES = memory.data<i64>([ONES * 32, ONES * 32], 16);
/** Six pairs of up to ten bytes lie within the 64 that are looked at. */
const PAIRS_AT_ONCE = 6;

let hashes: usize = 0;
let values: usize = 0;
let tokenCount: u32 = 0;
let lineCount: u32 = 0;

export function setTokenLists(hashesAt: usize, valuesAt: usize): void {
  hashes = hashesAt;
  values = valuesAt;
}

export function sparseLinesFound(): u32 {
  return lineCount;
}

/** Murmur3's finaliser. */
function finalise(hash: u32): u32 {
  let mixed = (hash ^ (hash >> 16)) * 0x85ebca6b;
  mixed = (mixed ^ (mixed >> 13)) * 0xc2b2ae35;
  return mixed ^ (mixed >> 16);
}

/** The same as `hashOfIndex` among the readers, where it is described. */
function hashOfIndex(index: u32): u32 {
  return (inline.always(finalise((index >> 8) + INDEX_SEED)) + (index & 255)) ^ ((index * INDEX_SEED) & 0x80000000);
}

function endsWord(byte: u8): bool {
  return byte <= SPACE || byte === BAR;
}

function endOfWord(from: usize): usize {
  let at = from;
  while (!inline.always(endsWord(load<u8>(at)))) at++;
  return at;
}

/** Stores the next token's value. Returns where it ends, or 0 if it is not a plain number. */
function readValue(start: usize): usize {
  const target = values + 4 * tokenCount;
  const digit = digitAt(start);
  if (digit < 10 && load<u8>(start, 1) <= SPACE) {
    store<f32>(target, <f32>(<i32>digit));
    return start + 1;
  }
  return readNumber(start, 0, target);
}

/** Keeps the token whose value has been stored, unless that is zero. */
function addToken(hash: u32): void {
  store<u32>(hashes + 4 * tokenCount, hash);
  tokenCount += <u32>(load<f32>(values + 4 * tokenCount) !== 0);
}

/** Eight times the number of digits that these bytes, less their zeros, start with. */
function digitBits(digits: u64): u64 {
  return ctz(((digits + ONES * 0x76) | digits) & (ONES * 0x80)) & ~7;
}

/** Joins up to eight digits without a loop, whose end would be hard to predict. */
function indexOf(digits: u64, bits: u64): u32 {
  let joined = digits << (64 - bits);
  joined = ((joined * 2561) >> 8) & (PAIRS * 0xff);
  joined = ((joined * 6553601) >> 16) & 0xffff0000ffff;
  return <u32>((joined * 42949672960001) >> 32);
}

function blanksAt(at: usize): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(SPACES)));
}

/**
 * Reads pairs for as long as their values have one digit and a blank follows, and returns where the next one starts. The
 * blanks are found first, so that no pair waits for the one before.
 */
function readCounts(start: usize): usize {
  let at = start;
  let count = tokenCount;
  const toHashes = hashes;
  const toValues = values;
  while (true) {
    const base = at;
    let blanks =
      inline.always(blanksAt(base)) |
      (inline.always(blanksAt(base + 16)) << 16) |
      (inline.always(blanksAt(base + 32)) << 32) |
      (inline.always(blanksAt(base + 48)) << 48);
    for (let pair = 0; pair < PAIRS_AT_ONCE; pair++) {
      const end = base + <usize>ctz(blanks);
      const digits = load<u64>(at) ^ (ONES * 0x30);
      const bits = inline.always(digitBits(digits));
      const value = digitAt(end - 1);
      if (bits - 8 > 48 || at + <usize>(bits >> 3) + 2 !== end || load<u8>(end - 2) !== COLON || value > 9) {
        tokenCount = count;
        return at;
      }
      store<u32>(toHashes + 4 * count, inline.always(hashOfIndex(inline.always(indexOf(digits, bits)))));
      store<f32>(toValues + 4 * count, <f32>(<i32>value));
      count += <u32>(value !== 0);
      blanks &= blanks - 1;
      at = end + 1;
    }
  }
}

/** Reads index:value pairs up to the line's end, which it returns, or 0. */
function readPairs(start: usize): usize {
  let at = start;
  while (true) {
    while (inline.always(isBlank(load<u8>(at)))) at++;
    const digits = load<u64>(at) ^ (ONES * 0x30);
    const bits = inline.always(digitBits(digits));
    if (bits === 0) return inline.always(isLineEnd(load<u8>(at))) ? at : 0;
    const index = inline.always(indexOf(digits, bits));
    const colon = at + <usize>(bits >> 3);
    if (load<u8>(colon) !== COLON || index > LAST_INDEX) return 0;
    at = inline.always(readValue(colon + 1));
    if (at === 0 || load<u8>(at) > SPACE) return 0;
    inline.always(addToken(inline.always(hashOfIndex(index))));
    if (at === colon + 2 && load<u8>(at) === SPACE) at = readCounts(at + 1);
  }
}

/** Reads one feature, whose hash goes on from its namespace's. Returns where it ends, or 0. */
function readFeature(start: usize, prefix: u32): usize {
  let at = start;
  let hash = prefix;
  for (let byte = load<u8>(at); !inline.always(endsWord(byte)) && byte !== COLON; byte = load<u8>(++at)) {
    hash = (hash ^ byte) * FNV_PRIME;
  }
  if (at === start) return 0;
  store<f32>(values + 4 * tokenCount, 1);
  if (load<u8>(at) === COLON) {
    const end = endOfWord(at);
    const letter = load<u8>(at, 1) | 32;
    if (letter >= 97 && letter <= 122 && (letter !== 110 || end - at !== 4)) {
      for (; at < end; at++) hash = (hash ^ load<u8>(at)) * FNV_PRIME;
    } else {
      const next = load<u8>(end);
      if (next === BAR) store<u8>(end, SPACE);
      at = inline.always(readValue(at + 1));
      store<u8>(end, next);
      if (at !== end) return 0;
    }
  }
  inline.always(addToken(inline.always(finalise(hash))));
  return at;
}

/** Reads namespaces from the first bar up to the line's end, which it returns, or 0. */
function readNamespaces(start: usize): usize {
  let at = start;
  while (load<u8>(at) === BAR) {
    let prefix = FNV_START;
    for (let byte = load<u8>(++at); !endsWord(byte); byte = load<u8>(++at)) {
      if (byte === COLON) return 0;
      prefix = (prefix ^ byte) * FNV_PRIME;
    }
    prefix = (prefix ^ CARET) * FNV_PRIME;
    for (at = skipBlanks(at); !inline.always(endsWord(load<u8>(at))); at = inline.always(skipBlanks(at))) {
      at = inline.always(readFeature(at, prefix));
      if (at === 0) return 0;
    }
  }
  return isLineEnd(load<u8>(at)) ? at : 0;
}

/**
 * Reads lines that end with a line feed, and returns the number of rows, or IRREGULAR on meeting a line that needs a
 * general parser. Each row gets five integers in `records`: the start and end of its tag, the word of what comes before
 * that and its features, its line, and how many tokens there are up to its end.
 */
export function scanSparse(text: usize, end: usize, hasNamespaces: bool, records: usize): i32 {
  let rows: u32 = 0;
  tokenCount = 0;
  lineCount = 0;
  for (let at = text; at < end; at++) {
    at = skipBlanks(at);
    if (load<u8>(at) === HASH_SIGN) return IRREGULAR;
    if (!isLineEnd(load<u8>(at))) {
      const start = at;
      let tag = at;
      let tagEnd = at;
      if (hasNamespaces) {
        for (at = skipBlanks(at); !endsWord(load<u8>(at)); at = skipBlanks(tagEnd)) {
          tag = at;
          tagEnd = endOfWord(at);
        }
        if (load<u8>(at) !== BAR) return IRREGULAR;
        if (tagEnd < at && load<u8>(tag) !== APOSTROPHE) tag = tagEnd;
      } else {
        at = endOfWord(at);
        tag = at;
        tagEnd = at;
      }
      const word = intern(0, start, tag);
      at = hasNamespaces ? readNamespaces(at) : readPairs(at);
      if (at === 0 || word === IRREGULAR) return IRREGULAR;
      const record = records + 20 * rows++;
      store<usize>(record, tag + <u32>(tag < tagEnd && load<u8>(tag) === APOSTROPHE));
      store<usize>(record, tagEnd, 4);
      store<i32>(record, word, 8);
      store<u32>(record, lineCount, 12);
      store<u32>(record, tokenCount, 16);
    }
    if (load<u8>(at) === RETURN && load<u8>(at, 1) === LINE_FEED) at++;
    lineCount++;
  }
  return rows;
}
