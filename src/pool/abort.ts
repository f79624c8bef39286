/** A signal gets one listener however many calls share it, since Node warns of a leak at eleven. */
const waiting = /* @__PURE__ */ new WeakMap<AbortSignal, Set<() => void>>();

/** Calls `react` when the signal aborts, unless the function that this returns was called before. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  const reactions = waiting.get(signal) ?? new Set();
  if (!waiting.has(signal)) {
    waiting.set(signal, reactions);
    signal.addEventListener('abort', () => {
      for (const reaction of reactions) reaction();
    });
  }
  reactions.add(react);
  return () => reactions.delete(react);
}

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function unlessAborted<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    promise.then(resolve, reject).finally(onAbort(signal, () => reject(signal.reason)));
  });
}
