/** Flags made from the library's option declarations. */
import { type Command, Option as Flag } from 'commander';
import { fail, show } from '../core/errors.js';
import type { Declarations, Given, Option } from '../core/options.js';

export const kebab = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export const camel = (name: string) => name.replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase());

const isList = (option: Option<unknown>) => Array.isArray(option.default) && option.accepts(['a']);

export function describeOption(option: Option<unknown>): string {
  const usual = option.default;
  const spelled = isList(option)
    ? (usual as string[]).join(',')
    : typeof usual === 'string'
      ? kebab(usual)
      : JSON.stringify(usual);
  const choices = option.choices
    ? ` One of ${option.choices.map((name) => (/\w/.test(name) ? kebab(name) : show(name))).join(', ')}.`
    : '';
  return `${option.about}${choices}${spelled && usual !== false ? ` Default: ${spelled}.` : ''}`;
}

export function usageOf(name: string, option: Option<unknown>): string {
  const value = {
    integer: ' <n>',
    number: ' <x>',
    choice: ' <name>',
    boolean: '',
    json: isList(option) ? ' <list>' : ' <value>',
  };
  return `--${kebab(name)}${value[option.kind]}`;
}

/** Adds a flag for each option that has none yet, under `heading` in the help, or hidden without one. */
export function addFlags(command: Command, declared: Declarations, heading?: string): Command {
  const add = (flag: Flag) => command.addOption(heading === undefined ? flag.hideHelp() : flag.helpGroup(heading));
  for (const [name, option] of Object.entries(declared)) {
    if (command.options.some((flag) => flag.attributeName() === name)) continue;
    const flag = new Flag(usageOf(name, option), describeOption(option));
    add(isList(option) ? flag.argParser((text, earlier: string[] = []) => [...earlier, text]) : flag);
    if (option.kind === 'boolean' && option.default !== false) add(new Flag(`--no-${kebab(name)}`, 'The opposite.'));
  }
  return command;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The first reading of a flag's text that its option accepts: as JSON, a number, plain text or a name in kebab case. */
function readFlag(name: string, option: Option<unknown>, text: unknown, revive = (value: unknown) => value): unknown {
  if (typeof text !== 'string') return text;
  const number = text.trim() === '' ? undefined : Number(text);
  const readings = [parseJson(text), Number.isFinite(number) ? number : undefined, text, camel(text)];
  for (const reading of readings) {
    const value = reading === undefined ? undefined : revive(reading);
    if (value !== undefined && option.accepts(value)) return value;
  }
  return fail('INVALID_OPTION', `option "${name}" must be ${option.expected}, but got ${show(text)}.`);
}

export type Flags = Readonly<Record<string, unknown>>;

/** The options among `declared` that the flags give. */
export function readFlags<Declared extends Declarations>(
  declared: Declared,
  flags: Flags,
  revive?: (value: unknown) => unknown,
): Given<Declared> {
  const given = Object.keys(declared).filter((name) => flags[name] !== undefined);
  return Object.fromEntries(
    given.map((name) => [name, readFlag(name, declared[name], flags[name], revive)]),
  ) as Given<Declared>;
}
