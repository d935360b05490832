import { closeSync, createReadStream, fstatSync, openSync, read, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { UserError } from '../../../core/support/errors.js';
import { asFile, type Bytes, CHUNK_BYTES, damaged, meteredBytes } from './bytes.js';
import { checkPlainZip } from './foreign.js';
import { inflate } from './gzip.js';
import { expectedMembers, memberName, namedMember } from './members.js';

const [STORED, DEFLATED] = [0, 8];
const END_RECORD = { signature: Buffer.from('PK\x05\x06'), bytes: 22, commentLengthAt: 20 };
/** How far from the end of the file the end of the archive is looked for. */
const SEARCHED_BYTES = 2 ** 20;

/** A member's name is only ever compared and shown. It never becomes a path. */
const nameOf = (entry: Entry): string => memberName(entry.fileNameRaw.toString());

/** Lets yauzl see a file as shorter than it is, since it refuses bytes after the end of the archive. */
class FileReader extends yauzl.RandomAccessReader {
  constructor(private readonly file: number) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null) => void,
  ): void {
    read(this.file, buffer, offset, length, position, done);
  }
}

function archiveSize(file: number): number {
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, SEARCHED_BYTES));
  readSync(file, tail, 0, tail.length, size - tail.length);
  const at = tail.subarray(0, END_RECORD.signature.length - END_RECORD.bytes).lastIndexOf(END_RECORD.signature);
  if (at < 0) return size;
  return Math.min(
    size,
    size - tail.length + at + END_RECORD.bytes + tail.readUInt16LE(at + END_RECORD.commentLengthAt),
  );
}

/** Read here and not by yauzl, which checks no CRC and works in small chunks. */
async function* contents(name: string, path: string, zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted() || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw new UserError(`${name} is encrypted, or compressed by a method other than deflate.`, 'unpack it first');
  }
  if (entry.compressedSize === 0) return;
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch((error) => {
    throw damaged(name, error.message);
  });
  const stored = createReadStream(path, { start, end: start + entry.compressedSize - 1, highWaterMark: CHUNK_BYTES });
  let checksum = 0;
  try {
    for await (const chunk of entry.compressionMethod === STORED ? stored : inflate(name, stored)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } finally {
    stored.destroy();
  }
  if (checksum !== entry.crc32) throw damaged(name, 'its checksum is wrong');
}

async function readDirectory(name: string, file: number): Promise<[ZipFile, Entry[]]> {
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new FileReader(file), archiveSize(file), {
      autoClose: false,
      decodeStrings: false,
    });
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    return [zip, entries];
  } catch (error) {
    throw damaged(name, (error as Error).message.replace(/\.$/, ''));
  }
}

/** The member that the user `named`, or else the `expected` ones. Each comes with the member to look for within it. */
export async function* zipMembers(
  archive: Bytes,
  expected: readonly string[],
  named: string | undefined,
): AsyncGenerator<[contents: Bytes, within?: string]> {
  const { path, release } = await asFile(archive);
  const file = openSync(path, 'r');
  try {
    const [zip, entries] = await readDirectory(archive.name, file);
    const names = entries.map(nameOf);
    checkPlainZip(archive, entries.toSorted((a, b) => b.uncompressedSize - a.uncompressedSize).map(nameOf));
    const member = named === undefined ? undefined : namedMember(archive.name, names, named);
    for (const chosen of member ? [member.name] : expectedMembers(archive.name, names, expected)) {
      const [name, entry] = [`${archive.name}#${chosen}`, entries[names.indexOf(chosen)]];
      yield [meteredBytes(name, contents(name, path, zip, entry), entry.uncompressedSize), member?.within];
    }
  } finally {
    closeSync(file);
    release();
  }
}
