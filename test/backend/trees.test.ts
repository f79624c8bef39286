import { describe, expect, test } from 'vitest';
import { addLeaves } from '../../src/backend/descend.js';
import { addRankedLeaves } from '../../src/backend/ranked.js';
import { BINS, SPLIT_WORDS, sortColumns, withBins } from '../../src/backend/trees.js';
import { packTrees, unpackTrees } from '../../src/trees/pack.js';
import { countNodes, treeOf } from '../../src/trees/tree.js';
import { bestGain, binOf, gainOf, leafOf } from '../reference/trees.js';
import { addon, backends } from '../support/backends.js';
import { drawsFrom } from '../support/shapes.js';

const range = (length) => Array.from({ length }, (_, at) => at);

/** Five columns: numbers, numbers with gaps, categories with gaps and an unlisted one, a constant, and a flag. */
function problem(rows, outputs, seed) {
  const { uniform, normal } = drawsFrom(seed);
  const gappy = (cell) => (uniform() < 0.15 ? Number.NaN : cell);
  const cells = range(rows).map(() => [
    normal(),
    gappy(normal()),
    gappy(Math.floor(uniform() * 5)),
    7,
    +(uniform() < 0.3),
  ]);
  const cuts = range(12).map((at) => (at - 6) / 3);
  const lists = [cuts, cuts, [0, 1, 3, 4], [], [0.5]];
  const edges = new Float64Array(5 * BINS).fill(Infinity);
  for (const [column, list] of lists.entries()) edges.set(list, column * BINS);
  const signal = cells.map(
    ([a, b, c, , e]) => a + (Number.isNaN(b) ? 2 : b * e) + (c === 1 || c === 4 ? 1 : 0) + normal(),
  );
  const hessians = Float64Array.from(signal, () => 0.1 + uniform());
  const codes = Int32Array.from(signal, (value) =>
    Math.max(0, Math.min(outputs - 1, Math.floor((value * outputs) / 3))),
  );
  return {
    cells,
    x: { data: Float64Array.from(cells.flat()), rows, columns: 5 },
    binning: { edges, categorical: Uint8Array.of(0, 0, 1, 0, 0) },
    bins: lists.map((list, column) => cells.map((row) => binOf(row[column], list, column === 2))),
    job: {
      key: seed,
      hessians,
      ...(outputs > 1 ? { gradients: hessians, codes } : { gradients: Float64Array.from(signal) }),
    },
  };
}

const plain = { outputs: 1, tries: 5, minLeafRows: 1, minLeafHessian: 0, l2: 0, smoothing: 0 };
const growOn = (backend, { x, binning }, growth, jobs) => withBins(backend, x, binning, (grow) => grow(growth, jobs));

test.each(backends)('$simd sorts columns as the engine does, with NaN last', (backend) => {
  const { normal } = drawsFrom(1);
  const column = [Number.NaN, 0, -1e150, 5e-324, -5e-324, 1e150, 3, 3, ...range(700).map(() => 1e12 + normal())];
  const x = { data: Float64Array.from(column.flatMap((cell) => [cell, 1 - cell])), rows: column.length, columns: 2 };
  const sorted = [column, column.map((cell) => 1 - cell)].flatMap((cells) => [...Float64Array.from(cells).sort()]);
  for (const first of [0, 1]) {
    const room = new Float64Array((2 - first) * x.rows);
    sortColumns(backend, x, Int32Array.from(column.keys()).reverse(), first, room);
    expect([...room]).toEqual(sorted.slice(first * x.rows));
  }
});

describe.each([
  ['leaf by leaf', 1400, { ...plain, maxLeaves: 9, minLeafRows: 20 }],
  ['to a depth, with penalties', 1100, { ...plain, maxDepth: 3, l2: 5, minLeafHessian: 30 }],
  ['in full', 60, plain],
  ['for three classes', 500, { ...plain, outputs: 3, maxDepth: 3 }],
  ['for many classes', 700, { ...plain, outputs: 20, maxDepth: 4 }],
  ['for many classes of few rows', 60, { ...plain, outputs: 17, maxDepth: 4, minLeafRows: 3 }],
])('a tree grown %s', (_, rows, growth) => {
  const given = problem(rows, growth.outputs, rows);
  const { bins, job } = given;
  const [grown, ...others] = backends.map((backend) => growOn(backend, given, growth, [job])[0]);

  test('is the same on every backend', () => {
    for (const other of others) expect(other).toEqual(grown);
  });

  test('makes the best split of each node, and reports its gain and its rows', () => {
    const members = [range(rows)];
    // Ordering the categories finds their best subset only for one output, and without limits on a side.
    const exhaustive = growth.outputs === 1 && growth.minLeafRows === 1 && growth.l2 === 0;
    const columns = exhaustive ? [0, 1, 2, 3, 4] : [0, 1, 3, 4];
    const best = (node) => Math.max(...columns.map((at) => bestGain(members[node], bins[at], at === 2, job, growth)));
    const depthOf = (node) => (node === 0 ? 0 : 1 + depthOf(grown.splits[((node - 1) >> 1) * SPLIT_WORDS]));
    const open = new Map([[0, best(0)]]);
    for (const [split, gain] of grown.gains.entries()) {
      const [node, column, ...bits] = grown.splits.subarray(split * SPLIT_WORDS, (split + 1) * SPLIT_WORDS);
      const goesRight = (row) => (bits[bins[column][row] >> 5] >> bins[column][row]) & 1;
      expect(gain).toBeCloseTo(gainOf(members[node], goesRight, job, growth), 6);
      expect(gain + 1e-6).toBeGreaterThan('maxLeaves' in growth ? Math.max(...open.values()) : open.get(node));
      members.push(
        members[node].filter((row) => !goesRight(row)),
        members[node].filter(goesRight),
      );
      open.delete(node);
      for (const child of [2 * split + 1, 2 * split + 2]) open.set(child, best(child));
    }
    for (const leaf of open.keys())
      expect(range(rows).filter((row) => grown.leaves[row] === leaf)).toEqual(members[leaf]);
    if ('maxLeaves' in growth) expect(open.size).toBe(growth.maxLeaves);
    else for (const [leaf, gain] of open) expect(depthOf(leaf) === growth.maxDepth || gain < 1e-9).toBe(true);
  });

  test.each(backends)('sends raw rows to the same leaves on $simd', (backend) => {
    const tree = treeOf(grown, given.binning, Float64Array.from(range(countNodes(grown))));
    const sums = new Float64Array(rows);
    addLeaves(backend, packTrees(new Array(16).fill(tree), 1, 1), given.x, sums);
    expect([...sums].map((sum) => sum / 16)).toEqual([...grown.leaves]);
    expect(given.cells.map((cells) => leafOf(tree, cells, 1)[0])).toEqual([...grown.leaves]);
  });
});

test('trees on some of the rows, with few columns a split, are the same alone, together and on every backend', () => {
  const given = problem(9000, 1, 5);
  const jobs = [2, 3, 5].map((step) => {
    const rows = Int32Array.from(range(9000).filter((row) => row % step > 0));
    const pick = (values) => Float64Array.from(rows, (row) => values[row]);
    return { key: -step, rows, gradients: pick(given.job.gradients), hessians: pick(given.job.hessians) };
  });
  for (const tries of [1, 2]) {
    const growth = { ...plain, tries, minLeafRows: 40, smoothing: 10 };
    const alone = jobs.map((job) => growOn(backends.at(-1), given, growth, [job])[0]);
    for (const backend of backends) expect(growOn(backend, given, growth, jobs)).toEqual(alone);
  }
});

test.each(backends)('$simd descends trees of any size, with sets of any size, as the plain walk does', (backend) => {
  const { uniform } = drawsFrom(7);
  const below = (end) => Math.floor(uniform() * end);
  const ends = [9, 70, 2000];
  const trees = range(60).map((index) => {
    const open = [0];
    const nodes = range([0, 1, 12, 90][index % 4]).map(
      (split) => open.splice(below(open.length), 1, 2 * split + 1, 2 * split + 2)[0],
    );
    const columns = nodes.map(() => below(index < 30 ? 1 : 3));
    const cuts = columns.map((column) =>
      column === 0 ? below(9) : range(ends[column] - 9).filter(() => uniform() < 0.4),
    );
    return {
      nodes,
      columns,
      cuts,
      missing: nodes.map(() => below(2)),
      leaves: Float64Array.from(open, () => below(1000)),
    };
  });
  const cells = range(300).map(() => ends.map((end) => (uniform() < 0.1 ? Number.NaN : below(end))));
  const sums = new Float64Array(900);
  addLeaves(backend, packTrees(trees, 3, 1), { data: Float64Array.from(cells.flat()), rows: 300, columns: 3 }, sums);
  const sumOf = (row, output) =>
    trees.reduce((sum, tree, at) => sum + (at % 3 === output ? leafOf(tree, row, 1)[0] : 0), 0);
  expect([...sums]).toEqual(cells.flatMap((row) => range(3).map((output) => sumOf(row, output))));
  const forest = packTrees(trees, 3, 1);
  for (let row = 0; row < 300; row += 2) {
    const few = new Float64Array(6);
    addLeaves(backend, forest, { data: Float64Array.from(cells.slice(row, row + 2).flat()), rows: 2, columns: 3 }, few);
    expect(few).toEqual(sums.subarray(3 * row, 3 * row + 6));
  }
});

describe.each([
  [1, 1],
  [3, 1],
  [3, 3],
])('with %i sums and %i in a leaf', (outputs, width) => {
  const { uniform } = drawsFrom(outputs + width);
  const below = (end) => Math.floor(uniform() * end);
  // Column 1 has all the cuts that a byte can tell apart, and column 2 all the categories.
  let turn = 0;
  const cutIn = [
    () => [-0, 0, 2.5, Number.MAX_VALUE][below(4)],
    () => turn++ % 255,
    () => range(255).flatMap((code) => (uniform() < 0.5 ? [3 * code] : [])),
  ];
  const trees = range(24).map((index) => {
    const open = [0];
    const nodes = range([0, 1, 30, 127, 128, 400][index % 6]).map(
      (split) => open.splice(below(open.length), 1, 2 * split + 1, 2 * split + 2)[0],
    );
    const columns = nodes.map(() => below(index < 18 ? 2 : 3));
    const leaves = Float64Array.from(range(open.length * width), () => (uniform() < 0.5 ? 0 : uniform()));
    return { nodes, columns, cuts: columns.map((at) => cutIn[at]()), missing: nodes.map(() => below(2)), leaves };
  });
  const forest = packTrees(trees, outputs, width);
  const cells = range(2501).map(() =>
    [below(5) - 1, below(520) / 2 - 2, below(800)].map((cell) => (uniform() < 0.1 ? Number.NaN : cell)),
  );
  const matrix = (rows) => ({ data: Float64Array.from(cells.slice(0, rows).flat()), rows, columns: 3 });
  const expected = new Float64Array(cells.length * outputs).fill(0.1);
  for (const [row, own] of cells.entries()) {
    for (const [at, tree] of trees.entries()) {
      for (const [slot, value] of leafOf(tree, own, width).entries())
        expected[row * outputs + ((at * width) % outputs) + slot] += value;
    }
  }

  test.each(backends)('$simd gives the bytes of the plain walk, by ranks and by cells', (backend) => {
    for (const [add, rows] of [1, 67, 2501].flatMap((rows) => [addRankedLeaves, addLeaves].map((add) => [add, rows]))) {
      const sums = new Float64Array(rows * outputs).fill(0.1);
      add(backend, forest, matrix(rows), sums);
      expect(sums).toEqual(expected.subarray(0, sums.length));
    }
  });

  test('packed trees unpack to what they were', () => {
    expect(unpackTrees(forest)).toEqual(trees.map((tree) => ({ ...tree, leaves: [...tree.leaves] })));
  });
});

test.each(backends)('$simd scores a column with more cuts than a byte can rank', (backend) => {
  const stump = (cut) => ({ nodes: [0], columns: [0], cuts: [cut], missing: [0], leaves: Float64Array.of(0, 1) });
  const sums = new Float64Array(257);
  const x = { data: Float64Array.from(range(257)), rows: 257, columns: 1 };
  addLeaves(backend, packTrees(range(256).map(stump), 1, 1), x, sums);
  expect(sums).toEqual(x.data);
});

test.each(backends)('$simd sorts cells that differ only in their last bits', (backend) => {
  const { uniform } = drawsFrom(3);
  const data = Float64Array.from(
    range(3000),
    (at) => [1e15, -7, Math.floor(200 * uniform())][at % 3] * (1 + uniform() / 1e9),
  );
  const sorted = new Float64Array(3000);
  sortColumns(backend, { data, rows: 3000, columns: 1 }, Int32Array.from(range(3000)), 0, sorted);
  expect(sorted).toEqual(data.slice().sort());
});

describe.skipIf(!addon)('the binding refuses', () => {
  const machine = backends.at(-1);
  const [ints, doubles, bytes] = [Int32Array, Float64Array, Uint8Array].map((Type) => (items) => new Type(items));
  const calls = {
    sortColumns: () => ({ columns: 1, cells: doubles([2, 1]), sample: ints([0, 1]), first: 0, sorted: doubles(2) }),
    binRows: () => ({ columns: 1, cells: doubles([2, 1]), edges: doubles(256), categorical: bytes(1), bins: bytes(8) }),
    growTrees: () => ({
      ...{ outputs: 2, bestFirst: 0, maxDepth: 3, tries: 1, minLeafRows: 1, minLeafHessian: 0, l2: 0, smoothing: 0 },
      ...{ bins: bytes([0, 0, 0, 0, 1, 0, 0, 0]), categorical: bytes(1), made: ints(1), key: 0, rows: ints([0, 1]) },
      ...{ gradients: doubles([1, 1]), hessians: doubles([1, 1]), codes: ints([0, 1]) },
      ...{ leaves: ints(2), splits: ints(10), gains: doubles(1) },
    }),
    addLeaves: () => ({
      ...{
        columns: 1,
        cells: doubles([2, 1]),
        width: 1,
        outputs: 1,
        roots: ints([0]),
        links: ints([2, 1, 1, -1, 1, -2]),
      },
      ...{ cuts: doubles(3), sets: ints([1, 2]), values: doubles(2), slots: ints(0), sums: doubles(2) },
    }),
  };
  calls.addLeavesByRow = () => ({ ...calls.addLeaves(), cells: doubles([2, 0]) });
  calls.addRankedLeaves = () => ({
    ...calls.addLeaves(),
    ...{ blockRows: 64, scales: ints([0, 1, 0, 2]), marks: doubles([2, Infinity]) },
    ...{ tests: ints([0, -1, 0, 0, 0, 0]), sides: ints(8) },
  });
  const wide = { width: 2, outputs: 2, slots: ints([0, 1]), sums: doubles(4) };
  const call = (name, changes) =>
    addon[name](...(name === 'addLeavesByRow' ? [] : [machine]), ...Object.values({ ...calls[name](), ...changes }));

  test.each(Object.keys(calls))('any argument of %s that has the wrong type or length', (name) => {
    call(name, {});
    for (const [key, value] of Object.entries(calls[name]())) {
      for (const wrong of ['1', undefined, -1, new Int16Array(2)])
        expect(() => call(name, { [key]: wrong }), key).toThrow();
      if (typeof value !== 'number' && key !== 'roots' && key !== 'slots')
        expect(() => call(name, { [key]: key === 'sample' ? ints(3) : value.slice(1) }), key).toThrow();
    }
  });

  test.each([
    ['sortColumns', { sample: ints([0, 2]) }],
    ['sortColumns', { sample: ints([-1, 0]) }],
    ['sortColumns', { first: 1 }],
    ['sortColumns', { sorted: doubles(4) }],
    ['growTrees', { rows: ints([0, 2]) }],
    ['growTrees', { codes: ints([0, 2]) }],
    ['growTrees', { codes: null }],
    ['growTrees', { made: ints(2) }],
    ['growTrees', { gradients: doubles([1, Number.NaN]) }],
    ['growTrees', { hessians: doubles([1, Infinity]) }],
    ['addLeaves', { roots: ints([3]) }],
    ['addLeaves', { links: ints([0, 0, 0, -1, 0, -2]) }],
    ['addLeaves', { links: ints([0, 2, 0, -1, 0, -2]) }],
    ['addLeaves', { links: ints([4, 1, 0, -1, 0, -2]) }],
    ['addLeaves', { links: ints([0, 1, 0, -1, 0, -3]) }],
    ['addLeaves', { cuts: doubles([Number.NaN, 0, 0]) }],
    ['addLeaves', { sets: ints([-2, 2]) }],
    ['addLeaves', { width: 2 }],
    ['addLeaves', { ...wide, slots: ints([0, 2]) }],
    ['addLeaves', { ...wide, slots: ints([-1, 0]) }],
    ['addLeaves', { ...wide, slots: ints(1) }],
    ['addLeaves', { ...wide, links: ints([2, 1, -4, -1, 1, -2]) }],
    ['addLeaves', { ...wide, links: ints([2, 1, 1, -1, 2, -2]) }],
    ['addRankedLeaves', { roots: ints([0, 2]) }],
    ['addRankedLeaves', { roots: ints([0, 0]) }],
    ['addRankedLeaves', { blockRows: 2 ** 16 + 1 }],
    ['addRankedLeaves', { scales: ints([1, 1, 0, 2]) }],
    ['addRankedLeaves', { scales: ints([0, 1, -1, 2]) }],
    ['addRankedLeaves', { scales: ints([0, 1, 1, 2]) }],
    ['addRankedLeaves', { scales: ints([0, 1, 2, 0]) }],
    ['addRankedLeaves', { tests: ints([2, 0, 0, 0, 0, 0]) }],
    ['addRankedLeaves', { tests: ints([-1, 0, 0, 0, 0, 0]) }],
    ['addRankedLeaves', { tests: ints([0, -2, 0, 0, 0, 0]) }],
  ])('%s with %o', (name, changes) => {
    expect(() => call(name, changes)).toThrow();
    if (name !== 'addLeaves') return;
    expect(() => call('addLeavesByRow', changes)).toThrow();
    expect(() => call('addRankedLeaves', changes)).toThrow();
  });

  test('none of the leaves with several values that those cases start from', () => {
    const sums = doubles(4);
    call('addLeaves', { ...wide, values: doubles([5, 7]), sums });
    expect([...sums]).toEqual([0, 7, 5, 0]);
  });
});
