import type { Dialect } from './dialect.js';

export type FormatName = 'csv' | 'jsonl' | 'parquet' | 'arrow';

/** A row as its file holds it: a line of delimited text, or the values that another format gives. */
export type Row = string | readonly unknown[];

/** Text is read this much at a time. What is made of so little dies young, where collecting it is cheap. */
export const PIECE = 2 ** 16;

/** Consecutive rows of a file. */
export interface Batch {
  readonly rows: readonly Row[];
  /** The cells of those rows that have been split already. */
  readonly cells?: readonly (readonly string[] | undefined)[];
  /** Where a row is, for a message: "line 12". */
  place(index: number): string;
}

/** What the rows of a file have in common, in any format. */
export interface Sheet {
  readonly format: FormatName;
  readonly names: readonly string[];
  /** Only delimited text has one. */
  readonly dialect?: Dialect;
  /** The types that a Parquet or Arrow file declares, in that format's own terms. */
  readonly types?: readonly unknown[];
  cellsOf(row: Row): readonly unknown[];
}

export const isHeaderless = ({ dialect }: Sheet) => dialect !== undefined && dialect.header === undefined;

export function repeatedName(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

/** A copy that shares no memory with the large piece of text that `value` was cut from, and so lets that go. */
export function detach<Value>(value: Value): Value {
  return typeof value === 'string' ? (` ${value}`.slice(1) as Value) : value;
}

const hasToJson = (value: object): value is { toJSON(): unknown } =>
  typeof (value as { toJSON?: unknown }).toJSON === 'function';

/** JSON in which a bigint keeps its digits. */
export function toJson(value: unknown): string {
  if (typeof value === 'bigint' || Number.isFinite(value)) return `${value}`;
  if (typeof value !== 'object' || value === null || hasToJson(value)) return JSON.stringify(value) ?? 'null';
  if (Symbol.iterator in value) return `[${Array.from(value as unknown[], toJson)}]`;
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`)}}`;
}

/** Any cell as text. A date is in ISO form, and a list or an object is JSON. */
export function textOf(cell: unknown): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return '';
  if (typeof cell !== 'object') return String(cell);
  const plain = hasToJson(cell) ? cell.toJSON() : cell;
  return typeof plain === 'string' ? plain : toJson(plain);
}
