/** Turns the survey's timings into lists, worst first. */
import { markdownTable } from 'markdown-table';
import { showBytes, showRatio, showTime } from '../section.js';
import type { Timing } from './subject.js';

export interface Finding extends Timing {
  readonly name: string;
  readonly peerSeconds?: number;
}

type Timed = Finding & { seconds: number };

const time = (seconds?: number) => showTime(seconds === undefined ? undefined : { seconds });
const place = ({ name, kind, form, backend, rows }: Finding) => [name, kind, form, backend, String(rows)];

/** `score` is higher for worse, and undefined where it does not apply. Each subject appears at most twice. */
function ranking(title: string, findings: Timed[], score: (finding: Timed) => number | undefined, shown = showRatio) {
  const scored = findings.map((finding) => ({ finding, value: score(finding) ?? Number.NaN }));
  const worst = scored.filter(({ value }) => value >= 0).sort((a, b) => b.value - a.value);
  const varied = worst.filter(
    ({ finding }, at) => worst.slice(0, at).filter((other) => other.finding.name === finding.name).length < 2,
  );
  const rows = varied.slice(0, 15).map(({ finding, value }) => {
    const { seconds, cpuSeconds, peerSeconds, peakBytes } = finding;
    return [...place(finding), shown(value), time(seconds), time(cpuSeconds), time(peerSeconds), showBytes(peakBytes)];
  });
  const header = ['Call', 'Data', 'Form', 'Backend', 'Rows', title, 'Time', 'CPU', 'Peer', 'Peak MB'];
  return rows.length === 0 ? [] : [markdownTable([header, ...rows])];
}

export function rank(findings: readonly Finding[]): string {
  const timed = findings.filter((finding): finding is Timed => finding.seconds !== undefined);
  const byPlace = new Map(timed.map((finding) => [place(finding).join(), finding]));
  const sibling = (finding: Timed, change: Partial<Finding>) => byPlace.get(place({ ...finding, ...change }).join());
  const over = (finding: Timed, change: Partial<Finding>) => {
    const other = sibling(finding, change);
    return other === finding || finding.rows <= 100 ? undefined : other && finding.seconds / other.seconds;
  };
  const memoryGrowth = (finding: Timed) => {
    const smaller = sibling(finding, { rows: finding.rows / 10 });
    // Below a few megabytes, the resident size shows the allocator rather than the call.
    return smaller && (finding.peakBytes ?? 0) / Math.max(smaller.peakBytes ?? 0, 8e6);
  };
  const refused = findings.filter(({ error }) => error).map((finding) => `${place(finding)}: ${finding.error}`);
  return [
    ...ranking(
      'Peer ÷ ours',
      timed,
      ({ seconds, peerSeconds }) => peerSeconds && seconds / peerSeconds,
      (value) => showRatio(1 / value),
    ),
    ...ranking('Time for 10× the rows', timed, (finding) => over(finding, { rows: finding.rows / 10 })),
    ...ranking('Memory for 10× the rows', timed, memoryGrowth),
    ...ranking('Time ÷ plain data', timed, (finding) => over(finding, { kind: 'plain' })),
    ...ranking('Time ÷ Matrix', timed, (finding) => over(finding, { form: 'matrix' })),
    refused.join('\n'),
    `${timed.length} timings, of which ${timed.filter(({ peerSeconds }) => peerSeconds).length} have a peer's.`,
  ].join('\n\n');
}
