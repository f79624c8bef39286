import { fail, show } from '../core/errors.js';
import { isPlainObject, nearMissOf } from '../core/options.js';
import type { CellScreen } from './cells.js';
import { type Features, type Input, readFeatures } from './features.js';
import { encodeLabels, type Label, type LabelArray, type Labels } from './labels.js';
import { checkPerRow, checkWeights, type PerRow } from './per-row.js';

/** Labeled rows, as a caller gives them. */
export interface Data<X extends Input = Input, Y extends LabelArray = LabelArray> {
  readonly x: X;
  /** A label for each row: all whole numbers, all strings or all booleans. */
  readonly y: Y;
  readonly weights?: PerRow<number>;
  /** Rows that belong together, such as one customer's. */
  readonly groups?: PerRow<Label>;
}

/** `Data`, checked and encoded. */
export interface Dataset {
  readonly features: Features;
  readonly labels: Labels;
  /** The labels as given, whose kind of array the result copies. */
  readonly y: LabelArray;
  readonly weights?: PerRow<number>;
  readonly groups?: PerRow<Label>;
}

const FIELDS = ['x', 'y', 'weights', 'groups'];

/** A sampler's result is data too, so its other fields pass unread. */
const RESULT_FIELDS = ['origin', 'report'];

export function readDataset(data: unknown, screen?: CellScreen): Dataset {
  if (!isPlainObject(data)) fail('INVALID_DATA', `the data must be an object, { x, y }, but got ${show(data)}.`);
  for (const field of Object.keys(data)) {
    if (FIELDS.includes(field) || RESULT_FIELDS.includes(field)) continue;
    const likely = nearMissOf(field, FIELDS);
    const hint = likely === undefined ? `The fields are ${FIELDS.join(', ')}.` : `Did you mean "${likely}"?`;
    fail('INVALID_DATA', `the data has an unknown field, ${show(field)}. ${hint}`);
  }
  const { x, y, weights, groups } = data;
  const features = readFeatures(x, 'x', screen);
  const { rows } = features.matrix;
  if (rows === 0) fail('INVALID_DATA', 'x has no rows.');
  checkPerRow(y, 'y', rows);
  if (weights !== undefined) checkWeights(weights, rows);
  if (groups !== undefined) checkPerRow(groups, 'groups', rows);
  return { features, labels: encodeLabels(y), y: y as LabelArray, weights, groups: groups as Dataset['groups'] };
}
