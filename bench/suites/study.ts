// npm run bench -- study [REPEATS]. The whole of `reproduce scarce-labels`, against the release: its time, and the
// accuracy of boost.
import { join } from 'node:path';
import { columnName, type RunResult } from '../../src/core/result.js';
import { before } from '../before.js';
import { printKeptAccuracy } from '../boost/kept-accuracy.js';
import { PART_NAMES } from '../contest.js';
import { alternate, type Build, CURRENT, dataFile, measure, runBuild, target } from '../measure.js';

const COPIES = {
  electricity: ['electNormNew.arff.gz'],
  covtype: ['covtype.head20k.data.gz'],
  letter: ['letter-recognition.data.gz'],
  magic: ['magic04.data.gz'],
  adult: ['adult.data.gz', 'adult.test.gz'],
  shuttle: ['shuttle.trn.gz', 'shuttle.tst.gz'],
};

function side(build: Build): () => ReturnType<typeof runBuild> {
  for (const [name, files] of Object.entries(COPIES)) {
    const args = [join(build.root, 'bin', 'wescatter.js'), 'datasets', 'add', name, ...files.map(dataFile)];
    measure(process.execPath, args, build.home);
  }
  return () => runBuild(build, ['reproduce', 'scarce-labels', '--offline']);
}

const { now, earlier } = alternate({ now: side(CURRENT), earlier: side(before()) }, Number(PART_NAMES[0] ?? 5));
console.log(`${now.result.runs.length} runs: ${now.seconds.toFixed(1)} s, and ${earlier.seconds.toFixed(1)} s before`);
target('speed over before', earlier.seconds / now.seconds, { atLeast: 1.5 });

const caseOf = ({ stream, learner, protocol }: RunResult): string =>
  `${stream.name}, ${columnName(learner)}, ${100 * Number(protocol.labels)}%`;
const cases = new Set(now.result.runs.filter(({ learner }) => learner.name === 'boost').map(caseOf));
printKeptAccuracy(
  [...cases].map((name) => {
    const [own, released] = [now, earlier].map(({ result }) => result.runs.filter((run) => caseOf(run) === name));
    return { name, now: own, earlier: released };
  }),
);
