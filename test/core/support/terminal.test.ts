import { expect, test } from 'vitest';
import { aligned, printable, printableLines } from '../../../src/core/support/terminal.js';

test('what a terminal would obey is spelled out, and other text stays', () => {
  expect(printable('\x1b]0;title\x07\x9b2J\r\n\u202e')).toBe(
    String.raw`\u001b]0;title\u0007\u009b2J\u000d\u000a\u202e`,
  );
  expect(printable('übel 不正 👩‍🔬 a\\b')).toBe('übel 不正 👩‍🔬 a\\b');
});

test('a quoted stack trace keeps its lines, but cannot overwrite one', () => {
  expect(printableLines('a\r\n\tb\rc\n')).toBe('a\n\tb\\u000dc\n');
});

test('a Chinese character takes two columns, and a combining accent none', () => {
  expect([aligned('不正', 5, 'left'), aligned('e\u0301', 3, 'right'), aligned('long', 2, 'left')]).toEqual([
    '不正 ',
    '  e\u0301',
    'long',
  ]);
});
