import { softmax } from './calibration.js';

/** Turns rows × classes logits into scores, in place. */
export function softmaxRows(logits: Float64Array, classes: number): Float64Array {
  for (let at = 0; at < logits.length; at += classes) softmax(logits, at, classes);
  return logits;
}

/** Scores from the margins of every row, which are taken as logits. */
export function scoresFromMargins(margins: readonly Float64Array[]): Float64Array {
  const classes = Math.max(2, margins.length);
  const first = classes - margins.length;
  const scores = new Float64Array(margins[0].length * classes);
  for (let row = 0, at = 0; at < scores.length; row++, at += classes) {
    for (let code = first; code < classes; code++) scores[at + code] = margins[code - first][row];
  }
  return softmaxRows(scores, classes);
}
