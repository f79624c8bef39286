/** Wilson's editing rule, in one round or several. */
import type { Run } from '../../backend/run.js';
import { allocate, sequence } from '../../core/allocate.js';
import { choice, integer, type Settings } from '../../core/options.js';
import type { Dataset } from '../../data/dataset.js';
import { labelsFromCodes } from '../../data/labels.js';
import { pick, positionsWhere } from '../../data/per-row.js';
import { spaceOf, subspace } from '../../neighbors/space.js';
import { neighborsWithin, renumber } from '../../neighbors/within.js';
import { limitNeighbors } from '../per-class.js';
import type { Plan } from '../plan.js';
import { classesToClean, cleanerOptions, removeMarked, strictlySmallest } from './cleaning.js';

export const editingOptions = {
  k: integer({ about: 'The neighbors that judge a row.', default: 3, min: 1, python: ['n_neighbors'] }),
  vote: choice(['all', 'majority'], {
    about: 'A row stays if all of its neighbors have its class, or if no other class has more of them.',
    default: 'all',
    python: ['kind_sel'],
  }),
  ...cleanerOptions,
};

type Editing = Settings<typeof editingOptions>;

/** Makes the test of whether the k `neighbors` from `first` on reject a row. A tied vote rejects nothing. */
export function judge({ labels: { classes, codes } }: Dataset, vote: Editing['vote']) {
  const tally = new Int32Array(classes.length);
  return (row: number, neighbors: Int32Array, first: number, k: number): boolean => {
    let agreeing = 0;
    while (agreeing < k && codes[neighbors[first + agreeing]] === codes[row]) agreeing++;
    if (agreeing === k || vote === 'all') return agreeing < k;
    let most = 0;
    for (let at = first; at < first + k; at++) most = Math.max(most, ++tally[codes[neighbors[at]]]);
    const own = tally[codes[row]];
    for (let at = first; at < first + k; at++) tally[codes[neighbors[at]]] = 0;
    return own < most;
  };
}

export interface Rounds {
  readonly most: number;
  /** Round 1 asks one neighbor, round 2 asks two, and so on. Otherwise each asks k. */
  readonly widening?: boolean;
  /** Go on even when a class has become smaller than the one that was the smallest. */
  readonly pastSmallest?: boolean;
}

/** Drops the rows that are gone from a list of neighbors, and returns how many are left. */
function compact(lists: Int32Array, first: number, length: number, isGone: Uint8Array): number {
  let left = 0;
  for (let at = first; at < first + length; at++) if (isGone[lists[at]] === 0) lists[first + left++] = lists[at];
  return left;
}

/** Puts what a search found for `rows` at the start of their lists. */
function store(lists: Int32Array, lengths: Int32Array, rows: Int32Array, found: Int32Array): void {
  const width = (lists.length / lengths.length) | 0;
  const reach = (found.length / rows.length) | 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    for (let rank = 0; rank < reach; rank++) lists[row * width + rank] = found[at * reach + rank];
    lengths[row] = reach;
  }
}

/** Each round removes the rows that their neighbors reject. Only a row that is short of neighbors is searched again. */
export function edit(dataset: Dataset, settings: Editing, rounds: Rounds, run: Run): Plan {
  const { labels } = dataset;
  const { codes, counts } = labels;
  const cleaned = classesToClean(labels, settings.classes);
  const rarest = rounds.pastSmallest ? -1 : strictlySmallest(labels);
  const space = spaceOf(dataset.features, settings.scale);
  const rejects = judge(dataset, settings.vote);
  const width = limitNeighbors(run, 'k', settings.k, 'the data', codes.length);
  const lists = allocate(Int32Array, codes.length * width, 'the lists of neighbors');
  const lengths = new Int32Array(codes.length);
  const isGone = new Uint8Array(codes.length);
  let keep = sequence(codes.length);

  for (let round = 1; round <= (rounds.widening ? width : rounds.most); round++) {
    const rows = keep;
    const reach = Math.min(width, rows.length - 1);
    const k = rounds.widening ? Math.min(round, reach) : reach;
    const short = positionsWhere(rows.length, (at) => cleaned[codes[rows[at]]] && lengths[rows[at]] < k);
    if (short.length > 0) {
      const { indices } = neighborsWithin(
        run.backend,
        rows.length < codes.length ? subspace(space, rows) : space,
        reach,
        short,
      );
      store(lists, lengths, pick(rows, short), rows.length < codes.length ? renumber(indices, rows) : indices);
    }
    const marked = new Uint8Array(codes.length);
    const isRejected = (at: number) => cleaned[codes[rows[at]]] && rejects(rows[at], lists, rows[at] * width, k);
    for (const at of positionsWhere(rows.length, isRejected)) marked[rows[at]] = 1;
    keep = removeMarked(dataset, rows, marked, cleaned, run);
    if (round === rounds.most || (keep.length === rows.length && !rounds.widening)) break;

    const sizes = labelsFromCodes(labels.classes, pick(codes, keep)).counts;
    if (rarest >= 0 && sizes.some((size, code) => code !== rarest && size > 0 && size < counts[rarest])) break;
    isGone.fill(1);
    for (const row of keep) isGone[row] = 0;
    for (const row of keep) lengths[row] = compact(lists, row * width, lengths[row], isGone);
  }
  return { keep };
}
