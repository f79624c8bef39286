/** The arguments of a search that takes minutes of processor time, to be stopped in the middle. */
export function endlessSearch() {
  const [rows, columns] = [1_000_000, 24];
  const data = new Float64Array(rows * columns);
  for (let at = 0, state = 1; at < data.length; at++) data[at] = state = (state * 48271) % 2147483647;
  return [{ data, rows, columns }, { k: 1 }] as const;
}
