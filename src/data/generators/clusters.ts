import { numericSchema } from '../../core/schema.js';
import { choiceOption, integerOption, numberOption, type ValuesOf, withDefaults } from '../../core/settings/options.js';
import { COMMON_OPTIONS, classNames, defineFamily } from './family.js';

const OPTIONS = {
  ...withDefaults(COMMON_OPTIONS, { rows: 20_000 }),
  motion: choiceOption('translate', ['translate', 'rotate', 'cross'], 'How the clusters move'),
  classes: integerOption(2, [2, 100], 'Number of classes, each with one cluster'),
  features: integerOption(2, [2, 1000], 'Number of features; all but the first two are noise'),
  gap: numberOption(5, [0.001, 1000], 'Distance between neighbouring centres, in standard deviations'),
  speed: numberOption(0.002, [0, 1], 'Distance that a centre covers per row, in standard deviations'),
};

/** Where a cluster's centre is once it has covered `distance`. */
function centreOf(
  cluster: number,
  distance: number,
  { motion, classes, gap }: ValuesOf<typeof OPTIONS>,
): [number, number] {
  if (motion === 'translate')
    return [Math.SQRT1_2 * (cluster * gap + distance), Math.SQRT1_2 * (cluster * gap + distance)];
  const radius = gap / 2 / Math.sin(Math.PI / classes);
  const angle = (2 * Math.PI * cluster) / classes + (motion === 'rotate' ? distance / radius : 0);
  const reach = motion === 'rotate' ? radius : Math.abs((distance % (4 * radius)) - 2 * radius) - radius;
  return [reach * Math.cos(angle), reach * Math.sin(angle)];
}

/** In the manner of the streams of Souza and others (2015). A new concept gives each cluster the next class. */
export const clusters = defineFamily({
  name: 'clusters',
  summary: 'One normal cluster for each class, which translate, rotate or cross',
  options: OPTIONS,
  batchSize: 100,
  schema: ({ features, classes }) => numericSchema(features, classNames(classes)),
  concept: (options, index) => (values, random, row) => {
    const cluster = random.below(options.classes);
    const centre = centreOf(cluster, options.speed * row, options);
    for (let at = 0; at < values.length; at++) values[at] = (centre[at] ?? 0) + random.normal();
    return (cluster + index) % options.classes;
  },
});
