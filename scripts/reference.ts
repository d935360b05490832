/**
 * Adds a result to `results/reference/`, which CI verifies. A reference is never made again, so that no figure can move
 * unnoticed. Use generated streams, so that verifying needs no data:
 *
 *     npm run reference -- NAME compare sea:rows=2000 --learners linear
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeAtExit, writeWhole } from '../src/system/files.js';

const [name, ...command] = process.argv.slice(2);
const path = join('results', 'reference', `${name}.json`);

if (command.length === 0 || existsSync(path)) {
  console.error('Usage: npm run reference -- NAME COMMAND..., with a NAME that results/reference does not have yet');
  process.exit(2);
}

const scratch = removeAtExit(mkdtempSync(join(tmpdir(), 'wescatter-reference-')));
const args = ['bin/wescatter.js', ...command, '--json', '--out', scratch];
const result = execFileSync(process.execPath, args, { encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY });
writeWhole(path, `${JSON.stringify(JSON.parse(result), null, 1)}\n`);
console.log(`Wrote ${path}.`);
