// npm run bench -- study [REPEATS]. The whole of `reproduce scarce-labels`, against the release.
import { join } from 'node:path';
import { before } from '../before.js';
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
