/** Turns --method and the flags of its options into samplers, learners and steps. */
import type { Command } from 'commander';
import { fail, show } from '../core/errors.js';
import { type Declarations, nearMissOf } from '../core/options.js';
import { reweight } from '../evaluate/reweight.js';
import { tuneThreshold } from '../evaluate/tune-threshold.js';
import { type Description, mapMethods } from '../models/description.js';
import { learners } from '../registry/learners.js';
import { samplerFactories } from '../registry/samplers.js';
import { targetFields } from '../samplers/target.js';
import { addFlags, camel, describeOption, type Flags, kebab, readFlags, usageOf } from './flags.js';

export type Factories = Readonly<
  Record<string, { (options?: never): Description; readonly definition: { readonly options: Declarations } }>
>;

// A list of names stands for a chain, and a cell of a file holds one label.
const { chain, mlsmote, ...fileSamplers } = samplerFactories;

export const samplerMethods: Factories = fileSamplers;
export const allMethods: Factories = { ...fileSamplers, reweight, ...learners, tuneThreshold };

/** The fields of a target are flags of their own: --ratio 0.5. */
function optionsOf(factory: Factories[string]): Declarations {
  const { options } = factory.definition;
  return 'target' in options ? { ...targetFields, ...options } : options;
}

function factoryOf(factories: Factories, name: string): Factories[string] {
  const known = Object.keys(factories);
  const found = known.find((method) => method.toLowerCase() === camel(name.trim()).toLowerCase());
  if (found !== undefined) return factories[found];
  const likely = nearMissOf(name, known);
  const hint = likely === undefined ? `They are ${known.map(kebab).join(', ')}.` : `Did you mean ${kebab(likely)}?`;
  return fail('INVALID_OPTION', `${show(name)} is not among the methods for this. ${hint}`);
}

/** An option that holds a method is given as its description, in JSON. */
const revive = (value: unknown): unknown =>
  mapMethods(value, ({ method, options }) => factoryOf(allMethods, method)(revive(options) as never));

export const listed = (list: unknown): string[] => (typeof list === 'string' ? list.split(',') : []);

/** The flags that only methods have, by command. */
const methodFlags = new WeakMap<Command, readonly string[]>();

/** Accepts the options of every method. Those of the ones that `chosen` gives are listed in the help. */
export function addMethodFlags(command: Command, factories: Factories, chosen: (flags: Flags) => string[]): Command {
  const own = command.options.length;
  for (const factory of Object.values(factories)) addFlags(command, optionsOf(factory));
  methodFlags.set(
    command,
    command.options.slice(own).map((flag) => flag.attributeName()),
  );
  return command.addHelpText('after', () => {
    const help = command.createHelp();
    const lists = chosen(command.opts()).map((name) => {
      const items = Object.entries(optionsOf(factoryOf(factories, name))).map(([option, declared]) =>
        help.formatItem(usageOf(option, declared), 28, describeOption(declared), help),
      );
      return `\nOptions of ${name}:\n${items.join('\n')}\n`;
    });
    const all = help.boxWrap(Object.keys(factories).map(kebab).join(', '), (help.helpWidth ?? 80) - 2);
    return `${lists.join('')}\nMethods (add --method NAME to --help for its options):\n${all.replace(/^/gm, '  ')}`;
  });
}

/** Each flag goes to every named method that has such an option. One that none of them has is refused. */
export function buildMethods(
  command: Command,
  factories: Factories,
  names: readonly string[],
  withheld: readonly string[] = [],
): Description[] {
  const flags = Object.fromEntries(Object.entries(command.opts()).filter(([name]) => !withheld.includes(name)));
  const chosen = names.map((name) => factoryOf(factories, name));
  for (const name of methodFlags.get(command) ?? []) {
    if (flags[name] === undefined || chosen.some((factory) => name in optionsOf(factory))) continue;
    fail('INVALID_OPTION', `option "${name}" does not apply to ${names.join(' or ')}. See --help with that method.`);
  }
  return chosen.map((factory) => {
    const given = readFlags(optionsOf(factory), flags, revive);
    if (!('target' in factory.definition.options)) return factory(given as never);
    const { ratio, counts, ...options } = given;
    const target = (ratio ?? counts) === undefined ? {} : { target: { ratio, counts } };
    return factory({ ...options, ...target } as never);
  });
}
