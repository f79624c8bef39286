import { parseEmbeddings } from 'counterweight/text';
import { comparisons } from '../comparison.js';
import { shaped } from '../inputs.js';

const [k, queries] = [10, 1000];

export default comparisons([
  {
    name: '10 neighbors of 1,000 words, in a loaded 400k × 100 table',
    source: shaped('gaussian', 400_000, 100),
    ours({ x: { data, rows, columns } }, run) {
      const cells = Buffer.from(new Float32Array(data).buffer);
      const entries = Array.from({ length: rows }, (_, row) => [
        Buffer.from(`w${row} `),
        cells.subarray(4 * row * columns, 4 * (row + 1) * columns),
      ]);
      const embeddings = parseEmbeddings(Buffer.concat([Buffer.from(`${rows} ${columns}\n`), ...entries.flat()]));
      const words = embeddings.words.slice(0, queries);
      return () => embeddings.neighbors(words, { k }, run);
    },
    peers: { 'faiss, float32': { call: 'neighbors.faiss_loaded', options: { k, queries } } },
    targets: { native: 1, wasm: 1 },
  },
]);
