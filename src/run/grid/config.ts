import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type Document, isNode, isScalar, LineCounter, parseDocument, type Scalar, visit } from 'yaml';
import { z } from 'zod';
import type { OptionValue } from '../../core/settings/options.js';
import { settingsIn } from '../../core/settings/protocol.js';
import { streamOptionsIn } from '../../core/settings/stream.js';
import type { StreamRequest } from '../../core/stream-record.js';
import { recordError, UserError, unknownName } from '../../core/support/errors.js';
import { findDataset } from '../../data/datasets/definitions.js';
import { GENERATORS } from '../../data/generators/index.js';
import { streamFiles } from '../../data/stream-files.js';
import { isOwnLearner } from '../../plugins/find.js';
import { parseCall } from '../../plugins/names.js';
import { checkFormat } from '../../store/result-schema.js';
import { packageFile } from '../../system/files.js';
import { CONFIG_FORMAT, type Config, configSchema, listedSettings, validKeys } from './config-schema.js';
import { parseLearner } from './learner-list.js';
import type { GridRequest } from './request.js';

const MOST_CONFIG_BYTES = 250_000;
/** The keys whose value may be the path of a module. */
const NAMES_CODE = /(^|\.)(base|detector|query)$/;
const REMEDY = 'docs/guide/configs.md lists the keys, and configs/ has examples';

export function shippedConfigs(): string[] {
  const names = readdirSync(packageFile('configs')).map((file) => basename(file, '.yaml'));
  return names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

function locate(name: string): string {
  if (statSync(name, { throwIfNoEntry: false })?.isDirectory() === false) return name;
  const stem = name.replace(/^configs[\\/]|\.ya?ml$/g, '').toLowerCase();
  if (shippedConfigs().includes(stem)) return packageFile('configs', `${stem}.yaml`);
  throw unknownName('config or file', name, shippedConfigs());
}

/** The parser's own check compares every key with every other, which takes minutes on a large mapping. */
function firstRepeatedKey(document: Document): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      const keys = items.map(({ key }) => key).filter(isScalar);
      repeated ??= keys.find(({ value }) => seen.size === seen.add(value).size);
    },
  });
  return repeated;
}

function contentsOf(document: Document, path: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new UserError(
      `${path}: ${recordError(error).message}.`,
      'at most 100 uses of aliases, each after its anchor',
    );
  }
}

function readText(path: string): string {
  const bytes = statSync(path).size > MOST_CONFIG_BYTES ? undefined : readFileSync(path);
  if (bytes && bytes.length <= MOST_CONFIG_BYTES) return new TextDecoder().decode(bytes);
  throw new UserError(
    `${path} is larger than ${MOST_CONFIG_BYTES / 1000} kB, the limit for a config.`,
    'check that it is a config, or split it',
  );
}

function parseConfig(text: string, path: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const at = (offset = 0): string => `${path}, line ${lineCounter.linePos(offset).line}`;
  const [flaw] = document.errors;
  if (flaw) throw new UserError(`${at(flaw.pos[0])}: ${flaw.message}.`, 'check the indentation, brackets and quotes');
  const repeated = firstRepeatedKey(document);
  if (repeated)
    throw new UserError(`${at(repeated.range?.[0])}: The key ${repeated.value} is given twice.`, 'remove one');
  const contents = contentsOf(document, path);
  checkFormat(contents, CONFIG_FORMAT, path);
  const parsed = configSchema.safeParse(contents, {
    error: ({ input }) => (input === undefined ? 'Missing' : undefined),
  });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? parsed.error.issues[0];
  const keys = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
  const node = keys.map((_, depth) => document.getIn(keys.slice(0, depth + 1), true)).findLast(isNode);
  const where = `${at(node?.range?.[0])}, ${z.core.toDotPath(keys) || 'top level'}`;
  if (issue.code !== 'unrecognized_keys') throw new UserError(`${where}: ${issue.message}.`, REMEDY);
  throw new UserError(`${where}: Unknown key.`, `one of ${validKeys(issue.path[0]).join(', ')}`);
}

/** A path beside the config comes before one in the working folder. `opened` gives the files that a path stands for. */
function beside(config: string, path: string, opened = (file: string) => [file]): string {
  const joined = join(dirname(config), path);
  return !isAbsolute(path) && dirname(config) !== '.' && opened(joined).some(existsSync) ? joined : path;
}

function streamBeside(config: string, stream: StreamRequest): StreamRequest {
  const { source, labelsFrom } = stream;
  const isName = source === '-' || findDataset(source) || GENERATORS.some(({ name }) => name === source);
  return {
    ...stream,
    source: isName ? source : beside(config, source, (path) => streamFiles({ source: path })),
    ...(labelsFrom && { labelsFrom: beside(config, labelsFrom) }),
  };
}

function codeBeside<T>(config: string, value: T): T {
  if (Array.isArray(value)) return value.map((item) => codeBeside(config, item)) as T;
  if (typeof value !== 'string' || !isOwnLearner(value)) return value;
  return beside(config, value, (path) => [parseCall(path).name]) as T;
}

function withCodeBeside<T>(config: string, values: Record<string, T>): Record<string, T> {
  const entries = Object.entries(values);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, NAMES_CODE.test(key) ? codeBeside(config, value) : value]),
  );
}

/** The grid that a YAML file, or the name of a shipped one, describes. */
export function readConfig(name: string): GridRequest {
  const path = locate(name);
  return { ...gridOf(parseConfig(readText(path), path), path), config: name };
}

/** `path` is the config's file, if it has one. */
export function gridOf(config: Config, path = ''): GridRequest {
  const { title = basename(path) || undefined, metric, baseline, reference, x, y, charts, spread } = config;
  const listed = (name: string): OptionValue[] | undefined => config[name] as OptionValue[] | undefined;
  const labels = listed('labels');
  return {
    command: 'reproduce',
    streams: config.streams.map((stream) =>
      streamBeside(path, { source: stream.source, ...streamOptionsIn(config), ...streamOptionsIn(stream) }),
    ),
    learners: config.learners.map(({ name: text, alias, variant, set }) => {
      const learner = parseLearner(text);
      return {
        name: codeBeside(path, learner.name),
        alias: alias ?? learner.alias,
        variant,
        options: set && withCodeBeside(path, set),
      };
    }),
    set: config.set && withCodeBeside(path, config.set),
    sweep: withCodeBeside(path, { ...(labels && { labels }), ...listedSettings(config), ...config.sweep }),
    batches: (listed('batch-size') ?? listed('setting'))?.map(String),
    protocol: settingsIn(withCodeBeside(path, config)),
    seeds: config.seeds,
    timed: config.timed,
    view: { title, metric, baseline, reference, x, y, charts, spread },
  };
}
