import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CounterweightError, decisionTree, loadModel } from '../../src/index.js';
import { readers } from '../../src/models/readers.js';
import { backendNames } from '../support/backends.js';
import { expectClose } from '../support/close.js';

const FOLDER = 'test/fixtures/models';
const entries = readdirSync(FOLDER).flatMap((file) => JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8')));

test('the permanent files hold the present version, and every kind of predictor', () => {
  const { version } = decisionTree()
    .fit({ x: [[0], [1]], y: [0, 1] })
    .toJSON();
  expect(entries.map(({ model }) => model.version)).toContain(version);
  expect(new Set(entries.map(({ model }) => model.predictor.kind))).toEqual(new Set(Object.keys(readers)));
});

/** The path to each part of a JSON value. Of an array, only the first and last entries count. */
function pathsOf(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const keys = Array.isArray(value) ? new Set(value.length > 0 ? [0, value.length - 1] : []) : Object.keys(value);
  return [path, ...[...keys].flatMap((key) => pathsOf(value[key], [...path, key]))];
}

function replaced(value, [key, ...rest], part) {
  if (key === undefined) return part;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, part) });
}

describe.each(entries)('$name, saved in version $model.version,', ({ model: saved, x, predictions, probabilities }) => {
  test.each(backendNames)('predicts on %s what it did then', (backend) => {
    const model = loadModel(JSON.stringify(saved));
    if (probabilities === undefined) return expectClose(model.predict(x, { backend }), predictions);
    expect(model.predict(x, { backend })).toEqual(predictions);
    expectClose(model.predictProbabilities(x, { backend }).data, probabilities, 1e-9);
  });

  test('is refused, or still gives sound scores, whichever part is damaged', () => {
    const faults = [];
    for (const path of pathsOf(saved)) {
      const mayLack = ['learner', 'report'].includes(path[0]) || ['levels', 'date'].includes(path.at(-1));
      for (const part of [undefined, null, -1, 0.5, 1e9, 'x', [], {}]) {
        try {
          const model = loadModel(replaced(saved, path, part));
          if (part === undefined && !mayLack) faults.push(`${path} may be absent`);
          const scores = probabilities === undefined ? model.predict(x) : model.predictProbabilities(x).data;
          if (!scores.every(Number.isFinite)) faults.push(`${path} = ${part} gives ${scores}`);
        } catch (error) {
          // A renamed column or category loads, and then it is the rows that do not fit.
          const expected =
            error.code === 'INVALID_MODEL' || (['columns', 'width'].includes(path[0]) && error.code === 'INVALID_DATA');
          if (!(error instanceof CounterweightError && expected)) faults.push(`${path} = ${part} throws ${error}`);
        }
      }
    }
    expect(faults).toEqual([]);
  });
});

const { model: saved } = entries[0];
const { model: linear } = entries.find(({ model }) => model.predictor.kind === 'linear');
const nested = (depth) => (depth === 0 ? saved.predictor : { kind: 'average', members: [nested(depth - 1)] });

test.each([
  [{ ...saved, version: 99 }, /loadModel: the model has version 99.*Upgrade counterweight/],
  [JSON.stringify(saved).slice(0, 200), /not JSON, and may have been cut short/],
  [{ trees: [] }, /takes the result of model.toJSON/],
  [Buffer.from(JSON.stringify(saved)), /or its JSON text.*but got a Buffer/],
  [replaced(saved, ['predictor', 'kind'], 'constructor'), /predictor.kind must be one of/],
  [replaced(saved, ['predictor', 'trees', 0, 'nodes', 1], 0), /trees\[0\].nodes splits a node twice/],
  [replaced(saved, ['predictor', 'trees', 0, 'nodes', 1], 3), /nodes\[1\] must be a whole number from 0 to 2/],
  [replaced(saved, ['predictor', 'trees', 0, 'leaves', 0], 2), /do not add up to shares/],
  [replaced(linear, ['predictor', 'weights', 0, 0], 1e308), /weights\[0\] holds a number that is out of range/],
  [{ ...saved, classes: [true, false] }, /classes must be labels of one type, in ascending order/],
  [{ ...saved, predictor: nested(100) }, /nested too deeply/],
])('loadModel names fault %#', (json, message) => expect(() => loadModel(json)).toThrow(message));

test('a model is not changed through what it gave out, or what it was loaded from', () => {
  for (const { model: original, x } of entries) {
    const given = structuredClone(original);
    const model = loadModel(given);
    for (const value of [given, model.toJSON()]) {
      for (const path of pathsOf(value).reverse().slice(0, -1))
        path.slice(0, -1).reduce((part, key) => part[key], value)[path.at(-1)] = 0;
    }
    expect(model.predict(x)).toEqual(loadModel(original).predict(x));
    expect(model.toJSON()).toEqual(loadModel(original).toJSON());
  }
});
