import {
  chain,
  mlsmote,
  nearestNeighbors,
  nearestNeighborsAsync,
  samplerFromJSON,
  smogn,
  smote,
  smoter,
  tomekLinks,
} from 'counterweight';
import type { Subject } from '../surveyor/subject.js';

function sampler(factory: string, options: object, peer?: string, peerOptions = {}, usual = 2000): Subject {
  const made = samplerFromJSON({ method: factory, options });
  return {
    name: `${factory}(${Object.keys(options).length > 0 ? JSON.stringify(options) : ''})`,
    usual,
    peer: peer === undefined ? undefined : { call: 'samplers.resample', options: { name: peer, ...peerOptions } },
    prepare: (data, run) => () => made.resample(data, run),
  };
}

const numeric = ['plain', 'wide', 'narrow', 'heavy-tailed', 'duplicates'] as const;
const flat = ['matrix', 'float32', 'arrays'] as const;

function search(k: number, metric?: 'cosine'): Subject {
  return {
    name: `nearestNeighbors(${metric ?? `k = ${k}`})`,
    usual: 2000,
    kinds: numeric,
    forms: flat,
    peer: metric === undefined ? { call: 'neighbors.scikit_learn', options: { k } } : undefined,
    prepare: (data, run) => () => nearestNeighbors(data.x, { k: Math.min(k, data.y.length - 1), metric }, run),
  };
}

function regression(name: string, made: ReturnType<typeof smoter>): Subject {
  return {
    name,
    usual: 2000,
    prepare(data, run, { x }) {
      const y = Array.from({ length: x.rows }, (_, row) => Math.exp(Math.tanh(x.data[row * x.columns] / 3) * 4));
      return () => made.resample({ ...data, y }, run);
    },
  };
}

export default [
  search(5),
  search(100),
  search(500),
  search(5, 'cosine'),
  {
    name: 'nearestNeighborsAsync',
    usual: 2000,
    kinds: ['plain'],
    forms: flat,
    prepare: (data, run) => () => nearestNeighborsAsync(data.x, { k: 5 }, run),
  },
  sampler('randomOversample', {}, 'RandomOverSampler', {}, 10_000),
  sampler('randomOversample', { jitter: 0.1 }, 'RandomOverSampler', { shrinkage: 0.1 }, 10_000),
  sampler('randomUndersample', {}, 'RandomUnderSampler', {}, 10_000),
  sampler('smote', {}, 'SMOTE', {}, 10_000),
  sampler('smote', { k: 100 }, undefined, {}, 10_000),
  sampler('borderlineSmote', {}, 'BorderlineSMOTE'),
  sampler('svmSmote', {}, 'SVMSMOTE', {}, 1000),
  sampler('kmeansSmote', { share: 0.05 }, 'KMeansSMOTE', { cluster_balance_threshold: 0.05 }),
  sampler('adasyn', {}, 'ADASYN'),
  sampler('prowsyn', {}),
  sampler('polynomFitSmote', {}),
  sampler('geometricSmote', {}),
  sampler('nearMiss', {}, 'NearMiss'),
  sampler('nearMiss', { version: 2 }, 'NearMiss', { version: 2 }),
  sampler('nearMiss', { version: 3 }, 'NearMiss', { version: 3 }),
  sampler('clusterCentroids', {}, 'ClusterCentroids', {}, 1000),
  sampler('instanceHardness', {}, 'InstanceHardnessThreshold', {}, 500),
  sampler('tomekLinks', {}, 'TomekLinks'),
  sampler('editedNeighbors', {}, 'EditedNearestNeighbours'),
  sampler('repeatedEditedNeighbors', {}, 'RepeatedEditedNearestNeighbours'),
  sampler('allKnn', {}, 'AllKNN'),
  sampler('condensedNeighbors', {}, 'CondensedNearestNeighbour', {}, 1000),
  sampler('oneSidedSelection', {}, 'OneSidedSelection'),
  sampler('neighborhoodCleaning', {}, 'NeighbourhoodCleaningRule'),
  sampler('smoteEnn', {}, 'SMOTEENN', {}, 1000),
  sampler('smoteTomek', {}, 'SMOTETomek', {}, 1000),
  {
    name: 'chain(smote(), tomekLinks()).resampleAsync',
    usual: 1000,
    prepare: (data, run) => () => chain(smote(), tomekLinks()).resampleAsync(data, run),
  },
  regression('smoter', smoter()),
  regression('smogn', smogn()),
  {
    name: 'mlsmote',
    usual: 2000,
    prepare(data, run, sample) {
      const y = Array.from(sample.y, (label, row) => [label, -1 - Math.floor(Math.sqrt(row % 37))]);
      return () => mlsmote().resample({ ...data, y }, run);
    },
  },
] satisfies Subject[];
