import { choice } from '../../core/options.js';
import { allocateMatrix } from '../../data/matrix.js';
import { allocateOrigin } from '../../data/origin.js';
import { positionsByCode } from '../../data/per-row.js';
import { meanOf, modeOf, presentCells } from '../../data/summaries.js';
import { kmeans } from '../../neighbors/kmeans.js';
import { scaleOption, spaceOf } from '../../neighbors/space.js';
import { renumber } from '../../neighbors/within.js';
import { shrinkClasses } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';

/**
 * Shrinks each larger class to one row for each of its k-means clusters. Lin, Tsai, Hu and Jhang 2017,
 * "Clustering-based undersampling in class-imbalanced data".
 *
 * A centroid holds its cluster's mean, and in a categorical column its mode. Its origin is its nearest member.
 *
 * @example
 * clusterCentroids({ keep: 'nearest' }).resample({ x, y }, { seed: 7 });
 */
export const clusterCentroids = /* @__PURE__ */ defineSampler({
  method: 'clusterCentroids',
  options: {
    keep: choice(['centroid', 'nearest'], {
      about: 'What stands for a cluster: a new row at its center, or its member nearest that.',
      default: 'centroid',
      python: ['voting'],
    }),
    target: targetOption,
    scale: scaleOption,
  },
  plan: (dataset, { keep, target, scale }, run) =>
    shrinkClasses(dataset, target, run, ({ rows, amount, random }) => {
      const { matrix, columns } = dataset.features;
      const { indices, distances } = kmeans(run.backend, spaceOf(dataset.features, scale, rows), amount, random);
      const clusters = positionsByCode(indices, amount);
      const nearer = (a: number, b: number) => (distances[b] < distances[a] ? b : a);
      const nearest = Int32Array.from(clusters, (members) => rows[members.reduce(nearer)]);
      if (keep === 'nearest') return nearest;

      const cells = allocateMatrix(amount, columns.length);
      for (const [cluster, members] of clusters.entries()) {
        renumber(members, rows);
        for (const [column, { kind }] of columns.entries()) {
          const present = presentCells(matrix, column, members);
          cells.data[cluster * columns.length + column] = kind === 'numeric' ? meanOf(present) : modeOf(present);
        }
      }
      return { ...allocateOrigin(amount), row: nearest, cells };
    }),
});
