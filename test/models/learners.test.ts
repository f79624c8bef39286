import { describe, expect, test } from 'vitest';
import { loadModel, recall, rocAuc } from '../../src/index.js';
import { learners } from '../../src/registry/learners.js';
import { everywhere } from '../support/backends.js';
import { blobs, columnMeans } from '../support/labeled.js';
import { labeled, payments } from '../support/mixed.js';

const QUICK = { trees: 20, rounds: 15, members: 5 };
const [two, fresh] = [payments(1500, 1), payments(4000, 2)];
const three = payments(700, 3, ['fraud', 'theft'], 0.3);
const isFraud = fresh.map(({ label }) => label === 'fraud');
const shareOf = (records) => records.filter(({ label }) => label === 'fraud').length / records.length;
const fraudScores = (model) => model.predictProbabilities(fresh).data.filter((_, at) => at % 2 === 0);

describe.each(Object.entries(learners).filter(([, { definition }]) => !('steps' in definition.options)))(
  '%s',
  (_, make) => {
    const declared = make.definition.options;
    const create = (more = {}) =>
      make({ ...Object.fromEntries(Object.entries(QUICK).filter(([name]) => name in declared)), ...more });
    const model = create().fit(labeled(two), { seed: 1 });

    test.each([
      ['two', two.slice(0, 700)],
      ['three', three],
    ])('gives the same bytes on every backend and thread count, for %s classes', (_, records) => {
      const results = everywhere((run) => {
        const fitted = create().fit(labeled(records), { ...run, seed: 4 });
        return JSON.stringify([fitted, [...fitted.predictProbabilities(records, run).data]]);
      });
      for (const [where, result] of results) expect(result === results[0][1], where).toBe(true);
    });

    test('learns, and its mean probability is near the true share', () => {
      expect(model.classes).toEqual(['fraud', 'ok']);
      expect(rocAuc(isFraud, fraudScores(model))).toBeGreaterThan(
        make.definition.method === 'decisionTree' ? 0.6 : 0.72,
      );
      expect(Math.abs(columnMeans(model.predictProbabilities(fresh))[0] - shareOf(two))).toBeLessThan(0.025);
    });

    test.runIf('classWeights' in declared)(
      'with class weights, keeps honest probabilities and finds more of the rare class',
      () => {
        const limits = 'minLeafRows' in declared ? { minLeafRows: 20 } : {};
        const [plain, weighted] = [{}, { classWeights: { fraud: 8 } }].map((more) =>
          create({ ...limits, ...more }).fit(labeled(two), { seed: 1 }),
        );
        const found = (fitted) =>
          recall(
            isFraud,
            fitted.predict(fresh).map((label) => label === 'fraud'),
          );
        expect(Math.abs(columnMeans(weighted.predictProbabilities(fresh))[0] - shareOf(two))).toBeLessThan(0.025);
        expect(found(weighted)).toBeGreaterThan(found(plain) + 0.1);
      },
    );

    test('predicts the same once saved and loaded, a row at a time too', () => {
      const rows = fresh.slice(0, 300);
      const loaded = loadModel(JSON.stringify(model));
      expect(loaded.predictProbabilities(rows)).toEqual(model.predictProbabilities(rows));
      expect(rows.flatMap((row) => loaded.predict([row]))).toEqual(model.predict(rows));
      expect(JSON.stringify(loaded)).toBe(JSON.stringify(model));
    });

    test('is rebuilt by its own description', () => {
      const description = JSON.parse(JSON.stringify(create()));
      expect(learners[description.method](description.options).toJSON()).toEqual(description);
    });

    test.each([
      ['two rows', { x: [[1], [2]], y: [0, 1] }],
      ['a class of one row', blobs([30, 1, 5], 2)],
      ['identical rows', { x: new Array(12).fill([3, null]), y: [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1] }],
      [
        'huge and tiny cells',
        { x: [1e150, -1e150, 1e-300, 0, 5e-324, 1].map((cell) => [cell]), y: [0, 0, 0, 0, 1, 1] },
      ],
      [
        'rows that nearly all weigh nothing',
        {
          x: Array.from({ length: 99 }, (_, at) => [at]),
          y: Array.from({ length: 99 }, (_, at) => at < 9),
          weights: Array.from({ length: 99 }, (_, at) => +(at > 6 && at < 12)),
        },
      ],
      ['one group', { ...blobs([20, 6], 2), groups: new Array(26).fill('a') }],
      [
        'weights of every size',
        { ...blobs([20, 7], 2), weights: Array.from({ length: 27 }, (_, at) => [0, 1e-9, 1e6][at % 3]) },
      ],
    ])('gives probabilities and a loadable model on %s', (_, data) => {
      const frozen = structuredClone(data);
      const fitted = loadModel(JSON.stringify(create().fit(data, { seed: 1 })));
      const means = columnMeans(fitted.predictProbabilities(data.x));
      expect(means.reduce((sum, mean) => sum + mean)).toBeCloseTo(1, 9);
      expect(data).toEqual(frozen);
    });
  },
);
