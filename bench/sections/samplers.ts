import { readFileSync } from 'node:fs';
import {
  adasyn,
  allKnn,
  borderlineSmote,
  clusterCentroids,
  condensedNeighbors,
  editedNeighbors,
  instanceHardness,
  kmeansSmote,
  nearMiss,
  neighborhoodCleaning,
  oneSidedSelection,
  repeatedEditedNeighbors,
  type Sampler,
  smote,
  smoteEnn,
  smoteTomek,
  svmSmote,
  tomekLinks,
} from 'counterweight';
import Papa from 'papaparse';
import { type Comparison, comparisons } from '../comparison.js';
import { classification, numericFile, type Source } from '../inputs.js';
import { resampling } from './smote.js';

const usual = classification(50_000, 30, 0.05);

function row(
  name: string,
  sampler: Sampler,
  peer: string,
  [native, wasm]: number[],
  source: Source = usual,
  options = {},
): Comparison {
  const peers = { 'imbalanced-learn': { call: 'samplers.resample', options: { name: peer, ...options } } };
  const shown = source === usual ? `${name}, 50k × 30, 5%` : name;
  return { name: shown, source, ours: resampling(sampler), peers, targets: { native, wasm } };
}

const unlisted = [2, 2];

export default comparisons([
  {
    name: 'SMOTE-NC, adult.csv as records',
    source: { key: 'adult.csv', file: 'adult.csv' },
    ours({ file = '' }, run) {
      const { data } = Papa.parse<object>(readFileSync(file, 'utf8'), {
        header: true,
        dynamicTyping: true,
        skipEmptyLines: true,
      });
      return () => smote().resample({ x: data, y: 'label' }, run);
    },
    peers: { 'imbalanced-learn': { call: 'samplers.smote_nc' } },
    targets: { native: 30, wasm: 10 },
  },
  row('Borderline-SMOTE', borderlineSmote(), 'BorderlineSMOTE', [5, 1.5]),
  row('SVM-SMOTE', svmSmote(), 'SVMSMOTE', [5, 1.5]),
  row('ADASYN', adasyn(), 'ADASYN', [5, 1.5]),
  // With the default share no cluster is rich enough here, and imbalanced-learn raises an error.
  row('k-means SMOTE', kmeansSmote({ share: 0.05 }), 'KMeansSMOTE', unlisted, usual, {
    cluster_balance_threshold: 0.05,
  }),
  row('NearMiss-1', nearMiss(), 'NearMiss', [5, 1.5]),
  row('NearMiss-2', nearMiss({ version: 2 }), 'NearMiss', [5, 1.5], usual, { version: 2 }),
  row('NearMiss-3', nearMiss({ version: 3 }), 'NearMiss', [5, 1.5], usual, { version: 3 }),
  row('Cluster centroids', clusterCentroids(), 'ClusterCentroids', [5, 1.5]),
  row(
    'Instance hardness, 10k × 30, 5%',
    instanceHardness(),
    'InstanceHardnessThreshold',
    unlisted,
    classification(10_000, 30, 0.05),
  ),
  row('Tomek links', tomekLinks(), 'TomekLinks', [12, 2.5]),
  row('Edited neighbors', editedNeighbors(), 'EditedNearestNeighbours', [12, 2.5]),
  row('Edited neighbors, cover.csv', editedNeighbors(), 'EditedNearestNeighbours', [8, 3], numericFile('cover.csv')),
  row('Repeated editing', repeatedEditedNeighbors(), 'RepeatedEditedNearestNeighbours', unlisted),
  row('All-kNN', allKnn(), 'AllKNN', unlisted),
  row('Neighborhood cleaning', neighborhoodCleaning(), 'NeighbourhoodCleaningRule', unlisted),
  row('One-sided selection', oneSidedSelection(), 'OneSidedSelection', unlisted),
  row(
    'Condensed neighbors, 5k × 30, 5%',
    condensedNeighbors(),
    'CondensedNearestNeighbour',
    [100, 50],
    classification(5000, 30, 0.05),
  ),
  row('SMOTE + edited neighbors', smoteEnn(), 'SMOTEENN', [12, 2.5]),
  row('SMOTE + Tomek links', smoteTomek(), 'SMOTETomek', unlisted),
]);
