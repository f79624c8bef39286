import { fail, show } from '../core/errors.js';
import type { Random } from '../core/random.js';
import type { Labels } from '../data/labels.js';
import type { PerRow } from '../data/per-row.js';

/** Each group's rows, in order of first appearance. */
export function rowsByGroup(groups: PerRow): number[][] {
  const members = new Map<unknown, number[]>();
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    if (group === undefined || group === '' || typeof group === 'object' || Number.isNaN(group)) {
      fail('INVALID_DATA', `groups[${row}] is ${show(group)}, but every row needs a group: a number or a string.`);
    }
    const rows = members.get(group);
    if (rows === undefined) members.set(group, [row]);
    else rows.push(row);
  }
  return [...members.values()];
}

/**
 * Each row's part, with every group whole and each part near its share of every class. There must be a group for each
 * part.
 *
 * Groups that hold much of some class are placed first. Each goes where it adds least to the sum, over parts and
 * classes, of (the part's fraction of the class)² ÷ (the part's share), which is lowest when those two are equal.
 */
export function groupedParts(
  { codes, counts }: Labels,
  members: readonly (readonly number[])[],
  shares: readonly number[],
  random: Random,
): Int32Array {
  // Without the jitter, groups of distinct sizes would fall the same way for every seed.
  const queue = members
    .map((rows) => ({
      rows,
      bulk: rows.reduce((sum, row) => sum + 1 / counts[codes[row]], 0) * (1 + random.uniform()),
    }))
    .sort((a, b) => b.bulk - a.bulk);
  const held = shares.map(() => new Int32Array(counts.length));
  const sizes = new Int32Array(shares.length);
  const own = new Int32Array(counts.length);
  const parts = new Int32Array(codes.length);
  let empty = shares.length;
  for (const [placed, { rows }] of queue.entries()) {
    for (const row of rows) own[codes[row]]++;
    let best = 0;
    let bestCost = Infinity;
    for (let part = 0; part < shares.length; part++) {
      if (sizes[part] > 0 && queue.length - placed <= empty) continue;
      let cost = 0;
      for (const row of rows) {
        const code = codes[row];
        cost += (2 * held[part][code] + own[code]) / (counts[code] * counts[code] * shares[part]);
      }
      if (cost < bestCost || (cost === bestCost && sizes[part] < sizes[best])) [best, bestCost] = [part, cost];
    }
    if (sizes[best] === 0) empty--;
    sizes[best] += rows.length;
    for (const row of rows) {
      parts[row] = best;
      held[best][codes[row]]++;
      own[codes[row]] = 0;
    }
  }
  return parts;
}
