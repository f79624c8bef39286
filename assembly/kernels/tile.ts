// The twin of `filterTile` in native/kernels/search_loops.inc, which explains the sums.

import { PANEL_WIDTH, TILE_ROWS } from './search_loops';

class Tile {
  @inline static start(rowSlack: usize, half: v128): v128 {
    return i32x4.sub(v128.load32_splat(rowSlack), half);
  }

  @inline static widen(start: v128, rowHalf: usize, slack: v128): v128 {
    return i32x4.max_s(start, i32x4.sub(slack, v128.load32_splat(rowHalf)));
  }

  @inline static add(sum: v128, a: v128, b: v128): v128 {
    return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
  }

  /** The sign bits of two rows' sums. Narrowing saturates, which keeps each sign. */
  @inline static signs(a: v128, b: v128, c: v128, d: v128): i32 {
    return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
  }
}

/** A pair that passed the filter. */
@unmanaged
export class Passed {
  tileRow: i32;
  /** Counted from the first panel. */
  panelRow: i32;
  /** Half of their squared distance on the grid, less 1 at most. */
  halfGap: i32;
}

const ends = memory.data(TILE_ROWS * PANEL_WIDTH * 4, 16);

/** Tests one tile against `panelCount` panels. Writes a `Passed` for each pair that passes, and returns their end. */
export function filterTile(
  tileWords: usize,
  tileHalf: usize,
  tileSlack: usize,
  panelWords: usize,
  panelHalf: usize,
  panelSlack: usize,
  words: i32,
  panelCount: i32,
  mutual: bool,
  passed: usize,
): usize {
  const tileEnd = tileWords + <usize>words * TILE_ROWS * 4;
  for (let panel = 0; panel < panelCount; panel++) {
    const at = <usize>panel * PANEL_WIDTH * 4;
    const frontHalf = v128.load(panelHalf + at);
    const backHalf = v128.load(panelHalf + at, 16);
    let front0 = Tile.start(tileSlack, frontHalf);
    let back0 = Tile.start(tileSlack, backHalf);
    let front1 = Tile.start(tileSlack + 4, frontHalf);
    let back1 = Tile.start(tileSlack + 4, backHalf);
    let front2 = Tile.start(tileSlack + 8, frontHalf);
    let back2 = Tile.start(tileSlack + 8, backHalf);
    let front3 = Tile.start(tileSlack + 12, frontHalf);
    let back3 = Tile.start(tileSlack + 12, backHalf);
    if (mutual) {
      const frontSlack = v128.load(panelSlack + at);
      const backSlack = v128.load(panelSlack + at, 16);
      front0 = Tile.widen(front0, tileHalf, frontSlack);
      back0 = Tile.widen(back0, tileHalf, backSlack);
      front1 = Tile.widen(front1, tileHalf + 4, frontSlack);
      back1 = Tile.widen(back1, tileHalf + 4, backSlack);
      front2 = Tile.widen(front2, tileHalf + 8, frontSlack);
      back2 = Tile.widen(back2, tileHalf + 8, backSlack);
      front3 = Tile.widen(front3, tileHalf + 12, frontSlack);
      back3 = Tile.widen(back3, tileHalf + 12, backSlack);
    }

    let tile = tileWords;
    do {
      const front = v128.load(panelWords);
      const back = v128.load(panelWords, 16);
      let word = v128.load32_splat(tile);
      front0 = Tile.add(front0, word, front);
      back0 = Tile.add(back0, word, back);
      word = v128.load32_splat(tile, 4);
      front1 = Tile.add(front1, word, front);
      back1 = Tile.add(back1, word, back);
      word = v128.load32_splat(tile, 8);
      front2 = Tile.add(front2, word, front);
      back2 = Tile.add(back2, word, back);
      word = v128.load32_splat(tile, 12);
      front3 = Tile.add(front3, word, front);
      back3 = Tile.add(back3, word, back);
      tile += TILE_ROWS * 4;
      panelWords += PANEL_WIDTH * 4;
    } while (tile !== tileEnd);

    let mask = ~(Tile.signs(front0, back0, front1, back1) | (Tile.signs(front2, back2, front3, back3) << 16));
    if (mask === 0) continue;
    v128.store(ends, front0);
    v128.store(ends, back0, 16);
    v128.store(ends, front1, 32);
    v128.store(ends, back1, 48);
    v128.store(ends, front2, 64);
    v128.store(ends, back2, 80);
    v128.store(ends, front3, 96);
    v128.store(ends, back3, 112);
    do {
      const pair = <usize>ctz(mask);
      const row = pair / PANEL_WIDTH;
      const column = <usize>panel * PANEL_WIDTH + (pair % PANEL_WIDTH);
      const tileReach = load<i32>(tileSlack + 4 * row) + load<i32>(tileHalf + 4 * row);
      const panelReach = load<i32>(panelSlack + 4 * column) + load<i32>(panelHalf + 4 * column);
      const entry = changetype<Passed>(passed);
      entry.tileRow = <i32>row;
      entry.panelRow = <i32>column;
      entry.halfGap = max(tileReach, panelReach) - load<i32>(ends + 4 * pair);
      passed += offsetof<Passed>();
      mask &= mask - 1;
    } while (mask !== 0);
  }
  return passed;
}
