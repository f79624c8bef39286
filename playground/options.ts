/** The chosen sampler's sliders and menus, made from the declarations of its options. */
import type { Option } from '../src/core/options.js';
import { samplers } from '../src/registry/samplers.js';
import { element, fillSelect } from './dom.js';

type Declared = Option<unknown> & { min?: number; max?: number; above?: number };

const TITLES: Readonly<Record<string, string>> = {
  k: 'Neighbors, k',
  m: 'Neighbors, m',
  editK: 'Editing k',
  categoryDistance: 'Categories',
};

/** In a menu whose option has no default, this leaves the choice to the sampler. */
const AUTOMATIC = 'automatic';

function titleOf(name: string): string {
  return (
    TITLES[name] ?? name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

function slider(name: string, about: string, [min, max, step, value]: number[], set: (value: number) => void) {
  const shown = element('b', { ariaHidden: 'true' }, `${value}`);
  const input = element('input', {
    type: 'range',
    name,
    min: `${min}`,
    max: `${max}`,
    step: `${step}`,
    value: `${value}`,
  });
  input.oninput = () => {
    shown.textContent = input.value;
    set(input.valueAsNumber);
  };
  return element('label', { className: 'field', title: about }, titleOf(name), input, shown);
}

function menu(name: string, { about, choices = [], default: usual }: Declared, set: (value: unknown) => void) {
  const entries = usual === undefined ? [AUTOMATIC, ...choices] : choices;
  const select = fillSelect(element('select', { name }), entries, `${usual ?? AUTOMATIC}`);
  select.oninput = () => {
    if (select.value === AUTOMATIC) set(undefined);
    else set(typeof usual === 'number' ? Number(select.value) : select.value);
  };
  return element('label', { className: 'field', title: about }, titleOf(name), select);
}

function control(name: string, option: Declared, set: (value: unknown) => void): HTMLElement[] {
  const { kind, about, above, max = Infinity, default: usual } = option;
  if (name === 'target') {
    return [slider('ratio', 'The smaller classes against the larger.', [0.05, 1, 0.05, 1], (ratio) => set({ ratio }))];
  }
  if (kind === 'choice') return [menu(name, option, set)];
  if (typeof usual !== 'number') return [];
  const [reach, step] = kind === 'integer' ? [20, 1] : [1, 0.05];
  const min = option.min ?? (above === undefined ? 0 : above + step);
  return [slider(name, about, [min, Math.min(max, Math.max(reach, 3 * usual)), step, usual], set)];
}

export interface Choice {
  readonly method: string;
  /** Only those that were changed. */
  readonly options: Record<string, unknown>;
  seed: number;
}

/** Fills `panel`. The result follows the controls, and `changed` is called each time that it does. */
export function showOptions(panel: HTMLElement, method: string, changed: () => void): Choice {
  const choice: Choice = { method, options: {}, seed: 7 };
  const declared = Object.entries<Declared>(samplers[method as keyof typeof samplers].definition.options);
  const place = ([name, { kind }]: [string, Declared]) => (name === 'target' ? 0 : kind === 'choice' ? 2 : 1);
  const setter = (target: object, name: string) => (value: unknown) => {
    if (value === undefined) Reflect.deleteProperty(target, name);
    else Object.assign(target, { [name]: value });
    changed();
  };
  panel.replaceChildren(
    ...declared
      .sort((a, b) => place(a) - place(b))
      .flatMap(([name, option]) => control(name, option, setter(choice.options, name))),
    slider('seed', 'Fixes every random draw.', [1, 50, 1, choice.seed], setter(choice, 'seed')),
  );
  return choice;
}
