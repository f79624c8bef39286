/** The survey's data: kinds that nothing was tuned to, in each form that a user can pass. */
import { tableFromArrays } from 'apache-arrow';
import { drawsFrom, toArrays } from '../../test/support/shapes.js';

type Draws = ReturnType<typeof drawsFrom>;

interface Kind {
  readonly columns: number;
  /** How many of the columns, at the end, hold the codes of categories. */
  readonly categorical?: number;
  readonly classes?: number;
  /** The share of rows that are distinct. The rest repeat them, label and all. */
  readonly distinct?: number;
  readonly noise?: (draws: Draws) => number;
}

export const kinds = {
  plain: { columns: 17 },
  wide: { columns: 300 },
  narrow: { columns: 2 },
  'heavy-tailed': { columns: 17, noise: ({ normal }) => normal() / Math.abs(normal()) ** 1.5 },
  duplicates: { columns: 17, distinct: 0.05 },
  categorical: { columns: 17, categorical: 14 },
  '1000-classes': { columns: 17, classes: 1000 },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof kinds;

export interface Sample {
  readonly kind: KindName;
  readonly x: { data: Float64Array; rows: number; columns: number };
  /** Classes from 0. With two, 8% of the rows are 1. With more, their sizes fall by 10:1. */
  readonly y: Int32Array;
  readonly categorical: number[];
}

export function sampleOf(name: KindName, rows: number): Sample {
  const kind: Kind = kinds[name];
  const { columns, categorical = 0, distinct = 1, noise = ({ normal }) => normal() } = kind;
  const classes = Math.min(kind.classes ?? 2, Math.ceil(rows / 10));
  const draws = drawsFrom(rows + columns);
  const centers = Float64Array.from({ length: classes * columns }, () => (1.5 * draws.normal()) / Math.sqrt(columns));
  const data = new Float64Array(rows * columns);
  const y = new Int32Array(rows);
  const originals = Math.max(25, Math.round(rows * distinct));
  for (let row = 0; row < rows; row++) {
    if (row >= originals) {
      const source = Math.floor(draws.uniform() * originals);
      y[row] = y[source];
      data.copyWithin(row * columns, source * columns, (source + 1) * columns);
      continue;
    }
    const tailed = Math.floor(-classes * Math.log10(1 - 0.9 * draws.uniform()));
    y[row] = classes === 2 ? Number(row % 25 < 2) : row < 2 * classes ? row >> 1 : tailed;
    for (let column = 0; column < columns; column++) {
      const value = centers[y[row] * columns + column] + noise(draws);
      const levels = 2 + (columns - column) ** 2;
      const code = Math.min(levels - 1, Math.floor((Math.abs(value) * levels) / 3));
      data[row * columns + column] = column < columns - categorical ? value : code;
    }
  }
  const codes = Array.from({ length: categorical }, (_, at) => columns - categorical + at);
  return { kind: name, x: { data, rows, columns }, y, categorical: codes };
}

function namedColumns({ x, categorical }: Sample): [string, (number | string)[]][] {
  return Array.from({ length: x.columns }, (_, column) => {
    const cells = Array.from({ length: x.rows }, (_, row) => x.data[row * x.columns + column]);
    return [`c${column}`, categorical.includes(column) ? cells.map((code) => `level ${code}`) : cells];
  });
}

/** Each gives `{ x, y, categorical? }`, ready for a sampler or a learner. */
export const forms = {
  matrix: ({ x, y, categorical }: Sample) => ({ x, y, categorical }),
  float32: ({ x, y, categorical }: Sample) => ({ x: { ...x, data: Float32Array.from(x.data) }, y, categorical }),
  arrays: ({ x, y, categorical }: Sample) => ({ x: toArrays(x), y: Array.from(y), categorical }),
  records(sample: Sample) {
    const columns = namedColumns(sample);
    const x = Array.from(sample.y, (_, row) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])));
    return { x: JSON.parse(JSON.stringify(x)) as typeof x, y: Array.from(sample.y, (label) => `class ${label}`) };
  },
  arrow: (sample: Sample) => ({ x: tableFromArrays(Object.fromEntries(namedColumns(sample))), y: sample.y }),
};

export type FormName = keyof typeof forms;
