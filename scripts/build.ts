import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Plugin } from '@oclif/core';
import { build } from 'esbuild';
import { buildKernels } from './build-kernels.js';

/** Bundled because Node loads a few large modules much faster than hundreds of small ones. */
async function bundle(): Promise<void> {
  await build({
    entryPoints: ['src/commands/**/*.ts', 'src/cli/main.ts', 'src/run/hosts/worker.ts', 'src/index.ts'],
    outdir: 'dist',
    outbase: 'src',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
  });
}

/** One file that needs no packages, for Spark to ship. What readers load on demand is left out: executors read no sources. */
async function bundleExecutor(): Promise<void> {
  await build({
    entryPoints: ['src/run/hosts/spark-executor.ts'],
    outfile: 'dist/wescatter-executor.mjs',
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
await Promise.all([bundle(), bundleExecutor()]);
await writeManifest();
