import { randomOversample, randomUndersample, type Sampler, smote } from 'counterweight';
import { comparisons } from '../comparison.js';
import { classification } from '../inputs.js';
import type { Task } from '../section.js';

export const resampling =
  (sampler: Sampler): Task =>
  ({ x, y }, run) =>
  () =>
    sampler.resample({ x, y }, run);

const ours = resampling(smote());
const peers = {
  'imbalanced-learn': { call: 'resampling.smote', options: { all_threads: false } },
  'imbalanced-learn, n_jobs=-1': { call: 'resampling.smote', options: { all_threads: true } },
};

export default comparisons([
  {
    name: 'SMOTE, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours,
    peers,
    targets: { native: 8, wasm: 2 },
  },
  {
    name: 'SMOTE, 285k × 30, 0.17%',
    source: classification(285_000, 30, 0.0017),
    ours,
    peers,
    targets: { native: 3, wasm: 0.7 },
  },
  { name: 'SMOTE, 1k × 20, 10%', source: classification(1000, 20, 0.1), ours, peers, targets: { native: 3, wasm: 2 } },
  {
    name: 'Random over-sampling, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours: resampling(randomOversample()),
    peers: { 'imbalanced-learn': { call: 'resampling.random_over' } },
    targets: { native: 2, wasm: 2 },
  },
  {
    name: 'Random under-sampling, 200k × 30, 10%',
    source: classification(200_000, 30, 0.1),
    ours: resampling(randomUndersample()),
    peers: { 'imbalanced-learn': { call: 'resampling.random_under' } },
    targets: { native: 2, wasm: 2 },
  },
]);
