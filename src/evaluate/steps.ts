import { runOptions } from '../backend/run.js';
import { within } from '../core/errors.js';
import { type Declarations, type Given, readOptions, type Settings } from '../core/options.js';
import { type Description, mapMethods } from '../models/description.js';

/** A step of a pipeline that is nothing but its options. The pipeline does the work. */
export interface Step<Method extends string, Declared extends Declarations> extends Description {
  readonly method: Method;
  readonly options: Settings<Declared>;
}

export interface StepDefinition<Method extends string, Declared extends Declarations> {
  readonly method: Method;
  readonly options: Declared;
  check?(settings: Settings<Declared>): void;
}

export function defineStep<const Method extends string, Declared extends Declarations>(
  definition: StepDefinition<Method, Declared>,
): ((options?: Given<Declared>) => Step<Method, Declared>) & { readonly definition: typeof definition } {
  const { method } = definition;
  const create = (given?: Given<Declared>) =>
    within(method, () => {
      const settings = readOptions(definition.options, given, runOptions);
      definition.check?.(settings);
      return Object.freeze({ method, options: mapMethods(settings, (inner) => inner) as Settings<Declared> });
    });
  return Object.assign(create, { definition });
}
