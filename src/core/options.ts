import leven from 'leven';
import { fail, show } from './errors.js';

/** An option, declared once. Validation, types, command-line flags and the reference all come from this. */
export interface Option<Value> {
  /** How a command line spells the value. */
  readonly kind: 'integer' | 'number' | 'boolean' | 'choice' | 'json';
  readonly about: string;
  /** Completes "must be …". */
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
  readonly default?: Value;
  readonly required?: boolean;
  readonly choices?: readonly string[];
  /** What Python libraries call it. These are refused with a hint. */
  readonly python?: readonly string[];
}

export type Declarations = Readonly<Record<string, Option<unknown>>>;

/** The options after `readOptions`, with every default filled in. */
export type Settings<Declared extends Declarations> = {
  readonly [Name in keyof Declared]: Declared[Name] extends Option<infer Value> ? Value : never;
};

/** The options as a caller writes them. */
export type Given<Declared extends Declarations> = Partial<Settings<Declared>>;

interface Meaning<Value> {
  readonly about: string;
  readonly default?: Value;
  readonly required?: true;
  readonly python?: readonly string[];
}

interface Range {
  readonly min?: number;
  readonly max?: number;
  readonly above?: number;
  readonly below?: number;
}

/** An option with neither a default nor `required` may be left undefined. */
type Declared<Value, Spec> = Option<Spec extends { default: unknown } | { required: true } ? Value : Value | undefined>;

function ranged(kind: 'integer' | 'number', spec: Meaning<number> & Range): Option<number> {
  const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = spec;
  const limits = Object.entries({ 'at least': min, above, 'at most': max, below })
    .filter(([, limit]) => Number.isFinite(limit))
    .map(([word, limit]) => `${word} ${limit}`);
  const noun = kind === 'integer' ? 'a whole number' : 'a number';
  const isKind = kind === 'integer' ? Number.isSafeInteger : Number.isFinite;
  return {
    ...spec,
    kind,
    expected: limits.length > 0 ? `${noun}, ${limits.join(' and ')}` : noun,
    accepts: (value) =>
      typeof value === 'number' && isKind(value) && value >= min && value <= max && value > above && value < below,
  };
}

export function integer<Spec extends Meaning<number> & Range>(spec: Spec): Declared<number, Spec> {
  return ranged('integer', spec);
}

export function real<Spec extends Meaning<number> & Range>(spec: Spec): Declared<number, Spec> {
  return ranged('number', spec);
}

export function flag<Spec extends Meaning<boolean>>(spec: Spec): Declared<boolean, Spec> {
  return { ...spec, kind: 'boolean', expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
}

export function choice<const Value extends string | number, Spec extends Meaning<NoInfer<Value>>>(
  values: readonly Value[],
  spec: Spec,
): Declared<Value, Spec> {
  return {
    ...spec,
    kind: 'choice',
    choices: values.map(String),
    expected: `one of ${values.map(show).join(', ')}`,
    accepts: (value) => values.includes(value as Value),
  };
}

/** Any other shape. `accepts` may also throw its own, more exact, error. Put `undefined` in `Value` if it may be absent. */
export function structured<Value>(spec: Meaning<Value> & Pick<Option<Value>, 'expected' | 'accepts'>): Option<Value> {
  return { ...spec, kind: 'json' };
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** The known name that `name` most likely misspells, ignoring letter case and underscores. */
export function nearMissOf(name: string, known: readonly string[]): string | undefined {
  const fold = (text: string) => text.slice(0, 100).replace(/[_-]/g, '').toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(name.length / 2));
  for (const candidate of known) {
    const distance = leven(fold(name), fold(candidate));
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

function hintFor(name: string, declared: Declarations, elsewhere: Declarations): string {
  const meant = (among: Declarations) =>
    Object.keys(among).find((known) => known === name || among[known].python?.includes(name));
  const misplaced = meant(elsewhere);
  if (misplaced !== undefined) return `Pass "${misplaced}" with the run options, the last argument of the call.`;
  const names = Object.keys(declared);
  const likely = meant(declared) ?? nearMissOf(name, names);
  if (likely !== undefined) return `Did you mean "${likely}"?`;
  return names.length > 0 ? `The options are ${names.join(', ')}.` : 'It takes no options.';
}

/**
 * Checks a caller's options against their declarations, and fills in the defaults.
 * `elsewhere` declares the run options, so that one given in the wrong place gets a hint.
 */
export function readOptions<Declared extends Declarations>(
  declared: Declared,
  given: unknown = {},
  elsewhere: Declarations = {},
): Settings<Declared> {
  if (!isPlainObject(given)) fail('INVALID_OPTION', `the options must be an object, but got ${show(given)}.`);
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(declared, name)) {
      fail('INVALID_OPTION', `unknown option ${show(name)}. ${hintFor(name, declared, elsewhere)}`);
    }
  }
  const settings: Record<string, unknown> = {};
  for (const name in declared) {
    const option = declared[name];
    const value = given[name];
    if (value === undefined ? option.required : !option.accepts(value)) {
      fail('INVALID_OPTION', `option "${name}" must be ${option.expected}, but got ${show(value)}.`);
    }
    settings[name] = value === undefined ? option.default : value;
  }
  return settings as Settings<Declared>;
}
