import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { randomOversample, randomUndersample, smote } from '../../src/index.js';

const field = (name, type) => new arrow.Field(name, type, true);

/** Each call builds its own dictionaries, in its own order. */
function batch(first: number, rows: number) {
  const column = (type, cell, gaps = true) =>
    arrow.vectorFromArray(
      Array.from({ length: rows }, (_, at) => (gaps && (first + at) % 7 === 3 ? null : cell(first + at))),
      type,
    );
  return new arrow.Table({
    size: column(new arrow.Float64(), (row) => Math.sin(row)),
    visits: column(new arrow.Int64(), (row) => BigInt((row * row) % 31)),
    age: column(new arrow.Uint8(), (row) => row + 100, false),
    city: column(
      new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8(), 1),
      (row) => ['Oslo', 'Lima', 'Pune', 'Köln', 'Rome'][row % 5],
    ),
    plan: column(new arrow.Utf8(), (row) => ['basic', 'größer'][row % 2]),
    paid: column(new arrow.Bool(), (row) => row % 3 === 0),
    note: column(new arrow.LargeUtf8(), (row) => `row ${row}`),
    seen: column(new arrow.TimestampMillisecond(), (row) => row * 1000),
    tags: column(new arrow.List(field('item', new arrow.Utf8())), (row) => ['x', `${row}`].slice(row % 3)),
    point: column(new arrow.FixedSizeList(2, field('item', new arrow.Int32())), (row) => [row, -row], false),
    owner: column(new arrow.Struct([field('n', new arrow.Int32())]), (row) => ({ n: row }), false),
    nothing: column(new arrow.Null(), () => null),
    left: column(new arrow.Int64(), (row) => BigInt(row % 4 === 1), false),
  });
}

const ignore = ['note', 'seen', 'tags', 'point', 'owner'];
const plain = (table) =>
  JSON.parse(JSON.stringify(table.toArray(), (_, cell) => (typeof cell === 'bigint' ? Number(cell) : cell)));

const tables = {
  'one batch': batch(0, 40),
  'several batches': batch(0, 13).concat(batch(13, 18), batch(31, 9)),
  'a slice': batch(0, 60).slice(11, 51),
  'a file': arrow.tableFromIPC(arrow.tableToIPC(batch(0, 40))),
};

test.each(Object.entries(tables))('%s of Arrow resamples as its records do, and can be saved', (_, x) => {
  const before = plain(x);
  for (const sampler of [smote(), randomOversample(), randomUndersample()]) {
    const result = sampler.resample({ x, y: 'left', ignore }, { seed: 5 });
    const expected = sampler.resample({ x: before, y: 'left', ignore }, { seed: 5 });
    expect(result.x).toBeInstanceOf(arrow.Table);
    expect(result.x.schema.fields.map(String)).toEqual(x.schema.fields.map(String));
    expect(plain(result.x)).toEqual(expected.x);
    expect(plain(arrow.tableFromIPC(arrow.tableToIPC(result.x)))).toEqual(expected.x);
    expect([result.y, result.report]).toEqual([expected.y, expected.report]);
  }
  expect(plain(x)).toEqual(before);
});

test('view columns are copied across batches, and decimals are blended to their last digit', () => {
  const type = new arrow.Decimal(2, 20, 128);
  const cents = (row) => 137 * row * row - 5000;
  const note = (row) => (row % 3 === 0 ? `${row}` : `a note that is too long to be inline, on row ${row}`);
  const part = (first) => {
    const rows = Array.from({ length: 20 }, (_, at) => first + at);
    const words = BigInt64Array.from(rows.flatMap((row) => [BigInt(cents(row)), cents(row) < 0 ? -1n : 0n]));
    return new arrow.Table({
      price: arrow.makeVector(arrow.makeData({ type, length: 20, data: new Uint32Array(words.buffer) })),
      note: arrow.vectorFromArray(rows.map(note), new arrow.Utf8View()),
    });
  };
  const y = Array.from({ length: 40 }, (_, row) => row % 4 === 0);
  const records = y.map((_, row) => ({ price: cents(row) / 100, note: note(row) }));
  const expected = smote().resample({ x: records, y }, { seed: 1 }).x;
  const x = arrow.tableFromIPC(arrow.tableToIPC(smote().resample({ x: part(0).concat(part(20)), y }, { seed: 1 }).x));
  expect([...x.getChild('note')]).toEqual(expected.map(({ note }) => note));
  expect(Array.from(x.getChild('price'), String)).toEqual(expected.map(({ price }) => `${Math.round(100 * price)}`));
});

test('an empty table is refused', () => {
  expect(() => smote().resample({ x: batch(0, 4).slice(0, 0), y: 'left', ignore })).toThrow('x has no rows');
});

test('noise stops at the range of an unsigned column', () => {
  const cells = [0, 0, 0, 0, 0, 0, 0, 0, 1, 9];
  const x = arrow.tableFromArrays({ small: Uint8Array.from(cells), large: BigUint64Array.from(cells, BigInt) });
  const noisy = randomOversample({ jitter: 3, target: { counts: { 1: 200 } } }).resample(
    { x, y: cells.map(Math.sign) },
    { seed: 1 },
  );
  for (const name of ['small', 'large']) {
    const made = Array.from(noisy.x.getChild(name), Number).slice(10);
    expect([Math.min(...made), Math.max(...made) < 100]).toEqual([0, true]);
  }
});

/** Thirty rows, every fourth of them rare, with one column of raw values. */
function resampleInstants(type, rawOf) {
  const rows = Array.from({ length: 30 }, (_, row) => row);
  const data = type.ArrayType.from(rows, (row) => (type.ArrayType === Int32Array ? Number(rawOf(row)) : rawOf(row)));
  const when = arrow.makeVector(arrow.makeData({ type, length: 30, data }));
  const table = new arrow.Table({ when, size: arrow.vectorFromArray(rows.map(Math.sin)) });
  const { x, origin } = smote().resample({ x: table, y: rows.map((row) => row % 4 === 0) }, { seed: 1 });
  return { origin, written: Array.from(x.getChild('when').data[0].values, BigInt) };
}

test.each([
  ['days', new arrow.DateDay(), 1n],
  ['days in milliseconds', new arrow.DateMillisecond(), 86_400_000n],
  ['seconds', new arrow.TimestampSecond(), 1n],
  ['milliseconds', new arrow.TimestampMillisecond('UTC'), 1n],
  ['microseconds', new arrow.TimestampMicrosecond(), 1n],
  ['nanoseconds', new arrow.TimestampNanosecond(), 1n],
])('a blend of instants is rounded to whole %s', (_, type, tick) => {
  const ticks = (row) => 19_000 + 37 * row * row;
  const { origin, written } = resampleInstants(type, (row) => BigInt(ticks(row)) * tick);
  expect(written.length).toBe(44);
  for (let at = 30; at < 44; at++) {
    const [from, to] = [ticks(origin.row[at]), ticks(origin.neighbor[at])];
    expect(written[at] % tick).toBe(0n);
    expect(Math.abs(Number(written[at] / tick) - (from + origin.step[at] * (to - from)))).toBeLessThan(0.501);
  }
});

test('a constant timestamp keeps every nanosecond', () => {
  const instant = 1_700_000_000_123_456_789n;
  expect(resampleInstants(new arrow.TimestampNanosecond(), () => instant).written).toEqual(Array(44).fill(instant));
});
