/** The distinct texts of each column, numbered by first appearance. */
export const IRREGULAR = -1;
const WORD_BYTES: u32 = 24;

let buckets: usize = 0;
let bucketMask: u32 = 0;
let words: usize = 0;
let wordCount: u32 = 0;

/**
 * Empties the dictionary. `bucketsAt` holds twice `mostWords` zeros, which is a power of two. A word takes its start,
 * end, column and length, and its first eight bytes, so that a short one is compared without a look at the text.
 */
export function setDictionary(bucketsAt: usize, wordsAt: usize, mostWords: u32): void {
  buckets = bucketsAt;
  bucketMask = 2 * mostWords - 1;
  words = wordsAt;
  wordCount = 0;
}

export function wordsFound(): u32 {
  return wordCount;
}

/** Up to eight bytes from `at`, with zeros for those from `end` on. */
function bytesAt(at: usize, end: usize): u64 {
  const left = end - at;
  return left >= 8 ? load<u64>(at) : load<u64>(at) & (((<u64>1) << (<u64>left * 8)) - 1);
}

function hasSameRest(word: usize, start: usize, end: usize): bool {
  const other = load<usize>(word);
  const otherEnd = load<usize>(word, 4);
  for (let at: usize = 8; at < end - start; at += 8) {
    if (inline.always(bytesAt(start + at, end)) !== inline.always(bytesAt(other + at, otherEnd))) return false;
  }
  return true;
}

/** The number of this text in this column. IRREGULAR when the dictionary is full. */
export function intern(column: u32, start: usize, end: usize): i32 {
  const shape = ((<u64>(end - start)) << 32) | column;
  const front = inline.always(bytesAt(start, end));
  let hash = (front + shape * 0x9e3779b97f4a7) * 0x1b873593cc9e2d;
  for (let at = start + 8; at < end; at += 8)
    hash = (rotl<u64>(hash, 29) ^ inline.always(bytesAt(at, end))) * 0x1b873593cc9e2d;
  let bucket = <u32>(((hash ^ (hash >> 32)) * 0x1b873593cc9e2d) >> 40) & bucketMask;
  for (let held = load<u32>(buckets + bucket * 4); held !== 0; held = load<u32>(buckets + bucket * 4)) {
    const word = words + (held - 1) * WORD_BYTES;
    if (load<u64>(word, 16) === front && load<u64>(word, 8) === shape && inline.always(hasSameRest(word, start, end))) {
      return <i32>held - 1;
    }
    bucket = (bucket + 1) & bucketMask;
  }
  if (wordCount > bucketMask >> 1) return IRREGULAR;
  const word = words + wordCount * WORD_BYTES;
  store<usize>(word, start);
  store<usize>(word, end, 4);
  store<u64>(word, shape, 8);
  store<u64>(word, front, 16);
  wordCount++;
  store<u32>(buckets + bucket * 4, wordCount);
  return wordCount - 1;
}

/**
 * Copies `count` texts to `target`, each on a line of its own, and returns where they end. `spans` holds the start and
 * end of the first, and those of the next lie `stride` bytes further.
 */
export function joinTexts(spans: usize, stride: u32, count: u32, target: usize): usize {
  let out = target;
  for (let text: u32 = 0; text < count; text++) {
    const start = load<usize>(spans + text * stride);
    const length = load<usize>(spans + text * stride, 4) - start;
    for (let at: usize = 0; at < length; at += 16) v128.store(out + at, v128.load(start + at));
    store<u8>(out + length, 10);
    out += length + 1;
  }
  return out;
}
