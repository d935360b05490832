import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const BIN = resolve('bin/wescatter.js');

/** An empty folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'wescatter-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A scratch folder with its own cache, in which the built command line runs. */
export function workspace(env = {}) {
  const folder = scratchFolder();
  const home = join(folder, 'home');

  /** `done` gives the exit code and both outputs. */
  function start(args, { input = undefined, env: more = {}, keepOpen = false } = {}) {
    const child = spawn(process.execPath, [BIN, ...args.map(String)], {
      cwd: folder,
      env: { ...process.env, NODE_ENV: 'production', WESCATTER_HOME: home, ...env, ...more },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    child.stdin.on('error', () => {});
    if (!keepOpen) child.stdin.end(input);
    onTestFinished(() => void child.kill('SIGKILL'));
    const done = new Promise((finish) => child.on('close', (code) => finish({ code, ...output })));
    return { child, output, done };
  }

  const run = (args, options = {}) => start(args, options).done;

  /** The result of a command that must succeed. */
  async function json(args, options = {}) {
    const { code, stdout, stderr } = await run([...args, '--json'], options);
    if (code !== 0) throw new Error(`exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  function write(name, contents) {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  }

  return { folder, home, start, run, json, write };
}

/** A result without what may differ between two equal runs. */
export function stable(result) {
  return JSON.parse(
    JSON.stringify(result, (key, value) => (['timing', 'environment'].includes(key) ? undefined : value)),
  );
}
