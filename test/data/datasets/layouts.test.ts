import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { SILENT } from '../../../src/core/support/feedback.js';
import { addCopy } from '../../../src/data/datasets/add.js';
import { datasetNames, findDataset } from '../../../src/data/datasets/definitions.js';
import { openStream } from '../../../src/data/stream.js';
import { describeWith, shared } from '../../support/available.js';
import { ANSWERS, COMPRESS, compressed, mirror, ZIP, zipped } from '../../support/mirror.js';
import { lines, READING_ENGINE, reader, refusal } from '../../support/reading.js';

const packed = (name) => readFileSync(shared('data', name));
const plain = (name) => gunzipSync(packed(`${name}.gz`));

test("the definitions give the papers' numbers of batches", () => {
  const batches = datasetNames().map((name) => {
    const { rows, usedRows = rows, batchSizes } = findDataset(name);
    return `${name} ${Math.ceil(usedRows / batchSizes.large)} ${Math.ceil(usedRows / batchSizes.small)}`;
  });
  expect(batches).toEqual(
    expect.arrayContaining([
      'higgs 66 198',
      'hepmass 63 189',
      'susy 30 90',
      'rlcps 30 90',
      'kddcup 29 87',
      'poker 6 18',
    ]),
  );
});

test('every file has a hash, a format with a checksum of its own, or at least a size', () => {
  const files = datasetNames().flatMap((name) => findDataset(name).sources.flat());
  const isChecked = ({ name, sha256, unpackedSha256, bytes }) =>
    /^[0-9a-f]{64}$/.test(sha256 ?? unpackedSha256) || /\.(gz|zip)$/.test(name) || bytes > 0;
  expect(files.filter((file) => !isChecked(file))).toEqual([]);
});

describeWith(shared('data'), 'datasets from a mirror with the real files', () => {
  test('adult is the training file, then the test file, with one spelling of the labels', async () => {
    await mirror({ 'adult.data': plain('adult.data'), 'adult.test': plain('adult.test') });
    const { record, batchSizes, rows } = await reader().open('adult');
    expect(record).toMatchObject({ kind: 'dataset', rows: 48_842, classes: ['<=50K', '>50K'], partial: null });
    expect([batchSizes.default, rows()[0][0], rows()[32_561][0]]).toEqual([500, 39, 25]);
  });

  test('sms-spam is one column of words, whose quotes are text', async () => {
    const { write, open } = reader();
    const archive = write(zipped({ readme: 'About', SMSSpamCollection: plain('sms-spam.tsv') }), 'sms.zip');
    await addCopy(findDataset('sms-spam'), [archive], { engine: READING_ENGINE, feedback: SILENT });
    const { record, table } = await open('sms-spam');
    expect(record).toMatchObject({ rows: 5574, features: 1, classes: ['ham', 'spam'], partial: null });
    expect(table.schema.tokenColumns).toMatchObject([{ kind: 'text' }]);
  });

  test('letter has its label first, and magic is shuffled unless the user says no', async () => {
    const names = ['letter-recognition.data', 'magic04.data'];
    await mirror(Object.fromEntries(names.map((name) => [name, plain(name)])));
    const { open } = reader();
    expect((await open('letter')).record).toMatchObject({ rows: 20_000, features: 16, target: 'column 1' });
    expect(await open('magic')).toMatchObject({ record: { rows: 19_020, shuffled: true } });
    expect((await open('magic', { shuffle: false })).record.shuffled).toBe(false);
  });

  test('--limit reads the head of a gzipped source without waiting for the rest, and only once', async () => {
    const { requests } = await mirror({ 'HIGGS.csv.gz': packed('HIGGS.sample.csv.gz') }, [ANSWERS.stallAfter(3e6)]);
    const { open, home } = reader();
    const { record } = await open('higgs', { limit: 2000 });
    expect(record).toMatchObject({
      rows: 2000,
      classes: ['0', '1'],
      partial: '--limit: first 2,000 of 11,000,000 rows',
    });
    expect((await open('higgs', { limit: 2000 })).record).toEqual(record);
    expect([requests.length, readdirSync(home).includes('downloads')]).toEqual([1, false]);
  });

  test('kddcup is normal traffic against the rest', async () => {
    await mirror({ 5976045: packed('kddcup.data_10_percent.gz') });
    const { record } = await reader().open('kddcup', { limit: 20_000 });
    expect(record).toMatchObject({ features: 41, classes: ['normal.', 'not normal.'], positiveClass: 'not normal.' });
  });

  test('other bytes under the name of a dataset are refused', async () => {
    await mirror({ 'covtype.data.gz': packed('covtype.head20k.data.gz') });
    expect(await refusal(reader().open('covtype'), 1)).toMatch(/checksum.*datasets add covtype/);
  });

  test('a short file that no hash covers is marked as partial', async () => {
    await mirror({ 'airlines.arff.gz': gzipSync(lines(50, (row) => `${'1,'.repeat(7)}${row % 2}`)) });
    expect((await reader().open('airlines')).record.partial).toBe('partial copy: 50 of 539,383 rows');
  });

  test('--limit goes on to the next source when the first fails', async () => {
    const { requests } = await mirror({ 5976039: packed('covtype.head20k.data.gz') });
    expect((await reader().open('covtype', { limit: 500 })).record.rows).toBe(500);
    expect(requests.map(({ name }) => name)).toEqual(['covtype.data.gz', '5976039']);
  });

  test('offline, missing rows are a wrong call that sends no request, and cached first rows are used', async () => {
    const { requests } = await mirror({ 'covtype.data.gz': packed('covtype.head20k.data.gz') });
    await reader().open('covtype', { limit: 500 });
    const offline = async (limit) =>
      (await openStream({ source: 'covtype', limit }, READING_ENGINE, SILENT, { offline: true })).table(1);
    expect((await offline(500)).record.rows).toBe(500);
    for (const limit of [600, undefined]) expect(await refusal(offline(limit))).toMatch(/--offline.*datasets fetch/);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['electNormNew.arff.gz', 8, null],
    ['elec.csv.gz', 6, 'partial copy: without date and day'],
  ])('%s is added as electricity, with %i features and the classes of MOA', async (name, features, partial) => {
    const { open } = reader();
    await addCopy(findDataset('electricity'), [shared('data', name)], { engine: READING_ENGINE, feedback: SILENT });
    const { record, rows } = await open('electricity');
    expect(record).toMatchObject({ rows: 45_312, features, partial, classes: ['DOWN', 'UP'] });
    expect(rows()[0].at(-1)).toBe('UP');
  });

  test('an INSECTS stream tells the drifts within its rows', async () => {
    const { open, write } = reader();
    const path = write(lines(20_000, (row) => `${`${row % 7},`.repeat(33)}${[2, 3, 4, 5, 11, 12][row % 6]}`));
    await addCopy(findDataset('insects-abrupt-balanced'), [path], { engine: READING_ENGINE, feedback: SILENT });
    expect((await open('insects-abrupt-balanced')).record.drifts).toEqual([14_352, 19_500]);
  });

  describeWith(COMPRESS, 'Unix compress', () => {
    test('shuttle is read from its .Z file', async () => {
      await mirror({ 'shuttle.trn.Z': compressed(plain('shuttle.trn')), 'shuttle.tst': plain('shuttle.tst') });
      const { open, read } = reader();
      const { record } = await open('shuttle');
      const joined = await read(Buffer.concat([plain('shuttle.trn'), plain('shuttle.tst')]));
      expect(record).toMatchObject({ rows: 58_000, partial: null, fingerprint: joined.record.fingerprint });
    });

    test('a .Z file that is cut short is refused, though the format has no checksum', async () => {
      const cut = compressed(plain('shuttle.trn')).subarray(0, 100_000);
      await mirror({ 'shuttle.trn.Z': cut, 'shuttle.tst': plain('shuttle.tst') });
      expect(await refusal(reader().open('shuttle'), 1)).toMatch(/shuttle.trn.Z: the checksum/);
    });
  });
});

describeWith(ZIP, 'made-up rows in the upstream archives', () => {
  test('rlcps is read three zips deep, in block order, without its ids', async () => {
    const header = `"id_1","id_2",${[...'abcdefghi'].map((name) => `"cmp_${name}"`)},"is_match"\n`;
    const row = (block, at) => `${at * 7},${99 - at},${block},?,1,?,1,0,1,0,1,${at < 2 ? 'TRUE' : 'FALSE'}`;
    const blocks = [1, 10, 2, 3, 4, 5, 6, 7, 8, 9].map((block) => [
      `block_${block}.zip`,
      zipped({ [`block_${block}.csv`]: header + lines(20, (at) => row(block, at)) }),
    ]);
    const donation = zipped({ ...Object.fromEntries(blocks), documentation: 'Text', 'frequencies.csv': 'a,b\n1,2\n' });
    const { open, home, write } = reader();
    await mirror({ 'donation.zip': donation });
    const { record, rows } = await open('rlcps', { shuffle: false });
    expect(record).toMatchObject({ rows: 200, features: 9, classes: ['FALSE', 'TRUE'] });
    expect(rows().map(([block]) => block)).toEqual(Array.from({ length: 200 }, (_, at) => Math.floor(at / 20) + 1));
    expect(readdirSync(join(home, 'scratch'))).toEqual([]);

    const context = { engine: READING_ENGINE, feedback: SILENT };
    const outer = write(zipped({ 'donation.zip': donation }), 'record+linkage.zip');
    expect((await addCopy(findDataset('rlcps'), [outer], context)).rows).toBe(200);
  });

  test('hepmass is read from gzipped members of a ZIP64 archive, training rows first', async () => {
    const header = `# label,${Array.from({ length: 27 }, (_, at) => `f${at}`)},mass\n`;
    const part = (mass) => gzipSync(header + lines(30, (at) => `${at % 2}.000e+00,${'0.5,'.repeat(27)}${mass}`));
    const members = {
      'hepmass/1000_train.csv.gz': part(1),
      'hepmass/all_test.csv.gz': part(750),
      'hepmass/all_train.csv.gz': part(500),
    };
    const { open, write } = reader();
    const path = write(zipped(members, '-fz'), 'hepmass.zip');
    await addCopy(findDataset('hepmass'), [path], { engine: READING_ENGINE, feedback: SILENT });
    const { record, rows } = await open('hepmass');
    expect(record).toMatchObject({ rows: 60, features: 28, target: 'label', classes: ['0', '1'] });
    expect([rows()[29][27], rows()[30][27]]).toEqual([500, 750]);
  });
});
