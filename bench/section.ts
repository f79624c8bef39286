import type { RunOptions } from 'counterweight';
import type { Input, Source } from './inputs.js';

/** Does the untimed set-up, and returns the call to time. */
export type Task = (input: Input & { file?: string }, run: RunOptions) => (() => unknown) | Promise<() => unknown>;

export interface Measurement {
  /** The median. */
  readonly seconds: number;
  /** How far the resident size rose above the idle process's, by the end of the first call. The input counts. */
  readonly peakBytes?: number;
  /** The bytes of the input, and of the typed arrays that the call returned. */
  readonly inputBytes?: number;
  readonly outputBytes?: number;
  /** From a call made by `withWorst`. */
  readonly worst?: Readonly<Record<string, number>>;
}

/** For a call that measures figures of its own. The highest of each over all calls, the first included, is kept. */
export function withWorst(call: () => Promise<Record<string, number>>): () => Promise<void> {
  const worst: Record<string, number> = {};
  const measured = async () => {
    for (const [name, value] of Object.entries(await call())) worst[name] = Math.max(worst[name] ?? 0, value);
  };
  return Object.assign(measured, { worst });
}

/** A function in bench/peers, as `file.function`, and its keyword arguments. */
export interface PythonCall {
  readonly call: string;
  readonly options?: Record<string, unknown>;
}

/** How long to repeat a call: 0.6 s by default, 0.2 s if `brief`, and not at all if only its peak counts. */
export interface Effort {
  readonly brief?: boolean;
  readonly once?: boolean;
}

/** Each measurement runs in a process of its own. It gives nothing if its file, its backend or Python is absent. */
export interface Bench {
  wants(row: string): boolean;
  /** Times one of the section's `tasks`. */
  node(task: string, source: Source, backend?: 'native' | 'wasm', effort?: Effort): Measurement | undefined;
  python(peer: PythonCall, source: Source): Measurement | undefined;
  /** Times a whole process, once. The last line that it prints is its peak memory in bytes. */
  process(program: 'node' | 'python', args: readonly string[]): Measurement | undefined;
}

/** One table of the docs. It is the default export of a file in bench/sections, whose name it takes. */
export interface Section {
  /** The page that holds the table, if not docs/performance.md. */
  readonly page?: string;
  readonly header: readonly string[];
  readonly tasks: Readonly<Record<string, Task>>;
  rows(bench: Bench): Iterable<string[]>;
}

const digits = (value: number, count: number) => String(Number(value.toPrecision(count)));

export function showTime(measured?: Measurement): string {
  if (measured === undefined) return '–';
  const { seconds } = measured;
  if (seconds >= 1) return `${digits(seconds, 3)} s`;
  return seconds >= 1e-4 ? `${digits(seconds * 1e3, 3)} ms` : `${digits(seconds * 1e6, 3)} µs`;
}

/** Rounded down, so that a ratio never appears to meet a target that it misses. */
export function showRatio(ratio: number): string {
  const scale = ratio >= 20 ? 1 : ratio >= 2 ? 10 : 100;
  return `${Math.floor(ratio * scale) / scale}×`;
}

export function showBytes(bytes?: number): string {
  return bytes === undefined ? '–' : String(Math.round(bytes / 1e6));
}

export function verdict(text: string, met: boolean): string {
  return met ? text : `${text} **missed**`;
}
