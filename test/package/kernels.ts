/** Runs under qemu. Prints each kernel call whose bytes differ between the addon and WASM, on each instruction set. */
import * as cw from 'counterweight';
import * as image from 'counterweight/image';
import { loadAddon } from 'installed/backend/addon.js';
import { chooseBackend } from 'installed/backend/backend.js';
import { search } from 'installed/backend/search.js';
import { matrixOf, shapes } from '../support/shapes.js';

const calls = {};

for (const [at, shape] of Object.keys(shapes).entries()) {
  // Odd sizes leave a remainder after every vector width.
  const columns = [3, 9, 17, 30, 67][at % 5];
  const [rows, queries] = [matrixOf(shape, 601, columns), matrixOf(shape, 131, columns, 2)];
  for (const strategy of ['walk', 'filter']) {
    const find = (more) => (run) => search(chooseBackend(run.backend, 3), { rows, k: 5, strategy, ...more });
    calls[`search: ${shape}, ${strategy}`] = find({});
    calls[`search: ${shape}, ${strategy}, queries`] = find({ queries });
  }
}

const x = matrixOf('gaussian', 500, 13);
const y = Int32Array.from({ length: x.rows }, (_, row) => +(x.data[row * 13] + x.data[row * 13 + 1] ** 2 > 2.2));
const gaps = { ...x, data: x.data.map((cell, at) => (at % 37 === 5 ? Number.NaN : cell)) };
const codes = { ...x, data: x.data.map((cell, at) => (at % 13 > 10 ? Math.round(cell) : cell)) };

const types = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint16Array, Int8Array, Uint8Array];
for (const Type of types) {
  const typed = { ...x, data: Type.from(gaps.data, (cell) => 50 + 12 * cell) };
  calls[`synthesis: ${Type.name}`] = (run) => cw.smote().resample({ x: typed, y }, run).x;
}
calls['search: categories'] = (run) => cw.smote().resample({ x: codes, y, categorical: [11, 12] }, run).x;

const learners = {
  svm: cw.svm({ kernel: 'rbf' }),
  logisticRegression: cw.logisticRegression(),
  randomForest: cw.randomForest({ trees: 5 }),
  gradientBoosting: cw.gradientBoosting({ rounds: 5 }),
  adaBoost: cw.adaBoost({ rounds: 5 }),
};
for (const [name, learner] of Object.entries(learners)) {
  calls[name] = (run) => learner.fit({ x: gaps, y }, run).predictProbabilities(gaps, run);
}

const pixels = Uint8Array.from({ length: 4 * 19 * 23 * 4 }, (_, at) => 20 + ((at * at) % 211));
for (const [name, make] of Object.entries(image).filter(([, factory]) => 'definition' in factory)) {
  for (const channels of [1, 3, 4]) {
    const bytes = pixels.slice(0, 4 * 19 * 23 * channels);
    for (const data of [bytes, Float32Array.from(bytes, (cell) => cell / 255)]) {
      const batch = { data, shape: [4, 19, 23, channels], labels: [0, 1, 1, 1], classes: 2 };
      calls[`${name}: ${channels} channels of ${data.constructor.name}`] = (run) => make().apply(batch, run);
    }
  }
}

const bytesOf = (result) =>
  Buffer.concat(Object.values(result).flatMap((part) => (part.buffer ? [Buffer.from(part.slice().buffer)] : [])));

const { instructionSets } = loadAddon();
const differing = [];
for (const [name, call] of Object.entries(calls)) {
  const expected = bytesOf(call({ seed: 7, backend: 'wasm' }));
  for (const simd of instructionSets) {
    process.env.COUNTERWEIGHT_SIMD = simd;
    const found = bytesOf(call({ seed: 7, backend: 'native', threads: 3 }));
    if (expected.length === 0 || !found.equals(expected)) differing.push(`${name}, on ${simd}`);
  }
}
console.log(JSON.stringify({ instructionSets, differing }));
