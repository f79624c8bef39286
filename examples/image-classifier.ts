/** A small classifier for Fashion-MNIST, on TensorFlow.js's WASM backend. */
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { balancedAccuracy } from 'counterweight';
import { type TrainingDataset, weightedCrossEntropy } from 'counterweight/tfjs';
import { CLASSES, IMAGE_SHAPE, type Images } from './fashion-mnist.js';

tf.enableProdMode();
await tf.setBackend('wasm');

function buildModel(seed: number): tf.Sequential {
  const initializer = (layer: number) => tf.initializers.glorotUniform({ seed: 2 * seed + layer });
  return tf.sequential({
    layers: [
      tf.layers.flatten({ inputShape: IMAGE_SHAPE }),
      tf.layers.rescaling({ scale: 1 / 255 }),
      tf.layers.dense({ units: 64, activation: 'relu', kernelInitializer: initializer(0) }),
      tf.layers.dense({ units: CLASSES, kernelInitializer: initializer(1) }),
    ],
  });
}

/** Trains a fresh model on gray levels from 0 to 255 with one-hot or mixed labels, and returns its balanced accuracy. */
export async function trainAndScore(
  dataset: TrainingDataset,
  test: Images,
  { epochs, seed }: { epochs: number; seed: number },
): Promise<number> {
  const model = buildModel(seed);
  model.compile({ optimizer: 'adam', loss: weightedCrossEntropy(tf) });
  await model.fitDataset(dataset, { epochs, verbose: 0 });
  const predicted = tf.tidy(() => {
    const images = tf.tensor(new Float32Array(test.x.data), test.x.shape);
    return (model.predict(images, { batchSize: 1000 }) as tf.Tensor).argMax(-1).dataSync();
  });
  model.dispose();
  return balancedAccuracy(test.y, predicted);
}
