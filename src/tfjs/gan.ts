import { checkResultSize, type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { search } from '../backend/search.js';
import { fail, within } from '../core/errors.js';
import { type Given, integer, readOptions, real, type Settings } from '../core/options.js';
import { type Data, type Dataset, readDataset } from '../data/dataset.js';
import type { Input } from '../data/features.js';
import type { LabelArray } from '../data/labels.js';
import { allocateMatrix, type Matrix } from '../data/matrix.js';
import { buildOutput, type Resampled } from '../samplers/output.js';
import { copyEvenly } from '../samplers/over/copies.js';
import { type ClassJob, growClasses } from '../samplers/per-class.js';
import type { Addition, Plan } from '../samplers/plan.js';
import { checkClasses } from '../samplers/sampler.js';
import { targetOption } from '../samplers/target.js';
import type { ShapedArray } from './epoch-dataset.js';
import { type CodedClass, codeClass, codingOf } from './gan-coding.js';
import { GanNetworks } from './gan-networks.js';
import { checkTf, type Tf } from './tf.js';

const options = {
  target: targetOption,
  steps: integer({ about: 'The updates of each network.', default: 1000, min: 1, python: ['epochs'] }),
  batchSize: integer({ about: 'The real rows in an update.', default: 64, min: 2, max: 4096 }),
  hidden: integer({ about: 'The units in each hidden layer.', default: 64, min: 1, max: 2048 }),
  latent: integer({ about: 'The random numbers that a new row is made from.', default: 16, min: 1, max: 1024 }),
  learningRate: real({ about: "Adam's rate at the first step.", default: 0.003, above: 0, max: 1, python: ['lr'] }),
};

type GanData<X, Y> = Omit<Data<Input, Y>, 'x'> & { readonly x: X };

type GanResult<X, Y> = X extends Input ? Resampled<X, Y> : Omit<Resampled<Matrix, Y>, 'x'> & { readonly x: X };

export interface GanSampler {
  resample<X extends Input | ShapedArray, Y extends LabelArray | string>(
    data: GanData<X, Y>,
    run?: RunOptions,
  ): GanResult<X, Y>;
}

/** Rows are generated this many at a time. */
const BLOCK_ROWS = 512;

/** Fills in one class's new rows. Each is traced to the nearest real row of the class. */
function generate(
  networks: GanNetworks,
  code: number,
  coded: CodedClass,
  job: ClassJob,
  addition: Addition,
  run: Run,
): void {
  const { data, columns } = addition.cells as Matrix<Float64Array>;
  const width = coded.rows.columns;
  for (let first = 0; first < job.amount; first += BLOCK_ROWS) {
    const rows = Math.min(BLOCK_ROWS, job.amount - first);
    const block = networks.generate(code, rows);
    if (!block.every(Number.isFinite)) fail('INVALID_OPTION', 'training diverged. Lower learningRate.');
    for (let row = 0; row < rows; row++) {
      coded.decode(
        block.subarray(row * width, (row + 1) * width),
        data.subarray((first + row) * columns, (first + row + 1) * columns),
      );
    }
    const { indices } = search(run.backend, { rows: coded.rows, queries: { data: block, rows, columns: width }, k: 1 });
    for (let row = 0; row < rows; row++) addition.row[first + row] = job.rows[indices[row]];
  }
}

function planGan(tf: Tf, dataset: Dataset, settings: Settings<typeof options>, run: Run): Plan {
  const { matrix } = dataset.features;
  const jobs: ClassJob[] = [];
  const plan = growClasses(dataset, settings.target, run, (job) => {
    if (job.rows.length === 1) {
      run.note(`${job.name} has only one row, so it is copied.`);
      return copyEvenly(job);
    }
    jobs.push(job);
    checkResultSize(run, job.amount, 8 * matrix.columns * jobs.reduce((rows, { amount }) => rows + amount, 0));
    return { ...copyEvenly(job), cells: allocateMatrix(job.amount, matrix.columns) };
  });
  if (jobs.length === 0) return plan;

  const coding = codingOf(
    dataset.features,
    jobs.flatMap(({ rows }) => [...rows]),
  );
  const classes = jobs.map(({ rows }) => codeClass(coding, matrix, rows));
  const networks = new GanNetworks(
    tf,
    settings,
    coding,
    classes.map(({ rows }) => rows),
    run.random.fork('gan'),
  );
  try {
    for (let step = 0; step < settings.steps; step++) networks.train(step);
    const additions = (plan.additions ?? []).filter(({ cells }) => cells !== undefined);
    for (const [code, job] of jobs.entries()) generate(networks, code, classes[code], job, additions[code], run);
  } finally {
    networks.dispose();
  }
  return plan;
}

/**
 * Grows the smaller classes with rows from one small conditional GAN, trained on those classes. Mirza and Osindero 2014,
 * "Conditional Generative Adversarial Nets". `x` is whatever a sampler takes, or images as `{ data, shape }`.
 *
 * @example
 * const { x, y, origin, report } = ganOversample(tf, { steps: 2000 }).resample({ x: rows, y: labels }, { seed: 7 });
 */
export function ganOversample(tf: Tf, given?: Given<typeof options>): GanSampler {
  const settings = within('ganOversample', () => {
    checkTf(tf);
    return structuredClone(readOptions(options, given, runOptions));
  });
  const resample = (data: GanData<unknown, unknown>, runGiven?: RunOptions) =>
    within('ganOversample', () => {
      const run = startRun(runGiven);
      const { data: cells, shape } = Object(data?.x);
      const [rows, ...rowShape]: number[] = Array.isArray(shape) ? shape : [];
      const flat =
        rows === undefined ? data : { ...data, x: { data: cells, rows, columns: rowShape.reduce((a, b) => a * b, 1) } };
      const dataset = readDataset(flat);
      checkClasses(dataset);
      const plan = planGan(tf, dataset, settings, run);
      const result = buildOutput(dataset, plan, run);
      if (rows === undefined) return result;
      return { ...result, x: { data: (result.x as Matrix).data, shape: [result.y.length, ...rowShape] } };
    });
  return Object.freeze({ resample }) as GanSampler;
}
