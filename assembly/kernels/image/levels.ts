// Changes that follow from the levels of the whole image. The target is never the source.

import { Span } from '../../memory';
import { Lanes, STEP } from './lanes';
import { measure, tallyBytes } from './statistics';
import { scale } from './tone';

const TALLIES = memory.data(4 * 4 * 8, 16);
const LINES = memory.data(2 * 12 * 4, 16);

/** For each channel, as `measure` lists them. */
function tally<T>(source: usize, cells: usize, channels: i32): Span<f64> {
  const result = changetype<Span<f64>>(TALLIES);
  if (isFloat<T>()) measure<T>(source, cells, channels, result);
  else tallyBytes(source, cells, channels, result);
  return result;
}

function setLine(lane: usize, gain: f64, offset: f64): void {
  store<f32>(LINES + 4 * lane, <f32>gain);
  store<f32>(LINES + 4 * (STEP + lane), <f32>offset);
}

function meanOf(tallies: Span<f64>, channel: i32, cells: usize, channels: i32): f64 {
  return (tallies[4 * (channel % channels) + 2] * channels) / <f64>cells;
}

/** Moves each cell from the image's mean gray (ITU-R BT.601) by `factor`. */
export function contrast<T>(source: usize, target: usize, cells: usize, channels: i32, factor: f64): void {
  const tallies = tally<T>(source, cells, channels);
  const redAndGreen = 0.299 * meanOf(tallies, 0, cells, channels) + 0.587 * meanOf(tallies, 1, cells, channels);
  const gray = redAndGreen + 0.114 * meanOf(tallies, 2, cells, channels);
  for (let lane: usize = 0; lane < STEP; lane++) setLine(lane, factor, (1 - factor) * gray);
  scale<T>(source, target, cells, LINES);
}

/** Stretches each channel to reach from black to white. A flat one stays. */
export function stretch<T>(source: usize, target: usize, cells: usize, channels: i32): void {
  const tallies = tally<T>(source, cells, channels);
  for (let lane: usize = 0; lane < STEP; lane++) {
    const own = tallies.from(4 * (<i32>lane % channels));
    const gain = <f64>Lanes.white<T>() / (own[1] - own[0]);
    if (own[1] - own[0] > 1e-6) setLine(lane, gain, -own[0] * gain);
    else setLine(lane, 1, 0);
  }
  scale<T>(source, target, cells, LINES);
}

/** A table of 256 words for each lane of a `STEP`. With one for each channel, equal neighbors would wait on one counter. */
const TABLES = memory.data(12 * 1024, 16);
const TABLE_BYTES: usize = 1024;

class Levels {
  /** The offset, in a table, of the level of the cell at `at`. */
  @inline static entry<T>(at: usize): usize {
    return 4 * (isFloat<T>() ? <i32>(load<f32>(at) * 255 + 0.5) & 255 : <i32>load<u8>(at));
  }

  @inline static count<T>(source: usize, lane: usize): void {
    const counter = TABLES + TABLE_BYTES * lane + Levels.entry<T>(source + lane * sizeof<T>());
    store<i32>(counter, load<i32>(counter) + 1);
  }

  @inline static countFour<T>(source: usize, lane: usize): void {
    Levels.count<T>(source, lane);
    Levels.count<T>(source, lane + 1);
    Levels.count<T>(source, lane + 2);
    Levels.count<T>(source, lane + 3);
  }

  @inline static map<T>(source: usize, target: usize, lane: usize): void {
    const entry = TABLES + TABLE_BYTES * lane + Levels.entry<T>(source + lane * sizeof<T>());
    store<T>(target + lane * sizeof<T>(), load<T>(entry));
  }

  @inline static mapFour<T>(source: usize, target: usize, lane: usize): void {
    Levels.map<T>(source, target, lane);
    Levels.map<T>(source, target, lane + 1);
    Levels.map<T>(source, target, lane + 2);
    Levels.map<T>(source, target, lane + 3);
  }
}

/** Turns a histogram into the cells that flatten it, by Pillow's rule. An image too plain to flatten keeps its levels. */
function flatten<T>(table: Span<i32>, pixels: i32): void {
  let highest = 255;
  while (table[highest] === 0) highest--;
  const step = (pixels - table[highest]) / 255;
  for (let level = 0, below = step / 2; level < 256; level++) {
    const flat = step === 0 ? level : min(below / step, 255);
    below += table[level];
    table[level] = isFloat<T>() ? reinterpret<i32>(<f32>flat / 255) : flat;
  }
}

/** Equalizes the histogram of each channel. Scattered counts and look-ups have no vector form. */
export function equalize<T>(source: usize, target: usize, cells: usize, channels: usize): void {
  const end = source + (cells - (cells % STEP)) * sizeof<T>();
  memory.fill(TABLES, 0, TABLE_BYTES * STEP);
  let at = source;
  if (at < end) {
    do {
      Levels.countFour<T>(at, 0);
      Levels.countFour<T>(at, 4);
      Levels.countFour<T>(at, 8);
      at += STEP * sizeof<T>();
    } while (at < end);
  }
  for (let lane: usize = 0; lane < cells % STEP; lane++) Levels.count<T>(end, lane);

  const own = TABLE_BYTES * channels;
  for (let later = TABLE_BYTES * STEP - 16; later >= own; later -= 16) {
    v128.store(TABLES + later - own, i32x4.add(v128.load(TABLES + later - own), v128.load(TABLES + later)));
  }
  for (let table = TABLES; table < TABLES + own; table += TABLE_BYTES) {
    flatten<T>(changetype<Span<i32>>(table), <i32>(cells / channels));
  }
  for (let later = own; later < TABLE_BYTES * STEP; later += own) memory.copy(TABLES + later, TABLES, own);

  do {
    Levels.mapFour<T>(source, target, 0);
    Levels.mapFour<T>(source, target, 4);
    Levels.mapFour<T>(source, target, 8);
    source += STEP * sizeof<T>();
    target += STEP * sizeof<T>();
  } while (source <= end);
}
