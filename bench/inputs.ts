/** The benchmark's inputs. Each is made once and saved as raw bytes, so that every contender reads the same numbers. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { drawsFrom, matrixOf, type ShapeName } from '../test/support/shapes.js';

export interface Input {
  readonly x: { data: Float64Array; rows: number; columns: number };
  readonly y: Int32Array;
}

export interface Source {
  /** Names the saved copy, so it must differ whenever the numbers do. */
  readonly key: string;
  /** A file in the folder given by --data. Without it, the source's rows of the benchmark are skipped. */
  readonly file?: string;
  /** Leave it out for a source that the contenders read from `file` themselves. */
  make?(path: string): Input;
}

export function shaped(shape: ShapeName, rows: number, columns: number): Source {
  return {
    key: `${shape.replace(/\W+/g, '-')}-${rows}x${columns}`,
    make: () => ({ x: matrixOf(shape, rows, columns), y: new Int32Array(rows) }),
  };
}

/**
 * The default design of scikit-learn's `make_classification`, without its flipped labels: each class is two skewed
 * Gaussian clusters at corners of a square, two more columns mix those two, and the rest are noise.
 */
export function classification(rows: number, columns: number, rareShare: number): Source {
  return {
    key: `classification-${rows}x${columns}-${rareShare}`,
    make() {
      const x = matrixOf('gaussian', rows, columns);
      const { uniform } = drawsFrom(2);
      const mixer = () => Array.from({ length: 4 }, () => 2 * uniform() - 1);
      const mix = ([a, b, c, d]: number[], [u, v]: Iterable<number>) => [a * u + b * v, c * u + d * v];
      const skews = [mixer(), mixer(), mixer(), mixer()];
      const redundant = mixer();
      const y = new Int32Array(rows);
      for (let row = 0, rareLeft = Math.round(rows * rareShare); row < rows; row++) {
        y[row] = Number(uniform() * (rows - row) < rareLeft);
        rareLeft -= y[row];
        const side = Number(uniform() < 0.5);
        const [u, v] = mix(skews[2 * y[row] + side], x.data.subarray(row * columns, row * columns + 2));
        const point = [u + 2 * y[row] - 1, v + 2 * side - 1];
        x.data.set([...point, ...mix(redundant, point)], row * columns);
      }
      return { x, y };
    },
  };
}

/** A CSV file of numbers, with a header, and the label last. */
export function numericFile(file: string): Source {
  return {
    key: file,
    file,
    make(path) {
      const lines = Papa.parse<string[]>(readFileSync(path, 'utf8'), { skipEmptyLines: true }).data.slice(1);
      const classes = [...new Set(lines.map((line) => line.at(-1)))].sort();
      const data = Float64Array.from(
        lines.flatMap((line) => line.slice(0, -1)),
        Number,
      );
      return {
        x: { data, rows: lines.length, columns: lines[0].length - 1 },
        y: Int32Array.from(lines, (line) => classes.indexOf(line.at(-1))),
      };
    },
  };
}

/** Where a contender finds its input: `x` (float64, row after row), `y` (int32), and the original file. */
export interface Saved {
  readonly x?: string;
  readonly y?: string;
  readonly file?: string;
}

const CACHE = join(import.meta.dirname, '.cache');

export function save(source: Source, dataFolder: string | undefined): Saved | undefined {
  const file = source.file && join(dataFolder ?? '', source.file);
  if (file !== undefined && (dataFolder === undefined || !existsSync(file))) return undefined;
  if (source.make === undefined) return { file };
  const saved = { x: join(CACHE, `${source.key}.x`), y: join(CACHE, `${source.key}.y`), file };
  if (!existsSync(saved.y)) {
    const { x, y } = source.make(file ?? '');
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(saved.x, x.data);
    writeFileSync(saved.y, y);
  }
  return saved;
}

export function load(saved: Saved): Input & { file?: string } {
  const read = (path?: string) => (path === undefined ? Buffer.alloc(0) : readFileSync(path));
  const [cells, labels] = [read(saved.x), read(saved.y)];
  const data = new Float64Array(cells.buffer, cells.byteOffset, cells.length / 8);
  const y = new Int32Array(labels.buffer, labels.byteOffset, labels.length / 4);
  return { x: { data, rows: y.length, columns: data.length / y.length }, y, file: saved.file };
}
