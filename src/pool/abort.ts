/** A signal gets one listener however many calls share it, since Node warns of a leak at eleven. */
const waiting = /* @__PURE__ */ new WeakMap<AbortSignal, Set<() => void>>();

function notify({ target }: Event): void {
  for (const react of waiting.get(target as AbortSignal) ?? []) react();
}

/** Calls `react` when the signal aborts, unless the function that this returns was called before. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  const reactions = waiting.get(signal) ?? new Set();
  waiting.set(signal, reactions.add(react));
  if (reactions.size === 1) signal.addEventListener('abort', notify);
  return () => {
    reactions.delete(react);
    // In Deno, a listener on a timeout's signal keeps the process alive.
    if (reactions.size === 0) signal.removeEventListener('abort', notify);
  };
}

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function unlessAborted<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    promise.then(resolve, reject).finally(onAbort(signal, () => reject(signal.reason)));
  });
}
