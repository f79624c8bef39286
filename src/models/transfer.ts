/** Models on their way between threads. Trees move as their typed arrays, unchecked, since they never left the process. */
import { averagePredictor } from './average.js';
import type { Column } from './columns.js';
import type { ModelParts } from './model.js';
import type { Predictor } from './predictor.js';
import { readPredictor } from './readers.js';
import type { Saved } from './saved.js';
import { type PackedTrees, packedPredictor } from './trees/predictor.js';

export type SentPredictor = { packed: PackedTrees } | { members: SentPredictor[] } | { saved: Saved };

export type SentModel = Omit<ModelParts, 'learner' | 'predictor'> & { readonly predictor: SentPredictor };

export function sendPredictor(predictor: Predictor): SentPredictor {
  const { packed, members } = predictor;
  if (packed !== undefined) return { packed };
  return members === undefined ? { saved: predictor.toJSON() } : { members: members.map(sendPredictor) };
}

/** `outputs` is the number of classes, or 1 for regression. */
export function receivePredictor(sent: SentPredictor, columns: readonly Column[], outputs: number): Predictor {
  if ('packed' in sent) return packedPredictor(sent.packed);
  if ('saved' in sent) return readPredictor(sent.saved, columns, outputs);
  return averagePredictor(sent.members.map((member) => receivePredictor(member, columns, outputs)));
}

export function sendModel({ learner: _, predictor, ...plain }: ModelParts): SentModel {
  return { ...plain, predictor: sendPredictor(predictor) };
}

export function receiveModel(sent: SentModel, learner: ModelParts['learner']): ModelParts {
  return { ...sent, learner, predictor: receivePredictor(sent.predictor, sent.columns, sent.classes.length || 1) };
}
