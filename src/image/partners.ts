import { sequence } from '../core/allocate.js';
import { classCount } from './batch.js';
import type { Context } from './operation.js';

/** Each image's partner: the next in a random ring, so that all are used once, and none is its own unless it is alone. */
export function drawPartners({ batch, random }: Context): Int32Array {
  const ring = random.shuffle(sequence(batch.shape[0]));
  const partners = new Int32Array(ring.length);
  for (let at = 0; at < ring.length; at++) partners[ring[at]] = ring[(at + 1) % ring.length];
  return partners;
}

/** Gives image `index` the labels of `sources`, in these shares. */
export function mixLabels(
  { batch, labels }: Context,
  index: number,
  sources: readonly number[],
  shares: readonly number[],
): void {
  if (labels === undefined || batch.labels === undefined) return;
  const classes = classCount(batch);
  for (let code = 0; code < classes; code++) {
    let sum = 0;
    for (let at = 0; at < sources.length; at++) sum += shares[at] * batch.labels[sources[at] * classes + code];
    labels[index * classes + code] = sum;
  }
}
