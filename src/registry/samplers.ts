import { chainOf } from '../samplers/chain.js';
import { allKnn } from '../samplers/clean/all-knn.js';
import { condensedNeighbors } from '../samplers/clean/condensed-neighbors.js';
import { editedNeighbors } from '../samplers/clean/edited-neighbors.js';
import { neighborhoodCleaning } from '../samplers/clean/neighborhood-cleaning.js';
import { oneSidedSelection } from '../samplers/clean/one-sided-selection.js';
import { repeatedEditedNeighbors } from '../samplers/clean/repeated-edited-neighbors.js';
import { tomekLinks } from '../samplers/clean/tomek-links.js';
import { smoteEnn, smoteTomek } from '../samplers/combinations.js';
import { mlsmote } from '../samplers/mlsmote.js';
import { adasyn } from '../samplers/over/adasyn.js';
import { borderlineSmote } from '../samplers/over/borderline-smote.js';
import { geometricSmote } from '../samplers/over/geometric-smote.js';
import { kmeansSmote } from '../samplers/over/kmeans-smote.js';
import { polynomFitSmote } from '../samplers/over/polynom-fit-smote.js';
import { prowsyn } from '../samplers/over/prowsyn.js';
import { randomOversample } from '../samplers/over/random-oversample.js';
import { smote } from '../samplers/over/smote.js';
import { svmSmote } from '../samplers/over/svm-smote.js';
import { smogn } from '../samplers/regression/smogn.js';
import { smoter } from '../samplers/regression/smoter.js';
import { clusterCentroids } from '../samplers/under/cluster-centroids.js';
import { instanceHardness } from '../samplers/under/instance-hardness.js';
import { nearMiss } from '../samplers/under/near-miss.js';
import { randomUndersample } from '../samplers/under/random-undersample.js';

/** Every sampler of classes, by its public name. The shared tests run on each. */
export const samplers = {
  randomOversample,
  smote,
  borderlineSmote,
  svmSmote,
  kmeansSmote,
  adasyn,
  prowsyn,
  polynomFitSmote,
  geometricSmote,
  randomUndersample,
  nearMiss,
  clusterCentroids,
  instanceHardness,
  tomekLinks,
  editedNeighbors,
  repeatedEditedNeighbors,
  allKnn,
  condensedNeighbors,
  oneSidedSelection,
  neighborhoodCleaning,
  smoteEnn,
  smoteTomek,
};

/** Everything that a sampler's description can name: those, chains, and the methods for labels that are no classes. */
export const samplerFactories = { ...samplers, chain: chainOf, mlsmote, smoter, smogn };
