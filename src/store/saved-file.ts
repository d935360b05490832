import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { UserError } from '../core/support/errors.js';
import { pack, type Snapshot, unpack } from '../core/support/snapshot.js';
import { encodeMessage, MessageDecoder } from '../plugins/messages.js';
import { writeWhole } from '../system/files.js';

/** The newest format of each kind of file. Every later release must read all earlier ones. */
const FORMATS = { model: 2, checkpoint: 3 };
type Kind = keyof typeof FORMATS;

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
  writeWhole(path, Buffer.concat([Buffer.from(`wescatter ${kind} ${FORMATS[kind]} ${checksumOf(body)}\n`), ...body]));
}

/** A file's contents, in the format that it was written in. */
export type Saved<T> = T & { format: number; checksum: string };

export function readSaved<T extends { snapshot: Snapshot }>(path: string, kind: Kind): Saved<T> {
  const bytes = readFileSync(path);
  const [line = '', found, format, checksum] =
    /^wescatter (\w+) (\d+) ?(.*)\n?/.exec(bytes.toString('latin1', 0, 200)) ?? [];
  if (found !== kind) throw new UserError(`${path} is damaged or is not a wescatter ${kind}.`, REMEDIES[kind]);
  if (Number(format) > FORMATS[kind]) {
    throw new UserError(
      `${path} is a ${kind} of the newer format ${format}, and this release reads format ${FORMATS[kind]}.`,
      'upgrade wescatter',
    );
  }
  const body = bytes.subarray(line.length);
  if (checksumOf([body]) !== checksum) {
    throw new UserError(`${path} is damaged: its contents do not match its checksum.`, REMEDIES[kind]);
  }
  const [data, { version, state, arrays }] = new MessageDecoder().push(body) as unknown as Snapshot[];
  return { ...unpack<T>(Number(format), data), snapshot: { version, state, arrays }, format: Number(format), checksum };
}
