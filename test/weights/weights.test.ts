import { expect, test } from 'vitest';
import { binTargets, classCounts, classWeights, sampleWeights } from '../../src/index.js';
import { expectClose } from '../support/close.js';

const labelsOf = (sizes) => sizes.flatMap((size, label) => Array(size).fill(label));

test('complement weights match the worked example', () => {
  const weights = classWeights(labelsOf([887, 6130, 480, 317, 972, 101, 128]), { scheme: 'complement' });
  expectClose(weights, [0.901608, 0.320022, 0.946755, 0.964836, 0.89218, 0.988796, 0.985801], 5e-7);
});

test.each([
  [{}, [0.5, 1.5, 3]],
  [{ scheme: 'inverse' }, [1 / 6, 1 / 2, 1]],
  [{ scheme: 'boost', boost: 1.5 }, [1, 1.5, 1.5]],
  [{ scheme: 'medianFrequency' }, [1 / 3, 1, 2]],
  [{ scheme: 'effective', beta: 0 }, [1, 1, 1]],
  // The effective numbers are 63/32, 3/2 and 1, whose inverses are as 32 : 42 : 63.
  [{ scheme: 'effective', beta: 0.5 }, [96 / 137, 126 / 137, 189 / 137]],
  [{ ignore: 0 }, [0, 0.75, 1.5]],
])('sizes 6, 2 and 1 under %j', (options, expected) =>
  expectClose(classWeights(labelsOf([6, 2, 1]), options), expected),
);

test('median frequency counts only the masks that a class appears in', () => {
  const masks = Uint8Array.of(0, 0, 0, 1, 0, 0, 2, 2, 0, 0, 0, 1, 0, 255, 255, 255);
  expectClose(classWeights(masks, { scheme: 'medianFrequency', maskSize: 4, ignore: 255 }), [8 / 9, 2, 1, 0]);
});

test('labels keep their type, and ascend', () => {
  expect([...classCounts(['ok', '__proto__', 'ok'])]).toEqual([
    ['__proto__', 1],
    ['ok', 2],
  ]);
  expect([...classWeights([true, false]).keys()]).toEqual([false, true]);
});

test('rows take weights given by label or in order, and 1 where none is given', () => {
  for (const given of [{ 7: 1.5 }, new Map([[7, 1.5]]), [1, 1.5]]) {
    expect([...sampleWeights([7, 3, 3], { classWeights: given })]).toEqual([1.5, 1, 1]);
  }
});

test('a continuous target is binned by width, by quantile or at given edges', () => {
  const values = [0, 1, 2, 3, 5, 10];
  expect(binTargets(values, { bins: 2 })).toEqual({ y: Int32Array.of(0, 0, 0, 0, 1, 1), edges: [5] });
  expect(binTargets(values, { bins: 2, strategy: 'quantile' })).toEqual({
    y: Int32Array.of(0, 0, 0, 1, 1, 1),
    edges: [2.5],
  });
  expect([...binTargets([-9, 1, 99], { edges: [1, 4] }).y]).toEqual([0, 1, 2]);
  expect([...sampleWeights(binTargets([4, 4]).y)]).toEqual([1, 1]);
});

test.each([
  [() => classWeights([0, 255], { ignore: '255' }), 'have another type'],
  [() => classWeights([0.5, 1]), 'looks continuous'],
  [() => classWeights([0, 1], { beta: 0.9 }), 'option "beta" needs scheme "effective"'],
  [() => classWeights([0, 1, 1], { scheme: 'medianFrequency', maskSize: 2 }), 'no whole number of masks'],
  [() => sampleWeights(['a', 'b'], { classWeights: { A: 2 } }), 'classWeights names "A", but the classes are "a", "b"'],
  [() => sampleWeights([0, 1], { classWeights: [1, -2] }), 'classWeights gives class 1 -2'],
  [() => binTargets([1, Number.NaN]), 'values[1] is NaN'],
  [() => binTargets([1, 2], { edges: [2, 1] }), 'ascending numbers'],
])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));

test.each([
  [
    [0, 0, 0, 0, 0, 0, 0, 0, 7, 9],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 1],
  ],
  [
    [0, 0, 0, 0, 0, 0, 0, 5, 7, 9],
    [0, 0, 0, 0, 0, 0, 0, 1, 1, 1],
  ],
  [
    [-9, 0, 0, 0, 0, 0, 0, 0, 0, 9],
    [0, 1, 1, 1, 1, 1, 1, 1, 1, 2],
  ],
  [
    [1, 2, 9, 9, 9, 9, 9, 9, 9, 9],
    [0, 0, 1, 1, 1, 1, 1, 1, 1, 1],
  ],
])('quantile bins keep a common value apart from the rest: %j', (values, bins) => {
  expect([...binTargets(values, { bins: 4, strategy: 'quantile' }).y]).toEqual(bins);
});

test('BigInt labels are refused with the remedy', () => {
  expect(() => classCounts(BigInt64Array.of(0n, 1n))).toThrow('Pass Array.from(y, Number)');
});
