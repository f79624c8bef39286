import { fail, show, within } from '../core/errors.js';
import { type Given, integer, readOptions } from '../core/options.js';
import { readLabelPair, readLabels } from '../data/classes.js';
import { compareLabels, type Label, type LabelArray, type Labels } from '../data/labels.js';
import { checkWeights, type PerRow } from '../data/per-row.js';
import { readColumn, weightsOption } from '../data/scores.js';

/** Everything seen so far, as one weighted row for each distinct pair of label and output. It survives JSON. */
export interface AccumulatorState<Output extends Label> {
  readonly kind: 'labels' | 'scores';
  readonly y: Label[];
  readonly outputs: Output[];
  readonly weights: number[];
}

/** Tracks a stream of labels with their predictions or scores, in memory that does not grow with its length. */
export interface Accumulator<Output extends Label> {
  add(y: LabelArray, outputs: PerRow<Output>, options?: Given<typeof addOptions>): Accumulator<Output>;
  /** Adds all that another accumulator of this kind has seen, given itself or its JSON. */
  merge(other: Accumulator<Output> | AccumulatorState<Output>): Accumulator<Output>;
  /** Calls a metric, or any function of the same form that takes `weights`, on all that has been seen. */
  measure<Options, Result>(
    metric: (y: Label[], outputs: Output[], options: Options) => Result,
    options?: NoInfer<Options>,
  ): Result;
  toJSON(): AccumulatorState<Output>;
}

const addOptions = { weights: weightsOption };

function accumulator<Output extends Label>(
  name: string,
  kind: AccumulatorState<Output>['kind'],
  read: (y: LabelArray, outputs: PerRow<Output>) => [Labels, (row: number) => Output],
): Accumulator<Output> {
  const table = new Map<Label, Map<Output, { weight: number }>>();

  /** Everything is checked before anything is added, so a refused call changes nothing. */
  function add(y: LabelArray, outputs: PerRow<Output>, options?: unknown): void {
    const { weights } = readOptions(addOptions, options);
    if (y?.length === 0 && outputs?.length === 0) return;
    const [{ classes, codes, counts }, outputAt] = read(y, outputs);
    if (weights !== undefined) checkWeights(weights, codes.length, 'y');
    const [earlier = classes[0]] = table.keys();
    if (typeof earlier !== typeof classes[0]) {
      fail('INVALID_LABELS', `y holds ${show(y[0])}, but an earlier label was ${show(earlier)}. Give all one type.`);
    }
    for (const [code, label] of classes.entries())
      if (counts[code] > 0 && !table.has(label)) table.set(label, new Map());
    const byCode = classes.map((label) => table.get(label)) as Map<Output, { weight: number }>[];
    for (let row = 0; row < codes.length; row++) {
      const output = outputAt(row);
      const weight = weights ? weights[row] : 1;
      const cell = byCode[codes[row]].get(output);
      if (cell) cell.weight += weight;
      else byCode[codes[row]].set(output, { weight });
    }
  }

  function toJSON(): AccumulatorState<Output> {
    const state: AccumulatorState<Output> = { kind, y: [], outputs: [], weights: [] };
    const ascending = <Value>(map: Map<Label, Value>) => [...map].sort(([a], [b]) => compareLabels(a, b));
    for (const [label, cells] of ascending(table)) {
      for (const [output, { weight }] of ascending(cells)) {
        state.y.push(label);
        state.outputs.push(output as Output);
        state.weights.push(weight);
      }
    }
    return state;
  }

  const self: Accumulator<Output> = {
    toJSON,
    add(y, outputs, options) {
      within(name, () => add(y, outputs, options));
      return self;
    },
    merge: (other) =>
      within(name, () => {
        const state = Object(other).toJSON?.() ?? other;
        if (state?.kind !== kind || state.weights === undefined) {
          fail('INVALID_DATA', `merge takes another ${name} or its parsed JSON, but got ${show(other)}.`);
        }
        return self.add(state.y, state.outputs, { weights: state.weights });
      }),
    measure: (metric, options) =>
      within(name, () => {
        if (typeof metric !== 'function') fail('INVALID_OPTION', `measure takes a metric, but got ${show(metric)}.`);
        if ('weights' in Object(options)) fail('INVALID_OPTION', 'give "weights" to add, with their rows.');
        if (table.size === 0) fail('INVALID_DATA', 'nothing has been added yet.');
        const { y, outputs, weights } = toJSON();
        return metric(y, outputs, { ...options, weights } as never);
      }),
  };
  return self;
}

/**
 * Tracks true and predicted labels. Every metric on labels comes out as it would on all the rows at once.
 *
 * @example
 * const seen = labelAccumulator().add(y, predicted).merge(fromAnotherProcess);
 * seen.measure(f1, { positive: 'fraud' });
 */
export function labelAccumulator(): Accumulator<Label> {
  return accumulator('labelAccumulator', 'labels', (y, predicted) => {
    const [truth, { classes, codes }] = readLabelPair(y, predicted);
    return [truth, (row) => classes[codes[row]]];
  });
}

/**
 * Rounds down to `bits` bits after the first. Down, so that a threshold found on rounded scores splits the real ones
 * alike. Between ½ and 1 the bits are those of the distance to 1, where a sure model's probabilities crowd.
 */
function rounder(bits: number): (score: number) => number {
  const view = new DataView(new ArrayBuffer(8));
  const fraction = 2 ** -bits;
  return (score) => {
    view.setFloat64(0, score > 0.5 && score < 1 ? 1 - score : score);
    view.setInt32(0, view.getInt32(0) & 0x7ff00000);
    view.setInt32(4, 0);
    const step = view.getFloat64(0) * fraction || Number.MIN_VALUE;
    return Math.max(Math.floor(score / step) * step, -Number.MAX_VALUE);
  };
}

const scoreOptions = {
  bits: integer({ about: 'The precision kept of each score. At 52, all of it.', default: 10, min: 1, max: 52 }),
};

/**
 * Tracks true labels with one score a row. Scores are rounded, by default to within 0.1%, so that memory is bounded:
 * 2^bits entries for each class and each power of two that the scores span.
 *
 * @example
 * scoreAccumulator().add(y, scores).measure(averagePrecision, { positive: 'fraud' });
 */
export function scoreAccumulator(options?: Given<typeof scoreOptions>): Accumulator<number> {
  const name = 'scoreAccumulator';
  const round = rounder(within(name, () => readOptions(scoreOptions, options)).bits);
  return accumulator(name, 'scores', (y, given) => {
    const labels = readLabels(y);
    const scores = readColumn(given, 'scores', y.length);
    return [labels, (row) => round(scores[row])];
  });
}
