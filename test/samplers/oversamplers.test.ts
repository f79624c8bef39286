import { describe, expect, test } from 'vitest';
import {
  borderlineSmote,
  geometricSmote,
  kmeansSmote,
  polynomFitSmote,
  prowsyn,
  randomOversample,
  smote,
} from '../../src/index.js';
import { overlapping } from '../support/labeled.js';
import { distance, newRows, range } from '../support/resampled.js';

/** The new rows when class 1, `rare`, grows by `amount` beside class 0, `common`. */
function grow(create, options, common, rare, amount, roles = {}) {
  const data = { x: [...common, ...rare], y: [...common.map(() => 0), ...rare.map(() => 1)], ...roles };
  const result = create({ ...options, target: { counts: { 1: rare.length + amount } } }).resample(data, { seed: 1 });
  return newRows(result, data.y.length).map((made) => ({
    ...made,
    from: data.x[made.seed],
    to: data.x[made.neighbor],
  }));
}

const line = (...cells) => cells.map((cell) => [cell]);
const share = (rows, test) => rows.filter(test).length / rows.length;
const close = (rows) => rows.map((row) => row.map((cell) => expect.closeTo(cell, 9)));

describe('smote', () => {
  test('uses seeds evenly, draws the remainder, and steps uniformly', () => {
    const data = overlapping([23, 10]);
    const uses = (seed) => newRows(smote().resample(data, { seed }), 33).map((made) => made.seed);
    const counts = range(40).map((seed) =>
      range(33)
        .filter((row) => data.y[row])
        .map((row) => uses(seed).filter((used) => used === row).length),
    );
    expect(new Set(counts.flat())).toEqual(new Set([1, 2]));
    expect(range(10).every((at) => counts.some((each) => each[at] === 2))).toBe(true);
    const made = grow(smote, {}, line(9), line(1, 2, 3), 4000);
    expect(share(made, ({ step }) => step < 0.25)).toBeCloseTo(0.25, 1);
  });

  test('gives classes independent streams', () => {
    const made = newRows(smote().resample(overlapping([30, 10, 10]), { seed: 1 }), 50);
    expect(new Set(made.map(({ step }) => step)).size).toBe(40);
  });

  test('takes the commonest category of the neighbors, and not of the seed', () => {
    const rare = [
      [1, 'a'],
      [2, 'a'],
      [3, 'b'],
      [4, 'a'],
    ];
    expect(grow(smote, { k: 3 }, [[9, 'c']], rare, 8).map(({ cells }) => cells[1])).toEqual(Array(8).fill('a'));
  });

  test('makes a class the same rows whatever the other classes hold', () => {
    const rare = range(9).map((row) => [Math.sin(row), row % 3 ? row : null, `level ${row % 4}`]);
    const beside = (common) => grow(smote, { scale: 'robust' }, common, rare, 20).map(({ cells }) => cells);
    expect(beside([[1e6, 3, 'level 15']])).toEqual(beside([[0, null, 'a']]));
  });

  test('on categories alone, pairs those that predict alike', () => {
    const common = line('b', 'b', 'b', 'd', 'd', 'd');
    const made = grow(smote, { k: 1 }, common, line('a', 'b', 'c', 'd'), 4);
    expect(made.map(({ from, to }) => from[0] + to[0])).toEqual(['ac', 'bd', 'ca', 'db']);
    expect(() => smote({ categoryDistance: 'valueDifference' }).resample(overlapping([9, 3]))).toThrow('every column');
    const counted = grow(smote, { k: 1, categoryDistance: 'mismatch' }, common, line('a', 'b', 'c', 'd'), 4);
    expect(counted.map(({ from, to }) => from[0] + to[0])).toEqual(['ab', 'ba', 'ca', 'da']);
  });

  test('on categories alone, gives the seed a vote', () => {
    // Without its own vote, each "a" would see a tie.
    const rare = range(20).flatMap((trio) => ['a', 'a', 'b'].map((cell) => [cell, trio, trio]));
    const roles = { categorical: [1, 2] };
    const made = grow(smote, { k: 2, categoryDistance: 'mismatch' }, [['c', 0, 0]], rare, 60, roles);
    expect(made.map(({ cells }) => cells[0])).toEqual(Array(60).fill('a'));
  });
});

test('randomOversample keeps the shares of a stratifying column', () => {
  const rare = range(10).map((row) => [row, row < 7 ? 'north' : 'south']);
  const made = grow(randomOversample, { stratify: 1 }, [[0, 'west']], rare, 3);
  expect(made.map(({ cells }) => cells[1])).toEqual(['north', 'north', 'south']);
});

test('randomOversample keeps the shares of clusters', () => {
  const rare = range(40).map((row) => [row < 30 ? row : 1000 + row]);
  for (const amount of [4, 8, 20]) {
    const made = grow(randomOversample, { clusters: 2 }, line(500), rare, amount);
    expect(share(made, ({ cells }) => cells[0] > 1000)).toBe(0.25);
  }
});

test('borderlineSmote of kind 2 steps uniformly up to halfway toward another class', () => {
  const made = newRows(
    borderlineSmote({ kind: 2, target: { counts: { 1: 6000 } } }).resample(overlapping([100, 30]), { seed: 1 }),
    130,
  );
  const { y } = overlapping([100, 30]);
  const outward = made.filter(({ neighbor }) => y[neighbor] === 0);
  expect(share(outward, ({ step }) => step < 0.5)).toBe(1);
  expect(share(outward, ({ step }) => step < 0.25)).toBeCloseTo(0.5, 1);
  expect(
    share(
      made.filter(({ neighbor }) => y[neighbor] === 1),
      ({ step }) => step < 0.5,
    ),
  ).toBeCloseTo(0.5, 1);
});

test('kmeansSmote grows the sparser cluster more, and skips one that another class dominates', () => {
  const rare = line(0, 1, 2, 1000, 1003, 1006, 5001, 5002, 5003);
  const made = grow(kmeansSmote, { clusters: 3, exponent: 1 }, line(5000, 5000, 5004, 5005), rare, 40);
  expect([2, 1006].map((end) => made.filter(({ cells }) => cells[0] <= end && cells[0] >= end - 6).length)).toEqual([
    10, 30,
  ]);
});

test('prowsyn weighs each level by its rows and its proximity, and blends within it', () => {
  const levelOf = ([cell]) => Math.min(2, Math.floor((cell - 1) / 2));
  // The weights are 2, 2/2 and 4/4.
  const made = grow(prowsyn, { k: 2, levels: 3, decay: Math.LN2 }, line(0), line(1, 2, 3, 4, 5, 6, 7, 8), 80);
  expect(range(3).map((level) => made.filter(({ from }) => levelOf(from) === level).length)).toEqual([40, 20, 20]);
  expect(made.every(({ from, to }) => from !== to && levelOf(from) === levelOf(to))).toBe(true);
});

test('prowsyn counts the very last row of a large class', () => {
  const common = line(...range(500).map((at) => -at), 9);
  const made = grow(prowsyn, { k: 2, levels: 2, decay: 100 }, common, line(1, 2, 3, 4, 5, 6, 7, 8), 80);
  expect(new Set(made.map(({ from }) => from[0]))).toEqual(new Set([1, 2, 7, 8]));
});

describe('polynomFitSmote', () => {
  const cellsOf = (options, rare, amount) =>
    grow(polynomFitSmote, options, line(99), rare, amount).map(({ cells }) => cells);

  test('a star divides the way to the mean evenly', () => {
    expect(cellsOf({}, line(0, 3, 15), 6)).toEqual(close(line(2, 4, 4, 5, 12, 9)));
  });

  test('a bus divides the way to the next row evenly', () => {
    expect(cellsOf({ topology: 'bus' }, line(0, 3, 15), 4)).toEqual(close(line(1, 2, 7, 11)));
  });

  test('a mesh joins any two rows', () => {
    const made = grow(polynomFitSmote, { topology: 'mesh' }, line(99), line(0, 1, 50, 51), 200);
    expect(new Set(made.map(({ from, to }) => `${from} ${to}`)).size).toBe(12);
  });

  test('a curve recovers a cubic, and fits a line by least squares', () => {
    const cubic = (at) => at ** 3 - 5 * at * at + 2;
    expect(cellsOf({ topology: 'curve' }, line(...range(7).map(cubic)), 3)).toEqual(
      close(line(...[1.5, 3, 4.5].map(cubic))),
    );
    expect(cellsOf({ topology: 'curve', degree: 1 }, line(0, 0, 3), 3)).toEqual(close(line(0.25, 1, 1.75)));
  });
});

describe('geometricSmote', () => {
  const [center, other] = [
    [0, 0],
    [30, 40],
  ];
  const around = (options, rival = [500, 0]) =>
    grow(geometricSmote, { k: 1, ...options }, [rival], [center, other], 6000)
      .filter(({ from }) => from === center)
      .map(({ cells }) => cells);
  const along = ([a, b]) => (30 * a + 40 * b) / 50;
  const radius = (rows) => Math.max(...rows.map((row) => distance(row, center)));

  test('fills the half of the ball that faces the neighbor, uniformly', () => {
    const made = around({});
    expect(radius(made)).toBeCloseTo(50, 0);
    expect(share(made, (row) => along(row) >= 0)).toBe(1);
    expect(share(made, (row) => distance(row, center) < 25)).toBeCloseTo(0.25, 1);
  });

  test('truncation and deformation shape the ball', () => {
    expect(share(around({ truncation: 0 }), (row) => along(row) > 0)).toBeCloseTo(0.5, 1);
    expect(Math.min(...around({ truncation: 0.5 }).map(along))).toBeCloseTo(-25, 0);
    expect(share(around({ deformation: 1 }), ([a, b]) => Math.abs(4 * a - 3 * b) < 1e-9)).toBe(1);
  });

  test('the selection sets the radius', () => {
    expect(radius(around({}, [0, -10]))).toBeCloseTo(10, 1);
    expect(radius(around({ selection: 'minority' }, [0, -10]))).toBeCloseTo(50, 0);
    expect(radius(around({ selection: 'majority' }, [0, -80]))).toBeCloseTo(80, 0);
  });
});
