import type { Source } from './inputs.js';
import {
  type Measurement,
  type PythonCall,
  type Section,
  showBytes,
  showRatio,
  showTime,
  type Task,
  verdict,
} from './section.js';

export interface Comparison {
  readonly name: string;
  readonly source: Source;
  readonly ours: Task;
  /** By name: a Python call, or a task for a JavaScript peer. The fastest one is the yardstick. */
  readonly peers: Readonly<Record<string, PythonCall | Task>>;
  /** How many times faster than that peer each backend is meant to be. */
  readonly targets?: { readonly native: number; readonly wasm: number };
}

export function against(peer: Measurement | undefined, ours: Measurement | undefined, target?: number): string {
  if (peer === undefined || ours === undefined) return '–';
  const ratio = peer.seconds / ours.seconds;
  return target === undefined ? showRatio(ratio) : verdict(`${showRatio(ratio)} (${target}×)`, ratio >= target);
}

/** The usual table: both backends beside the fastest peer. */
export function comparisons(list: readonly Comparison[]): Section {
  const tasks: Record<string, Task> = {};
  for (const { name, ours, peers } of list) {
    tasks[name] = ours;
    for (const [peer, call] of Object.entries(peers)) if (typeof call === 'function') tasks[`${name}: ${peer}`] = call;
  }
  return {
    header: [
      'Work',
      'Fastest peer',
      'Its time',
      'Native',
      'Ratio (target)',
      'WASM',
      'Ratio (target)',
      'Peak MB: peer, native, WASM',
    ],
    tasks,
    *rows(bench) {
      for (const { name, source, peers, targets } of list.filter(({ name }) => bench.wants(name))) {
        const native = bench.node(name, source, 'native');
        const wasm = bench.node(name, source, 'wasm');
        let fastest: [string, Measurement?] = ['–'];
        for (const [peer, call] of Object.entries(peers)) {
          const measured =
            typeof call === 'function' ? bench.node(`${name}: ${peer}`, source) : bench.python(call, source);
          if (measured !== undefined && measured.seconds < (fastest[1]?.seconds ?? Infinity))
            fastest = [peer, measured];
        }
        const [peerName, peer] = fastest;
        yield [
          name,
          peerName,
          showTime(peer),
          showTime(native),
          against(peer, native, targets?.native),
          showTime(wasm),
          against(peer, wasm, targets?.wasm),
          [peer, native, wasm].map((measured) => showBytes(measured?.peakBytes)).join(', '),
        ];
      }
    },
  };
}
