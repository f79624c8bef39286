import { type Learner, logisticRegression, svm } from 'counterweight';
import type { Subject } from '../surveyor/subject.js';

function fitting(name: string, learner: Learner, peer: string, usual: number): Subject {
  return {
    name,
    usual,
    peer: { call: `margins.${peer}` },
    prepare: (data, run) => () => learner.fit(data, run),
  };
}

function scoring(name: string, learner: Learner, peer: string, usual: number): Subject {
  return {
    name: `scoring by ${name}`,
    usual,
    // Fitting is not timed here, and with so many classes would take most of the survey.
    kinds: ['plain', 'wide', 'narrow', 'heavy-tailed', 'categorical'],
    peer: { call: `margins.${peer}_scoring` },
    prepare(data, run) {
      const model = learner.fit(data, run);
      return () => model.predictProbabilities(data.x, run);
    },
  };
}

const rbf = svm({ classWeights: 'balanced' });

export default [
  fitting('logisticRegression', logisticRegression(), 'logistic', 2000),
  fitting('svm(linear)', svm({ kernel: 'linear', classWeights: 'balanced' }), 'linear', 2000),
  fitting('svm(rbf)', rbf, 'rbf', 500),
  scoring('logisticRegression', logisticRegression(), 'logistic', 2000),
  scoring('svm(rbf)', rbf, 'rbf', 300),
] satisfies Subject[];
