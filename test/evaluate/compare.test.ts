import { expect, test } from 'vitest';
import { compare, crossValidate, customLearner, logisticRegression, pipeline, smote, svm } from '../../src/index.js';
import { blobs } from '../support/labeled.js';

const learner = logisticRegression();
const data = blobs([1900, 100], 1.3);

test('where no remedy ranks better it says so, and points to what raises F1', () => {
  const result = compare(data, { learner, seed: 1, remedies: { smote: smote() } });
  expect(result.best).toBe('none');
  expect(result.verdict).toMatch(/^No remedy beats doing nothing on average precision \(0\.\d{3}\)\./);
  expect(result.verdict).toContain('If you need labels and not a ranking, "smote" beats doing nothing on F1');
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test('the usual remedies follow doing nothing, best first, and a real gain is found', () => {
  const { best, remedies, verdict } = compare(data, { learner, metric: 'balancedAccuracy', seed: 1 });
  const means = remedies.slice(1).map(({ scores }) => scores.balancedAccuracy.mean);
  expect(means).toEqual(means.toSorted((a, b) => b - a));
  expect(remedies[0].name).toBe('none');
  expect(remedies.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['tuned threshold', 'class weights', 'SMOTE to 1:4', 'under-sampling to 1:10']),
  );
  expect(best).not.toBe('none');
  expect(verdict).toContain(`"${best}" beats doing nothing on balanced accuracy`);
}, 60_000);

test.each(['averagePrecision', 'f1'])('on noise, nothing wins by %s', (metric) => {
  const { best, verdict } = compare(blobs([360, 40], 0, 3), {
    learner,
    metric,
    seed: 1,
    remedies: { smote: smote(), svm: svm() },
  });
  expect(best).toBe('none');
  expect(verdict).toContain('not clearly better than chance');
});

test('every remedy meets the same folds, and scores as it does in crossValidate', () => {
  const options = { seed: 2, folds: 3, repeats: 1 };
  const [none, remedy] = compare(data, { ...options, learner, remedies: { smote: smote() } }).remedies;
  const alone = crossValidate(pipeline(smote(), learner), data, options);
  expect(remedy.confusion).toEqual(alone.confusion);
  expect(remedy.scores.rocAuc).toEqual(alone.scores.rocAuc);
  expect(remedy.gains.f1.folds).toEqual(alone.scores.f1.folds.map((value, fold) => value - none.scores.f1.folds[fold]));
  expect(remedy.learner).toEqual(pipeline(smote(), learner).toJSON());
});

test('a learner of your own takes part, without a description', () => {
  const own = customLearner({ fit: () => ({ predictProbabilities: ({ rows }) => Array(rows).fill([0.5, 0.5]) }) });
  const { best, remedies } = compare(data, { learner: own, remedies: { logistic: learner }, seed: 1 });
  expect(remedies[0].learner).toBeNull();
  expect(best).toBe('logistic');
});

test('too few rare rows, and wrong remedies, are named', () => {
  const options = { learner, remedies: { smote: smote() }, repeats: 1, seed: 1 };
  expect(compare(blobs([30, 1], 1), options).verdict).toContain('Too few folds test more than one class');
  expect(() => compare(data, { remedies: { none: smote() } })).toThrow('doing nothing is always tried');
  expect(() => compare(data, { remedies: [smote()] })).toThrow('an object from names to samplers');
});
