/** Numbers as people and spreadsheets write them: 1,234.5, 1.234,5, −3, (3), $12, 12 € and 12%. */

export type DecimalMark = '.' | ',';

/** A number as programs print it. `Number` reads these, but also "0x1f" and "Infinity". */
export const PLAIN_NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Up to 15 digits divided by one of these is the nearest float to the decimal, since both are exact. */
export const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

const DRESSED =
  /^(\(?)([+\-−]?)(\p{Sc}\s?)?([+\-−]?)([\d.,](?:[\d.,'’\s]*[\d.,])?(?:e[+-]?\d+)?)(\s?[%\p{Sc}])?(\)?)$/iu;

const DIGITS = {
  '.': /^(?:(?:[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ',': /^(?:(?:[1-9]\d{0,2}(?:[.'’\s]\d{3})+|\d+)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};

interface Numeral {
  readonly negative: boolean;
  readonly before: string;
  readonly digits: string;
  readonly after: string;
}

function undress(text: string): Numeral | undefined {
  const parts = DRESSED.exec(text);
  if (parts === null) return undefined;
  const [, open, outer, before = '', inner, digits, after = '', close] = parts;
  const signs = open + outer + inner;
  if (signs.length > 1 || open.length !== close.length) return undefined;
  return { negative: signs !== '' && signs !== '+', before, digits, after };
}

/** The number that trimmed text spells with the given decimal mark, or `NaN`. */
export function readNumeral(text: string, decimal: DecimalMark): number {
  if (decimal === '.' && PLAIN_NUMERAL.test(text)) return Number(text);
  const numeral = undress(text);
  if (numeral === undefined || !DIGITS[decimal].test(numeral.digits)) return Number.NaN;
  const bare = numeral.digits.replace(decimal === '.' ? /[,'’\s]/g : /[.'’\s]/g, '').replace(',', '.');
  const [mantissa, exponent = 0] = bare.split(/e/i);
  const size = Number(`${mantissa}e${Number(exponent) - (numeral.after.endsWith('%') ? 2 : 0)}`);
  return numeral.negative ? -size : size;
}

/** Whether trimmed text is a number with either decimal mark. */
export function isNumeral(text: string): boolean {
  return !Number.isNaN(readNumeral(text, '.')) || !Number.isNaN(readNumeral(text, ','));
}

/** The currency or percent sign of a numeral, if it has one. */
export function unitOf(text: string): string {
  const numeral = undress(text);
  return numeral === undefined ? '' : (numeral.before + numeral.after).trim();
}

/** The shortest text that reads back as `value`, with the currency or percent sign of the numeral `like`. */
export function writeNumeral(value: number, decimal: DecimalMark, like?: string): string {
  if (like === undefined) return decimal === '.' ? `${value}` : `${value}`.replace('.', ',');
  const { before = '', after = '' } = undress(like.trim()) ?? {};
  const size = after.endsWith('%') ? Number((Math.abs(value) * 100).toPrecision(15)) : Math.abs(value);
  return `${value < 0 ? '-' : ''}${before}${writeNumeral(size, decimal)}${after}`;
}
