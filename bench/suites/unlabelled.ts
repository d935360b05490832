// npm run bench -- unlabelled
// What unlabelled rows add to the accuracy of the semi-supervised learners on separated clusters.
import { confidenceHalfWidth } from '../../src/core/statistics/student.js';
import { mean } from '../../src/core/support/arrays.js';
import { runOnClusters, SHAPES } from '../separated-clusters.js';

const SEEDS = Array.from({ length: 20 }, (_, at) => at + 1);

function percentages(shape: string, name: string, unlabelled: boolean): Promise<number[]> {
  return Promise.all(
    SEEDS.map(async (seed) => 100 * ((await runOnClusters(shape, name, { unlabelled }, seed)).accuracy ?? 0)),
  );
}

for (const name of ['cluster-and-label', 'self-training']) {
  for (const shape of Object.keys(SHAPES)) {
    const [without, full] = [await percentages(shape, name, false), await percentages(shape, name, true)];
    const gains = full.map((accuracy, at) => accuracy - without[at]);
    const gain = `${mean(gains).toFixed(1)} ± ${confidenceHalfWidth(gains)?.toFixed(1)}`;
    console.log(
      `${name} on ${shape}: ${mean(without).toFixed(1)} without, ${mean(full).toFixed(1)} with, gain ${gain}`,
    );
  }
}
