import { createHash } from 'node:crypto';
import { fstatSync, readFileSync, readSync } from 'node:fs';
import { sum } from '../core/support/arrays.js';
import { Failure, UserError } from '../core/support/errors.js';
import { pack, type Snapshot, unpack } from '../core/support/snapshot.js';
import { encodeMessage, MessageDecoder } from '../plugins/messages.js';
import { withFile, writeWhole } from '../system/files.js';

/** The newest format of each kind of file. Every later release must read all earlier ones. */
const FORMATS = { model: 2, checkpoint: 3 };
type Kind = keyof typeof FORMATS;

const FIRST_LINE_BYTES = 200;
/** The most that Node reads in one call. */
const MOST_BYTES = 2 ** 31 - 1;

const REMEDIES = {
  model: 'a whole copy of a file that `wescatter run --save-model` wrote',
  checkpoint: 'leave out --resume to start again',
};

function checksumOf(parts: Uint8Array[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

/** The learner's snapshot is kept apart from the other data, so that nothing in it is ever interpreted. */
export function writeSaved<T extends { snapshot: Snapshot }>(path: string, kind: Kind, { snapshot, ...data }: T): void {
  const messages = [
    { type: kind, ...pack(FORMATS[kind], data) },
    { type: 'snapshot', ...snapshot },
  ];
  const body = messages.flatMap(encodeMessage);
  if (sum(body.map(({ length }) => length)) + FIRST_LINE_BYTES > MOST_BYTES) {
    throw new Failure(
      `Cannot write ${path}: a ${kind} can have at most 2 GB.`,
      'options that make the learner smaller',
    );
  }
  writeWhole(path, Buffer.concat([Buffer.from(`wescatter ${kind} ${FORMATS[kind]} ${checksumOf(body)}\n`), ...body]));
}

/** A file's contents, in the format that it was written in. */
export type Saved<T> = T & { format: number; checksum: string };

/** The rest is read only if the first line is right, so that a large file of another kind is refused at once. */
function readChecked(descriptor: number, path: string, kind: Kind): { format: number; checksum: string; body: Buffer } {
  if (fstatSync(descriptor).isDirectory()) throw new UserError(`${path} is a folder, not a ${kind}.`, REMEDIES[kind]);
  const room = Buffer.alloc(FIRST_LINE_BYTES);
  const start = room.subarray(0, readSync(descriptor, room));
  const [line = '', found, format, checksum] = /^wescatter (\w+) (\d+) ?(.*)\n?/.exec(start.toString('latin1')) ?? [];
  if (found !== kind) throw new UserError(`${path} is damaged or is not a wescatter ${kind}.`, REMEDIES[kind]);
  if (Number(format) > FORMATS[kind]) {
    throw new UserError(
      `${path} is a ${kind} of the newer format ${format}, and this release reads format ${FORMATS[kind]}.`,
      'upgrade wescatter',
    );
  }
  if (fstatSync(descriptor).size > MOST_BYTES) {
    throw new UserError(`${path} is damaged: no ${kind} is larger than 2 GB.`, REMEDIES[kind]);
  }
  const body = Buffer.concat([start.subarray(line.length), readFileSync(descriptor)]);
  if (checksumOf([body]) !== checksum) {
    throw new UserError(`${path} is damaged: its contents do not match its checksum.`, REMEDIES[kind]);
  }
  return { format: Number(format), checksum, body };
}

export function readSaved<T extends { snapshot: Snapshot }>(path: string, kind: Kind): Saved<T> {
  const { format, checksum, body } = withFile(path, (descriptor) => readChecked(descriptor, path, kind));
  const [data, { version, state, arrays }] = new MessageDecoder().push(body) as unknown as Snapshot[];
  return { ...unpack<T>(format, data), snapshot: { version, state, arrays }, format, checksum };
}
