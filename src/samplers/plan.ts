import type { Origin } from '../data/origin.js';

/** New rows for one class, as copies or blends of input rows. */
export interface Addition extends Origin {
  /** The class's code. */
  readonly code: number;
}

/** What a sampler decides. `buildOutput` turns any plan into the caller's result. */
export interface Plan {
  /** The input rows that stay, ascending. By default, all of them. */
  readonly keep?: Int32Array;
  /** In ascending order of class. */
  readonly additions?: readonly Addition[];
}
