import { choice, flag, type Given, type Settings, structured } from '../../core/options.js';
import { DATE_ORDERS, type DateOrder } from './dates.js';
import type { DecimalMark } from './numerals.js';

/** For what a file leaves in doubt. Each is worked out from the file unless it is given. */
export const textOptions = {
  separator: structured<string | undefined>({
    about: 'The character between cells. By default a comma, semicolon, tab or bar, whichever fits.',
    expected: 'one character, other than a quote or a line break',
    accepts: (value) => typeof value === 'string' && /^[^"\r\n]$/.test(value),
    python: ['sep', 'delimiter'],
  }),
  decimal: choice(['.', ','], { about: 'The decimal mark. By default, whichever the numbers show.' }),
  dateOrder: choice(DATE_ORDERS, {
    about: 'The order of day, month and year in a date such as 01/02/2024. By default, whichever the dates show.',
    python: ['dayfirst'],
  }),
  header: flag({ about: 'Whether the first row names the columns. By default, whichever the rows show.' }),
  missing: structured<readonly string[]>({
    about: 'The cells that count as missing, besides blank ones.',
    default: ['?', 'NA', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'NULL', 'null', '\\N'],
    expected: 'an array of strings',
    accepts: (value) => Array.isArray(value) && value.every((mark) => typeof mark === 'string'),
    python: ['na_values'],
  }),
};

export type TextOptions = Given<typeof textOptions>;

/** How a file spells its numbers and dates, as far as that is known. */
export interface Spelling {
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
}

export type TextSettings = Settings<typeof textOptions> & {
  /** Another file from the same source. If this one has its separator, it settles what the cells leave in doubt. */
  readonly like?: Spelling & { readonly separator?: string };
};
