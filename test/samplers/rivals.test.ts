import { expect, test } from 'vitest';
import { readDataset } from '../../src/data/dataset.js';
import { rowsByClass } from '../../src/data/labels.js';
import { spaceOf } from '../../src/neighbors/space.js';
import { rivalFinder } from '../../src/samplers/rivals.js';
import { backends } from '../support/backends.js';
import { matrixOf, toArrays } from '../support/shapes.js';

test.each([2, 8, 9, 30])(
  'each row finds the first of the nearest rows of another class, among %i classes',
  (classes) => {
    // Ties abound, and class 0 lies apart, so that its rows have only each other near them.
    const y = Array.from({ length: 600 }, (_, row) => row % classes);
    const x = toArrays(matrixOf('integer grid', 600, 5)).map((cells, row) =>
      cells.with(0, y[row] === 0 ? 50 : cells[0]),
    );
    const gap = (a, b) => x[a].reduce((sum, cell, column) => sum + (cell - x[b][column]) ** 2, 0);
    const nearestRival = (row) =>
      [...x.keys()].filter((other) => y[other] !== y[row]).reduce((a, b) => (gap(row, b) < gap(row, a) ? b : a));
    const dataset = readDataset({ x, y });
    const find = rivalFinder(dataset, () => spaceOf(dataset.features, 'none'), backends.at(-1));
    for (const [code, rows] of rowsByClass(dataset.labels).entries()) {
      expect([...find(code, rows)]).toEqual([...rows].map(nearestRival));
    }
  },
);
