/** Dates are held as milliseconds since 1970. One without a zone is in UTC, so no result depends on where it is run. */

export const DAY = 86_400_000;

const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:.*))?$/;
const CLOCK =
  /^(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?:\s?([ap])\.?m\.?)?\s?(?:Z|UTC|GMT)?(?:([+-]\d\d):?(\d\d)?)?$/i;

/** The start of a day, or `NaN` if the calendar has none such. */
export function startOfDay(year: number, month: number, day: number): number {
  if (!(year >= 1 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  // `Date.UTC` takes the year 1 for 1901. The calendar repeats after 400 years, which are 146,097 days.
  const start = Date.UTC(year + 400, month - 1, day);
  return day <= 28 || start < Date.UTC(year + 400, month, 1) ? start - 146_097 * DAY : Number.NaN;
}

/** How long after midnight in UTC a time such as "14:30:05+01:00" or "2:30 PM" is, or `NaN`. */
export function readClock(text: string | undefined): number {
  if (text === undefined) return 0;
  const [, hour, minute, second = '0', half, zoneHours = '0', zoneMinutes = '0'] = CLOCK.exec(text) ?? [];
  if (!(Number(hour) <= (half ? 12 : 24))) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = 60 * Number(zoneHours) + (zoneHours[0] === '-' ? -1 : 1) * Number(zoneMinutes);
  return 60_000 * (60 * hours + Number(minute) - zone) + Math.floor(Number(`${second.replace(',', '.')}e3`));
}

/** The time that ISO 8601 text names, or `NaN`. */
export function readIsoDate(text: string): number {
  const parts = ISO_DATE.exec(text);
  return parts === null ? Number.NaN : startOfDay(+parts[1], +parts[2], +parts[3]) + readClock(parts[4]);
}

export function writeIsoDate(time: number): string {
  return new Date(time).toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, '');
}
