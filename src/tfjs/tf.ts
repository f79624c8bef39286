import type * as tfjs from '@tensorflow/tfjs';
import { fail, show } from '../core/errors.js';

/** The TensorFlow.js module. Callers pass their own, so that this package neither installs nor bundles it. */
export type Tf = typeof tfjs;

export function checkTf(tf: unknown): asserts tf is Tf {
  if (typeof Object(tf).tidy === 'function' && typeof Object(tf).data?.generator === 'function') return;
  const remedy = `Pass the result of import * as tf from '@tensorflow/tfjs'.`;
  fail('INVALID_OPTION', `the first argument must be TensorFlow.js, but got ${show(tf)}. ${remedy}`);
}
