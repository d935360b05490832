import { accessSync, constants } from 'node:fs';
import { Socket } from 'node:net';
import { hostname } from 'node:os';
import { serialize } from 'node:v8';
import type { Job } from '../../core/engine.js';
import type { ErrorRecord } from '../../core/support/errors.js';
import { featureFile, type Table } from '../../data/table/table.js';
import { type Perform, replyOf } from '../inline.js';
import { deserialize, MessageReader, writeMessage } from './messages.js';

/** The error for a job whose table this machine cannot read. A whole run has its table in its input. */
function unreadableTable({ rows, input }: Job): ErrorRecord | undefined {
  const file = rows?.file ?? featureFile((input as { table: Table }).table);
  try {
    accessSync(file, constants.R_OK);
    return undefined;
  } catch (error) {
    return {
      message: `The Spark executor on ${hostname()} cannot read the table ${file} (${(error as NodeJS.ErrnoException).code}).`,
      remedy: "set WESCATTER_HOME to a folder that every worker has at the same path, and that Spark's user may read",
      exitCode: 1,
    };
  }
}

/** The life of Node on an executor. `descriptor` is that of a socket to the Python worker, and its end ends the process. */
export async function serveSpark(descriptor: number, perform: Perform): Promise<never> {
  const socket = new Socket({ fd: descriptor });
  const reader = new MessageReader(socket);
  for (;;) {
    const [request] = await reader.next().catch(() => process.exit());
    const jobs = deserialize<Job[]>(request);
    const reply = await replyOf(perform(jobs));
    writeMessage(socket, [serialize('error' in reply ? { error: unreadableTable(jobs[0]) ?? reply.error } : reply)]);
  }
}
