import { drawsFrom } from './shapes.js';

/** Records of every kind of column, with gaps. About `share` of them are labeled other than "ok". */
export function payments(rows: number, seed: number, rare = ['fraud'], share = 0.12) {
  const { uniform, normal } = drawsFrom(seed);
  return Array.from({ length: rows }, (_, id) => {
    const kind = uniform() < share ? 1 + Math.floor(uniform() * rare.length) : 0;
    return {
      id,
      amount: uniform() < 0.05 ? null : Math.round(100 * (normal() + 1.2 * kind)) / 100,
      country: uniform() < 0.05 ? null : 'ABCDEFG'[Math.floor(5 * uniform() + Math.min(2, kind) * uniform())],
      online: uniform() < (kind === 1 ? 0.7 : 0.3),
      noise: Math.round(100 * uniform()),
      label: ['ok', ...rare][kind],
    };
  });
}

export const labeled = (x: object[]) => ({ x, y: 'label', ignore: ['id'] });
