import { constants, gunzipSync } from 'node:zlib';
import { distinct } from '../core/support/collections.js';
import type { StreamGenerator } from '../data/generators/generator.js';
import { GENERATORS } from '../data/generators/index.js';
import type { OutputKind } from '../system/outputs.js';

/** Such as "x1,class" for x1, x2 and class, so that the number of features does not matter. */
const patternOf = (names: string[]): string => distinct(names.map((name) => name.replace(/\d+$/, '1'))).join();

function unpacked(start: string): string {
  try {
    return gunzipSync(Buffer.from(start, 'latin1'), { finishFlush: constants.Z_SYNC_FLUSH }).toString('latin1');
  } catch {
    return start;
  }
}

/** What `generate` writes, known by the names of its columns: those of `generator`, or of any other. */
export function generatedLike(generator: StreamGenerator): OutputKind {
  return {
    name: 'a generated stream',
    recognises(start) {
      const [line] = unpacked(start).split('\n', 1);
      const names = line.startsWith('{') ? (line.match(/[^"]+(?=":)/g) ?? []) : line.split(',');
      const schemas = [generator, ...GENERATORS.map(({ name, create }) => create(name, {}))].map(
        ({ schema }) => schema,
      );
      const patterns = schemas.map(({ features }) => patternOf([...features.map(({ name }) => name), 'class']));
      return line === '@relation generated' || patterns.includes(patternOf(names));
    },
  };
}
