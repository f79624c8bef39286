/** Dates as people and spreadsheets write them: 2024-03-31, 31.03.2024, 3/31/24 2:30 PM, 31-Mar-24, March 31, 2024. */
import { readClock, readIsoDate, startOfDay } from '../dates.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];

/** Three fields and perhaps a time of day, perhaps after the name of a weekday. */
const FIELDS =
  /^(?:\p{L}{2,10}\.?, )?(\d{1,4}|\p{L}{3,10})(?:st|nd|rd|th)?([-/.]|\.? )(\d\d?|\p{L}{3,10})(?:st|nd|rd|th)?([-/.]|[.,]? )(\d{1,4})(?:(?:T|,? +)(\d\d?:.{2,30}))?$/u;

let months: Map<string, number> | undefined;

/** By a month's name in a few languages, or by a start of it that is no other month's. */
function monthNamed(name: string): number {
  if (months === undefined) {
    months = new Map([['mrz', 3]]);
    for (const language of ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl']) {
      const { format } = new Intl.DateTimeFormat(language, { month: 'long', timeZone: 'UTC' });
      for (let month = 1; month <= 12; month++) {
        for (
          let start = format(startOfDay(2000, month, 1)).toLowerCase();
          start.length >= 3;
          start = start.slice(0, -1)
        ) {
          months.set(start, (months.get(start) ?? month) === month ? month : Number.NaN);
        }
      }
    }
  }
  return months.get(name.toLowerCase()) ?? Number.NaN;
}

/** A year of two digits lies from 1950 to 2049. */
function yearOf(digits: string): number {
  if (digits.length === 4) return Number(digits);
  return digits.length === 2 ? Number(digits) + (Number(digits) < 50 ? 2000 : 1900) : Number.NaN;
}

const dayOf = (year: string, month: number, day: string) => startOfDay(yearOf(year), month, Number(day));

/**
 * The time that trimmed text names, or `NaN`. Where that depends on the order of day, month and year, it gives one for
 * each of `DATE_ORDERS`.
 */
function readingsOf(text: string): number | number[] {
  const fields = FIELDS.exec(text);
  if (fields === null) return Number.NaN;
  const [, first, mark, second, otherMark, third, clock] = fields;
  const time = readClock(clock);
  if (Number.isNaN(+first)) return dayOf(third, monthNamed(first), second) + time;
  const startsWithYear = first.length > 2;
  if (Number.isNaN(+second)) {
    return dayOf(startsWithYear ? first : third, monthNamed(second), startsWithYear ? third : first) + time;
  }
  if (mark !== otherMark || mark === ' ') return Number.NaN;
  if (startsWithYear) return dayOf(first, +second, third) + time;
  const yearFirst = mark[0] !== '.' && third.length === 2 ? dayOf(first, +second, third) : Number.NaN;
  return [dayOf(third, +second, first) + time, dayOf(third, +first, second) + time, yearFirst + time];
}

/** The time that trimmed text names, with its numbers in the given order unless it shows its own, or `NaN`. */
export function readDate(text: string, order: DateOrder = 'dmy'): number {
  const readings = readingsOf(text);
  return typeof readings === 'number' ? readings : readings[DATE_ORDERS.indexOf(order)];
}

/** Whether trimmed text is a date in any order. */
export const isDate = (text: string) => ![readingsOf(text)].flat().every(Number.isNaN);

/** Up to five digits with dots are more often a version, such as 1.2.10, than a date. */
const isVersion = (text: string) => text.length < 8 && /^\d+\.\d+\.\d+$/.test(text);

/** Gathers the evidence on how the dates of one column are to be read. */
export class DateEvidence {
  count = 0;
  /** How many of those could as well be versions. */
  versions = 0;
  /** For each of `DATE_ORDERS`, the first cell that is no date in it, and where that is. */
  private readonly against: (string | undefined)[] = [];
  /** For each order, the first cell that is another date in the next order, or in the first after the last. */
  private readonly twoWay: (string | undefined)[] = [];

  /** Those who write dates with dots put the day first. */
  private dotted = true;
  private dashed = false;
  /** For each order, the first and the last time that it gives. */
  private readonly spans = DATE_ORDERS.map(() => ({ from: Infinity, to: -Infinity }));

  /** Whether trimmed text is a date. */
  add(text: string, locate: () => string): boolean {
    const readings = readIsoDate(text) || readingsOf(text);
    if (typeof readings === 'number' ? Number.isNaN(readings) : readings.every(Number.isNaN)) return false;
    this.count++;
    if (typeof readings === 'number') return true;
    this.versions += Number(isVersion(text));
    this.dotted &&= /^\d+\./.test(text);
    this.dashed ||= /^\d+-/.test(text);
    for (let at = 0; at < 3; at++) {
      const span = this.spans[at];
      if (readings[at] < span.from) span.from = readings[at];
      if (readings[at] > span.to) span.to = readings[at];
      if (Number.isNaN(readings[at])) this.against[at] ??= locate();
      else if (Math.abs(readings[at] - readings[(at + 1) % 3]) > 0) this.twoWay[at] ??= locate();
    }
    return true;
  }

  /**
   * The orders that fit every cell. 31/03/24 could be in 2031, and so could the slip 31-02-24. So the year may come
   * first only if that is expected, or brings the dates closest together, or with dashes as one choice of several.
   */
  private possible(expected?: DateOrder): DateOrder[] {
    const [dmy, mdy, ymd] = this.spans.map(({ from, to }) => Math.abs(to - from));
    const isChoice = this.dashed && !(this.against[0] && this.against[1]);
    const allowsYearFirst = isChoice || expected === 'ymd' || ymd < Math.min(dmy, mdy);
    return DATE_ORDERS.filter((order, at) => this.against[at] === undefined && (order !== 'ymd' || allowsYearFirst));
  }

  /** The one order that fits every cell, if the cells rule out the others. */
  proven(expected?: DateOrder): DateOrder | undefined {
    const possible = this.possible(expected);
    return possible.length === 1 ? possible[0] : undefined;
  }

  /** `usual` is the order of the file as a whole, if it shows one, and `given` is the caller's. */
  settle(usual?: DateOrder, given?: DateOrder): { order?: DateOrder; doubt?: string } {
    const { against, twoWay } = this;
    const possible = this.possible(given ?? usual);
    if (possible.length === 0 && against[2] === undefined) {
      return {
        doubt: `holds ${against[0]}, which is a date only with the year first. Correct it, or give the option "dateOrder", as ymd`,
      };
    }
    if (possible.length === 0) {
      return { doubt: `mixes orders of day and month: ${against[1]}, and ${against[0]}. Use one of them` };
    }
    if (given !== undefined && !possible.includes(given)) {
      return {
        doubt: `holds ${against[DATE_ORDERS.indexOf(given)]}, which is no date in the order "${given}". Correct it`,
      };
    }
    const order = given ?? (possible.length === 1 ? possible[0] : possible.find((each) => each === usual));
    const fits = (at: number) => possible.includes(DATE_ORDERS[at % 3]);
    const cell = twoWay.find((cell, at) => cell && fits(at) && fits(at + 1));
    if (order !== undefined) return { order };
    if (this.dotted && cell !== undefined) return { order: 'dmy' };
    // Where no cell depends on the order, any that fits will do.
    if (cell === undefined) return { order: against.length > 0 || twoWay.length > 0 ? possible[0] : undefined };
    const remedy = `Give the option "dateOrder", as ${possible.join(' or ')}`;
    return { doubt: `holds ${cell}, where the order of day and month is in doubt. ${remedy}` };
  }
}
