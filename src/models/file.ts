import { fail, show } from '../core/errors.js';
import { isPlainObject } from '../core/options.js';
import { compareLabels, type Label } from '../data/labels.js';
import { type Calibration, readCalibration } from './calibration.js';
import { readSchema, type Schema } from './columns.js';
import { type Decision, readDecision } from './decision.js';
import { type Description, isDescribed } from './description.js';
import type { ModelParts, TrainingReport } from './model.js';
import { readPredictor } from './readers.js';
import { damaged, type Saved, savedChoice, savedList, savedNumber, savedObject } from './saved.js';

const FORMAT = 'counterweight-model';

/** Raise this for any change that an older release would misread, and keep reading every earlier version. */
const VERSION = 1;

export interface SavedModel extends Schema {
  readonly format: typeof FORMAT;
  readonly version: number;
  /** How the model was made. Scoring does not depend on it, or on `report`. */
  readonly learner: Description;
  readonly report: TrainingReport;
  readonly classes: readonly Label[];
  readonly calibration: Calibration | null;
  readonly decision: Decision | null;
  readonly predictor: Saved;
}

export function saveModel(parts: ModelParts): SavedModel {
  const { report, classes, columns, width, calibration = null, decision = null } = parts;
  const head = structuredClone({ learner: parts.learner(), report, classes, columns, width, calibration, decision });
  return { format: FORMAT, version: VERSION, ...head, predictor: parts.predictor.toJSON() };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return damaged('its text', `is not JSON, and may have been cut short (${(error as Error).message})`);
  }
}

function readEnvelope(json: unknown): Saved {
  const saved = typeof json === 'string' ? parse(json) : json;
  if (!isPlainObject(saved) || saved.format !== FORMAT) {
    const expected = `it takes the result of model.toJSON(), or its JSON text, which has "format": "${FORMAT}"`;
    fail('INVALID_MODEL', `${expected}, but got ${show(saved)}.`);
  }
  if (Number.isInteger(saved.version) && (saved.version as number) > VERSION) {
    const versions = `the model has version ${saved.version} of the format, but this release reads up to ${VERSION}`;
    fail('INVALID_MODEL', `${versions}. Upgrade counterweight.`);
  }
  savedChoice(saved.version, 'version', [VERSION]);
  return saved;
}

function readClasses(value: unknown): Label[] {
  const classes = [...savedList(value, 'classes')] as Label[];
  const type = typeof classes[0];
  const fits = (label: Label, at: number) =>
    typeof label === type &&
    (type === 'string' || type === 'boolean' || Number.isInteger(label)) &&
    (at === 0 || compareLabels(classes[at - 1], label) < 0);
  if (classes.length === 1 || !classes.every(fits))
    damaged('classes', 'must be labels of one type, in ascending order');
  return classes;
}

/** For the parts that are kept as they are, and must not follow later changes to the caller's object. */
function copyOf(value: unknown, path: string): unknown {
  try {
    return structuredClone(value);
  } catch {
    return damaged(path, 'is not plain JSON');
  }
}

function readReport(value: unknown): TrainingReport {
  const report = savedObject(copyOf(value, 'report'), 'report');
  savedNumber(report.seed, 'report.seed');
  savedNumber(report.rows, 'report.rows');
  savedList(report.notes, 'report.notes');
  return report as unknown as TrainingReport;
}

/** Checks every part of a model file that scoring depends on. */
export function readModel(json: unknown): ModelParts {
  const saved = readEnvelope(json);
  const learner = copyOf(saved.learner, 'learner');
  if (!isDescribed(learner)) damaged('learner', 'must have a method and options');
  const classes = readClasses(saved.classes);
  const { columns, width } = readSchema(saved);
  if (classes.length === 0 && (saved.calibration !== null || saved.decision !== null)) {
    damaged('classes', 'is empty, but the model has a calibration or a decision');
  }
  return {
    learner: () => learner,
    report: readReport(saved.report),
    classes,
    columns,
    width,
    calibration: saved.calibration === null ? undefined : readCalibration(saved.calibration, classes.length),
    decision: saved.decision === null ? undefined : readDecision(saved.decision, classes.length),
    predictor: readPredictor(saved.predictor, columns, classes.length || 1),
  };
}
