import { once } from '../../core/once.js';
import { choice, real, type Settings } from '../../core/options.js';
import type { Random } from '../../core/random.js';
import { columnsOfKind } from '../../data/columns.js';
import type { Features } from '../../data/features.js';
import { gatherRows } from '../../data/matrix.js';
import { allocateOrigin, type Origin } from '../../data/origin.js';
import { type Space, scaleOption, spaceOf, squaredDistance, subspace } from '../../neighbors/space.js';
import { growClasses } from '../per-class.js';
import type { NewRows } from '../plan.js';
import { rivalFinder } from '../rivals.js';
import { defineSampler } from '../sampler.js';
import { targetOption } from '../target.js';
import { chooseSeeds, classNeighbors, copyLoneRow, drawBlends, fallBackOnSmote, kOption } from './blends.js';
import { deviationsAmong } from './copies.js';

const options = {
  k: kOption,
  selection: choice(['combined', 'minority', 'majority'], {
    about: 'What sets the radius: a neighbor in the class, the nearest row of another class, or the nearer of the two.',
    default: 'combined',
    python: ['selection_strategy'],
  }),
  truncation: real({
    about: 'Cuts the ball: 1 keeps the half toward that row, 0 all of it, and −1 the half away from it.',
    default: 1,
    min: -1,
    max: 1,
    python: ['truncation_factor'],
  }),
  deformation: real({
    about: 'Squeezes the ball: 0 leaves it round, and 1 makes it a line through that row.',
    default: 0,
    min: 0,
    max: 1,
    python: ['deformation_factor'],
  }),
  target: targetOption,
  scale: scaleOption,
};

type Shape = Settings<typeof options>;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** Draws an offset from the center of a ball whose surface passes through `toSurface`, cut and squeezed along it. */
function drawOffset(toSurface: Float64Array, { truncation, deformation }: Shape, random: Random, offset: Float64Array) {
  const radius = Math.sqrt(dot(toSurface, toSurface));
  if (radius === 0) return offset.fill(0);
  for (let at = 0; at < offset.length; at++) offset[at] = random.normal();
  const toUnitBall = random.uniform() ** (1 / offset.length) / Math.sqrt(dot(offset, offset));
  const along = (toUnitBall * dot(offset, toSurface)) / radius;
  const reflected = Math.abs(truncation - along) > 1 ? -along : along;
  const across = 1 - deformation;
  for (let at = 0; at < offset.length; at++) {
    offset[at] = across * radius * toUnitBall * offset[at] + (reflected - across * along) * toSurface[at];
  }
  return offset;
}

/** A column that varies in the class: its place in the matrix and in the space. */
type Axis = { readonly column: number; readonly place: number };

function fillBalls(
  features: Features,
  space: Space,
  axes: Axis[],
  pairs: Origin,
  shape: Shape,
  random: Random,
): NewRows {
  const { data, columns } = space.points;
  const cells = gatherRows(features.matrix, pairs.row);
  const [toSurface, offset] = [new Float64Array(axes.length), new Float64Array(axes.length)];
  for (let index = 0; index < cells.rows; index++) {
    const [center, surface] = [pairs.row[index] * columns, pairs.neighbor[index] * columns];
    for (let at = 0; at < axes.length; at++)
      toSurface[at] = data[surface + axes[at].place] - data[center + axes[at].place];
    drawOffset(toSurface, shape, random, offset);
    for (let at = 0; at < axes.length; at++) {
      cells.data[index * columns + axes[at].column] += offset[at] * (space.units?.[axes[at].place] ?? 1);
    }
  }
  return { ...allocateOrigin(cells.rows), row: pairs.row, cells };
}

/**
 * Draws each new row from a ball around its seed, and not from a line. By default the ball stops at the nearest row of
 * another class. Douzas and Bacao 2019, "Geometric SMOTE: a geometrically enhanced drop-in replacement for SMOTE".
 *
 * New rows may lie outside the range of their class. The ball spans only the numeric columns that vary in the class,
 * and the other cells are the seed's.
 *
 * @example
 * geometricSmote({ truncation: 0.5, deformation: 0.5 }).resample({ x, y }, { seed: 7 });
 */
export const geometricSmote = /* @__PURE__ */ defineSampler({
  method: 'geometricSmote',
  options,
  plan(dataset, settings, run) {
    const { features } = dataset;
    const { k, selection, target, scale } = settings;
    const whole = once(() => spaceOf(features, scale));
    const nearestRivals = rivalFinder(dataset, whole, run.backend);
    return growClasses(dataset, target, run, (job) => {
      if (job.rows.length === 1) return copyLoneRow(job, run);
      const deviations = deviationsAmong(features, job.rows);
      const axes = columnsOfKind(features.columns, 'numeric')
        .map((column, place) => ({ column, place }))
        .filter(({ column }) => deviations[column] > 0);
      if (axes.length === 0) return fallBackOnSmote(features, job, { k, scale }, run, 'no numeric column varies');

      const space = whole();
      const seeds = chooseSeeds(job);
      const own = () => classNeighbors(features, job, seeds, { k, scale, space: subspace(space, job.rows) }, run);
      const foreign = () => nearestRivals(job.code, seeds.rows);
      const pairs = drawBlends(job, seeds, selection === 'majority' ? foreign() : own());
      if (selection === 'combined') {
        const { row, neighbor } = pairs;
        const rivals = foreign();
        for (let seed = 0, at = 0; seed < rivals.length; seed++) {
          const toRival = squaredDistance(space, row[at], rivals[seed]);
          for (const end = at + seeds.quotas[seed]; at < end; at++) {
            if (toRival < squaredDistance(space, row[at], neighbor[at])) neighbor[at] = rivals[seed];
          }
        }
      }
      return fillBalls(features, space, axes, pairs, settings, job.random.fork('balls'));
    });
  },
});
