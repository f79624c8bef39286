import type { Optimizer, Scalar, Tensor2D, Variable } from '@tensorflow/tfjs';
import type { Random } from '../core/random.js';
import type { Matrix } from '../data/matrix.js';
import type { Coding } from './gan-coding.js';
import type { Tf } from './tf.js';

export interface GanSettings {
  readonly steps: number;
  readonly batchSize: number;
  readonly hidden: number;
  readonly latent: number;
  readonly learningRate: number;
}

/** The critic judges this many rows of a class together, so that it can see a missing mode (Lin and others 2018, "PacGAN"). */
const PACK = 2;

/** How softly a category is drawn in training, which lets gradients through (Jang, Gu and Poole 2017). */
const TEMPERATURE = 0.3;

/** The noise on all that the critic sees, at the first step and the last, which keeps it from winning outright. */
const BLUR = [0.5, 0.05];

/** A generator and a critic of two hidden layers each. Every random number comes from `random`, none from TensorFlow.js. */
export class GanNetworks {
  private readonly generator: Variable[];
  private readonly critic: Variable[];
  private readonly optimizers: Optimizer[];

  constructor(
    private readonly tf: Tf,
    private readonly settings: GanSettings,
    private readonly coding: Coding,
    private readonly classes: readonly Matrix<Float64Array>[],
    private readonly random: Random,
  ) {
    const { hidden, latent, learningRate } = settings;
    this.generator = this.layers([latent + classes.length, hidden, hidden, coding.width]);
    this.critic = this.layers([PACK * coding.width + classes.length, hidden, hidden, 1]);
    this.optimizers = [tf.train.adam(learningRate, 0.5, 0.99), tf.train.adam(learningRate, 0.5, 0.99)];
  }

  private matrix(rows: number, columns: number, cell: (row: number, column: number) => number): Tensor2D {
    const cells = new Float32Array(rows * columns);
    for (let row = 0, at = 0; row < rows; row++)
      for (let column = 0; column < columns; column++) cells[at++] = cell(row, column);
    return this.tf.tensor2d(cells, [rows, columns]);
  }

  /** A weight matrix and a bias for each layer. */
  private layers(sizes: readonly number[]): Variable[] {
    const { tf, random } = this;
    return tf.tidy(() =>
      sizes
        .slice(1)
        .flatMap((size, at) => [
          tf.variable(this.matrix(sizes[at], size, () => random.normal() / Math.sqrt(sizes[at]))),
          tf.variable(tf.zeros([size])),
        ]),
    );
  }

  /** Runs a network on rows that each belong to one of the classes. */
  private forward(weights: readonly Variable[], input: Tensor2D, codes: readonly number[]): Tensor2D {
    const { tf } = this;
    let rows = tf.concat(
      [input, this.matrix(codes.length, this.classes.length, (row, code) => Number(codes[row] === code))],
      1,
    );
    for (let at = 0; at < weights.length; at += 2) {
      rows = tf.add(tf.matMul(at === 0 ? rows : tf.leakyRelu(rows, 0.2), weights[at]), weights[at + 1]);
    }
    return rows;
  }

  /** Levels get Gumbel noise, so that the highest score is a draw by the generator's probabilities. */
  private propose(codes: readonly number[]): Tensor2D {
    const { random, coding } = this;
    const rows = this.forward(
      this.generator,
      this.matrix(codes.length, this.settings.latent, () => random.normal()),
      codes,
    );
    if (coding.categories.length === 0) return rows;
    const gumbel = () => -Math.log(-Math.log(random.uniform() + 2 ** -33));
    return this.tf.add(
      rows,
      this.matrix(codes.length, coding.width, (_, input) => (input < coding.numeric.length ? 0 : gumbel())),
    );
  }

  private soften(rows: Tensor2D): Tensor2D {
    const { tf } = this;
    const { numeric, categories } = this.coding;
    if (categories.length === 0) return rows;
    const slice = (start: number, length: number) => tf.slice(rows, [0, start], [-1, length]);
    const levels = categories.map(({ start, levels }) =>
      tf.softmax(tf.div<Tensor2D>(slice(start, levels.length), TEMPERATURE)),
    );
    return tf.concat(numeric.length > 0 ? [slice(0, numeric.length), ...levels] : levels, 1);
  }

  /** One update of the critic, then one of the generator, with the non-saturating loss. The rate falls to zero. */
  train(step: number): void {
    const { tf, random, classes } = this;
    const { steps, batchSize, learningRate } = this.settings;
    const { width } = this.coding;
    const packs = Array.from({ length: Math.ceil(batchSize / PACK) }, () => random.below(classes.length));
    const codes = packs.flatMap((code) => new Array<number>(PACK).fill(code));
    const picks = codes.map((code) => random.below(classes[code].rows));
    const blur = BLUR[0] + ((BLUR[1] - BLUR[0]) * step) / steps;

    /** The loss of calling these rows real (`sign` −1) or generated (+1). */
    const loss = (rows: Tensor2D, sign: number): Scalar => {
      const blurred = tf.add(
        rows,
        this.matrix(codes.length, width, () => blur * Math.sqrt(3) * (2 * random.uniform() - 1)),
      );
      const verdicts = this.forward(this.critic, tf.reshape(blurred, [packs.length, PACK * width]) as Tensor2D, packs);
      return tf.mean(tf.softplus(tf.mul(verdicts, sign)));
    };

    tf.tidy(() => {
      const real = this.matrix(
        codes.length,
        width,
        (row, input) => classes[codes[row]].data[picks[row] * width + input],
      );
      const fake = this.soften(this.propose(codes));
      for (const optimizer of this.optimizers)
        Object.assign(optimizer, { learningRate: learningRate * (1 - step / steps) });
      this.optimizers[0].minimize(() => tf.add(loss(real, -1), loss(fake, 1)), false, this.critic);
      this.optimizers[1].minimize(() => loss(this.soften(this.propose(codes)), -1), false, this.generator);
    });
  }

  /** Coded rows of one class, with a score for each level. */
  generate(code: number, rows: number): Float64Array {
    // `tidy` would search a returned array for tensors, cell by cell.
    const generated = this.tf.tidy(() => this.propose(new Array<number>(rows).fill(code)));
    const cells = new Float64Array(generated.dataSync());
    generated.dispose();
    return cells;
  }

  dispose(): void {
    for (const owner of [...this.generator, ...this.critic, ...this.optimizers]) owner.dispose();
  }
}
