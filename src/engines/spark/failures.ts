import { Failure } from '../../core/support/errors.js';

const SEE_LOG = "WESCATTER_DEBUG=1 shows Spark's own log";
const QUOTED_CHARACTERS = 500;

/** What an executor says about one task. */
export interface TaskReport {
  host: string;
  /** What its Node child printed. */
  log: string;
  fault?: 'no-node' | 'node-died';
  detail?: string;
}

/** The line that names the cause, out of a log or a Java or Python stack trace: the last error, else the last line. */
export function causeIn(text: string): string {
  const lines = text.split('\n').filter((line) => /\S/.test(line) && !/^\s+(at |\.\.\. )/.test(line));
  const line = lines.findLast((candidate) => /(Exception|Error):|ERROR/.test(candidate)) ?? lines.at(-1) ?? '';
  return line
    .replace(/^.*?[\w$]+\.[\w$]*(Exception|Error): /, '')
    .trim()
    .slice(0, QUOTED_CHARACTERS);
}

export function sparkFailure(what: string, trace: string): Failure {
  return new Failure(`${what}: ${causeIn(trace) || 'it gave no reason.'}`, SEE_LOG);
}

export function noSpark(program: string, { code }: NodeJS.ErrnoException): Failure {
  return new Failure(
    `Spark was not found: ${program} cannot be started (${code}).`,
    'install Spark 4 and put spark-submit on PATH or set SPARK_HOME; or leave out --engine spark',
  );
}

export function noExecutor(seconds: number): Failure {
  return new Failure(
    `Spark has had no executor for ${seconds} s.`,
    'check that the master is up and has workers with free cores and memory; ' +
      'on a busy cluster, wait longer with --conf spark.wescatter.waitSeconds=600',
  );
}

export function taskFailure({ host, fault, detail }: TaskReport): Failure {
  const naming = '--conf spark.wescatter.node=PATH';
  return fault === 'no-node'
    ? new Failure(
        `The Spark executor on ${host} cannot start Node (${detail}).`,
        `install Node at that path on every worker, or name its place there with ${naming}`,
      )
    : new Failure(
        `Node died twice on the Spark executor on ${host} (${detail}).`,
        `if memory is short, more --partitions or a smaller --batch-size; if Node is older there, ${naming}`,
      );
}
