import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/available.js';
import { workspace } from '../support/cli.js';
import { extrasOf, reader, refusal } from '../support/reading.js';

const open = (file, options = {}) => reader().open(shared('inputs', file), options);
const command = (file, ...flags) => ['run', shared('inputs', file), '--batch-size', 2, '--labels', 1, ...flags];
const kinds = ({ table }) => table.schema.features.map(({ kind }) => kind);

describeWith(shared('inputs'), 'inputs that trip stream-learning tools', () => {
  test('labels written as floats are the classes 0 and 1', async () => {
    const { record } = await open('float-labels.csv', { target: 'first' });
    expect(record).toMatchObject({ rows: 4, header: false, classes: ['0', '1'] });
  });

  test('the label column may be in the middle, and a wrong number lists the columns', async () => {
    expect((await open('label-in-middle.csv', { target: 'outcome' })).names).toEqual(['a', 'b']);
    expect(await refusal(open('label-in-middle.csv', { target: '7' }))).toMatch(/"a", "outcome", "b"/);
  });

  test('text in the first row does not make it a header', async () => {
    const read = await open('text-features.csv');
    expect(read.record).toMatchObject({ rows: 4, header: false });
    expect(kinds(read)).toEqual(['nominal', 'numeric']);
    expect(read.record.classes.every((name) => /^[a-z]/i.test(name))).toBe(true);
  });

  test('missing values are not zeros, and rows without a label are not scored', async () => {
    const read = await open('missing.csv');
    expect(read.record).toMatchObject({ rows: 6, labelledRows: 4, classes: ['p', 'q'] });
    expect(kinds(read)).toEqual(['numeric', 'numeric']);
    expect(read.rows().flat()).not.toContain(0);
    expect((await workspace().json(command('missing.csv'))).runs[0].summary.rowsTested).toBe(2);
  });

  test('a stray word is an error with its line, its column and a remedy that works', async () => {
    expect(await refusal(open('stray-word.csv'))).toMatch(/line 32, column "a".*--missing -/);
    expect((await open('stray-word.csv', { missing: ['-'] })).record.rows).toBe(60);
  });

  test('a German spreadsheet is read as it is', async () => {
    const read = await open('spreadsheet.csv');
    expect(read.record).toMatchObject({ rows: 4, header: true, classes: ['gut', 'übel'] });
    expect(kinds(read)).toEqual(['numeric', 'numeric']);
  });

  test("MOA's ARFF is read", async () => {
    expect((await open('moa-output.arff')).record).toMatchObject({ rows: 4, features: 1 });
  });

  test('an omitted label in sparse ARFF is the first declared class', async () => {
    expect((await open('sparse.arff')).rows().join(' ')).toBe('2,0,q 0,3,p 0,0,p 1,1,q');
  });

  test('an undeclared class is an error with its line', async () => {
    expect(await refusal(open('undeclared-class.arff'))).toMatch(/line 7\b/);
  });

  test('in LIBSVM +1 is 1, and a bare label is a row of zeros', async () => {
    const read = await open('comments.libsvm');
    expect(read.record).toMatchObject({ rows: 4, features: 9, classes: ['-1', '1'] });
    expect(read.rows().filter((row) => row.slice(0, 9).every((value) => value === 0))).toHaveLength(1);
  });

  test('a class that comes late has one place everywhere', async () => {
    const [{ stream, summary }] = (await workspace().json(command('late-class.csv', '--partitions', 2))).runs;
    expect([stream.classes.length, summary.confusion.length, summary.rowsTested]).toEqual([3, 3, 4]);
    expect(stream.classes).toEqual(stream.classes.toSorted());
  });

  test('one class runs with a notice, and has no kappa', async () => {
    const { code, stdout, stderr } = await workspace().run(command('one-class.csv', '--json'));
    expect([code, JSON.parse(stdout).runs[0].summary.kappa]).toEqual([0, null]);
    expect(stderr).toMatch(/one class/);
  });

  test("R's row names are left out with a notice", async () => {
    const { record, names, notices } = await open('r-row-names.txt');
    expect([record.rows, names, record.target]).toEqual([20, ['a', 'b'], 'y']);
    expect(notices).toMatch(/Left out "row names"/);
  });

  test('a first row of numbers whose label never recurs is a header', async () => {
    expect((await open('numeric-header.csv')).record).toMatchObject({ rows: 40, classes: ['no', 'yes'] });
  });

  test('labels that count as missing are counted, and --keep makes them a class', async () => {
    expect((await open('class-named-na.csv')).notices).toMatch(/28 labels .* as missing: 28 are "NA".*--keep NA/);
    expect((await open('class-named-na.csv', { keep: ['NA'] })).record.classes).toEqual(['AS', 'EU', 'NA']);
  });

  test('percentages and money are numbers', async () => {
    const { record, rows } = await open('percent-and-money.csv');
    expect([record.rows, rows()[0]]).toEqual([20, [9.5, 10_100.25, 'q']]);
  });

  test('whole-number prices look continuous', async () => {
    const said = await open('whole-number-prices.csv').then(
      ({ notices }) => notices,
      (error) => error.message + error.remedy,
    );
    expect(said).toMatch(/looks continuous.*--target/);
  });

  test('in ARFF a bare ? is missing and a quoted one is a class', async () => {
    expect((await open('question-mark.arff')).rows().map(([, label]) => label)).toEqual([
      'p',
      'q',
      null,
      '?',
      'p',
      null,
    ]);
  });

  test("LIBSVM's weights are dropped with a notice", async () => {
    const { record, notices } = await open('weighted.libsvm');
    expect(record).toMatchObject({ labelledRows: 4, features: 2, classes: ['0', '1'] });
    expect(notices).toMatch(/weights, which are dropped/);
  });

  test('a zip member is found by the end of its path, and another name lists the members', async () => {
    expect((await open('two-folders.zip#test/x.csv')).record.rows).toBe(4);
    expect(await refusal(open('two-folders.zip#other.csv'))).toMatch(/"set\/train\/x.csv", "set\/test\/x.csv"/);
  });

  test("pandas' index is neither a feature nor the label", async () => {
    const { record, notices } = await open('pandas-index.parquet');
    expect(record).toMatchObject({ features: 2, target: 'label' });
    expect(notices).toMatch(/Left out "__index_level_0__"/);
  });

  test("Parquet's declared types hold", async () => {
    const read = await open('declared-types.parquet');
    expect([kinds(read), read.record.classes]).toEqual([
      ['nominal', 'numeric'],
      ['AS', 'EU', 'NA'],
    ]);
  });

  test.each(['large-first-values.csv', 'dates-after-zero.csv'])('the values of %s stay apart', async (file) => {
    const flags = ['--labels', 1, '--batch-size', 50, '--learner', 'boost'];
    const [{ summary }] = (await workspace().json(['run', shared('inputs', file), ...flags])).runs;
    expect(summary.accuracy).toBeGreaterThanOrEqual(0.97);
  });

  test('a header alone is an error without a stack trace', async () => {
    const { code, stderr } = await workspace().run(command('header-only.csv'));
    expect(code).toBe(2);
    expect(stderr).toMatch(/^Error: .*no rows.*\nTry this: .*\n$/);
  });
});

describeWith(shared('inputs'), 'inputs whose label, order or times can be mistaken', () => {
  const spanInDays = ({ table }) => {
    const days = extrasOf(table).times.map((time) => new Date(time).toISOString().slice(0, 10));
    return [days[0], new Set(days).size];
  };

  test('a file sorted by class stops, and once shuffled its counter does not give the class away', async () => {
    expect(await refusal(open('sorted-with-counter.csv'))).toMatch(/--shuffle.*--no-shuffle/);
    const flags = ['--learner', 'boost', '--shuffle', '--workers', 1];
    const [run] = (await workspace().json(['run', shared('inputs', 'sorted-with-counter.csv'), ...flags])).runs;
    expect([run.stream.features, run.summary.accuracy < 0.6]).toEqual([1, true]);
    expect(run.notices.join()).toMatch(/Left out "id"/);
  });

  test.each(['csv', 'jsonl', 'parquet'])('a model of booleans.%s reads all three formats alike', async (learned) => {
    const { table, record } = await open(`booleans.${learned}`);
    for (const format of ['csv', 'jsonl', 'parquet']) {
      const read = await open(`booleans.${format}`, { known: { schema: table.schema, target: record.target } });
      expect([read.table.schema, read.record.fingerprint]).toEqual([table.schema, record.fingerprint]);
    }
  });

  test.each(['label-named-first.csv', 'optional-key.jsonl'])('the label of %s is label', async (file) => {
    expect((await open(file)).record.target).toBe('label');
  });

  test.each([
    ['year-first.csv', 'yy/MM/dd HH:mm:ss', '2024-03-14'],
    ['month-first.csv', 'MM/dd/yyyy HH:mm', '2024-03-01'],
    ['compact-hours.csv', 'yyMMddHH', '2024-03-14'],
    ['excel-serial.csv', 'excel', '2024-03-14'],
  ])('%s needs --time-format, and with %s has nine days', async (file, timeFormat, first) => {
    expect(await refusal(open(file, { time: 'created' }))).toContain(`--time-format ${timeFormat.split(' ')[0]}`);
    expect(spanInDays(await open(file, { time: 'created', timeFormat }))).toEqual([first, 9]);
  });

  test('a day and a clock in two columns are nine days', async () => {
    expect(spanInDays(await open('date-and-clock.csv', { time: 'day,clock' }))).toEqual(['2024-03-14', 9]);
  });

  test('a label date is due at the end of its day', async () => {
    const { table } = await open('label-date-only.csv', { time: 'created', labelTime: 'settled' });
    expect(extrasOf(table).labelTimes[0]).toBe(Date.UTC(2024, 2, 16) - 1);
  });

  test('a row that is one second late needs --sort', async () => {
    expect(await refusal(open('one-second-late.csv', { time: 'created' }))).toMatch(/--sort/);
    expect((await open('one-second-late.csv', { time: 'created', sort: true })).record.rows).toBe(200);
  });

  test('the advice about a long cell works', async () => {
    const [, text] = /--missing '(#+)'/.exec(await refusal(open('long-cell.csv')));
    expect((await open('long-cell.csv', { missing: [text] })).rows().flat()).toContain(null);
  });
});
