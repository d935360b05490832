import { expect, test } from 'vitest';
import { addToChecksum, CHECKSUM_BYTES, finishChecksum, startChecksum } from '../../../src/kernels/reading/checksum.js';

/** Sixteen lanes of xxHash32's round, over the words padded with zeros. */
function plainChecksum(bytes) {
  const words = new Uint32Array(Math.ceil(bytes.length / 64) * 16);
  new Uint8Array(words.buffer).set(bytes);
  const lanes = new Uint32Array(16).fill(1);
  words.forEach((word, at) => {
    const sum = (lanes[at % 16] + Math.imul(word, 0x85ebca77)) >>> 0;
    lanes[at % 16] = Math.imul((sum << 13) | (sum >>> 19), 0x9e3779b1);
  });
  return new Uint8Array(lanes.buffer);
}

test.each([7, 64, 70_001, 200_000])('the checksum of bytes that come %i at a time is that of the whole', (step) => {
  const bytes = Uint8Array.from({ length: 150_001 }, (_, at) => (at * at) % 251);
  const state = new Uint8Array(CHECKSUM_BYTES);
  startChecksum(state);
  for (let at = 0; at < bytes.length; at += step) addToChecksum(state, bytes.subarray(at, at + step));
  expect(finishChecksum(state)).toEqual(plainChecksum(bytes));
});
