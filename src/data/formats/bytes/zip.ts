import { createReadStream } from 'node:fs';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { UserError } from '../../../core/support/errors.js';
import { asArgument, listed } from '../../wording.js';
import { asFile, type Bytes, CHUNK_BYTES, meteredBytes } from './bytes.js';
import { damaged, inflate } from './inflate.js';
import { stemOf } from './members.js';

const [STORED, DEFLATED] = [0, 8];
const NO_DATA =
  /\/$|^__MACOSX\/|(^|\/)(\.[^./]|(readme|licen[cs]e|index|documentation)(\.txt)?$)|\.(names|info|md|pdf|html?|docx?|png|jpg)$/i;

/** A member's name is only ever compared and shown. It never becomes a path. */
const nameOf = (entry: Entry): string => entry.fileNameRaw.toString().replace(/\p{Cc}/gu, '?');

function choose(archive: string, entries: Entry[], wanted: readonly string[]): Entry[] {
  if (entries.some((entry) => nameOf(entry) === '[Content_Types].xml')) {
    throw new UserError(`${archive} is an Office document.`, 'save the sheet as CSV');
  }
  const candidates = entries.filter((entry) => !NO_DATA.test(nameOf(entry)));
  const chosen = wanted.flatMap(
    (name) =>
      entries.find((entry) => nameOf(entry) === name) ??
      candidates.find((entry) => stemOf(nameOf(entry)) === stemOf(name)) ??
      [],
  );
  if (chosen.length > 0) return chosen;
  if (candidates.length === 1) return candidates;
  if (candidates.length === 0) throw new UserError(`${archive} holds no data file.`);
  const names = candidates.map(nameOf);
  throw new UserError(
    `${archive} holds several files: ${listed(names)}.`,
    `name one, as in ${asArgument(`${archive}#${names[0]}`)}`,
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
  for await (const chunk of entry.compressionMethod === STORED ? stored : inflate(name, stored, 'deflate')) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw damaged(name, 'its checksum is wrong');
}

async function readDirectory(name: string, path: string): Promise<[ZipFile, Entry[]]> {
  try {
    const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
    const entries: Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    return [zip, entries];
  } catch (error) {
    throw damaged(name, (error as Error).message.replace(/\.$/, ''));
  }
}

/** The wanted members in the order given or, if it has none of them, the archive's only data file. */
export async function* zipMembers(archive: Bytes, wanted: readonly string[]): AsyncGenerator<Bytes> {
  const { path, release } = await asFile(archive);
  const [zip, entries] = await readDirectory(archive.name, path);
  try {
    for (const entry of choose(archive.name, entries, wanted)) {
      const name = `${archive.name}#${nameOf(entry)}`;
      yield meteredBytes(name, contents(name, path, zip, entry), entry.uncompressedSize);
    }
  } finally {
    zip.close();
    release();
  }
}
