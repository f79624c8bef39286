import { countKeys, scatter } from '../core/buckets.js';
import { HIGH, keyAt, sortNumbers, wordsOf } from '../core/sort.js';
import type { Binary } from './scored.js';

/**
 * Rows in ascending bands of score, each about small enough to be sorted in the cache. Band b holds negative rows from
 * `starts[2b]`, and then positive rows from `starts[2b + 1]`, in the order of the input. No tie spans two bands.
 */
export interface Bands {
  readonly scores: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly starts: Int32Array;
}

const BAND_ROWS = 8192;

/** The place where each is being written must stay in the cache too. */
const MOST_BANDS = 256;

const SAMPLES_PER_BAND = 16;

/** Bands are made of whole steps, of which there are at most 2 to this power. */
const STEP_BITS = 15;

/** The key of −0 is −1. Raising every negative key by one puts it with 0, which it ties with. */
function keyOf(words: Int32Array, index: number): number {
  const key = keyAt(words, index, HIGH);
  return (key + (key >>> 31)) | 0;
}

/** Gives a key's band: the keys from `least` to `most` are cut into even steps, and any beyond go with the last. */
interface Scale {
  readonly least: number;
  readonly most: number;
  readonly shift: number;
  readonly bands: Uint8Array;
}

const ONE_BAND: Scale = { least: 0, most: 0, shift: 0, bands: /* @__PURE__ */ new Uint8Array(1) };

/** Shares a sample of the scores evenly among `size` bands. */
function scaleOf(scores: Float64Array, size: number): Scale {
  const sample = new Float64Array(size * SAMPLES_PER_BAND);
  for (let i = 0; i < sample.length; i++) sample[i] = scores[Math.floor((i * scores.length) / sample.length)];
  sortNumbers(sample);
  const words = wordsOf(sample);
  const edges = Array.from({ length: size - 1 }, (_, band) => keyOf(words, (band + 1) * SAMPLES_PER_BAND));
  const least = keyOf(words, 0);
  const most = keyOf(words, sample.length - 1);
  const shift = Math.max(0, 32 - Math.clz32(most - least) - STEP_BITS);
  const bands = new Uint8Array(((most - least) >>> shift) + 1);
  for (const [band, edge] of edges.entries()) bands.fill(band + 1, (edge - least) >>> shift);
  return { least, most, shift, bands };
}

/** Each row's band, twice, plus 1 if it is positive. */
function findSides(words: Int32Array, codes: Int32Array, code: number, scale: Scale, sides: Uint16Array): void {
  const { bands } = scale;
  const least = scale.least | 0;
  const most = scale.most | 0;
  const shift = scale.shift | 0;
  for (let row = 0; row < sides.length; row++) {
    const key = keyOf(words, row);
    const within = Math.min(Math.max(key, least), most);
    sides[row] = (bands[(within - least) >>> shift] << 1) | Number(codes[row] === code);
  }
}

export function bandsOf({ codes, code, scores, weights }: Binary): Bands {
  const size = Math.min(MOST_BANDS, Math.ceil(scores.length / BAND_ROWS));
  const sides = new Uint16Array(scores.length);
  findSides(wordsOf(scores), codes, code, size > 1 ? scaleOf(scores, size) : ONE_BAND, sides);
  const starts = new Int32Array(2 * size + 1);
  countKeys(sides, sides.length, starts.subarray(1));
  for (let side = 1; side < starts.length; side++) starts[side] += starts[side - 1];
  const place = (values: Float64Array) => {
    const placed = new Float64Array(values.length);
    scatter(values, sides, starts.slice(), placed);
    return placed;
  };
  return { scores: place(scores), weights: weights && place(weights), starts };
}
