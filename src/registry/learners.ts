/** Every learner, by its public name. The shared tests run on each. */
export const learners = {};
