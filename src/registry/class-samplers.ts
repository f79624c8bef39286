// A line here makes a sampler public, and gives it the async form, the command line, the playground and the shared tests.

export { allKnn } from '../samplers/clean/all-knn.js';
export { condensedNeighbors } from '../samplers/clean/condensed-neighbors.js';
export { editedNeighbors } from '../samplers/clean/edited-neighbors.js';
export { neighborhoodCleaning } from '../samplers/clean/neighborhood-cleaning.js';
export { oneSidedSelection } from '../samplers/clean/one-sided-selection.js';
export { repeatedEditedNeighbors } from '../samplers/clean/repeated-edited-neighbors.js';
export { tomekLinks } from '../samplers/clean/tomek-links.js';
export { smoteEnn, smoteTomek } from '../samplers/combinations.js';
export { adasyn } from '../samplers/over/adasyn.js';
export { borderlineSmote } from '../samplers/over/borderline-smote.js';
export { geometricSmote } from '../samplers/over/geometric-smote.js';
export { kmeansSmote } from '../samplers/over/kmeans-smote.js';
export { polynomFitSmote } from '../samplers/over/polynom-fit-smote.js';
export { prowsyn } from '../samplers/over/prowsyn.js';
export { randomOversample } from '../samplers/over/random-oversample.js';
export { smote } from '../samplers/over/smote.js';
export { svmSmote } from '../samplers/over/svm-smote.js';
export { clusterCentroids } from '../samplers/under/cluster-centroids.js';
export { instanceHardness } from '../samplers/under/instance-hardness.js';
export { nearMiss } from '../samplers/under/near-miss.js';
export { randomUndersample } from '../samplers/under/random-undersample.js';
