/** A layer may import only from the layers listed after it. */
const layers = [
  'commands|index\\.ts',
  'cli',
  'run',
  'store',
  'plugins',
  'engines',
  'report|data',
  'system',
  'core',
  'kernels',
];

const upwardImports = layers.slice(1).map((layer, above) => ({
  name: `${layer.replace('|', '-and-')}-imports-downwards`,
  severity: 'error',
  from: { path: `^src/(${layer})/` },
  to: { path: `^src/(${layers.slice(0, above + 1).join('|')})` },
}));

module.exports = {
  forbidden: [
    ...upwardImports,
    {
      name: 'report-and-data-stay-apart',
      severity: 'error',
      from: { path: '^src/(report|data)/' },
      to: { path: '^src/(report|data)/', pathNot: '^src/$1/' },
    },
    {
      name: 'core-has-no-files-terminal-or-threads',
      severity: 'error',
      from: { path: '^src/(core|kernels)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: '^src/kernels/assembly', tsPreCompilationDeps: true },
};
