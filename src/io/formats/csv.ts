import { count, fail } from '../../core/errors.js';
import { csvBatcher, csvSheet } from '../../data/text/csv.js';
import { type Dialect, findDialect, sampleLength } from '../../data/text/dialect.js';
import { csvWriter } from '../../data/text/write.js';
import type { Format, Part } from './format.js';

/** A later part may repeat the header, or have none, as when one file was cut into pieces. */
function dialectOf(start: string, { settings, known, earlier }: Part): Dialect {
  const first = earlier?.dialect;
  if (first === undefined) return findDialect(start, settings, known);
  // Names that are numbers, such as years, look like data.
  const header = first.header === undefined ? false : start.includes(first.header) || undefined;
  const own = findDialect(start, { ...settings, header }, first.names, false);
  if (own.separator !== first.separator) fail('INVALID_DATA', 'its separator is not that of the first file.');
  if (own.header !== undefined) return own;
  if (own.names.length === first.names.length) return { ...own, names: first.names };
  return fail(
    'INVALID_DATA',
    `it has ${count(own.names.length, 'column')}, but the first file has ${first.names.length}.`,
  );
}

export const read: Format['read'] = async function* (part) {
  const begin = (start: string) => {
    const dialect = dialectOf(start, part);
    const [sheet, next] = [csvSheet(dialect), csvBatcher(dialect)];
    return (piece: string, isLast: boolean) => ({ sheet, ...next(piece, isLast) });
  };
  let start = '';
  let wanted = 0;
  let next: ReturnType<typeof begin> | undefined;
  for await (const piece of part.text()) {
    if (next !== undefined) yield next(piece, false);
    else {
      start += piece;
      if (start.length > wanted) wanted = sampleLength(start);
      if (start.length <= wanted) continue;
      next = begin(start);
      yield next(start, false);
      start = '';
    }
  }
  yield (next ?? begin(start))(start, true);
};

export const write: Format['write'] = async function* ({ sheet }, batches, separator) {
  const { start, lines } = csvWriter(sheet, separator);
  yield start;
  for await (const rows of batches) yield lines(rows);
};
