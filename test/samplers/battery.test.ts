/** The rules that every sampler follows, checked on each one in the registry. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/backend/run.js';
import { readDataset, subsetDataset } from '../../src/data/dataset.js';
import { chain, samplerFromJSON } from '../../src/index.js';
import { samplers } from '../../src/registry/samplers.js';
import { applySampler } from '../../src/samplers/sampler.js';
import { everywhere } from '../support/backends.js';
import { overlapping } from '../support/labeled.js';
import { range, sizes } from '../support/resampled.js';
import { drawsFrom } from '../support/shapes.js';

const { smote, randomOversample, randomUndersample, clusterCentroids, editedNeighbors } = samplers;

/** Each sampler as it comes, and with every other value of each option that is a choice. */
const variants = [
  ...Object.values(samplers).flatMap((create) => [
    create(),
    ...Object.entries(create.definition.options)
      .filter(([name]) => name !== 'scale' && name !== 'categoryDistance')
      .flatMap(([name, { choices = [], default: usual }]) =>
        choices.filter((value) => value !== String(usual)).map((value) => create({ [name]: Number(value) || value })),
      ),
  ]),
  randomOversample({ jitter: 0.5 }),
  randomOversample({ clusters: 3 }),
  randomUndersample({ clusters: 3 }),
  randomUndersample({ replacement: true }),
  chain(smote({ target: { ratio: 0.6 } }), editedNeighbors(), smote()),
  chain(clusterCentroids({ target: { ratio: 0.5 } }), randomOversample()),
];

const title = ({ method, options }) =>
  method === 'chain' ? `chain of ${options.steps.map((step) => step.method)}` : `${method} ${JSON.stringify(options)}`;

/** Methods that say that their rows may leave the range of their class. */
const extrapolates = ({ method, options }) =>
  ['geometricSmote', 'svmSmote'].includes(method) ||
  options.jitter > 0 ||
  options.topology === 'curve' ||
  options.kind === 2;

/** Records with every kind of column. `coarse` numbers repeat, so that distances tie. */
function tableOf({ classSizes, seed, gaps, coarse }) {
  const { x, y } = overlapping(classSizes, 3, seed);
  const { uniform } = drawsFrom(seed + 1);
  const sometimes = (cell) => (uniform() < gaps ? null : cell);
  const records = x.map(([a, b, c], row) => ({
    id: `row ${row}`,
    real: sometimes(coarse ? Math.round(a) + 0.5 : a),
    whole: sometimes(Math.round(coarse ? b / 2 : 3 * b) + 0),
    constant: 0.1,
    color: sometimes(`color ${Math.round(c)}`),
    flag: a > 1,
    label: `class ${y[row]}`,
  }));
  const weights = Float32Array.from(y, (_, row) => row + 0.5);
  return { x: records, y: 'label', ignore: ['id'], weights, groups: y.map((_, row) => `group ${row % 7}`) };
}

const tables = fc.record({
  classSizes: fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 40 })), {
    minLength: 2,
    maxLength: 4,
  }),
  seed: fc.integer({ min: 1, max: 1e6 }),
  gaps: fc.constantFrom(0, 0.15, 0.9),
  coarse: fc.boolean(),
});

const usual = { classSizes: [60, 25, 12], seed: 1, gaps: 0.1, coarse: false };

function expectNewRow(sampler, input, made, { seed, neighbor, step }) {
  const own = input.filter(({ label }) => label === made.label);
  expect([made.id, made.constant]).toEqual([null, 0.1]);
  expect(made.whole === null || Number.isInteger(made.whole)).toBe(true);
  for (const key of ['color', 'flag']) expect(own.some((row) => row[key] === made[key])).toBe(true);
  for (const key of ['real', 'whole', 'color']) {
    if (seed[key] === null || neighbor?.[key] === null) expect(made[key]).toBe(seed[key]);
    else expect(made[key]).not.toBe(null);
  }
  for (const key of ['real', 'whole'].filter((key) => made[key] !== null && neighbor?.[key] !== null)) {
    expect(Number.isFinite(made[key])).toBe(true);
    if (neighbor) {
      const error = Math.abs(made[key] - (seed[key] + step * (neighbor[key] - seed[key])));
      expect(error).toBeLessThanOrEqual(key === 'whole' ? 0.5 : 1e-12);
    }
    if (extrapolates(sampler)) continue;
    const cells = own.map((row) => row[key]).filter((cell) => cell !== null);
    const isInside = made[key] >= Math.min(...cells) - 1e-12 && made[key] <= Math.max(...cells) + 1e-12;
    expect(isInside, 'a new row left the range of its class. If that is by design, add it to `extrapolates`').toBe(
      true,
    );
  }
}

function expectRules(sampler, data, seed) {
  const before = structuredClone(data);
  const { x, y, weights, groups, origin, report } = sampler.resample(data, { seed });
  expect(data).toEqual(before);

  const seeds = Array.from(origin.row, (row) => data.x[row]);
  expect(y).toEqual(seeds.map(({ label }) => label));
  expect(x.map(({ label }) => label)).toEqual(y);
  expect(weights).toEqual(Float32Array.from(origin.row, (row) => data.weights[row]));
  expect(groups).toEqual(Array.from(origin.row, (row) => data.groups[row]));

  let kept = 0;
  while (kept < y.length && x[kept].id !== null && (kept === 0 || origin.row[kept] > origin.row[kept - 1])) kept++;
  expect(y.slice(kept)).toEqual(y.slice(kept).sort());
  for (const [at, made] of x.entries()) {
    const [neighbor, step] = [data.x[origin.neighbor[at]], origin.step[at]];
    if (neighbor === undefined) expect([origin.neighbor[at], step]).toEqual([-1, 0]);
    if (made.id === null) expectNewRow(sampler, data.x, made, { seed: seeds[at], neighbor, step });
    else expect([made, neighbor]).toEqual([seeds[at], undefined]);
  }

  const sizeOf = (rows, label) => rows.filter((row) => row.label === label).length;
  const labels = [...new Set(data.x.map(({ label }) => label))].sort();
  expect(report.classes).toEqual(
    labels.map((label) => ({ label, before: sizeOf(data.x, label), after: sizeOf(x, label) })),
  );
  expect(sizes({ report })).not.toContain(0);
  expect([report.seed, report.missing]).toEqual([
    seed,
    data.x.flatMap(Object.values).filter((cell) => cell === null).length,
  ]);
  if (report.notes.length > 0) expect(() => sampler.resample(data, { seed, strict: true })).toThrow(report.notes[0]);
}

describe.each(variants.map((sampler) => [title(sampler), sampler]))('%s', (_, sampler) => {
  const using = (options) => samplers[sampler.method]({ ...sampler.options, ...options });
  const plain = overlapping([60, 25, 12], 3);

  test('gives plausible rows, in order, that say where they came from', () => {
    const property = fc.property(tables, (shape) => expectRules(sampler, tableOf(shape), shape.seed));
    fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 12) });
  });

  test('gives the same result on every backend, and after a trip through JSON', () => {
    const data = tableOf({ ...usual, coarse: true });
    const copy = samplerFromJSON(JSON.parse(JSON.stringify(sampler)));
    const { x, origin } = sampler.resample(data, { seed: 3 });
    for (const [where, result] of everywhere((run) => copy.resample(data, { ...run, seed: 3 }))) {
      expect(JSON.stringify([result.x, result.origin]), where).toBe(JSON.stringify([x, origin]));
    }
    expect(Object.isFrozen(sampler) && Object.isFrozen(sampler.options)).toBe(true);
  });

  test('gives the same cells in every form of input', () => {
    const { x, y } = sampler.resample(plain, { seed: 3 });
    const matrix = { data: Float64Array.from(plain.x.flat()), rows: 97, columns: 3 };
    const flat = sampler.resample({ x: matrix, y: Uint8Array.from(plain.y) }, { seed: 3 });
    expect([flat.x.data, flat.y]).toEqual([Float64Array.from(x.flat()), Uint8Array.from(y)]);
    const records = sampler.resample({ x: plain.x.map(([a, b, c]) => ({ a, b, c })), y: plain.y }, { seed: 3 });
    expect(records.x.map(Object.values)).toEqual(x);
    expect(applySampler(sampler, readDataset(plain), startRun({ seed: 3 })).features.matrix).toEqual(flat.x);
  });

  test('rounds an integer array as it does a table of integers, and never wraps', () => {
    const rows = plain.x.map((row) => row.map((cell) => Math.min(255, Math.max(0, Math.round(100 + 90 * cell)))));
    const { x } = sampler.resample(
      { x: { data: Uint8Array.from(rows.flat()), rows: 97, columns: 3 }, y: plain.y },
      { seed: 3 },
    );
    const table = sampler.resample({ x: rows.map(([a, b, c]) => ({ a, b, c })), y: plain.y }, { seed: 3 });
    expect(x.data).toEqual(Uint8Array.from(Uint8ClampedArray.from(table.x.flatMap(Object.values))));
  });

  test('answers on identical rows, categories alone, and the largest and smallest numbers', () => {
    const y = range(30).map((row) => Number(row % 4 === 0));
    const columns = [
      () => 7,
      (row) => `level ${row % 5}`,
      (row) => 1e150 * Math.sin(row),
      (row) => 1e-300 * Math.sin(row),
    ];
    for (const cell of columns) {
      const result = sampler.resample({ x: y.map((_, row) => [cell(row), cell(row * row)]), y }, { seed: 3 });
      expect(sizes(result)).not.toContain(0);
      const pastLimit = result.x.flat().filter((made) => typeof made !== 'string' && !(Math.abs(made) <= 1e150));
      expect(pastLimit, 'cells past ±1e150. Those that a sampler returns as `cells` are clamped').toEqual([]);
    }
  });

  test('leaves empty a class that a fold lacks', () => {
    const fold = subsetDataset(readDataset(plain), Int32Array.from(range(97).filter((row) => plain.y[row] !== 1)));
    const { counts } = applySampler(sampler, fold, startRun({ seed: 3 })).labels;
    expect(Array.from(counts, Boolean)).toEqual([true, false, true]);
  });

  test('refuses bad input by name', () => {
    const refusal = (code) => expect.objectContaining({ code, message: expect.stringMatching(`^${sampler.method}: `) });
    expect(() => sampler.resample({ x: [[1], [2, 3]], y: [0, 1] })).toThrow(refusal('INVALID_DATA'));
    expect(() => sampler.resample({ x: [[1], [Infinity]], y: [0, 1] })).toThrow(refusal('INVALID_DATA'));
    expect(() => sampler.resample({ x: [[1], [2]], y: [0.5, 1] })).toThrow(refusal('INVALID_LABELS'));
    expect(() => sampler.resample({ x: [[1], [2]], y: [1, 1] })).toThrow(refusal('INVALID_LABELS'));
    expect(() => sampler.resample(plain, { maxRows: 2 })).toThrow(refusal('TOO_LARGE'));
    expect(() => samplerFromJSON({ ...sampler.toJSON(), options: { random_state: 1 } })).toThrow(
      refusal('INVALID_OPTION'),
    );
  });

  if ('scale' in sampler.options) {
    test.each(['standard', 'robust'])('with %s scaling, ignores the units of a column', (scale) => {
      const stretch = ([a, b, c]) => [a * 1024, b, c / 64];
      const stretched = using({ scale }).resample({ ...plain, x: plain.x.map(stretch) }, { seed: 3 });
      expect(stretched.x).toEqual(using({ scale }).resample(plain, { seed: 3 }).x.map(stretch));
    });
  }

  if ('classes' in sampler.options) {
    test('cleans the classes named, and by default all but a strictly smallest one', () => {
      const shrunk = (options, data) =>
        using(options)
          .resample(data, { seed: 3 })
          .report.classes.map(({ before, after }) => after < before);
      const crowded = overlapping([150, 100, 80], 1);
      expect(shrunk({}, crowded)).toEqual([true, true, false]);
      expect(shrunk({ classes: [1] }, crowded)).toEqual([false, true, false]);
      expect(shrunk({}, overlapping([100, 100], 1))).toEqual([true, true]);
    });
  }

  if ('target' in sampler.options && !['smoteEnn', 'smoteTomek'].includes(sampler.method)) {
    const grows = () => sampler.resample(plain).y.length > plain.y.length;

    test('meets a ratio exactly', () => {
      const growing = grows();
      const property = fc.property(tables, fc.integer({ min: 1, max: 8 }), (shape, eighths) => {
        const [most, least] = [Math.max(...shape.classSizes), Math.min(...shape.classSizes)];
        const expected = shape.classSizes.map((size) =>
          growing
            ? Math.max(size, Math.round((most * eighths) / 8))
            : Math.min(size, Math.round((least * 8) / eighths)),
        );
        expect(sizes(using({ target: { ratio: eighths / 8 } }).resample(tableOf(shape), { seed: 3 }))).toEqual(
          expected,
        );
      });
      fc.assert(property, { seed: 2, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) });
    });

    test('meets counts exactly, and changes nothing where the target holds', () => {
      const size = grows() ? 41 : 7;
      expect(sizes(using({ target: { counts: new Map([[1, size]]) } }).resample(plain))).toEqual([60, size, 12]);
      expect(using({ target: { ratio: 0.2 } }).resample(plain, { strict: true }).x).toEqual(plain.x);
    });
  }
});
