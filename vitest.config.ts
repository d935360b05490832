import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** What makes a file slow: it starts programs or threads, needs real data or a peer, or goes through every learner. */
const SLOW = /\b(workspace|child_process|withEngines|ThreadEngine|describeWith|LEARNERS)\b/;
/** The quick tier loads each module once for all files, so none may replace a module. */
const MOCKS = /\bvi\.mock\(/;

function quickFiles(): string[] {
  const names = readdirSync('test', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.test.ts'));
  const paths = names.map((name) => `test/${name.replaceAll('\\', '/')}`);
  return paths.filter((path) => ![SLOW, MOCKS].some((sign) => sign.test(readFileSync(path, 'utf8'))));
}

export default defineConfig(({ mode }) => ({
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    ...(mode === 'quick'
      ? { include: quickFiles(), isolate: false, maxWorkers: '100%' }
      : { include: ['test/**/*.test.ts'] }),
  },
}));
