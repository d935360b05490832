import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { causeIn } from '../../../src/engines/spark/failures.js';
import { workspace } from '../../support/cli.js';
import { livingProcesses, until } from '../../support/spark-cluster.js';

const RUN = ['run', 'rows.csv', '--learner', 'majority'];
const ON_SPARK = [...RUN, '--engine', 'spark'];

/** A workspace whose `spark-submit` is the given shell script. */
function withSubmit(script = undefined) {
  const space = workspace();
  space.write('rows.csv', 'x,y\n1,a\n2,b\n3,a\n');
  mkdirSync(join(space.folder, 'bin'));
  if (script) chmodSync(space.write('bin/spark-submit', `#!/bin/sh\n${script}\n`), 0o755);
  return { ...space, options: { env: { SPARK_HOME: space.folder } } };
}

async function listening() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { server, address: `127.0.0.1:${server.address().port}` };
}

test.each([
  [[...RUN, '--master', 'local'], 'add --engine spark'],
  [[...RUN, '--conf', 'a=b'], 'add --engine spark'],
  [[...RUN, '--workers', '1000'], 'from 1 to 256'],
  [[...ON_SPARK, '--conf', 'spark.cores.max'], '--conf key=value'],
  [[...ON_SPARK, '--conf', 'spark.wescatter.waitSeconds=soon'], 'not a positive number'],
  [[...ON_SPARK, '--master', 'spark://127.0.0.1'], 'spark://HOST:7077'],
])('%j is refused as a wrong call', async (args, remedy) => {
  const { run, options } = withSubmit();
  expect(await run(args, options)).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
});

test('without Spark, the error says how to get it and the thread engine still runs', async () => {
  const { run, folder } = withSubmit();
  const options = { env: { SPARK_HOME: '', PATH: folder } };
  const { code, stderr } = await run(ON_SPARK, options);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Error: Spark was not found.*\nTry this: .*SPARK_HOME.*\n$/);
  expect((await run([...RUN, '--engine', 'threads'], options)).code).toBe(0);
});

test('a dead master is named before Spark is started', async () => {
  const { server, address } = await listening();
  await once(server.close(), 'close');
  const { run, options } = withSubmit();
  const { code, stderr } = await run([...ON_SPARK, '--master', `spark://${address}`], options);
  expect(code).toBe(1);
  expect(stderr).toContain(`The Spark master at spark://${address} does not answer (ECONNREFUSED)`);
});

test('one live master among standbys is enough, and master and properties reach spark-submit unchanged', async () => {
  const [dead, live] = [await listening(), await listening()];
  await once(dead.server.close(), 'close');
  const master = `spark://${dead.address},${live.address}`;
  const { run, options } = withSubmit('printf "[%s]" "$@"; exit 7');
  const { code, stderr } = await run(
    [...ON_SPARK, '--master', master, '--conf', 'a=-Dx=1 $y', '--conf', 'b='],
    options,
  );
  expect(code).toBe(1);
  expect(stderr).toContain('spark-submit ended with exit code 7');
  expect(stderr).toContain(`[--master][${master}][--conf][a=-Dx=1 $y][--conf][b=]`);
});

test('a spark-submit that hangs is given up on and ended, and a stranger is not taken for its driver', async () => {
  const { start, options } = withSubmit('sleep 600; true');
  const { child, done } = start([...ON_SPARK, '--conf', 'spark.wescatter.waitSeconds=8'], options);
  const submit = await until('spark-submit', () =>
    livingProcesses().find(({ parent, command }) => parent === child.pid && command.includes('driver.py')),
  );
  const stranger = connect(Number(/driver\.py (\d+)/.exec(submit.command)[1]), '127.0.0.1');
  stranger.write('0'.repeat(32));
  expect(await stranger.toArray()).toEqual([]);
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('no executor for 8 s') });
  expect(livingProcesses().filter(({ pid }) => pid === submit.pid)).toEqual([]);
});

test('the cause is picked out of a stack trace', () => {
  const trace = [
    'An error occurred while calling None.org.apache.spark.api.java.JavaSparkContext.',
    ": org.apache.spark.SparkException: Could not parse Master URL: 'nonsense'",
    '\tat org.apache.spark.SparkContext.<init>(SparkContext.scala:593)',
    '\t... 12 more',
  ];
  expect(causeIn(trace.join('\n'))).toBe("Could not parse Master URL: 'nonsense'");
  expect(causeIn('JAVA_HOME is not set\n')).toBe('JAVA_HOME is not set');
});
