import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Failure } from '../../core/support/errors.js';
import { packageFile } from '../../system/files.js';
import { noSpark, sparkFailure } from './failures.js';
import { MessageReader } from './messages.js';
import type { SparkRequest } from './settings.js';

const KEPT_LOG_CHARACTERS = 65_536;
const STOP_MS = 15_000;

export interface Channel {
  socket: Socket;
  reader: MessageReader;
}

/** The executors' whole program, in one file. */
export const executorProgram = (): string => packageFile('dist', 'wescatter-executor.mjs');

function submitArguments({ master, conf }: SparkRequest, port: number): string[] {
  return [
    ...['--deploy-mode', 'client', '--name', conf['spark.app.name'] ?? 'wescatter'],
    ...(master === undefined ? [] : ['--master', master]),
    ...Object.entries(conf).flatMap(([key, value]) => ['--conf', `${key}=${value}`]),
    ...[packageFile('python', 'wescatter_spark_driver.py'), String(port), process.execPath, executorProgram()],
  ];
}

/** The first caller that knows the secret. Any user of this machine can reach the port. */
function acceptDriver(server: Server, secret: string): Promise<Channel> {
  return new Promise((accept) => {
    server.on('connection', async (socket) => {
      const reader = new MessageReader(socket.unref().on('error', () => {}));
      const offered = await reader.take(secret.length).catch(() => '');
      if (offered.toString() !== secret) return void socket.destroy();
      server.close();
      accept({ socket, reader });
    });
  });
}

/** One `spark-submit` with its JVM and Python driver. The driver calls back on loopback, apart from the JVM's output. */
export class Submission {
  readonly channel: Promise<Channel>;
  /** Gives the reason for the end, after the processes have exited. */
  readonly ended: Promise<Failure>;
  private readonly child: ChildProcess;
  private log = '';

  static async start(request: SparkRequest): Promise<Submission> {
    const server = createServer({ noDelay: true }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return new Submission(server, submitArguments(request, (server.address() as AddressInfo).port));
  }

  private constructor(server: Server, args: string[]) {
    const { SPARK_HOME } = process.env;
    const program = SPARK_HOME ? join(SPARK_HOME, 'bin', 'spark-submit') : 'spark-submit';
    const secret = randomBytes(16).toString('hex');
    this.channel = acceptDriver(server, secret);
    // In a process group of its own, so that one signal reaches the shell, the JVM and Python.
    this.child = spawn(program, args, {
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: { ...process.env, WESCATTER_SPARK_SECRET: secret, PYTHONDONTWRITEBYTECODE: '1' },
    });
    for (const output of [this.child.stdout, this.child.stderr]) output?.setEncoding('utf8').on('data', this.keep);
    process.once('exit', this.terminate);
    this.child.once('exit', this.terminate);
    this.ended = once(this.child, 'close')
      .then(
        ([code, signal]) => sparkFailure(`spark-submit ended with ${signal ?? `exit code ${code}`}`, this.log),
        (error) => noSpark(program, error),
      )
      .finally(() => {
        process.off('exit', this.terminate);
        server.close();
      });
  }

  async stop(): Promise<void> {
    this.terminate();
    const timer = setTimeout(() => this.signal('SIGKILL'), STOP_MS);
    await this.ended;
    clearTimeout(timer);
  }

  private readonly keep = (text: string): void => {
    this.log = (this.log + text).slice(-KEPT_LOG_CHARACTERS);
    if (process.env.WESCATTER_DEBUG) process.stderr.write(text);
  };

  /** On this signal the JVM hands its executors back and removes its temporary files. */
  private readonly terminate = (): void => this.signal('SIGTERM');

  private signal(name: NodeJS.Signals): void {
    try {
      if (this.child.pid !== undefined) process.kill(-this.child.pid, name);
    } catch {
      // The group has already ended.
    }
  }
}
