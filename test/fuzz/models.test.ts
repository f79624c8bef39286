import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readModel } from '../../src/cli/model-file.js';
import { CounterweightError, loadModel } from '../../src/index.js';
import { backendNames } from '../support/backends.js';
import { workspace } from '../support/command.js';
import { damage, damaged, fuzz, itemAt, oddNumbers, outcomeOf, pick } from '../support/fuzz.js';

/** test/models/file.test.ts sees to it that these hold every kind of predictor. */
const FOLDER = 'test/fixtures/models';
const entries = readdirSync(FOLDER).flatMap((file) => JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8')));

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], []);
const WRONG = [undefined, null, true, '', 'constructor', '__proto__', [], [[]], {}, { constructor: null }];

/** Follows `turns` down from the root to a leaf, and gives the containers on the way with their keys, last first. */
function placesOf(root, turns) {
  const places = [];
  for (let value = root; typeof value === 'object' && value !== null && places.length < turns.length; ) {
    const keys = Object.keys(value);
    if (keys.length === 0) break;
    const key = itemAt(
      value === root ? [...keys, ...Array(8).fill('predictor'), 'calibration'] : keys,
      turns[places.length],
    );
    places.unshift([value, key]);
    value = value[key];
  }
  return places;
}

function damageOne(saved, { turns, up, kind, choice }) {
  const places = placesOf(saved, turns);
  const [owner, key] = itemAt(places, up);
  const value = owner[key];
  const odd = itemAt(oddNumbers, choice);
  const [otherOwner, otherKey] = itemAt(placesOf(itemAt(entries, choice).model, turns), up);
  const replacements = [
    () => (choice % 50 === 0 ? nested(20_000) : structuredClone(itemAt(WRONG, choice))),
    () => structuredClone(otherOwner[otherKey]),
    ...(typeof value === 'number' ? [() => odd, () => odd, () => value + 1, () => value - 1, () => -value] : []),
    ...(Array.isArray(value)
      ? [() => value.slice(1), () => [...value, ...value], () => value.toReversed(), () => value.map(() => odd)]
      : []),
  ];
  owner[key] = itemAt(replacements, kind)();
}

/** A model that loads must score every row with numbers, and its probabilities must be such. */
function expectSound(model, x) {
  for (const backend of backendNames) {
    const predicted = outcomeOf(() => model.predict(x, { backend }));
    if (predicted instanceof Error) return void expect(predicted.code).toBe('INVALID_DATA');
    if (model.classes.length === 0) expect(predicted.filter(Number.isFinite)).toHaveLength(x.length);
    else {
      expect(predicted.filter((label) => model.classes.includes(label))).toHaveLength(x.length);
      const { data } = model.predictProbabilities(x, { backend });
      expect(data.filter((share) => !(share >= 0 && share <= 1 + 1e-6))).toHaveLength(0);
      expect(data.reduce((sum, share) => sum + share) / x.length).toBeCloseTo(1, 4);
    }
  }
}

const edit = fc.record({
  turns: fc.array(pick, { minLength: 12, maxLength: 12 }),
  up: fc.constantFrom(0, 0, 0, 1, 1, 2),
  kind: pick,
  choice: pick,
});

test('a saved model with damaged parts is refused, or gives sound scores', () => {
  let loaded = 0;
  const property = fc.property(pick, fc.array(edit, { minLength: 1, maxLength: 2 }), (entry, edits) => {
    const { model: original, x } = itemAt(entries, entry);
    const saved = structuredClone(original);
    for (const each of edits) damageOne(saved, each);
    const model = outcomeOf(() => loadModel(saved));
    if (model instanceof Error) return void expect(model.code).toBe('INVALID_MODEL');
    loaded++;
    expectSound(model, x);
  });
  fuzz(1500, property);
  expect(loaded).toBeGreaterThan(100);
});

test("the command's model file, with damaged bytes, is refused or gives sound scores", async () => {
  const { path } = workspace();
  const notes = { label: 'y', missing: ['?'], spelling: { separator: ';', decimal: ',' }, unnamedColumns: 3 };
  const tokens = ['null', '1e999', '-', '9', 'e9', '"', '[', ']', '{', '}', ',', '"__proto__":null,', '\ufeff'];
  const property = fc.asyncProperty(pick, fc.boolean(), damage(tokens), async (entry, gzipped, edits) => {
    const { model, x } = itemAt(entries, entry);
    const bytes = Buffer.from(JSON.stringify({ ...model, ...notes }));
    const name = path(gzipped ? 'model.json.gz' : 'model.json');
    writeFileSync(name, damaged(gzipped ? gzipSync(bytes) : bytes, edits));
    const read = await readModel(name).catch((error) => error);
    if (!(read instanceof Error)) return expectSound(read.model, x);
    expect(read).toBeInstanceOf(CounterweightError);
    expect(read.cause).not.toBeInstanceOf(TypeError);
  });
  await fuzz(150, property);
});
