import { sequence } from '../core/allocate.js';
import type { Random } from '../core/random.js';
import { smallest } from '../data/summaries.js';

/** Splits `total` among `parts` equals. All remainders tie, so a draw picks the parts that get one more. */
export function evenQuotas(total: number, parts: number, random: Random): Int32Array {
  const quotas = new Int32Array(parts).fill(Math.floor(total / parts));
  const extra = total % parts;
  const lucky = random.shuffle(sequence(parts), extra);
  for (let i = 0; i < extra; i++) quotas[lucky[i]]++;
  return quotas;
}

/** Splits `total` in proportion to `weights`, not all 0, by largest remainder. A draw breaks ties. */
export function weightedQuotas(total: number, weights: Float64Array, random: Random): Int32Array {
  const sum = weights.reduce((a, b) => a + b);
  const shares = weights.map((weight) => (total * weight) / sum);
  const quotas = new Int32Array(shares);
  const order = random.shuffle(sequence(weights.length));
  const shortfalls = shares.map((_, at) => (weights[order[at]] > 0 ? quotas[order[at]] - shares[order[at]] : 1));
  const extra = total - quotas.reduce((a, b) => a + b);
  for (const at of smallest(shortfalls, extra)) quotas[order[at]]++;
  return quotas;
}

/** Each of `rows` as many times as its quota says, in order. */
export function repeatRows(rows: Int32Array, quotas: Int32Array, into: Int32Array): Int32Array {
  for (let seed = 0, at = 0; seed < rows.length; seed++) {
    for (const end = at + quotas[seed]; at < end; at++) into[at] = rows[seed];
  }
  return into;
}
