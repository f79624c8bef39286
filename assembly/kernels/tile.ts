// The twin of `filterTile` in native/kernels/search_loops.inc, which explains the sums.

import { PANEL_WIDTH, TILE_ROWS } from './search_loops';

class Tile {
  @inline static start(rowHalf: usize, rowSlack: usize, half: v128, slack: v128): v128 {
    return i32x4.max_s(i32x4.sub(v128.load32_splat(rowSlack), half), i32x4.sub(slack, v128.load32_splat(rowHalf)));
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
  passed: usize,
): usize {
  const tileEnd = tileWords + <usize>words * TILE_ROWS * 4;
  for (let panel = 0; panel < panelCount; panel++) {
    const at = <usize>panel * PANEL_WIDTH * 4;
    let half = v128.load(panelHalf + at);
    let slack = v128.load(panelSlack + at);
    let front0 = Tile.start(tileHalf, tileSlack, half, slack);
    let front1 = Tile.start(tileHalf + 4, tileSlack + 4, half, slack);
    let front2 = Tile.start(tileHalf + 8, tileSlack + 8, half, slack);
    let front3 = Tile.start(tileHalf + 12, tileSlack + 12, half, slack);
    half = v128.load(panelHalf + at, 16);
    slack = v128.load(panelSlack + at, 16);
    let back0 = Tile.start(tileHalf, tileSlack, half, slack);
    let back1 = Tile.start(tileHalf + 4, tileSlack + 4, half, slack);
    let back2 = Tile.start(tileHalf + 8, tileSlack + 8, half, slack);
    let back3 = Tile.start(tileHalf + 12, tileSlack + 12, half, slack);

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
