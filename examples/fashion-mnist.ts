/** Reads Fashion-MNIST (Xiao, Rasul and Vollgraf 2017, Zalando Research; MIT license) from its four gzipped files. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Where Debian's package dataset-fashion-mnist puts them. */
const DEBIAN_FOLDER = '/usr/share/datasets/fashion-mnist';

export const CLASSES = 10;
export const IMAGE_SHAPE = [28, 28, 1];
const PIXELS = 28 * 28;

export interface Images {
  /** Gray levels from 0 to 255, shaped `[n, 28, 28, 1]`. */
  readonly x: { readonly data: Uint8Array; readonly shape: number[] };
  readonly y: Uint8Array;
}

const imagesOf = (data: Uint8Array, y: Uint8Array): Images => ({ x: { data, shape: [y.length, ...IMAGE_SHAPE] }, y });

function readPart(folder: string, part: 'train' | 't10k'): Images {
  const read = (name: string, headerBytes: number) => {
    const file = join(folder, `${part}-${name}-ubyte.gz`);
    if (!existsSync(file)) throw new Error(`${file} is missing. Install dataset-fashion-mnist, or name its folder.`);
    return gunzipSync(readFileSync(file)).subarray(headerBytes);
  };
  return imagesOf(read('images-idx3', 16), read('labels-idx1', 8));
}

/** Keeps the first images of each class: all 6,000 of class 0, falling geometrically to 6,000 ÷ `ratio` of class 9. */
function longTail({ x, y }: Images, ratio: number): Images {
  const left = Array.from({ length: CLASSES }, (_, label) => Math.round(6000 * ratio ** (-label / (CLASSES - 1))));
  const rows = [...y.keys()].filter((row) => left[y[row]]-- > 0);
  const data = Buffer.concat(rows.map((row) => x.data.subarray(row * PIXELS, (row + 1) * PIXELS)));
  return imagesOf(
    data,
    Uint8Array.from(rows, (row) => y[row]),
  );
}

/** A long-tailed training set, and the whole, balanced test set. */
export function loadLongTailed(folder = DEBIAN_FOLDER, ratio = 100): { train: Images; test: Images } {
  return { train: longTail(readPart(folder, 'train'), ratio), test: readPart(folder, 't10k') };
}
