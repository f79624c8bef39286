/** Layers of src/, lowest first. A folder may import from its own layer and from those before it. */
const layers = [
  ['core'],
  ['data'],
  ['weights', 'losses', 'metrics', 'calibration', 'batches', 'splits'],
  ['backend', 'pool'],
  ['neighbors', 'trees', 'image'],
  ['models'],
  ['samplers', 'text', 'tfjs'],
  ['ensembles'],
  ['evaluate'],
  ['registry', 'worker'],
  ['cli', 'report', 'io'],
];

const inside = (folders) => `^src/(${folders.join('|')})/`;

module.exports = {
  forbidden: [
    ...layers.map((layer, level) => ({
      name: `${layer[0]}-imports-upward`,
      severity: 'error',
      from: { path: inside(layer) },
      to: { path: '^src/', pathNot: inside(layers.slice(0, level + 1).flat()) },
    })),
    {
      name: 'folder-without-a-layer',
      severity: 'error',
      from: {},
      to: { path: '^src/[^/]+/', pathNot: inside(layers.flat()) },
    },
    {
      name: 'node-module-in-portable-code',
      severity: 'error',
      from: { pathNot: inside(layers.at(-1)) },
      to: { dependencyTypes: ['core'], dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'cycle',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
