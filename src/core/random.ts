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

  /** Standard normal, by Marsaglia's polar method. It calls `Math.log`, whose last bit may differ between engines. */
  normal(): number {
    for (;;) {
      const u = 2 * this.uniform() - 1;
      const v = 2 * this.uniform() - 1;
      const radius = u * u + v * v;
      if (radius > 0 && radius < 1) return u * Math.sqrt((-2 * Math.log(radius)) / radius);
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
