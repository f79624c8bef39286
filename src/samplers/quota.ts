import { sequence } from '../core/allocate.js';
import type { Random } from '../core/random.js';

/** Splits `total` among `parts` equals. All remainders tie, so a draw picks the parts that get one more. */
export function evenQuotas(total: number, parts: number, random: Random): Int32Array {
  const quotas = new Int32Array(parts).fill(Math.floor(total / parts));
  const extra = total % parts;
  const lucky = random.shuffle(sequence(parts), extra);
  for (let i = 0; i < extra; i++) quotas[lucky[i]]++;
  return quotas;
}
