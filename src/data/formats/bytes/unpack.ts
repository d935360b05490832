import { UserError } from '../../../core/support/errors.js';
import { Bytes } from './bytes.js';
import { inflate } from './inflate.js';
import { uncompress } from './lzw.js';

const MAX_LAYERS = 8;

/** Formats that are told from their first bytes, in hexadecimal, only to say that they cannot be read. */
const FOREIGN: [magic: RegExp, kind: string, remedy: string][] = [
  [/^425a683.314159/, 'compressed with bzip2', 'bzip2 -dc FILE | wescatter run -'],
  [/^fd377a585a00/, 'compressed with xz', 'xz -dc FILE | wescatter run -'],
  [/^28b52ffd/, 'compressed with zstd', 'zstd -dc FILE | wescatter run -'],
  [/^(377abcaf271c|526172211a07)/, 'a 7z or RAR archive', 'unpack it first'],
  [/^.{514}7573746172(00|2020)/, 'a tar archive', 'tar -xOf FILE MEMBER | wescatter run -'],
  [/^d0cf11e0/, 'an Office document', 'save the sheet as CSV'],
];

async function* layerBelow(bytes: Bytes, magic: string, members: readonly string[]): AsyncGenerator<Bytes> {
  const { name, meter } = bytes;
  if (magic.startsWith('1f8b')) yield new Bytes(name, inflate(name, bytes, 'gzip'), meter);
  else if (magic.startsWith('1f9d')) yield new Bytes(name, uncompress(name, bytes), meter);
  else yield* (await import('./zip.js')).zipMembers(bytes, members);
}

/** The data files within any layers of gzip, compress and zip. Each is closed when the next is asked for. */
export async function* unpack(bytes: Bytes, members: readonly string[], layers = 0): AsyncGenerator<Bytes> {
  try {
    const magic = (await bytes.peek(264)).toString('hex');
    const foreign = FOREIGN.find(([pattern]) => pattern.test(magic));
    if (foreign) throw new UserError(`${bytes.name} is ${foreign[1]}, which wescatter does not read.`, foreign[2]);
    if (!/^(1f8b|1f9d|504b0304|504b0506)/.test(magic)) return yield bytes;
    if (layers === MAX_LAYERS) throw new UserError(`${bytes.name} is packed over ${MAX_LAYERS} layers deep.`);
    for await (const inner of layerBelow(bytes, magic, members)) yield* unpack(inner, members, layers + 1);
  } finally {
    bytes.close();
  }
}
