import { expect, test } from 'vitest';
import { calibrate, rawDecision } from '../../src/models/calibration.js';
import { decide } from '../../src/models/decision.js';
import { fitCalibration } from '../../src/models/fit-calibration.js';
import { cheapestCodes } from '../../src/weights/decisions.js';
import { expectClose } from '../support/close.js';
import { columnMeans } from '../support/labeled.js';
import { drawsFrom } from '../support/shapes.js';

/** Each score appears with every class, weighted by the probability that `truth` gives it. */
function exactly(truth) {
  const classes = truth.offsets.length;
  const { uniform } = drawsFrom(1);
  const rows = Array.from({ length: 1000 }, () => truth.offsets.map(() => 0.01 + uniform() ** 2));
  const scores = rows.map((row) => row.map((score) => score / row.reduce((a, b) => a + b)));
  const chances = rows.map((row) => row.map((score, code) => Math.exp(truth.offsets[code]) * score ** truth.slope));
  const weights = Float64Array.from(
    chances.flatMap((row) => row.map((chance) => chance / row.reduce((a, b) => a + b))),
  );
  const codes = Int32Array.from(weights, (_, at) => at % classes);
  return {
    scores: Float64Array.from(scores.flatMap((row) => row.flatMap(() => row))),
    codes,
    weights,
    plain: Float64Array.from(scores.flat()),
  };
}

test.each([
  { slope: 0.4, offsets: [0, -4] },
  { slope: 3, offsets: [0, -2, 1] },
])('a calibration recovers %j, and its rule keeps the highest raw score', (truth) => {
  const classes = truth.offsets.length;
  const heldOut = exactly(truth);
  const fitted = fitCalibration(heldOut, classes);
  expectClose({ ...fitted, offsets: fitted.offsets.map((offset) => offset - fitted.offsets[0]) }, truth, 0.01);
  const probabilities = calibrate(heldOut.plain.slice(), fitted);
  expectClose(probabilities, heldOut.weights, 1e-3);
  expect(decide(probabilities, classes, rawDecision(fitted))).toEqual(decide(heldOut.plain, classes));
});

test('with many classes too, each mean probability is the class’s share', () => {
  const { uniform } = drawsFrom(2);
  const codes = Int32Array.from({ length: 1500 }, () => Math.floor(40 * uniform() ** 2));
  const rows = [...codes].map((code) => Array.from({ length: 40 }, (_, at) => uniform() * (at === code ? 3 : 1)));
  const scores = Float64Array.from(rows.flatMap((row) => row.map((score) => score / row.reduce((a, b) => a + b))));
  const data = calibrate(
    scores.slice(),
    fitCalibration({ scores, codes, weights: new Float64Array(1500).fill(1) }, 40),
  );
  const shares = rows[0].map((_, code) => codes.filter((own) => own === code).length / 1500);
  expectClose(columnMeans({ data, rows: 1500, columns: 40 }), shares, 1e-3);
});

test('a calibration never reverses the ranking', () => {
  expect(fitCalibration(exactly({ slope: -1, offsets: [0, -1] }), 2).slope).toBeGreaterThan(0);
});

test('after a remedy, tied votes go to the class that the whole cost matrix picks', () => {
  const offsets = [0.3, -1.1, 0.7, -2.3, 1.9];
  const calibration = { slope: 0.8, floor: 1e-3, offsets };
  // Every way to give each class up to three votes.
  const votes = new Float64Array(5 * 4 ** 5).map((_, at) => ((Math.floor(at / 5) >> (2 * (at % 5))) & 3) / 10);
  const data = calibrate(votes, calibration);
  const decision = rawDecision(calibration);
  const matrix = new Float64Array(decision.costs.flat());
  expect(decide(data, 5, decision)).toEqual(cheapestCodes({ data, rows: 4 ** 5, columns: 5 }, matrix));
});
