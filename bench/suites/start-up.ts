import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { alternate, measure, SCRATCH, target } from '../measure.js';

const BARE_PROGRAM = {
  'package.json': JSON.stringify({
    name: 'bare',
    version: '1.0.0',
    type: 'module',
    oclif: { bin: 'bare', commands: './commands' },
  }),
  'main.js': "import { execute } from '@oclif/core';\nawait execute({ dir: import.meta.url });",
  'commands/hello.js':
    "import { Command } from '@oclif/core';\nexport default class extends Command { async run() {} }",
};

mkdirSync(join(SCRATCH, 'commands'));
symlinkSync(resolve('node_modules'), join(SCRATCH, 'node_modules'));
for (const [name, text] of Object.entries(BARE_PROGRAM)) writeFileSync(join(SCRATCH, name), text);

const help = (program: string) => () => measure(process.execPath, [program, '--help']);
const sides = alternate({ bare: help(join(SCRATCH, 'main.js')), ours: help('bin/wescatter.js') }, 21);
const [bare, ours] = [sides.bare.seconds, sides.ours.seconds];
console.log(`--help: a bare oclif program ${(1000 * bare).toFixed(0)} ms, wescatter ${(1000 * ours).toFixed(0)} ms`);
target('time of --help over a bare oclif program', ours / bare, { atMost: 1.3 });
