/** Seeded calls whose answers must be the same in every runtime. Each takes the package, however that was loaded. */

function makeData(rows, columns) {
  const data = new Float64Array(rows * columns);
  for (let at = 0, state = 1; at < data.length; at++) {
    state = (state * 48271) % 2147483647;
    data[at] = state / 2147483647;
  }
  return { x: { data, rows, columns }, y: Int32Array.from({ length: rows }, (_, row) => +(data[row * columns] > 0.7)) };
}

const data = makeData(3000, 20);
const small = makeData(200, 3);

async function digest(...arrays) {
  const hash = await crypto.subtle.digest('SHA-256', await new Blob(arrays).arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(hash)));
}

const bytesOf = ({ x, y, origin }) => digest(x.data, y, origin.row, origin.neighbor, origin.step);

export const smoteBytes = ({ smote }) => bytesOf(smote().resample(data, { seed: 7 }));

/** For each async form, whether it gave what the synchronous one gives in this runtime. */
export async function asyncAgreement(cw) {
  const run = { seed: 7 };
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const forest = cw.balancedForest({ trees: 8 });
  const options = { learner: cw.decisionTree(), remedies: { smote: cw.smote() }, ...run };
  cw.configurePool({ threads: 2 });

  const { x } = makeData(500_000, 24);
  const signal = AbortSignal.timeout(500);
  const aborted = await cw.nearestNeighborsAsync(x, {}, { signal }).catch((error) => error);
  return {
    abort: aborted === signal.reason,
    resample: (await bytesOf(await cw.smote().resampleAsync(data, run))) === (await smoteBytes(cw)),
    neighbors: same(await cw.nearestNeighborsAsync(small.x), cw.nearestNeighbors(small.x)),
    fit: same(await forest.fitAsync(small, run), forest.fit(small, run)),
    crossValidate: same(await cw.crossValidateAsync(forest, small, run), cw.crossValidate(forest, small, run)),
    compare: same(await cw.compareAsync(small, options), cw.compare(small, options)),
  };
}

export async function answers(cw, withAsync) {
  const { name, simd } = cw.backendInfo();
  return { name, simd, smote: await smoteBytes(cw), ...(withAsync && { async: await asyncAgreement(cw) }) };
}
