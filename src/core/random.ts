import { integer } from './options.js';

/** The `seed` option, for every method that draws random numbers. */
export const seedOption = integer({
  about: 'Fixes every random draw. Without it, a fresh seed is drawn.',
  python: ['random_state'],
});

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}

type Identity = readonly [number, number, number, number];

/** A bijection on 32 bits in which every input bit reaches every output bit (MurmurHash3's finalizer). */
function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function absorb([a, b, c, d]: Identity, word: number): Identity {
  const first = scramble((a + d + 0x9e3779b9) ^ word);
  const second = scramble(b + first);
  const third = scramble(c + second);
  return [first, second, third, scramble(d + third)];
}

/** The length or type goes in first, so that no two lists of keys spell the same words. */
function absorbKey(identity: Identity, key: string | number): Identity {
  if (Number.isSafeInteger(key)) {
    const whole = key as number;
    return absorb(absorb(absorb(identity, -1), whole | 0), Math.floor(whole / 2 ** 32));
  }
  const text = String(key);
  let result = absorb(identity, text.length);
  for (let i = 0; i < text.length; i++) result = absorb(result, text.charCodeAt(i));
  return result;
}

const LAYERS = 128;
/** Where the tail starts, and the area of each layer, that make this many layers of equal area cover half of the bell. */
const TAIL = 3.442619855899;
const LAYER_AREA = 9.91256303526217e-3;

function bell(x: number): number {
  return Math.exp((-x * x) / 2);
}

/** Each layer's width, from the bottom, and then 0. The lowest is widened to stand for the tail too. */
function layerWidths(): Float64Array {
  const widths = new Float64Array(LAYERS + 1);
  widths.set([LAYER_AREA / bell(TAIL), TAIL]);
  for (let layer = 1; layer < LAYERS - 1; layer++) {
    widths[layer + 1] = Math.sqrt(-2 * Math.log(bell(widths[layer]) + LAYER_AREA / widths[layer]));
  }
  return widths;
}

const WIDTHS = /* @__PURE__ */ layerWidths();

/**
 * A stream of random numbers: xoshiro128** (Blackman and Vigna 2021), in integer arithmetic that every engine
 * computes alike.
 *
 * A stream is named by its seed and the keys it was forked with. `fork` ignores how much has been drawn, so work can
 * be reordered, split among threads or streamed without changing a single draw.
 *
 * @example
 * const steps = Random.from(7).fork('smote', classCode, block);
 */
export class Random {
  private readonly state: Int32Array;

  private constructor(private readonly identity: Identity) {
    this.state = new Int32Array(identity);
  }

  static from(seed: number): Random {
    return new Random(absorbKey([1, 2, 3, 4], seed));
  }

  fork(...keys: readonly (string | number)[]): Random {
    return new Random(keys.reduce(absorbKey, this.identity));
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const state = this.state;
    const a = state[0];
    const b = state[1];
    const c = state[2] ^ a;
    const d = state[3] ^ b;
    state[0] = a ^ d;
    state[1] = b ^ c;
    state[2] = c ^ (b << 9);
    state[3] = (d << 11) | (d >>> 21);
    const scaled = Math.imul(b, 5);
    return Math.imul((scaled << 7) | (scaled >>> 25), 9);
  }

  /** Uniform on [0, 1), in steps of 2⁻³². */
  uniform(): number {
    return (this.bits() >>> 0) * 2 ** -32;
  }

  /** A whole number from 0 to `bound` − 1. Bounds past 2¹⁶ take 53 bits, which keeps the bias under 2⁻¹⁶. */
  below(bound: number): number {
    const fraction = bound <= 0x10000 ? this.uniform() : this.uniform() + (this.bits() >>> 11) * 2 ** -53;
    return Math.floor(fraction * bound);
  }

  /**
   * Standard normal, by the ziggurat (Marsaglia and Tsang 2000). It rests on `Math.exp` and `Math.log`, whose last bit
   * may differ between engines.
   */
  normal(): number {
    const bits = this.bits();
    const layer = bits & (LAYERS - 1);
    const value = ((bits >> 7) + 0.5) * 2 ** -24 * WIDTHS[layer];
    return Math.abs(value) < WIDTHS[layer + 1] ? value : this.normalAtEdge(layer, value);
  }

  /** For the few draws that fall in the tail, or in the part of a layer that the bell crosses. */
  private normalAtEdge(layer: number, value: number): number {
    if (layer > 0) {
      const [bottom, top] = [bell(WIDTHS[layer]), bell(WIDTHS[layer + 1])];
      return bottom + this.uniform() * (top - bottom) < bell(value) ? value : this.normal();
    }
    for (;;) {
      const beyond = -Math.log(1 - this.uniform()) / TAIL;
      if (beyond * beyond < -2 * Math.log(1 - this.uniform())) return Math.sign(value) * (TAIL + beyond);
    }
  }

  /** Shuffles in place. With `places`, stops once that many leading items are a uniform sample. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items, places = items.length): Items {
    for (let i = 0; i < places; i++) {
      const other = i + this.below(items.length - i);
      const item = items[i];
      items[i] = items[other];
      items[other] = item;
    }
    return items;
  }
}
