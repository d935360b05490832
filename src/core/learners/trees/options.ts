import { choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

/** The options of every tree. All but `megabytes` have MOA's defaults. */
export const TREE_OPTIONS = {
  gracePeriod: integerOption(200, [1, 1e9], 'Labels that a leaf waits between attempts to split'),
  splitConfidence: numberOption(1e-7, [1e-300, 1], 'Allowed chance of splitting on the wrong feature'),
  tieThreshold: numberOption(0.05, [0, 1], 'A leaf splits on a tie once the Hoeffding bound is below this'),
  splitPoints: integerOption(10, [1, 1000], 'Thresholds tried for a numeric feature'),
  leafPrediction: choiceOption(
    'adaptive',
    ['adaptive', 'naive-bayes', 'majority'],
    'How a leaf predicts; adaptive uses whichever of the others has been right more often there',
  ),
  megabytes: numberOption(256, [0.001, 1024], 'The tree stops growing when its leaves would need more memory'),
};

export type TreeOptions = ValuesOf<typeof TREE_OPTIONS>;

/** The second value of each lets a tree grow sooner, which pays when labels are few. */
export const TREE_TUNING = { gracePeriod: [200, 50], splitConfidence: [1e-7, 0.01] };

const MEMORY_NOTICES = [
  'A tree has reached its memory limit and stopped growing. The option megabytes raises the limit.',
];

export function memoryNotices(isFull: boolean): string[] | undefined {
  return isFull ? MEMORY_NOTICES : undefined;
}
