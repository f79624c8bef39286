/** Records the calls that public functions make of the addon, and makes them again with their arguments damaged. */
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import * as image from '../../src/image/index.js';
import * as library from '../../src/index.js';
import { addon } from '../support/backends.js';
import { fuzz, itemAt, oddNumbers, pick } from '../support/fuzz.js';
import { matrixOf } from '../support/shapes.js';

/** Between them, these must reach every export. For a new one, add a small call that does. */
function exercise() {
  const run = { backend: 'native', seed: 1 } as const;
  const x = matrixOf('gaussian', 70, 5);
  const y = Array.from({ length: 70 }, (_, row) => Number(row % 4 === 0));
  const mixed = y.map((_, row) => ({ a: row % 9 ? x.data[row] : null, b: `${'abcde'[row % 5]}`, c: row % 7 }));
  library.nearestNeighbors(x, { k: 3 }, run);
  library.nearestNeighbors(matrixOf('gaussian', 300, 2), { k: 20, queries: matrixOf('gaussian', 40, 2) }, run);
  for (const Type of [Float32Array, Int16Array])
    library.smote().resample({ x: { ...x, data: Type.from(x.data) }, y }, run);
  library.smote().resample({ x: mixed, y }, run);
  const learners = [
    library.gradientBoosting({ rounds: 2 }),
    library.randomForest({ trees: 2 }),
    library.randomForest({ trees: 40 }),
    library.svm({ kernel: 'rbf' }),
    library.logisticRegression(),
  ];
  for (const learner of learners) {
    const plain = learner.fit({ x, y }, run);
    for (const rows of [x, matrixOf('gaussian', 40, 5), matrixOf('gaussian', 1100, 5)]) plain.predict(rows, run);
    const model = learner.fit({ x: mixed, y: y.map((_, row) => row % 3) }, run);
    for (const rows of [mixed, mixed.slice(0, 1), mixed.slice(0, 40), Array(16).fill(mixed).flat()])
      model.predict(rows, run);
  }
  paintImages(run);
  // Public functions call these only on large inputs, or on a worker.
  addon.adviseHugePages(new Float64Array(100));
  addon.allWithin({ simd: 'baseline', threads: 1 }, 1, new Float32Array(100));
  allowAllThreads();
}

function paintImages(run) {
  const { compose, imageLoader, stylize, resize, randomCrop, ...plain } = image;
  const operations = [
    ...Object.values(plain).map((make) => make()),
    resize({ height: 5, width: 12 }),
    randomCrop({ height: 4, width: 6 }),
  ];
  for (const [at, operation] of [...operations, ...operations].entries()) {
    const isFloat = at >= operations.length;
    const shape = [4, 7, 9, itemAt([3, 1, 4], at + Number(isFloat))];
    const cells = Uint8Array.from({ length: 4 * 63 * shape[3] }, (_, cell) => 37 * cell);
    const data = isFloat ? Float32Array.from(cells, (cell) => cell / 255) : cells;
    const masks = at % 5 === 0 && !/mix/.test(operation.method) ? cells.slice(0, 4 * 63) : undefined;
    operation.apply({ data, shape, labels: [0, 1, 0, 0], classes: [0, 1], masks }, run);
  }
}

const allowAllThreads = () => addon.obey(new Int32Array(new SharedArrayBuffer(4)).fill(1024));

/** Each array gets memory of its own, so that the sanitizer sees a step past its end. */
function copyOf(value) {
  if (!ArrayBuffer.isView(value)) return value?.simd === undefined ? value : { simd: value.simd, threads: 2 };
  return value.buffer instanceof SharedArrayBuffer ? inShared(value) : value.slice();
}

function inShared(array) {
  const copy = new array.constructor(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

const names = Object.keys(addon ?? {}).filter((name) => typeof addon[name] === 'function');
const recorded = new Map(names.map((name) => [name, []]));

function record() {
  const originals = { ...addon };
  for (const name of names) {
    addon[name] = (...given) => {
      recorded.get(name).push(given.map(copyOf));
      return originals[name](...given);
    };
  }
  try {
    exercise();
  } finally {
    Object.assign(addon, originals);
  }
}

const TYPES = [Float64Array, Float32Array, Int32Array, Uint32Array, Int16Array, Uint8Array, Uint8ClampedArray];
const WRONG = [undefined, null, '2', 2n, true, [1], {}, () => 1, new ArrayBuffer(8), new BigInt64Array(4)];

const resized = (array, length) => array.constructor.from({ length }, (_, at) => itemAt(array, at));
const nearby = (value, choice) =>
  itemAt([value + 1, value - 1, 2 * value, Math.floor(value / 2), -value, ~value], choice);

/** Each gives a damaged argument, from the sound one, two random numbers and all the arguments. */
const onArrays = {
  oddCell: (array, at, choice) => array.fill(itemAt(oddNumbers, choice), at % array.length, (at % array.length) + 1),
  oddCells: (array, at, choice) => array.fill(itemAt(oddNumbers, choice), at % 2 ? 0 : at % array.length),
  nearbyCell: (array, at, choice) =>
    array.map((cell, own) => (own === at % array.length ? nearby(cell, choice) : cell)),
  movedCells: (array, at, choice) => array.copyWithin(at % array.length, choice % array.length),
  noise: (array, at) => array.map((_, own) => Math.imul(own + 1, at * 2_654_435_761) >> (at % 32)),
  reversed: (array) => array.reverse(),
  otherLength: (array, _, choice) => resized(array, Math.max(0, nearby(array.length, choice))),
  otherType: (array, _, choice) => itemAt(TYPES, choice).from(array),
  shared: inShared,
  unaligned: (array) => array.constructor.from([0, ...array]).subarray(1),
  detached(array) {
    const copy = array.slice();
    structuredClone(copy.buffer, { transfer: [copy.buffer] });
    return copy;
  },
  overlapping(array, at, _, all) {
    const { buffer } = itemAt(all.filter(ArrayBuffer.isView), at);
    return buffer.byteLength < array.byteLength || buffer.byteLength === 0
      ? array
      : new array.constructor(buffer, 0, array.length);
  },
};

/** A wrong length is refused at once, but a wrong cell may get far. */
const arrayDamages = [...Object.values(onArrays), ...Array(6).fill([onArrays.oddCell, onArrays.nearbyCell]).flat()];

function damageOne(value, { kind, at, choice }, all) {
  if (kind % 16 === 0) return itemAt(WRONG, choice);
  if (typeof value === 'number') return at % 2 ? itemAt(oddNumbers, choice) : nearby(value, choice);
  if (value?.simd !== undefined) return { ...value, threads: itemAt([0, 1, 2, 7, 0.5, 1e6], choice) };
  const isArray = TYPES.some((Type) => value instanceof Type) && value.length > 0;
  return isArray ? itemAt(arrayDamages, kind >> 4)(value, at, choice, all) : value;
}

const edits = fc.array(fc.record({ argument: pick, kind: pick, at: pick, choice: pick }), {
  minLength: 1,
  maxLength: 3,
});

describe.skipIf(!addon)('with damaged arguments, the addon', () => {
  beforeAll(record);

  test.each(names)('refuses a call of %s or completes it, and is sound afterwards', (name) => {
    const calls = recorded.get(name);
    expect(calls.length, `no call in exercise() reaches ${name}`).toBeGreaterThan(0);
    const resultOf = (given) => [addon[name](...given), given];
    const before = resultOf(calls[0].map(copyOf));
    const seen = { refused: 0, completed: 0 };
    const property = fc.property(pick, pick, edits, (call, simd, edits) => {
      const given = itemAt(calls, call).map(copyOf);
      if (given[0]?.simd !== undefined) given[0].simd = itemAt(addon.instructionSets, simd);
      for (const edit of edits)
        given[edit.argument % given.length] = damageOne(itemAt(given, edit.argument), edit, given);
      // Gigabytes of working memory are a sound request, and take seconds to clear.
      fc.pre(!(name === 'paintImages' && typeof given[3] === 'number' && given[3] >= 1e9 && given[3] < 1e10));
      try {
        addon[name](...given);
        seen.completed++;
      } catch {
        seen.refused++;
      }
    });
    // The cells of a program for images are sizes and addresses, for many kernels.
    fuzz(name === 'paintImages' ? 2000 : 250, property);
    allowAllThreads();
    expect(Math.min(seen.refused, seen.completed)).toBeGreaterThan(0);
    expect(resultOf(calls[0].map(copyOf))).toEqual(before);
  });
});
