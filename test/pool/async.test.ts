/** The synchronous call is the oracle: the tests of each method hold that one to something independent. */
import { deepStrictEqual } from 'node:assert';
import { tableFromJSON } from 'apache-arrow';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parseCsv } from '../../src/data/text/csv.js';
import * as cw from '../../src/index.js';
import { learners } from '../../src/registry/learners.js';
import { samplers } from '../../src/registry/samplers.js';
import { backendNames } from '../support/backends.js';
import { matrixOf, toArrays } from '../support/shapes.js';

// Three workers, whatever the machine, so that loops are spread unevenly.
beforeAll(() => cw.configurePool({ threads: 3 }));
afterAll(() => cw.configurePool());

function inputs(rows) {
  const matrix = matrixOf('gaussian', rows, 4);
  const arrays = toArrays(matrix);
  const y = arrays.map(([a, b]) => (a + b / 2 > 1.2 ? 'rare' : 'common'));
  const records = arrays.map(([a, b, c], row) => ({
    id: `row ${row}`,
    a,
    ...(row % 50 !== 7 && { b }),
    c: row % 31 === 0 ? null : Math.round(10 * c),
    big: BigInt(row % 9),
    plan: ['free', 'pro', 'team'][row % 3],
    day: new Date(2020, 0, 1 + row),
    hook: () => row,
    y: y[row],
  }));
  return { matrix, arrays, y, records, table: { x: records, y: 'y', ignore: ['id', 'hook', 'day'] } };
}

// Long enough for every list to be packed, and for several steps of each loop.
const large = inputs(12_000);
const small = inputs(300);
const run = { seed: 7 };

const refusalOf = (call) => {
  try {
    call();
  } catch ({ code, message }) {
    return { name: 'CounterweightError', code, message };
  }
  throw new Error('it was accepted');
};

describe('resampleAsync equals resample', () => {
  const { matrix, arrays, y, records, table } = large;
  const float32 = { ...matrix, data: Float32Array.from(matrix.data) };
  const forms = {
    'a Matrix with weights and groups': {
      x: matrix,
      y,
      weights: y.map((_, at) => at % 3),
      groups: records.map(({ id }) => id),
    },
    'a float32 Matrix with roles': { x: float32, y: Uint8Array.from(y, (label) => +(label === 'rare')), ignore: [1] },
    arrays: { x: arrays, y },
    'arrays with gaps': { x: arrays.map((row, at) => (at % 7 ? row : [null, undefined, ...row.slice(2)])), y },
    'typed rows': { x: arrays.map((row) => Float32Array.from(row)), y },
    'mixed arrays': { x: records.map(({ id, a, plan, big }) => [id, a, plan, big]), y, ignore: [0] },
    records: table,
    'records with a __proto__ key': {
      x: small.arrays.map(([a, b]) => JSON.parse(`{"__proto__":${a},"b":${b}}`)),
      y: small.y,
    },
  };
  test.each(Object.keys(forms))('on %s', async (form) => {
    deepStrictEqual(await cw.smote().resampleAsync(forms[form], run), cw.smote().resample(forms[form], run));
  });

  test('on an Arrow table', async () => {
    const data = { x: tableFromJSON(small.records.map(({ a, plan, y }) => ({ a, plan, y }))), y: 'y' };
    const plain = ({ x, ...rest }) => ({ ...rest, x: x.toArray().map((row) => row.toJSON()) });
    expect(plain(await cw.smote().resampleAsync(data, run))).toEqual(plain(cw.smote().resample(data, run)));
  });

  test("on a file's table", async () => {
    const lines = small.records.map(({ id, a, plan, y }) => [id, a.toFixed(2).replace('.', ','), plan, y].join(';'));
    const data = { x: parseCsv(['id;a;plan;y', ...lines].join('\r\n')), y: 'y', ignore: ['id'] };
    const text = (await cw.smote().resampleAsync(data, run)).x.toCsv();
    expect(text).toBe(cw.smote().resample(data, run).x.toCsv());
    expect(text.split('\r\n').slice(0, lines.length + 1)).toEqual(['id;a;plan;y', ...lines]);
  });

  test.each(backendNames)('for every sampler, on %s', async (backend) => {
    const chained = cw.chain(cw.smote({ target: { counts: new Map([['rare', 99]]) } }), cw.tomekLinks());
    for (const sampler of [...Object.values(samplers).map((make) => make()), chained]) {
      const how = { seed: 7, backend };
      deepStrictEqual(await sampler.resampleAsync(small.table, how), sampler.resample(small.table, how));
    }
  });

  test('for labels that are numbers or sets', async () => {
    const numbers = { ...small.table, y: 'a' };
    deepStrictEqual(await cw.smoter().resampleAsync(numbers, run), cw.smoter().resample(numbers, run));
    const sets = { x: arrays, y: y.map((label, at) => (at % 40 ? [label] : [label, 'odd'])) };
    deepStrictEqual(await cw.mlsmote().resampleAsync(sets, run), cw.mlsmote().resample(sets, run));
  });

  test("and leaves the caller's arrays whole", async () => {
    const data = matrix.data.slice();
    await cw.smote().resampleAsync({ x: { ...matrix, data }, y });
    deepStrictEqual(data, matrix.data);
  });

  test.each([
    ['ragged rows', { x: [...arrays, [1]], y: [...y, 'rare'] }],
    ['an infinite cell', { x: [[1], [Infinity]], y: [0, 1] }],
    ['numbers as strings', { x: [{ a: '1' }, { a: '2' }], y: [0, 1] }],
    ['a row among records', { x: [{ a: 1 }, [2]], y: [0, 1] }],
    ['an object in a cell', { x: [{ a: 1 }, { a: {} }], y: [0, 1] }],
    ['an absent label', { x: [{ a: 1, y: 0 }, { a: 2 }], y: 'y' }],
    ['a misspelled column', { ...small.table, y: 'Y' }],
    ['a misspelled field', { x: small.arrays, y: small.y, weight: [] }],
    ['too few labels', { x: matrix, y: [0, 1] }],
    ['no rows', { x: [], y: [] }],
    ['no data', undefined],
    ['bare rows', arrays],
  ])('in refusing %s', async (_, data) => {
    await expect(cw.smote().resampleAsync(data)).rejects.toMatchObject(refusalOf(() => cw.smote().resample(data)));
  });
});

describe('fitAsync gives the model that fit gives', () => {
  const same = async (learner, data, how) => {
    const [model, expected] = [await learner.fitAsync(data, how), learner.fit(data, how)];
    deepStrictEqual(JSON.stringify(model), JSON.stringify(expected));
    deepStrictEqual(model.predict(small.arrays), expected.predict(small.arrays));
  };
  const data = { x: small.arrays, y: small.y };

  test.each(backendNames)('for every learner, on %s', async (backend) => {
    for (const make of Object.values(learners)) {
      const sizes = ['trees', 'rounds', 'members'].filter((name) => name in make.definition.options);
      await same(make(Object.fromEntries(sizes.map((name) => [name, 5]))), data, { seed: 7, backend });
    }
  });

  test('for ensembles inside other steps, which come to many loops', async () => {
    const bagging = cw.balancedBagging({ members: 4, learner: cw.randomForest({ trees: 3 }), outOfBag: true });
    await same(bagging, data, { seed: 7, backend: 'wasm' });
    const tuned = cw.pipeline(
      cw.smote(),
      cw.reweight(),
      cw.easyEnsemble({ members: 3, learner: cw.decisionTree() }),
      cw.tuneThreshold(),
    );
    await same(tuned, data, run);
  });

  test("with the members' notes", async () => {
    const learner = cw.balancedBagging({
      members: 4,
      learner: cw.pipeline(cw.smote({ k: 200 }), cw.decisionTree()),
      ratio: 0.5,
    });
    expect(learner.fit(data, run).report.notes).not.toEqual([]);
    await same(learner, data, run);
    await expect(learner.fitAsync(data, { strict: true })).rejects.toMatchObject({ code: 'STRICT' });
  });

  test('with cost vectors, on an Arrow table too', async () => {
    const costs = { vectors: small.y.map((label, row) => (label === 'rare' ? [1 + (row % 9), 0] : [0, 1])) };
    const learner = cw.balancedBagging({ members: 3 });
    for (const x of [small.arrays, tableFromJSON(small.arrays.map(([a, b]) => ({ a, b })))]) {
      const data = { x, y: small.y, costs };
      expect((await learner.fitAsync(data, run)).toJSON()).toEqual(learner.fit(data, run).toJSON());
    }
  });

  test('with the notes of a sampler that the workers ran only once', async () => {
    const data = { x: small.arrays, y: small.y.map((_, row) => row < 4) };
    const learner = cw.pipeline(cw.smote(), cw.balancedBagging({ members: 3 }));
    const saved = learner.fit(data, run).toJSON();
    expect(saved.report.notes).not.toEqual([]);
    expect((await learner.fitAsync(data, run)).toJSON()).toEqual(saved);
  });

  test('and tells those who type fit(x, y) what to type', async () => {
    const learner = cw.decisionTree();
    for (const [x, y] of [
      [small.arrays, small.y],
      [small.matrix, new Int32Array(300)],
      [small.records, 'y'],
    ]) {
      expect(() => learner.fit(x, y)).toThrow('fit({ x, y })');
      await expect(learner.fitAsync(x, y)).rejects.toThrow('fitAsync({ x, y })');
    }
  });

  test.each([
    { y: Symbol('y') },
    { y: small.y.with(5, Symbol('y')) },
    { weights: Symbol('w') },
    { ignore: [Symbol('id')] },
  ])('and refuses a symbol as fit does: %#', async (changes) => {
    const data = { x: small.arrays, y: small.y, ...changes };
    const { code } = refusalOf(() => cw.decisionTree().fit(data));
    await expect(cw.decisionTree().fitAsync(data)).rejects.toMatchObject({ name: 'CounterweightError', code });
  });

  test('and refuses a learner that is code', async () => {
    const own = cw.easyEnsemble({ learner: cw.customLearner({ fit() {} }) });
    await expect(own.fitAsync(data)).rejects.toThrow(/^easyEnsemble: .*sent to a worker/);
    await expect(cw.compareAsync(data, { learner: own })).rejects.toThrow(/^compare: .*sent to a worker/);
  });
});

test('nearestNeighborsAsync equals nearestNeighbors', async () => {
  const records = small.records.map(({ a, plan }) => ({ a, plan }));
  for (const [x, options] of [
    [large.matrix, undefined],
    [large.arrays, { k: 2, queries: small.matrix, metric: 'cosine' }],
    [records, { queries: tableFromJSON(records.slice(0, 9)) }],
  ]) {
    deepStrictEqual(await cw.nearestNeighborsAsync(x, options), cw.nearestNeighbors(x, options));
  }
});

describe('evaluation', () => {
  const learner = cw.pipeline(cw.smote(), cw.decisionTree());

  test.each([
    ['stratified', inputs(1200).table, { folds: 4, repeats: 2 }],
    ['timed by a column', small.table, { time: 'day' }],
    ['timed by an array', { x: small.matrix, y: small.y }, { time: small.records.map(({ day }) => day), threads: 1 }],
  ])('crossValidateAsync equals crossValidate: %s', async (_, data, options) => {
    const expected = cw.crossValidate(learner, data, options, run);
    deepStrictEqual(await cw.crossValidateAsync(learner, data, options, run), expected);
  });

  test('compareAsync equals compare', async () => {
    const options = { learner: cw.logisticRegression(), remedies: { a: cw.smote(), b: cw.tuneThreshold() }, seed: 7 };
    deepStrictEqual(await cw.compareAsync(small.table, options), cw.compare(small.table, options));
  });

  test('without a seed, every fold uses the one that is reported', async () => {
    const result = await cw.crossValidateAsync(learner, small.table);
    deepStrictEqual(result, cw.crossValidate(learner, small.table, { seed: result.seed }));
  });

  test.each([1, 3])('reports each fold, on %i workers', async (threads) => {
    cw.configurePool({ threads: 3 });
    const seen = [];
    await cw.crossValidateAsync(learner, small.table, { folds: 4, threads, onProgress: (at) => seen.push(at) });
    expect([...new Set(seen.map(({ stage }) => stage))]).toEqual(['queued', 'computing', 'folds', 'done']);
    const folds = seen.filter(({ stage }) => stage === 'folds').map(({ done }) => done);
    expect(folds).toEqual(threads > 1 ? [0, 1, 2, 3, 4] : folds.toSorted());
    expect([folds[0], folds.at(-1)]).toEqual([0, 4]);
    expect(cw.poolInfo().workers).toBe(threads);
  });
});
