/** The losses take logits. Given probabilities they would train on, with no sign, to a model that is never sure. */
import type { Tensor } from '@tensorflow/tfjs';
import { fail } from '../core/errors.js';
import type { Tf } from './tf.js';

function refuse(activation: string): never {
  return fail(
    'INVALID_DATA',
    `the model gives probabilities, but this loss needs logits. Remove its last ${activation}.`,
  );
}

/** Rows of logits all but never sum to 1, and a softmax layer's always do. */
export function refuseSoftmax(tf: Tf, logits: Tensor): void {
  const distance = tf.maximum(tf.max(tf.abs(tf.sub(tf.sum(logits, -1), 1))), tf.neg(tf.min(logits)));
  if (distance.dataSync()[0] < 1e-5) refuse('softmax');
}

/** Kernels that pass their input's values on. */
const REARRANGING = ['Identity', 'Reshape', 'Transpose', 'Cast'];

/**
 * Values cannot tell a sigmoid, since true logits may lie between 0 and 1 too. But in training, the tape that
 * TensorFlow.js keeps for gradients names the kernel that made each tensor.
 */
export function refuseSigmoid(tf: Tf, logits: Tensor): void {
  const tape = tf.engine().state.activeTape ?? [];
  for (let at = tape.length - 1, { id } = logits; at >= 0; at--) {
    const { kernelName, inputs, outputs } = tape[at];
    if (outputs[0].id !== id) continue;
    if (kernelName === 'Sigmoid') refuse('sigmoid');
    if (!REARRANGING.includes(kernelName)) return;
    id = inputs.x.id;
  }
}
