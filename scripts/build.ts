import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Plugin } from '@oclif/core';
import { type BuildOptions, build, type Metafile } from 'esbuild';
import { buildKernels } from './build-kernels.js';
import { buildProgram, saveBytecode } from './build-program.js';

/** Packages that most commands load. As loose files they take several times as long, about 0.1 s for oclif alone. */
const BUNDLED = ['@oclif/core', 'chalk', 'jstat', 'papaparse', 'string-width', 'tinyglobby', 'zod'];
/** What bundled CommonJS code expects to find. */
const COMMONJS_NAMES =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** Bundled code must travel with its licences. */
function writeLicences(bundles: Metafile[]): void {
  const paths = bundles.flatMap(({ inputs }) => Object.keys(inputs));
  const folders = paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const heading = `${name} ${version} ${license ?? ''}`;
    return [heading, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join('\n\n');
  });
  writeFileSync('dist/THIRD-PARTY-LICENCES.txt', notices.join('\n\n'));
}

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Bundled because Node loads a few large modules much faster than hundreds of small ones. */
const BUNDLING: BuildOptions = {
  bundle: true,
  // oclif can load TypeScript, for commands that are not built.
  external: [...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)), 'typescript'],
  // Less text to parse at every start. Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  platform: 'node',
  target: 'node20',
};

/** The library, and the program that runs a user's module. */
async function bundleModules(): Promise<Metafile> {
  const { metafile } = await build({
    ...BUNDLING,
    entryPoints: ['src/index.ts', 'src/plugins/module-host.ts'],
    outdir: 'dist',
    outbase: 'src',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    banner: { js: COMMONJS_NAMES },
    metafile: true,
  });
  return metafile;
}

/** One file that needs no packages, for Spark to ship. What readers load on demand is left out: executors read no sources. */
async function bundleExecutor(): Promise<void> {
  await build({
    entryPoints: ['src/run/entries/spark-executor.ts'],
    outfile: 'dist/wescatter-executor.mjs',
    banner: { js: COMMONJS_NAMES },
    bundle: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    plugins: [
      {
        name: 'without-readers',
        setup: (bundler) =>
          bundler.onResolve({ filter: /./ }, ({ kind, importer }) =>
            kind === 'dynamic-import' && importer.startsWith(resolve('src/data')) ? { external: true } : undefined,
          ),
      },
    ],
  });
}

/** With a manifest, oclif prints help without loading any command. */
async function writeManifest(): Promise<void> {
  const plugin = new Plugin({ root: process.cwd(), type: 'core', ignoreManifest: true, errorOnManifestCreate: true });
  await plugin.load();
  writeFileSync('oclif.manifest.json', JSON.stringify(plugin.manifest));
}

/** Type declarations take long and have their own step, so they survive. */
function clean(): void {
  const built = existsSync('dist') ? readdirSync('dist').filter((name) => name !== 'types') : [];
  for (const name of built) rmSync(`dist/${name}`, { recursive: true });
}

process.env.NODE_ENV = 'production';
clean();
await buildKernels();
const [modules, program] = await Promise.all([bundleModules(), buildProgram(BUNDLING), bundleExecutor()]);
writeLicences([modules, ...program]);
await writeManifest();
saveBytecode();
