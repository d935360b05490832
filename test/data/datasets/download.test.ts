import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { SILENT } from '../../../src/core/support/feedback.js';
import { download } from '../../../src/data/datasets/download.js';
import { ANSWERS, listen, mirror } from '../../support/mirror.js';
import { lines, reader, refusal } from '../../support/reading.js';

/** The waits between tries are added up, and not sat through. */
const waited = vi.hoisted(() => ({ ms: 0 }));
vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  const setTimeout = (ms) => {
    waited.ms += ms;
    return timers.setTimeout(1);
  };
  return { ...timers, setTimeout };
});

const { status, dropAfter, ignoreRange, wrongBytes } = ANSWERS;
const endAfter = (bytes) => (response, file) => response.end(file.subarray(0, bytes));
const page = (response) => response.end(`<!DOCTYPE html>${'<p>Back soon</p>'.repeat(9000)}`);
const TEXT = Buffer.from(lines(30_000, (row) => `${row},${row % 2}`));
const FILES = { 'toy.csv': TEXT, 'spare.csv': TEXT, 'toy.csv.gz': gzipSync(TEXT) };
const remote = (name) => ({ name, url: `http://127.0.0.1/files/${name}` });
const hashed = (name) => ({
  ...remote(name),
  bytes: TEXT.length,
  sha256: createHash('sha256').update(TEXT).digest('hex'),
});

async function setUp(script = [], sources = [[hashed('toy.csv')]]) {
  const { home } = reader();
  waited.ms = 0;
  const dataset = { name: 'toy', rows: 30_000, layout: { members: [] }, sources };
  const fetch = async (feedback = SILENT) => readFileSync((await download(dataset, feedback)).files[0].path);
  return { ...(await mirror(FILES, script)), fetch, stored: () => readdirSync(join(home, 'downloads', 'toy')) };
}

test('a download announces its size, shows progress to the end, and happens once', async () => {
  const { fetch, requests } = await setUp();
  const [notice, update] = [vi.fn(), vi.fn()];
  expect((await fetch({ notice, progress: () => ({ update, finish() {} }) })).equals(TEXT)).toBe(true);
  expect(notice.mock.calls[0][0]).toMatch(/Downloading toy \(229 kB\) from 127.0.0.1/);
  expect(update).toHaveBeenLastCalledWith(TEXT.length);
  await fetch();
  expect(requests.map(({ path }) => path)).toEqual(['/files/toy.csv']);
});

test('a dropped connection is resumed where it ended', async () => {
  const { fetch, requests } = await setUp([dropAfter(50_000)]);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(requests.map(({ from }) => from)).toEqual([0, 50_000]);
});

test.each([
  ['ignores ranges', [dropAfter(50_000), dropAfter(20_000), dropAfter(90_000), ignoreRange]],
  ['redirects', [status(301, { location: '/a/toy.csv' }), status(302, { location: '/b/toy.csv' })]],
  ['redirects a resumed request', [dropAfter(50_000), status(307, { location: '/a/toy.csv' })]],
  ['ends cleanly but early', [endAfter(50_000), endAfter(60_000)]],
  ['shows a maintenance page on resume', [dropAfter(50_000), page, (response) => response.end('Back soon')]],
  ['ignores ranges and often drops before new bytes', [90, 10, 50, 20, 80, 30, 40].map((kB) => dropAfter(kB * 1000))],
  ['is busy for a while', [status(503), status(429), status(500)]],
  ['drops more often than it may fail in a row', [1, 2, 3, 4, 5, 6, 7].map((step) => dropAfter(step * 9000))],
])('the right bytes arrive from a server that %s', async (_, script) => {
  const { fetch, stored } = await setUp(script);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(stored()).toEqual(['toy.csv']);
});

test('Retry-After is waited for', async () => {
  const { fetch } = await setUp([status(429, { 'retry-after': '1' })]);
  await fetch();
  expect(waited.ms).toBe(1000);
});

test.each([
  ['502', status(502)],
  ['silence', (response) => response.destroy()],
])('a download that has begun outlasts minutes of %s, and says that it is waiting', async (_, answer) => {
  const { fetch, requests } = await setUp([dropAfter(190_000), ...new Array(30).fill(answer)]);
  const notice = vi.fn();
  expect((await fetch({ ...SILENT, notice })).equals(TEXT)).toBe(true);
  expect([requests.at(-1).from, waited.ms > 240_000]).toEqual([190_000, true]);
  expect(notice).toHaveBeenLastCalledWith(expect.stringContaining('Trying again for five minutes'));
});

test('after five minutes, another source of the same file goes on from the same byte', async () => {
  const elsewhere = { ...hashed('toy.csv'), url: 'http://127.0.0.1/other/toy.csv' };
  const script = [dropAfter(190_000), ...new Array(37).fill(status(502))];
  const { fetch, requests } = await setUp(script, [[hashed('toy.csv')], [elsewhere]]);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(requests.at(-1)).toMatchObject({ path: '/other/toy.csv', from: 190_000 });
  expect(Math.round(waited.ms / 60_000)).toBe(5);
});

test.each([
  ['404', [status(404)], /answers 404/],
  ['503 for ever', new Array(5).fill(status(503)), /answers 503/],
  ['wrong bytes', [wrongBytes], /checksum .* is wrong/],
  ['too many bytes', [(response) => response.end(Buffer.concat([TEXT, TEXT]))], /checksum .* is wrong/],
])('%s leaves nothing, names the URL and the way out, and gives way to another source', async (_, script, reason) => {
  const alone = await setUp(script);
  const message = await refusal(alone.fetch(), 1);
  expect(message).toMatch(reason);
  expect(message).toMatch(/files\/toy.csv some other way.*wescatter datasets add toy toy.csv/);
  expect(alone.stored()).toEqual([]);

  const withSpare = await setUp(script, [[hashed('toy.csv')], [hashed('spare.csv')]]);
  expect((await withSpare.fetch()).equals(TEXT)).toBe(true);
  expect(withSpare.stored()).toEqual(['spare.csv']);
});

test.each([
  ['damaged', wrongBytes],
  ['plain text', (response) => response.end(Buffer.alloc(100_000, 'Please log in'))],
])('a file with no published hash is refused when it is %s', async (_, answer) => {
  const { fetch, stored } = await setUp([answer], [[remote('toy.csv.gz')]]);
  expect(await refusal(fetch(), 1)).toMatch(/checksum/);
  expect(stored()).toEqual([]);
  expect((await fetch()).equals(FILES['toy.csv.gz'])).toBe(true);
});

test('what a failed download got is kept for the next', async () => {
  const { fetch, requests } = await setUp([dropAfter(70_000), status(404)]);
  await refusal(fetch(), 1);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(requests.at(-1).from).toBe(70_000);
});

test.each([
  ['a maintenance page that stays', hashed('toy.csv'), [dropAfter(5000), ...new Array(37).fill(page)], /web page/],
  ['a file that stays short', hashed('toy.csv'), [endAfter(5000), status(416)], /ends early, after 5,000 bytes/],
  ['a short file of unknown size', remote('toy.csv.gz'), [endAfter(5000), status(416)], /ends early/],
])('%s keeps the bytes that came before', async (_, file, script, reason) => {
  const { fetch, requests } = await setUp(script, [[file]]);
  expect(await refusal(fetch(), 1)).toMatch(reason);
  expect((await fetch()).equals(FILES[file.name])).toBe(true);
  expect(requests.slice(1).every(({ from }) => from === 5000)).toBe(true);
});

test('a file of unknown size that ends cleanly but early is asked for its rest', async () => {
  const { fetch, requests } = await setUp([endAfter(5000)], [[{ ...hashed('toy.csv'), bytes: undefined }]]);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(requests.map(({ from }) => from)).toEqual([0, 5000]);
});

test('two runs at once download a file once', async () => {
  const { fetch, requests } = await setUp();
  expect((await Promise.all([fetch(), fetch()])).map((bytes) => bytes.equals(TEXT))).toEqual([true, true]);
  expect(requests).toHaveLength(1);
});

test('a mirror serves by name a file whose URL has only a query', async () => {
  const { fetch, requests } = await setUp([], [[{ ...hashed('toy.csv'), url: 'http://127.0.0.1/get?id=7' }]]);
  await fetch();
  expect(requests.map(({ path }) => path)).toEqual(['/get/toy.csv']);
});

test('a proxy that is not for HTTP is named, and its password is not', async () => {
  const { fetch } = await setUp();
  vi.stubEnv('HTTPS_PROXY', 'socks5://me:secret@127.0.0.1:1');
  const message = await refusal(fetch());
  expect(message).toContain('HTTPS_PROXY is not the address of an HTTP proxy');
  expect(message).not.toContain('secret');
});

test('a kept part that turns out wrong is downloaded again from the start', async () => {
  const { fetch, requests } = await setUp([(response) => dropAfter(9)(response, Buffer.alloc(99)), status(404)]);
  await refusal(fetch(), 1);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(requests.map(({ from }) => from)).toEqual([0, 9, 9, 0]);
});

test('a host that cannot be reached is not tried for its other files', async () => {
  const hangUp = (response) => response.destroy();
  const { fetch, requests } = await setUp(new Array(20).fill(hangUp), [[hashed('toy.csv')], [hashed('spare.csv')]]);
  expect(await refusal(fetch(), 1)).toMatch(/Cannot download toy.*files\/toy.csv.*datasets add/);
  expect(requests.map(({ name }) => name)).not.toContain('spare.csv');
});

test.each([
  ['http://', '', 1],
  ['', '', 1],
  ['http://', '127.0.0.1', 0],
])('HTTP_PROXY=%sHOST:PORT is honoured with NO_PROXY=%s', async (scheme, exceptions, expected) => {
  const { fetch, server } = await setUp();
  let tunnels = 0;
  const proxy = createServer().on('connect', (_request, client) => {
    tunnels++;
    const upstream = connect(server.address().port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const socket of [client, upstream]) socket.on('error', () => {});
    client.pipe(upstream).pipe(client);
  });
  vi.stubEnv('HTTP_PROXY', (await listen(proxy)).replace('http://', scheme));
  vi.stubEnv('NO_PROXY', exceptions);
  expect((await fetch()).equals(TEXT)).toBe(true);
  expect(tunnels).toBe(expected);
});
