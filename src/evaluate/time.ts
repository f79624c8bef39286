import { sequence } from '../core/allocate.js';
import { fail, show } from '../core/errors.js';
import { integer, isPlainObject, type Settings, structured } from '../core/options.js';
import { findColumn } from '../data/columns.js';
import { asTable } from '../data/features.js';
import { isLabelArray } from '../data/labels.js';
import { checkPerRow, type PerRow } from '../data/per-row.js';
import { readTimes } from '../splits/time.js';

export const timeOptions = {
  time: structured<string | PerRow<number | string | Date> | true | undefined>({
    about:
      'Test only on rows later than those trained on. A column, a time for each row, or true if the rows are in order.',
    expected: 'the name of a column, an array of times, or true',
    accepts: (value) => typeof value === 'string' || value === true || isLabelArray(value),
  }),
  gap: integer({
    about: 'With "time", the rows to leave out between the training and the test rows.',
    default: 0,
    min: 0,
  }),
};

type Timing = Settings<typeof timeOptions>;

/** The data with its column of times ignored: later times are all new to a model, so they teach it nothing. */
export function withoutTime(data: unknown, { time, gap }: Timing): unknown {
  if (time === undefined && gap > 0) fail('INVALID_OPTION', 'option "gap" needs option "time".');
  if (typeof time !== 'string' || !isPlainObject(data)) return data;
  const table = asTable(data.x, 'x');
  if (table === undefined) {
    fail('INVALID_DATA', `time names column ${show(time)}, but only records and Arrow tables have names.`);
  }
  findColumn(table.names, time, 'time');
  const { ignore = [] } = data;
  return { ...data, ignore: Array.isArray(ignore) ? [...ignore, time] : ignore };
}

/** Each row's time, where the split goes by time. Call it on data that `withoutTime` has accepted. */
export function timesOf({ x }: { x: unknown }, { time }: Timing, rows: number): Float64Array | undefined {
  if (time === undefined) return undefined;
  if (time === true) return Float64Array.from(sequence(rows));
  const table = asTable(x, 'x');
  const times = typeof time === 'string' ? table?.values(table.names.indexOf(time)) : time;
  checkPerRow(times, 'time', rows);
  return readTimes(times);
}
