import type { Label, LabelArray } from '../data/labels.js';
import type { PerRow } from '../data/per-row.js';
import type { ClassScores } from '../data/scores.js';
import { againstRest, type Binary, binaryOf, checkBothSides, type Scored } from '../metrics/scored.js';
import type { BinaryCalibrator, PerClassCalibrator } from './calibrator.js';

/** Fits one calibrator to flat scores, and one for each column to a matrix. */
export interface Fitter<Fitted, Options> {
  (y: LabelArray, scores: PerRow<number>, options?: Options): Fitted;
  (y: LabelArray, scores: ClassScores, options?: Options): Fitted | PerClassCalibrator;
}

export function fitColumns(
  scored: Scored,
  positive: Label | undefined,
  fitBinary: (binary: Binary, positives: number, negatives: number) => BinaryCalibrator,
): BinaryCalibrator | PerClassCalibrator {
  const fitOne = (binary: Binary) => {
    const { codes, code, weights } = binary;
    const totals = new Float64Array(2);
    for (let row = 0; row < codes.length; row++) totals[Number(codes[row] === code)] += weights ? weights[row] : 1;
    checkBothSides(scored, binary, totals[1], totals[0]);
    return fitBinary(binary, totals[1], totals[0]);
  };
  if (scored.matrix.columns === 1) return fitOne(binaryOf(scored, positive));
  return { method: 'perClass', columns: scored.labels.classes.map((_, code) => fitOne(againstRest(scored, code))) };
}
