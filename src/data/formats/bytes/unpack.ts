import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';
import { Bytes } from './bytes.js';
import { checkNotForeign, MAGIC_BYTES } from './foreign.js';
import { gunzip } from './gzip.js';
import { uncompress } from './lzw.js';

const MAX_LAYERS = 8;

/** What the user asked of an archive, and where to tell them what was found. */
export interface Unpacking {
  /** The text after "#". For a zip within a zip it has a "#" of its own. */
  member?: string;
  notice?(text: string): void;
}

async function* unpackLayers(
  bytes: Bytes,
  members: readonly string[],
  { member, notice }: Unpacking,
  layers: number,
): AsyncGenerator<Bytes> {
  const { name, meter } = bytes;
  const below = (inner: Bytes, wanted: string | undefined): AsyncGenerator<Bytes> =>
    unpackLayers(inner, members, { member: wanted, notice }, layers + 1);
  try {
    const magic = (await bytes.peek(MAGIC_BYTES)).toString('hex');
    checkNotForeign(bytes, magic);
    if (!/^(1f8b|1f9d|504b0304|504b0506)/.test(magic)) {
      if (member === undefined) return yield bytes;
      throw new UserError(`${name} is not a zip archive, so it has no member ${quoted(member)}.`, 'the name without #');
    }
    if (layers === MAX_LAYERS) throw new UserError(`${name} is compressed or archived over ${MAX_LAYERS} layers deep.`);
    if (magic.startsWith('1f8b')) return yield* below(new Bytes(name, gunzip(name, bytes, notice), meter), member);
    if (magic.startsWith('1f9d')) return yield* below(new Bytes(name, uncompress(name, bytes), meter), member);
    const { zipMembers } = await import('./zip.js');
    for await (const [inner, within] of zipMembers(bytes, members, member)) yield* below(inner, within);
  } finally {
    bytes.close();
  }
}

/**
 * The data files within any layers of gzip, compress and zip. Each is closed when the next is asked for.
 * `members` are the files that a dataset has in its archive.
 */
export function unpack(bytes: Bytes, members: readonly string[], unpacking: Unpacking = {}): AsyncGenerator<Bytes> {
  return unpackLayers(bytes, members, unpacking, 0);
}
