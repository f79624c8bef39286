import * as image from 'counterweight/image';
import { drawsFrom } from '../../test/support/shapes.js';
import type { Source } from '../inputs.js';
import { type Measurement, type Section, showRatio, showTime, type Task, verdict } from '../section.js';

/** The side of an image, and the images in a batch. */
const SIZES = [
  [32, 256],
  [224, 32],
];

const TARGETS = { native: 2, wasm: 1 };

const PEER_NAMES = { albumentations: 'albumentations', opencv: 'OpenCV', pillow: 'Pillow' };

type Row = [peer: keyof typeof PEER_NAMES, make: (side: number) => image.ImageOperation];

/** The geometric mean covers these. Each is an operation that albumentations has. */
const SHARED: Row[] = [
  ['albumentations', () => image.horizontalFlip({ probability: 1 })],
  ['albumentations', () => image.verticalFlip({ probability: 1 })],
  ['albumentations', () => image.quarterTurn()],
  ['albumentations', (side) => image.randomCrop({ height: (side * 7) / 8, width: (side * 7) / 8 })],
  ['albumentations', () => image.translate()],
  ['albumentations', () => image.rotate()],
  ['albumentations', () => image.scale()],
  ['albumentations', () => image.affine()],
  ['albumentations', () => image.perspective()],
  ['albumentations', () => image.elastic()],
  ['albumentations', () => image.brightness()],
  ['albumentations', () => image.contrast()],
  ['albumentations', () => image.saturation()],
  ['albumentations', () => image.equalize()],
  ['albumentations', () => image.blur({ sigma: 1 })],
  ['opencv', () => image.gaussianNoise()],
  ['albumentations', () => image.cutout()],
  ['albumentations', () => image.stylize({ colors: false })],
];

const OTHERS: Row[] = [
  ['opencv', () => image.mixup()],
  ['opencv', () => image.cutmix()],
  ['opencv', () => image.mosaic()],
  ['pillow', () => image.randAugment()],
];

/** Waves with some noise. */
function pictures(side: number, rows: number): Source {
  return {
    key: `pictures-${rows}x${side}`,
    make() {
      const { uniform } = drawsFrom(1);
      const columns = side * side * 3;
      const data = Float64Array.from({ length: rows * columns }, (_, at) =>
        Math.floor(100 + 90 * Math.sin(at / 50) + 60 * uniform()),
      );
      return { x: { data, rows, columns }, y: Int32Array.from({ length: rows }, (_, row) => row % 10) };
    },
  };
}

const nameOf = ([, make]: Row) => make(32).method;

function taskOf([, make]: Row): Task {
  return ({ x, y }, run) => {
    const side = Math.sqrt(x.columns / 3);
    const batch = { data: Uint8Array.from(x.data), shape: [x.rows, side, side, 3], labels: y, classes: 10 };
    const operation = make(side);
    return () => operation.apply(batch, run);
  };
}

const ratioOf = (peer?: Measurement, ours?: Measurement) =>
  (peer?.seconds ?? Number.NaN) / (ours?.seconds ?? Number.NaN);

const show = (ratio: number) => (Number.isNaN(ratio) ? '–' : showRatio(ratio));

function showMean(ratios: number[], target: number): string {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  return Number.isNaN(mean) ? '–' : verdict(`${showRatio(mean)} (${target}×)`, mean >= target);
}

export default {
  header: ['Work', 'Peer', 'Its time', 'Native', 'Ratio (target)', 'WASM', 'Ratio (target)'],
  tasks: Object.fromEntries([...SHARED, ...OTHERS].map((row) => [nameOf(row), taskOf(row)])),
  *rows(bench) {
    for (const [side, images] of SIZES) {
      const source = pictures(side, images);
      const size = `${images} × ${side}²`;
      const ratios = { native: [] as number[], wasm: [] as number[] };
      for (const row of [...SHARED, ...OTHERS]) {
        const operation = nameOf(row);
        if (!bench.wants(`${operation}, ${size}`)) continue;
        const peer = bench.python({ call: `images.${row[0]}`, options: { operation } }, source);
        const cells = (['native', 'wasm'] as const).flatMap((backend) => {
          const ours = bench.node(operation, source, backend);
          if (SHARED.includes(row)) ratios[backend].push(ratioOf(peer, ours));
          return [showTime(ours), show(ratioOf(peer, ours))];
        });
        yield [`${operation}, ${size}`, PEER_NAMES[row[0]], showTime(peer), ...cells];
        if (row !== SHARED.at(-1) || ratios.wasm.length < SHARED.length) continue;
        const [native, wasm] = [showMean(ratios.native, TARGETS.native), showMean(ratios.wasm, TARGETS.wasm)];
        yield [`**Geometric mean of these ${SHARED.length}, ${size}**`, '', '', '', native, '', wasm];
      }
    }
  },
} satisfies Section;
