import type { Workspace } from '../backend/image.js';
import { paintInAddon } from '../backend/image-program.js';
import { paintInWasm } from '../backend/image-wasm.js';
import { checkResultSize, type Run, type RunOptions, runOptions, startRun } from '../backend/run.js';
import { allocateUncleared } from '../backend/synthesis.js';
import { fail, show, within } from '../core/errors.js';
import { type Declarations, type Given, type Option, readOptions, real, type Settings } from '../core/options.js';
import type { Random } from '../core/random.js';
import { holdsIntegers } from '../data/matrix.js';
import { type Augmented, checkImageSize, type ImageBatch, readBatch, type Source } from './batch.js';
import type { Box } from './boxes.js';
import { Canvas } from './canvas.js';

export type Size = readonly [height: number, width: number];

/** What a loader knows beyond the batch. */
export interface Emphasis {
  /** For each image, a factor on every operation's probability. */
  readonly strengths?: ArrayLike<number>;
  /** The size of each class in the whole data set. */
  readonly counts?: ArrayLike<number>;
}

/** What an operation has to work with, for one batch. */
export interface Context extends Emphasis {
  readonly canvas: Canvas;
  readonly random: Random;
  /** The size of the images as they reach the operation. */
  readonly size: Size;
  /** For an operation that `mixes`: the batch as it reaches the operation, and the labels to rewrite. */
  readonly batch: Source;
  readonly labels?: Float32Array;
}

/** Changes the image on the canvas, which is number `index` of the batch. */
export type Step = (index: number) => void;

interface Traits {
  /** It reads other images of the batch, so all that came before must be finished first. */
  readonly mixes?: boolean;
  /** It needs to know black and white. */
  readonly recolors?: boolean;
  /** Its TypeScript reads what kernels wrote, which only WASM allows. */
  readonly readsPixels?: boolean;
}

interface Stage extends Traits {
  readonly method: string;
  readonly probability: number;
  resize(size: Size): Size;
  start(context: Context): Step;
}

/** The batch that comes back has labels if the one given had. */
export type Result<Batch extends ImageBatch> = Augmented<Batch['data']> &
  (Batch extends { labels: object } ? { readonly labels: Float32Array } : unknown);

/** An immutable way of changing images. */
export interface ImageOperation {
  readonly method: string;
  /** Returns a new batch, with every image changed by its own draws. */
  apply<Batch extends ImageBatch>(batch: Batch, run?: RunOptions): Result<Batch>;
  /** Its parts, for operations that build on it. */
  readonly stages: readonly Stage[];
}

export interface OperationDefinition<Declared extends Declarations> extends Traits {
  readonly method: string;
  readonly options: Declared;
  /** The default of the `probability` option, if it is not 1. */
  readonly probability?: number;
  resize?(settings: Settings<Declared>, size: Size): Size;
  start(settings: Settings<Declared>, context: Context): Step;
}

export interface OperationFactory<Declared extends Declarations> {
  (options?: Given<Declared & { probability: Option<number> }>): ImageOperation;
  readonly definition: { readonly options: Declarations };
}

/** Takes each image through all of the stages in turn. Only the first may mix. */
function runPass(stages: readonly Stage[], batch: Source, run: Run, random: Random, emphasis: Emphasis): Augmented {
  const [images, givenHeight, givenWidth, channels] = batch.shape;
  const sizes: Size[] = [[givenHeight, givenWidth]];
  for (const stage of stages) sizes.push(stage.resize(sizes[sizes.length - 1]));
  const [height, width] = sizes[stages.length];
  const pixels = images * height * width;
  const pixelBytes = channels * batch.data.BYTES_PER_ELEMENT + (batch.masks?.BYTES_PER_ELEMENT ?? 0);
  checkResultSize(run, images, pixels * pixelBytes);
  const boxes: (readonly Box[])[] = [];
  const { rows: _, ...fields } = batch;
  const result: Augmented = {
    ...fields,
    data: allocateUncleared(run.backend, batch.data, pixels * channels),
    shape: [images, height, width, channels],
    ...(batch.labels && stages[0]?.mixes && { labels: batch.labels.slice() }),
    ...(batch.masks && { masks: allocateUncleared(run.backend, batch.masks, pixels) }),
    ...(batch.boxes && { boxes }),
  };

  const paint = (workspace: Workspace) => {
    const canvas = new Canvas(workspace, batch, {
      capacity: Math.max(...sizes.map(([rows, columns]) => rows * columns)),
      unitRange: stages.some((stage) => stage.recolors),
      resultPixels: height * width,
    });
    const steps = stages.map(({ method, probability, start }, at): Step => {
      const draws = random.fork(at, method);
      const step = start({ ...emphasis, canvas, random: draws, size: sizes[at], batch, labels: result.labels });
      if (!isSameSize(sizes[at], sizes[at + 1])) return step;
      return (index) => {
        if (draws.uniform() < probability * (emphasis.strengths?.[index] ?? 1)) step(index);
      };
    });
    for (let index = 0; index < images; index++) {
      canvas.load(batch, index);
      for (const step of steps) step(index);
      canvas.store(result, index);
      if (canvas.boxes !== undefined) boxes[index] = canvas.boxes;
    }
  };
  // The addon gives up at a damaged image. WASM then meets the same one, and can say what is wrong with it.
  const isPainted = !stages.some((stage) => stage.readsPixels) && paintInAddon(run.backend, batch, result, paint);
  if (!isPainted) paintInWasm(paint);
  return result;
}

function isSameSize(a: Size, b: Size): boolean {
  return a[0] === b[0] && a[1] === b[1];
}

/** Applies an operation to a checked batch. */
export function runOperation(
  { stages }: Pick<ImageOperation, 'stages'>,
  batch: Source,
  run: Run,
  emphasis: Emphasis = {},
): Augmented {
  const passes: Stage[][] = [[]];
  for (const [at, stage] of stages.entries()) {
    if (stage.mixes && at > 0) passes.push([]);
    passes[passes.length - 1].push(stage);
  }
  return passes.reduce<Augmented>(
    (input, pass, at) => runPass(pass, input, run, run.random.fork('pass', at), emphasis),
    batch,
  );
}

/** Refuses a damaged image now, by its number in `batch`, and not whenever it happens to be drawn. */
export function checkPixels({ stages }: Pick<ImageOperation, 'stages'>, batch: Augmented): void {
  if (holdsIntegers(batch.data)) return;
  const [images, height, width] = batch.shape;
  paintInWasm((workspace) => {
    const unitRange = stages.some((stage) => stage.recolors);
    const canvas = new Canvas(workspace, batch, { capacity: height * width, unitRange });
    for (let index = 0; index < images; index++) canvas.load(batch, index);
  });
}

function operationOf(method: string, stages: readonly Stage[]): ImageOperation {
  return Object.freeze({
    method,
    stages,
    apply: <Batch extends ImageBatch>(batch: Batch, run?: RunOptions) =>
      within(method, () => runOperation({ stages }, readBatch(batch), startRun(run)) as Result<Batch>),
  });
}

/** Makes an operation's public function from its body. Every operation gets the option `probability`. */
export function defineOperation<Declared extends Declarations>(
  definition: OperationDefinition<Declared>,
): OperationFactory<Declared> {
  const { method, mixes, recolors, readsPixels } = definition;
  const probabilityOption = real({
    about: 'The chance that an image is changed.',
    default: definition.probability ?? 1,
    min: 0,
    max: 1,
    python: ['p'],
  });
  const declared = { ...definition.options, probability: probabilityOption };
  const create = (given?: object) => {
    const checked = within(method, () => readOptions(declared, given, runOptions));
    // Lists are copied, so that the caller's later edits do not reach the operation.
    const entries = Object.entries(checked).map(([name, value]) => [
      name,
      Array.isArray(value) ? structuredClone(value) : value,
    ]);
    const settings = Object.fromEntries(entries) as Settings<Declared> & { probability: number };
    const { probability } = settings;
    const resize = (size: Size) =>
      within(method, () => {
        const resized = definition.resize?.(settings, size) ?? size;
        checkImageSize(...resized);
        if (probability === 1 || isSameSize(size, resized)) return resized;
        const change = `it takes images from ${size.join(' × ')} to ${resized.join(' × ')}`;
        return fail('INVALID_OPTION', `${change}, and a batch has one size, so probability must be 1.`);
      });
    const start = (context: Context) => within(method, () => definition.start(settings, context));
    return operationOf(method, [{ method, probability, mixes, recolors, readsPixels, resize, start }]);
  };
  return Object.assign(create, { definition: { options: declared } });
}

export function isOperation(value: unknown): value is ImageOperation {
  return Array.isArray((value as ImageOperation | undefined)?.stages);
}

/**
 * One operation that applies several in order. An image goes through them all while it is in the cache, so this is
 * faster than applying each to the batch.
 *
 * @example
 * const augment = compose(randomCrop({ padding: 4 }), horizontalFlip(), cutmix({ probability: 0.5 }));
 * const { data, labels } = augment.apply({ data: pixels, shape: [64, 32, 32, 3], labels: y, classes: 10 }, { seed: 7 });
 */
export function compose(...operations: readonly ImageOperation[]): ImageOperation {
  return within('compose', () => {
    for (const [index, operation] of operations.entries()) {
      if (isOperation(operation)) continue;
      const hint = Array.isArray(operation)
        ? 'Spread the list: compose(...list)'
        : 'Make one with a call such as rotate()';
      fail('INVALID_OPTION', `argument ${index + 1} must be an image operation, but got ${show(operation)}. ${hint}.`);
    }
    return operationOf(
      'compose',
      operations.flatMap(({ stages }) => stages),
    );
  });
}
