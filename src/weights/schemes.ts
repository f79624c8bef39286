import { choice, integer, real, type Settings } from '../core/options.js';
import { quantileOf } from '../core/search-sorted.js';
import { sumOf } from '../data/scores.js';

export const SCHEMES = ['balanced', 'inverse', 'complement', 'boost', 'effective', 'medianFrequency'] as const;

export type Scheme = (typeof SCHEMES)[number];

export const schemeOptions = {
  scheme: choice(SCHEMES, { about: 'How a class’s weight follows from its size.', default: 'balanced' }),
  boost: real({ about: 'For "boost": the weight of each class below the mean size.', default: 1.25, above: 0 }),
  beta: real({
    about: 'For "effective": from 0, no weighting, toward 1, "inverse".',
    default: 0.999,
    min: 0,
    below: 1,
  }),
  maskSize: integer({ about: 'For "medianFrequency": the pixels in each of the masks that y joins.', min: 1 }),
};

/** A weight for each class, from sizes above 0. */
export function schemeWeights(sizes: number[], { scheme, boost, beta }: Settings<typeof schemeOptions>): number[] {
  const total = sumOf(sizes);
  switch (scheme) {
    case 'balanced':
      return sizes.map((size) => total / (sizes.length * size));
    case 'inverse':
      return sizes.map((size) => 1 / size);
    case 'complement':
      return sizes.map((size) => 1 - size / total);
    case 'boost':
      return sizes.map((size) => (size * sizes.length < total ? boost : 1));
    case 'effective': {
      // Cui et al. 2019: 1 / (1 − βⁿ), scaled to a mean of 1. `expm1` keeps the digits where βⁿ is near 1.
      const raw = sizes.map((size) => -1 / Math.expm1(size * Math.log(beta)));
      const mean = sumOf(raw) / raw.length;
      return raw.map((weight) => weight / mean);
    }
    case 'medianFrequency': {
      const middle = quantileOf(Float64Array.from(sizes).sort(), 1, 2);
      return sizes.map((size) => middle / size);
    }
  }
}
