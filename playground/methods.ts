import { samplers } from '../src/registry/samplers.js';

type Methods = Partial<Record<keyof typeof samplers, [title: string, about: string]>>;

const described: Readonly<Record<string, Methods>> = {
  'Add rare rows': {
    smote: ['SMOTE', 'Draws each new row on the line between a rare row and one of its nearest rare neighbors.'],
    borderlineSmote: ['Borderline SMOTE', 'Starts only from the rare rows that lie at the border of another class.'],
    adasyn: ['ADASYN', 'Gives more new rows to the rare rows that have more neighbors of other classes.'],
    svmSmote: ['SVM-SMOTE', 'Starts from the rare rows that an SVM takes as support vectors.'],
    kmeansSmote: ['K-means SMOTE', 'Adds rows inside the clusters that the rare class holds, and most in sparse ones.'],
    prowsyn: ['ProWSyn', 'Sorts the rare rows into layers from the border inward, and favors the outer ones.'],
    geometricSmote: ['Geometric SMOTE', 'Draws new rows from a ball around each rare row, and not only from lines.'],
    polynomFitSmote: [
      'Polynomial-fit SMOTE',
      'Draws new rows along a star, a path, a mesh or a curve through the class.',
    ],
    randomOversample: ['Random over-sampling', 'Copies rare rows. Add jitter to move the copies off their originals.'],
  },
  'Drop common rows': {
    randomUndersample: ['Random under-sampling', 'Keeps a random part of each larger class.'],
    nearMiss: ['NearMiss', 'Keeps the common rows that lie nearest to the rare class.'],
    instanceHardness: ['Instance hardness', 'Keeps the common rows that a learner finds easiest.'],
    clusterCentroids: ['Cluster centroids', 'Replaces each larger class with the centers of its clusters.'],
  },
  'Clean the border': {
    tomekLinks: ['Tomek links', "Drops a common row if it and a row of another class are each other's nearest."],
    editedNeighbors: ['Edited neighbors', 'Drops the common rows whose neighbors disagree with them.'],
    repeatedEditedNeighbors: ['Repeated edited neighbors', 'Edits again and again, until no row is dropped.'],
    allKnn: ['All k-NN', 'Edits with one neighbor, then with two, and so on.'],
    neighborhoodCleaning: ['Neighborhood cleaning', 'Edits, and also drops the common rows that outvote a rare one.'],
    condensedNeighbors: ['Condensed neighbors', 'Keeps only enough rows for a nearest neighbor to classify the rest.'],
    oneSidedSelection: ['One-sided selection', 'Condenses the larger classes, and then removes Tomek links.'],
  },
  'Add, then clean': {
    smoteEnn: ['SMOTE + edited neighbors', 'Runs SMOTE, and then drops each row whose neighbors disagree with it.'],
    smoteTomek: ['SMOTE + Tomek links', 'Runs SMOTE, and then drops both rows of each Tomek link.'],
  },
};

const others = Object.keys(samplers).filter((name) => !Object.values(described).some((methods) => name in methods));

/** The menu of samplers. One that is not described above goes by its name. */
export const families: typeof described = {
  ...described,
  ...(others.length > 0 && { Others: Object.fromEntries(others.map((name) => [name, [name, '']])) }),
};
