import { nearestNeighbors, smote } from 'counterweight';
import { toArrays } from '../../test/support/shapes.js';
import { type Comparison, comparisons } from '../comparison.js';
import { classification, shaped } from '../inputs.js';

function searchRow(rows: number, columns: number): Comparison {
  return {
    name: `5 neighbors of every row, ${rows / 1000}k × ${columns}`,
    source: shaped('gaussian', rows, columns),
    ours:
      ({ x }, run) =>
      () =>
        nearestNeighbors(x, { k: 5 }, run),
    peers: {
      'usearch, exact, float32': async ({ x }) => {
        const { exactSearch, MetricKind } = await import('usearch');
        const cells = Float32Array.from(x.data);
        // It returns each row as its own nearest, so it is asked for one more. 0 threads means all of them.
        return () => exactSearch(cells, cells, columns, 6, MetricKind.L2sq, 0);
      },
    },
  };
}

function smoteRow(rows: number, columns: number): Comparison {
  return {
    name: `SMOTE on arrays, ${rows / 1000}k × ${columns}, 10%`,
    source: classification(rows, columns, 0.1),
    ours({ x, y }, run) {
      const data = { x: toArrays(x), y: Array.from(y) };
      return () => smote().resample(data, run);
    },
    peers: {
      // It takes the rare class alone and returns only the new rows, so it has less to do.
      'smote (npm)': async ({ x, y }) => {
        const { default: Smote } = await import('smote');
        const rare = toArrays(x).filter((_, row) => y[row] === 1);
        return () => new Smote(rare).generate(rows - 2 * rare.length);
      },
    },
  };
}

export default comparisons([searchRow(5000, 30), searchRow(5000, 128), smoteRow(1000, 20), smoteRow(5000, 30)]);
