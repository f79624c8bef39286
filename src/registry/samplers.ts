import { randomOversample } from '../samplers/random-oversample.js';
import { randomUndersample } from '../samplers/random-undersample.js';
import { smote } from '../samplers/smote.js';

/** Every sampler, by its public name. The shared tests run on each. */
export const samplers = { randomOversample, randomUndersample, smote };
