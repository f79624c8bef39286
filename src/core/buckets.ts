/**
 * The two loops of a counting sort. Each reads four keys before it writes: on many virtual machines a read waits for
 * the address of every earlier write, and one key at a time takes three times as long.
 */

/** Adds the first `length` keys to `counts`. */
export function countKeys(keys: Uint16Array | Int32Array, length: number, counts: Int32Array): void {
  let i = 0;
  for (; i < length - 3; i += 4) {
    const a = keys[i];
    const b = keys[i + 1];
    const c = keys[i + 2];
    const d = keys[i + 3];
    counts[a]++;
    counts[b]++;
    counts[c]++;
    counts[d]++;
  }
  for (; i < length; i++) counts[keys[i]]++;
}

/** Writes each value to its key's `next` place, which moves on by one. */
export function scatter<Values extends Float64Array | Int32Array>(
  values: Values,
  keys: Uint16Array,
  next: Int32Array,
  into: Values,
): void {
  let i = 0;
  for (; i < values.length - 3; i += 4) {
    const a = keys[i];
    const b = keys[i + 1];
    const c = keys[i + 2];
    const d = keys[i + 3];
    const first = values[i];
    const second = values[i + 1];
    const third = values[i + 2];
    const fourth = values[i + 3];
    const toA = next[a]++;
    const toB = next[b]++;
    const toC = next[c]++;
    const toD = next[d]++;
    into[toA] = first;
    into[toB] = second;
    into[toC] = third;
    into[toD] = fourth;
  }
  for (; i < values.length; i++) into[next[keys[i]]++] = values[i];
}
