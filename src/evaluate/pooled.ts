/** What the held-out predictions of the first repeat show together. In it, no row is tested twice. */
import type { Label } from '../data/labels.js';
import { pick, positionsWhere } from '../data/per-row.js';
import { confusionMatrix } from '../metrics/confusion-matrix.js';
import { precisionRecallCurve, rocCurve } from '../metrics/curves.js';
import type { ClassMatrix } from '../weights/costs.js';
import type { FoldResult, Folds } from './folds.js';
import type { Judged } from './measures.js';

/** The results of the first repeat as one, in the order of the input. `fold` says which fold tested each row. */
export function poolResults({ dataset, folds }: Folds, results: readonly FoldResult[]) {
  const rows = dataset.y.length;
  const outputs = results[0].scores.length / results[0].test.length;
  const foldOf = new Int32Array(rows).fill(-1);
  const place = new Int32Array(rows);
  for (const [fold, { test }] of results.slice(0, folds).entries()) {
    for (let i = 0; i < test.length; i++) {
      foldOf[test[i]] = fold;
      place[test[i]] = i;
    }
  }
  const test = positionsWhere(rows, (row) => foldOf[row] >= 0);
  const scores = new Float64Array(test.length * outputs);
  const predicted = new Int32Array(outputs === 1 ? 0 : test.length);
  for (let i = 0; i < test.length; i++) {
    const own = results[foldOf[test[i]]];
    const at = place[test[i]];
    for (let k = 0; k < outputs; k++) scores[i * outputs + k] = own.scores[at * outputs + k];
    if (outputs > 1) predicted[i] = own.predicted[at];
  }
  return { test, fold: pick(foldOf, test), scores, predicted };
}

/** One class against the rest, with few enough points to draw. */
export interface ClassCurves {
  readonly label: Label;
  readonly roc: { readonly falsePositiveRate: number[]; readonly truePositiveRate: number[] };
  readonly precisionRecall: { readonly recall: number[]; readonly precision: number[] };
}

/** A point is dropped while it lies within this of the last one kept, on both axes. */
const RESOLUTION = 0.005;

function thin(across: Float64Array, up: Float64Array): [number[], number[]] {
  let last = 0;
  const kept = positionsWhere(across.length, (at) => {
    const moved = Math.max(Math.abs(across[at] - across[last]), Math.abs(up[at] - up[last])) >= RESOLUTION;
    if (moved) last = at;
    return moved || at === 0 || at === across.length - 1;
  });
  return [[...pick(across, kept)], [...pick(up, kept)]];
}

/** The curves of the positive class, or of each class that was tested. */
export function curvesOf(classes: readonly Label[], { y, scores, options, positive }: Judged): ClassCurves[] {
  return (positive === undefined ? options.classes : [positive]).flatMap((code) => {
    const roc = rocCurve(y, scores, { ...options, positive: code });
    const [falsePositiveRate, truePositiveRate] = thin(roc.falsePositiveRate, roc.truePositiveRate);
    if (Number.isNaN(falsePositiveRate[0] + truePositiveRate[0])) return [];
    const curve = precisionRecallCurve(y, scores, { ...options, positive: code });
    const [recall, precision] = thin(curve.recall, curve.precision);
    return [
      { label: classes[code], roc: { falsePositiveRate, truePositiveRate }, precisionRecall: { recall, precision } },
    ];
  });
}

export function confusionOf(classes: readonly Label[], { y, predicted, options }: Judged): ClassMatrix {
  return { classes, values: confusionMatrix(y, predicted, options).values };
}
