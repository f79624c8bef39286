import type { BackendName, Data, RunOptions } from 'counterweight';
import type { PythonCall } from '../section.js';
import { type FormName, forms, type KindName, kinds, type Sample } from './data.js';

/** One public function or command. A file in bench/survey exports a list of them by default. */
export interface Subject {
  readonly name: string;
  /** Rows at the usual size. The others are 100 and ten times this. */
  readonly usual: number;
  /** By default, all. The first goes through every form. */
  readonly kinds?: readonly KindName[];
  /** By default, all. The first meets every kind. */
  readonly forms?: readonly FormName[];
  /** By default, both. */
  readonly backends?: readonly BackendName[];
  /** Takes the sample's `x` and `y`. It is not run on categorical data. */
  readonly peer?: PythonCall;
  /** Does the untimed set-up, and returns the call to time. `data` is the sample in the form under test. */
  prepare(data: Data, run: RunOptions, sample: Sample & { form: FormName }): (() => unknown) | Promise<() => unknown>;
}

export interface Cell {
  readonly kind: KindName;
  readonly form: FormName;
  readonly backend: BackendName;
  readonly rows: number;
}

export interface Timing extends Cell {
  readonly seconds?: number;
  /** Processor time over all threads, which other work on the machine disturbs less. */
  readonly cpuSeconds?: number;
  /** How far the resident size rose during the first call. */
  readonly peakBytes?: number;
  readonly error?: string;
}

export function cellsOf(subject: Subject): Cell[] {
  const [firstKind, ...otherKinds] = subject.kinds ?? (Object.keys(kinds) as KindName[]);
  const allForms = subject.forms ?? (Object.keys(forms) as FormName[]);
  const inputs = [
    ...allForms.map((form) => ({ kind: firstKind, form })),
    ...otherKinds.map((kind) => ({ kind, form: allForms[0] })),
  ];
  const backends = subject.backends ?? (['native', 'wasm'] as const);
  return [100, subject.usual, 10 * subject.usual].flatMap((rows) =>
    inputs.flatMap((input) => backends.map((backend) => ({ ...input, backend, rows }))),
  );
}
