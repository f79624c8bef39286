import { nearestNeighbors } from 'counterweight';
import { type Comparison, comparisons } from '../comparison.js';
import { numericFile, type Source, shaped } from '../inputs.js';

const PEERS = { 'scikit-learn': 'scikit_learn', 'faiss, float32': 'faiss_flat', 'SciPy cKDTree': 'scipy_tree' };

type Peer = keyof typeof PEERS;

function row(name: string, source: Source, k: number, peers: Peer[], native: number, wasm: number): Comparison {
  return {
    name: `${k} neighbors of every row, ${name}`,
    source,
    ours:
      ({ x }, run) =>
      () =>
        nearestNeighbors(x, { k }, run),
    peers: Object.fromEntries(peers.map((peer) => [peer, { call: `neighbors.${PEERS[peer]}`, options: { k } }])),
    targets: { native, wasm },
  };
}

const exhaustive: Peer[] = ['scikit-learn', 'faiss, float32'];
const trees: Peer[] = ['scikit-learn', 'SciPy cKDTree'];

export default comparisons([
  row('50k × 30', shaped('gaussian', 50_000, 30), 5, exhaustive, 12, 2.5),
  row('20k × 128', shaped('gaussian', 20_000, 128), 5, exhaustive, 5, 1),
  row('10k × 768', shaped('gaussian', 10_000, 768), 5, exhaustive, 3, 0.6),
  row('100k × 6', shaped('gaussian', 100_000, 6), 5, trees, 2, 1),
  row('cover.csv (286k × 10)', numericFile('cover.csv'), 3, trees, 2, 0.7),
  row('20k × 30', shaped('gaussian', 20_000, 30), 100, exhaustive, 2, 2),
]);
