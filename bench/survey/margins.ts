import { type Learner, logisticRegression, svm } from 'counterweight';
import type { Subject } from '../surveyor/subject.js';

const twoClasses = ['plain', 'wide', 'narrow', 'heavy-tailed', 'duplicates', 'categorical'] as const;

/** Each class has a model of its own, so many of them are surveyed on fewer rows. */
function fitting(name: string, learner: Learner, peer: string, usual: number, usualOfMany: number): Subject[] {
  const subject: Subject = {
    name,
    usual,
    kinds: twoClasses,
    forms: ['matrix', 'arrays', 'records'],
    // The linear learners run the same code on both.
    backends: peer === 'rbf' ? undefined : ['wasm'],
    peer: { call: `margins.${peer}` },
    prepare: (data, run) => () => learner.fit(data, run),
  };
  return [
    subject,
    { ...subject, name: `${name}, many classes`, usual: usualOfMany, kinds: ['1000-classes'], forms: ['matrix'] },
  ];
}

function scoring(name: string, learner: Learner, peer: string, usual: number): Subject {
  return {
    name: `scoring by ${name}`,
    usual,
    kinds: twoClasses,
    backends: ['native'],
    peer: { call: `margins.${peer}_scoring` },
    prepare(data, run) {
      const model = learner.fit(data, run);
      return () => model.predictProbabilities(data.x, run);
    },
  };
}

const rbf = svm({ classWeights: 'balanced' });

export default [
  ...fitting('logisticRegression', logisticRegression(), 'logistic', 2000, 500),
  ...fitting('svm(linear)', svm({ kernel: 'linear', classWeights: 'balanced' }), 'linear', 500, 200),
  ...fitting('svm(rbf)', rbf, 'rbf', 200, 120),
  scoring('logisticRegression', logisticRegression(), 'logistic', 1000),
  scoring('svm(rbf)', rbf, 'rbf', 200),
] satisfies Subject[];
