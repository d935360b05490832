// The program that Spark's executors run. Its one argument is the descriptor of a socket to the Python worker.
import { accessSync, constants } from 'node:fs';
import { Socket } from 'node:net';
import { hostname } from 'node:os';
import { serialize } from 'node:v8';
import type { Job, Reply } from '../../core/engine.js';
import type { ErrorRecord } from '../../core/support/errors.js';
import { featureFile } from '../../data/table/table.js';
import { deserialize, MessageReader, writeMessage } from '../../engines/spark/messages.js';
import type { RunPlan } from '../plan.js';
import { answerJobs } from './jobs.js';

/** The error for a job whose table this machine cannot read. */
function unreadableTable({ rows, input }: Job): ErrorRecord | undefined {
  const file = rows?.file ?? featureFile((input as RunPlan).table);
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

async function answer(jobs: Job[]): Promise<Reply> {
  const reply = await answerJobs(jobs);
  return 'error' in reply ? { error: unreadableTable(jobs[0]) ?? reply.error } : reply;
}

const socket = new Socket({ fd: Number(process.argv[2]) });
const reader = new MessageReader(socket);
for (;;) {
  const [request] = await reader.next().catch(() => process.exit());
  writeMessage(socket, [serialize(await answer(deserialize(request)))]);
}
