import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeMessage, MessageDecoder } from '../../src/plugins/messages.js';

test('a message is a line of JSON and then little-endian bytes', () => {
  const bytes = Buffer.concat(encodeMessage({ type: 'ask', arrays: { rows: Uint32Array.of(1, 258) } }));
  const header = '{"type":"ask","arrays":[{"name":"rows","type":"uint32","length":2}]}\n';
  expect(bytes.toString('latin1')).toBe(`${header}\x01\0\0\0\x02\x01\0\0`);
});

test('messages come back whole wherever their bytes are cut', () => {
  const array = fc.oneof(fc.float32Array(), fc.int16Array(), fc.uint8Array(), fc.float64Array());
  const message = fc.record(
    {
      type: fc.string({ unit: 'grapheme' }),
      arrays: fc.dictionary(fc.constantFrom('b', 'a', '2', '1'), array, { noNullPrototype: true }),
    },
    { noNullPrototype: true },
  );
  const property = fc.property(fc.array(message), fc.integer({ min: 1, max: 90 }), (messages, size) => {
    const bytes = Buffer.concat(messages.flatMap(encodeMessage));
    const decoder = new MessageDecoder();
    const decoded = [];
    for (let at = 0; at < bytes.length; at += size) decoded.push(...decoder.push(bytes.subarray(at, at + size)));
    expect(decoded).toEqual(messages);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  'loading',
  '{not json}\n',
  '{"epoch":1}\n',
  '{"type":"scores","arrays":[{"name":"scores","type":"complex","length":1}]}\n',
  '{"type":"scores","arrays":[{"name":"scores","type":"float32","length":1e12}]}\n',
])('%j is refused at once', (text) => {
  expect(() => new MessageDecoder().push(Buffer.from(text))).toThrow('is not a message');
});
