/**
 * The least value at or below which lies `share` of the weight. It reorders both arrays, and takes linear time on
 * average (Hoare's selection, with a three-way partition so that repeated values cost nothing).
 */
export function weightedQuantile(values: Float64Array, weights: Float64Array, share: number): number {
  let wanted = 0;
  for (let at = 0; at < weights.length; at++) wanted += weights[at];
  wanted *= share;
  const swap = (a: number, b: number) => {
    const value = values[a];
    const weight = weights[a];
    values[a] = values[b];
    weights[a] = weights[b];
    values[b] = value;
    weights[b] = weight;
  };
  for (let begin = 0, end = values.length, turn = 1; ; turn++) {
    // Steps of the golden ratio, so that no regular order of the values gives poor pivots throughout.
    const pivot = values[begin + Math.floor(((turn * 0.6180339887498949) % 1) * (end - begin))];
    let [less, greater, below, equal] = [begin, end, 0, 0];
    for (let at = begin; at < greater; ) {
      if (values[at] < pivot) {
        below += weights[at];
        swap(at++, less++);
      } else if (values[at] > pivot) {
        swap(at, --greater);
      } else {
        equal += weights[at++];
      }
    }
    if (less > begin && below >= wanted) {
      end = less;
    } else if (greater === end || below + equal >= wanted) {
      return pivot;
    } else {
      wanted -= below + equal;
      begin = greater;
    }
  }
}
