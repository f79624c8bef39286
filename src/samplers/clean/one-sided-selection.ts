import { labelsFromCodes } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { spaceOf, subspace } from '../../neighbors/space.js';
import { neighborsAmong } from '../../neighbors/within.js';
import { limitNeighbors } from '../per-class.js';
import { defineSampler } from '../sampler.js';
import { classesToClean, cleanerOptions, removeMarked } from './cleaning.js';
import { editingOptions, judge } from './editing.js';
import { seedsOption, startStore } from './store.js';
import { findLinks } from './tomek-links.js';

/**
 * Starts from the smallest class and a random row of each other, adds every row that those misclassify, and then
 * removes Tomek links. Kubat and Matwin 1997, "Addressing the Curse of Imbalanced Training Sets: One-Sided Selection".
 *
 * @example
 * oneSidedSelection({ seeds: 10 }).resample({ x, y }, { seed: 7 });
 */
export const oneSidedSelection = /* @__PURE__ */ defineSampler({
  method: 'oneSidedSelection',
  options: { k: { ...editingOptions.k, default: 1 }, seeds: seedsOption, ...cleanerOptions },
  plan(dataset, settings, run) {
    const { labels } = dataset;
    const { codes } = labels;
    const cleaned = classesToClean(labels, settings.classes);
    const space = spaceOf(dataset.features, settings.scale);
    const isStored = startStore(labels, cleaned, settings.seeds, run);
    const store = positionsWhere(codes.length, (row) => isStored[row] === 1);
    const k = limitNeighbors(run, 'k', settings.k, 'the starting set', store.length, store.length);
    const { indices } = neighborsAmong(run.backend, space, store, k);
    const isOutvoted = judge(dataset, 'majority');
    const rows = positionsWhere(codes.length, (row) => isStored[row] === 1 || isOutvoted(row, indices, row * k, k));

    const linked = findLinks(run.backend, subspace(space, rows), labelsFromCodes(labels.classes, pick(codes, rows)));
    const marked = new Uint8Array(codes.length);
    for (let at = 0; at < rows.length; at++) marked[rows[at]] = linked[at];
    return { keep: removeMarked(dataset, rows, marked, cleaned, run) };
  },
});
