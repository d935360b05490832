import { numericSchema } from '../../core/schema.js';
import { integerOption, numberOption, type ValuesOf } from '../../core/settings/options.js';
import { indices } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import type { Random } from '../../core/support/random.js';
import { whole } from '../../core/support/wording.js';
import { COMMON_OPTIONS, classNames, defineFamily, nominalFeature } from './family.js';

const MOST_LEAVES = 2 ** 20;

const OPTIONS = {
  ...COMMON_OPTIONS,
  classes: integerOption(2, [2, 100], 'Number of classes'),
  numeric: integerOption(5, [0, 1000], 'Number of numeric features'),
  nominal: integerOption(5, [0, 1000], 'Number of nominal features'),
  categories: integerOption(5, [2, 1000], 'Categories of each nominal feature'),
  depth: integerOption(5, [1, 20], 'Depth of the deepest leaves'),
  'first-leaf': integerOption(3, [1, 20], 'The first depth at which a node may be a leaf'),
  'leaf-chance': numberOption(0.15, [0, 1], 'Chance that a node from that depth on is a leaf'),
};
type Options = ValuesOf<typeof OPTIONS>;

/** A leaf is its class. A numeric feature has a threshold and two children, and a nominal one a child per category. */
type TreeNode = number | { feature: number; threshold?: number; children: TreeNode[] };

/** The rows that reach a node: the range of each numeric feature, and the features that can still split them. */
interface Region {
  lows: number[];
  highs: number[];
  open: number[];
}

function growTree(options: Options, random: Random, region: Region, depth: number): TreeNode {
  const { lows, highs, open } = region;
  const stopsEarly = depth >= options['first-leaf'] && random.uniform() < options['leaf-chance'];
  if (stopsEarly || depth === options.depth || open.length === 0) return random.below(options.classes);
  const child = (narrowed: Partial<Region>): TreeNode =>
    growTree(options, random, { ...region, ...narrowed }, depth + 1);
  const feature = open[random.below(open.length)];
  if (feature >= options.numeric) {
    const others = open.filter((other) => other !== feature);
    return { feature, children: Array.from({ length: options.categories }, () => child({ open: others })) };
  }
  const threshold = lows[feature] + (highs[feature] - lows[feature]) * random.uniform();
  const children = [child({ highs: highs.with(feature, threshold) }), child({ lows: lows.with(feature, threshold) })];
  return { feature, threshold, children };
}

function checkSize({ numeric, nominal, categories, depth }: Options): void {
  if (numeric + nominal === 0) throw new UserError('A random tree needs a feature.', 'numeric=1 or more');
  const nominalLevels = Math.min(nominal, depth);
  const leaves = categories ** nominalLevels * (numeric > 0 ? 2 ** (depth - nominalLevels) : 1);
  if (leaves <= MOST_LEAVES) return;
  throw new UserError(`This tree could have over ${whole(MOST_LEAVES)} leaves.`, 'a lower depth, or fewer categories');
}

/** Domingos and Hulten (2000). */
export const randomTree = defineFamily({
  name: 'random-tree',
  summary: 'Uniform numeric and nominal features, labelled by a random decision tree',
  options: OPTIONS,
  schema(options) {
    checkSize(options);
    const { numeric, nominal, categories, classes } = options;
    const schema = numericSchema(numeric, classNames(classes));
    for (let at = 1; at <= nominal; at++) schema.features.push(nominalFeature(`x${numeric + at}`, categories, 'v'));
    return schema;
  },
  concept(options, _index, conceptRandom) {
    const { numeric, nominal, categories } = options;
    const [lows, highs] = [0, 1].map((end) => new Array<number>(numeric).fill(end));
    const root = growTree(options, conceptRandom, { lows, highs, open: [...indices(numeric + nominal)] }, 0);
    return (values, random) => {
      for (let at = 0; at < values.length; at++)
        values[at] = at < numeric ? random.uniform() : random.below(categories);
      let node = root;
      while (typeof node !== 'number') {
        const value = values[node.feature];
        node = node.children[node.threshold === undefined ? value : +(value >= node.threshold)];
      }
      return node;
    };
  },
});
