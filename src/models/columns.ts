import type { Dataset } from '../data/dataset.js';
import type { Features } from '../data/features.js';
import type { Label } from '../data/labels.js';
import { damaged, type Saved, savedChoice, savedIndex, savedList, savedObject } from './saved.js';

/** One input of a model. */
export interface Column {
  /** Its key in a record, or its position in a row. */
  readonly name: string | number;
  /** Its categories, if it is categorical. */
  readonly levels?: readonly Label[];
  /** Present if it holds dates. A cell may then be a `Date`, ISO 8601 text, or milliseconds since 1970. */
  readonly date?: true;
}

/** What a model asks of new rows. */
export interface Schema {
  readonly columns: readonly Column[];
  /** The length of a row, ignored columns included. It is null where the columns go by name. */
  readonly width: number | null;
}

/** The columns of the matrix that a learner is given. */
export function columnsOf({ columns }: Features): Column[] {
  return columns.map((column) => ({
    name: column.name,
    ...('levels' in column && { levels: column.levels }),
    ...('date' in column && { date: true as const }),
  }));
}

export function schemaOf({ features, roles }: Dataset): Schema {
  const columns = columnsOf(features);
  return { columns, width: typeof columns[0].name === 'string' ? null : columns.length + new Set(roles?.ignore).size };
}

function readLevels(value: unknown, path: string): Label[] {
  const levels = [...savedList(value, path)];
  const isLevel = (level: unknown) => typeof level === 'string' || typeof level === 'boolean' || Number.isFinite(level);
  if (!levels.every(isLevel) || new Set(levels).size < levels.length) {
    damaged(path, 'must be distinct strings, numbers or booleans');
  }
  return levels as Label[];
}

export function readSchema(saved: Saved): Schema {
  const width = saved.width === null ? null : savedIndex(saved.width, 'width', 2 ** 31);
  const columns = Array.from(savedList(saved.columns, 'columns'), (column, at): Column => {
    const path = `columns[${at}]`;
    const { name, levels, date } = savedObject(column, path);
    if (width !== null) savedIndex(name, `${path}.name`, width);
    else if (typeof name !== 'string') damaged(`${path}.name`, 'must be a string');
    return {
      name: name as Column['name'],
      ...(levels !== undefined && { levels: readLevels(levels, `${path}.levels`) }),
      ...(date !== undefined && levels === undefined && { date: savedChoice(date, `${path}.date`, [true]) }),
    };
  });
  if (columns.length === 0 || new Set(columns.map(({ name }) => name)).size < columns.length) {
    damaged('columns', 'must list at least one column, and each only once');
  }
  return { columns, width };
}
