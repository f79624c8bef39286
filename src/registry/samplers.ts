import { chainOf } from '../samplers/chain.js';
import { mlsmote } from '../samplers/mlsmote.js';
import { smogn } from '../samplers/regression/smogn.js';
import { smoter } from '../samplers/regression/smoter.js';
import * as samplers from './class-samplers.js';

/** Every sampler of classes, by its public name. */
export { samplers };

/** Everything that a sampler's description can name: those, chains, and the methods for labels that are no classes. */
export const samplerFactories = { ...samplers, chain: chainOf, mlsmote, smoter, smogn };
