import type { Run } from '../backend/run.js';
import { integer } from '../core/options.js';
import { type Dataset, subsetDataset } from '../data/dataset.js';
import { averagePredictor } from '../models/average.js';
import { type Draw, type Members, memberRun, rowsOfMember } from '../models/bagging.js';
import { columnsOf } from '../models/columns.js';
import type { Learner } from '../models/learner.js';
import type { Predictor } from '../models/predictor.js';
import { receivePredictor, type SentPredictor, sendPredictor } from '../models/transfer.js';
import { setAside } from '../models/validation.js';
import { spread } from '../pool/spread.js';

export const membersOption = /* @__PURE__ */ integer({
  about: 'The number of models that are averaged.',
  default: 10,
  min: 1,
  max: 1e4,
  python: ['n_estimators'],
});

/** One member. It depends on the data, the settings, the seed and its number alone. */
function trainMember(learner: Learner, dataset: Dataset, draw: Draw, member: number, run: Run): Predictor {
  const rows = rowsOfMember(draw, run, member);
  const [drawn, own] = [subsetDataset(dataset, rows), memberRun(run, member)];
  // The copies of a row stay on one side.
  const { rest } = setAside(drawn, learner.validationShare, own, { ...drawn, groups: drawn.groups ?? rows });
  return learner.train(rest, own).predictor;
}

/** Trains `learner` on `size` draws of the rows, and averages their raw scores. */
export function trainMembers(
  learner: Learner,
  dataset: Dataset,
  draw: Draw,
  size: number,
  run: Run,
): { predictor: Predictor; members: Members } {
  const predictors = spread<Predictor>(run, {
    stage: 'members',
    size,
    // A member can take less time than the replay that leads up to it.
    batched: true,
    compute: (members, own) => members.map((member) => trainMember(learner, dataset, draw, member, own)),
    save: sendPredictor,
    load: (sent) => receivePredictor(sent as SentPredictor, columnsOf(dataset.features), dataset.labels.classes.length),
  });
  return {
    predictor: averagePredictor(predictors),
    members: { size, draw, predictor: (member) => predictors[member] },
  };
}
