import { choice, integer } from '../../core/options.js';
import { firstAtLeast } from '../../core/search-sorted.js';
import { columnsOfKind } from '../../data/columns.js';
import type { Features } from '../../data/features.js';
import { gatherRows } from '../../data/matrix.js';
import { allocateOrigin, type Origin } from '../../data/origin.js';
import { meanOf, presentCells } from '../../data/summaries.js';
import { type ClassJob, growClasses } from '../per-class.js';
import type { NewRows } from '../plan.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { blendAnyPairs, copyLoneRow } from './blends.js';
import { copyEvenly } from './copies.js';

/** Steps that divide a line evenly among each run of new rows with the same seed: ½, or ⅓ and ⅔, and so on. */
function evenSteps(seeds: Int32Array): Float64Array {
  const steps = new Float64Array(seeds.length);
  for (let start = 0, end = 0; start < seeds.length; start = end) {
    while (end < seeds.length && seeds[end] === seeds[start]) end++;
    for (let at = start; at < end; at++) steps[at] = (at - start + 1) / (end - start + 1);
  }
  return steps;
}

function star({ matrix, columns }: Features, job: ClassJob): NewRows {
  const copies = copyEvenly(job);
  const steps = evenSteps(copies.row);
  const cells = gatherRows(matrix, copies.row);
  const numeric = columnsOfKind(columns, 'numeric');
  const means = numeric.map((column) => meanOf(presentCells(matrix, column, job.rows)));
  for (let index = 0; index < job.amount; index++) {
    for (let place = 0; place < numeric.length; place++) {
      const at = index * columns.length + numeric[place];
      cells.data[at] += steps[index] * (means[place] - cells.data[at]);
    }
  }
  return { ...copies, cells };
}

function bus(job: ClassJob): Origin {
  const { row } = copyEvenly({ ...job, rows: job.rows.subarray(0, -1) });
  return { row, neighbor: row.map((seed) => job.rows[firstAtLeast(job.rows, seed) + 1]), step: evenSteps(row) };
}

function mesh(job: ClassJob): Origin {
  const blends = blendAnyPairs(job);
  return { ...blends, step: evenSteps(blends.row) };
}

/** Gram's polynomials of degree 1 and up at `place`. They are orthogonal over the places 0 to `size` − 1. */
function gramPolynomials(place: number, size: number, into: Float64Array): Float64Array {
  const centered = (place - (size - 1) / 2) / size;
  for (let degree = 0, [before, last] = [0, 1]; degree < into.length; degree++) {
    const squared = degree * degree;
    into[degree] = centered * last - ((squared * (1 - squared / (size * size))) / (16 * squared - 4)) * before;
    [before, last] = [last, into[degree]];
  }
  return into;
}

/** Fits each column to the rows' order by least squares, which over orthogonal polynomials takes only projections. */
function curve({ matrix, columns }: Features, { rows, amount }: ClassJob, degree: number): NewRows {
  const places = Float64Array.from({ length: amount }, (_, at) => ((at + 1) * (rows.length - 1)) / (amount + 1));
  const made = allocateOrigin(amount);
  for (let at = 0; at < amount; at++) made.row[at] = rows[Math.round(places[at])];
  const cells = gatherRows(matrix, made.row);
  const terms = new Float64Array(Math.min(degree, rows.length - 1));
  for (const column of columnsOfKind(columns, 'numeric')) {
    const mean = meanOf(presentCells(matrix, column, rows));
    const [projections, norms] = [terms.map(() => 0), terms.map(() => 0)];
    for (let place = 0; place < rows.length; place++) {
      const offset = matrix.data[rows[place] * columns.length + column] - mean || 0;
      gramPolynomials(place, rows.length, terms);
      for (let term = 0; term < terms.length; term++) {
        projections[term] += offset * terms[term];
        norms[term] += terms[term] * terms[term];
      }
    }
    for (let at = 0; at < amount; at++) {
      gramPolynomials(places[at], rows.length, terms);
      let cell = mean;
      for (let term = 0; term < terms.length; term++) cell += (projections[term] / norms[term]) * terms[term];
      cells.data[at * columns.length + column] = cell;
    }
  }
  return { ...made, cells };
}

/**
 * Spaces new rows evenly along lines through a class, with no neighbor search. Gazzah and Essoukri Ben Amara 2008,
 * "New Oversampling Approaches Based on Polynomial Fitting for Imbalanced Data Sets".
 *
 * A star joins each row to the class's mean, a bus to the class's next row, and a mesh to others drawn at random.
 * A curve is a polynomial through the rows in their order, and may leave the range of the class.
 *
 * @example
 * polynomFitSmote({ topology: 'star' }).resample({ x, y }, { seed: 7 });
 */
export const polynomFitSmote = /* @__PURE__ */ defineSampler({
  method: 'polynomFitSmote',
  options: {
    topology: choice(['star', 'bus', 'mesh', 'curve'], { about: 'The lines that new rows lie on.', default: 'star' }),
    degree: integer({ about: 'The degree of the curve.', default: 3, min: 1, max: 10 }),
    target: targetOption,
  },
  plan: (dataset, { topology, degree, target }, run) =>
    growClasses(dataset, target, run, (job) => {
      if (job.rows.length === 1) return copyLoneRow(job, run);
      if (topology === 'star') return star(dataset.features, job);
      if (topology === 'curve') return curve(dataset.features, job, degree);
      return topology === 'bus' ? bus(job) : mesh(job);
    }),
});
