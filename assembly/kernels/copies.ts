// The twin of native/kernels/copies.cc.

import { mark, release, Span } from '../memory';
import { Lists } from './lists';
import { Indices, Search } from './problem';

function mix(word: u64): u64 {
  const product = (word ^ (word >> 32)) * (((<u64>0x9e3779b9) << 32) | 0x7f4a7c15);
  return product ^ (product >> 29);
}

function hashRow(row: Span<u64>, columns: i32): i32 {
  let sum: u64 = 0;
  for (let column = 0; column < columns; column++) sum += mix(row[column] + <u64>column * 0x1b54a32d192ed);
  return <i32>(mix(sum) >> 32);
}

function areIdentical(a: i32, b: i32): bool {
  return memory.compare(Search.row(a).address(0), Search.row(b).address(0), (<usize>Search.columns) << 3) === 0;
}

/**
 * Lists the rows that can be someone's neighbor: the first k + 1 copies of each. For a later copy, `twins` gets the
 * last of those, whose neighbors it shares. For any other row it gets −1.
 */
export function findCopies(twins: Span<i32>): Indices {
  const count = Search.rowCount;
  const needed = Indices.withRoom(count);
  const marked = mark();
  const hashes = Span.of<i32>(count);
  for (let row = 0; row < count; row++) hashes[row] = hashRow(changetype<Span<u64>>(Search.row(row)), Search.columns);

  // An open-addressed table of the latest needed copy of each distinct row, and how many came before it.
  let slots = 2;
  while (slots < 2 * count) slots *= 2;
  const latest = Span.of<i32>(slots);
  latest.fill(slots, -1);
  const earlier = Span.of<i32>(count);
  for (let row = 0; row < count; row++) {
    let slot = hashes[row] & (slots - 1);
    while (latest[slot] >= 0 && !(hashes[latest[slot]] === hashes[row] && areIdentical(latest[slot], row))) {
      slot = (slot + 1) & (slots - 1);
    }
    earlier[row] = latest[slot] < 0 ? 0 : earlier[latest[slot]] + 1;
    if (earlier[row] > Lists.k) {
      twins[row] = latest[slot];
    } else {
      twins[row] = -1;
      latest[slot] = row;
      needed.push(row);
    }
  }
  release(marked);
  return needed;
}
