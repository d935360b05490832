/** Builds the command line, and its worker threads' code, as one script with saved bytecode, which `bin/program.cjs` loads. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix, resolve } from 'node:path';
import { type BuildOptions, build, type Metafile } from 'esbuild';

/**
 * Each of these becomes a CommonJS file that is loaded when needed. A script cannot import the first three, which are ES
 * modules, and zod is large.
 */
const SEPARATE_PACKAGES = ['vega', 'hyparquet', 'hyparquet-compressors', 'zod'];
const PROGRAM = 'dist/program.js';

/** Paths below `src/commands`, without the extension. */
function commandNames(): string[] {
  const files = readdirSync('src/commands', { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.ts')).map((file) => file.slice(0, -3).replaceAll('\\', '/'));
}

/** oclif finds commands as files. Each file only hands over a class of the program. */
function writeCommandFiles(names: string[]): void {
  for (const name of names) {
    const path = `dist/commands/${name}.cjs`;
    const loader = posix.relative(posix.dirname(path), 'bin/program.cjs');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `exports.default = require('${loader}').commands['${name}']();\n`);
  }
}

/** V8 saves the bytecode only of functions that have run, so a small file is run first: from text, and from the cache. */
export function saveBytecode(): void {
  const folder = mkdtempSync(join(tmpdir(), 'wescatter-build-'));
  const script = `
    const { main, script, bytecodeFile } = require(process.argv[1]);
    (async () => {
      await main(['generate', 'hyperplane', '--rows', '30000', '--out', 'rows.csv']);
      for (const size of ['10000', '50']) await main(['run', 'rows.csv', '--batch-size', size]);
      require('node:fs').writeFileSync(bytecodeFile, script.createCachedData());
    })();`;
  try {
    execFileSync(process.execPath, ['-e', script, resolve('bin/program.cjs')], {
      cwd: folder,
      env: { ...process.env, WESCATTER_HOME: folder },
      stdio: 'pipe',
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** `common` has the options of every bundle. Returns what went into each bundle. */
export async function buildProgram(common: BuildOptions): Promise<Metafile[]> {
  const names = commandNames();
  const commands = names.map((name) => `'${name}': () => require('./src/commands/${name}.ts').default`);
  const program = build({
    ...common,
    stdin: {
      contents: `export { main } from './src/cli/main.ts';
        export const commands = { ${commands.join()} };
        export const workerEntry = () => require('./src/run/entries/worker.ts').default;`,
      resolveDir: '.',
    },
    outfile: PROGRAM,
    format: 'cjs',
    banner: { js: "(function (require, programFile) { 'use strict'; const module = {};" },
    footer: { js: 'return module.exports; })' },
    define: { 'import.meta.url': 'programFile' },
    supported: { 'dynamic-import': false },
    plugins: [
      {
        name: 'separate-packages',
        setup: (bundler) =>
          bundler.onResolve({ filter: new RegExp(`^(${SEPARATE_PACKAGES.join('|')})$`) }, ({ path }) => ({
            path: `./packages/${path}.cjs`,
            external: true,
          })),
      },
    ],
    metafile: true,
  });
  const packages = SEPARATE_PACKAGES.map((name) =>
    build({
      ...common,
      entryPoints: [name],
      outfile: `dist/packages/${name}.cjs`,
      external: [],
      // Vega's build for Node has a top-level await, for a canvas that we do not use.
      platform: name === 'vega' ? 'browser' : 'node',
      format: 'cjs',
      metafile: true,
    }),
  );
  const bundles = await Promise.all([program, ...packages]);
  writeCommandFiles(names);
  return bundles.map(({ metafile }) => metafile);
}
