/** Work that yields wherever it may be interrupted, which should be about every millisecond. */
export type Steps<Result = void> = Generator<void, Result, void>;

const CELLS_PER_STEP = 2 ** 15;

/** The event loop gets a turn whenever this many milliseconds of work have passed. */
const SLICE = 3;

/** Visits `rows` rows of `width` cells, a range to a step. */
export function* inRanges(rows: number, width: number, visit: (start: number, end: number) => void): Steps {
  const size = Math.ceil(CELLS_PER_STEP / (width || 1));
  for (let start = 0; start < rows; start += size) {
    visit(start, Math.min(rows, start + size));
    yield;
  }
}

/** A browser has no `setImmediate`, and delays its timers, by a second in a hidden tab. It does not delay messages. */
function nextTurn(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === 'function') return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Lets timers and I/O run. From most phases of Node's loop, the first immediate comes before either. */
export function fullTurn(): Promise<unknown> {
  return nextTurn().then(nextTurn);
}

/** Does the work between the turns of the event loop. */
export async function inSlices<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  for (let start = performance.now(), pause = fullTurn; ; ) {
    signal.throwIfAborted();
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - start < SLICE) continue;
    await pause();
    [start, pause] = [performance.now(), nextTurn];
  }
}

/** Does the work in one go, as a worker may. */
export function atOnce<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
