import { fail, show } from '../core/errors.js';
import { nearMissOf, type Settings, structured } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import { showClasses } from '../data/labels.js';
import type { FileTable } from '../data/text/table.js';

const isName = (value: unknown) => typeof value === 'string';

const column = (about: string) =>
  structured<string | undefined>({ about, expected: 'the name of a column', accepts: isName });

const columns = (about: string) =>
  structured<readonly string[]>({
    about,
    default: [],
    expected: 'an array of names of columns',
    accepts: (value) => Array.isArray(value) && value.every(isName),
  });

/** The columns of a file that are singled out. */
export const roleOptions = {
  label: column(
    'The column of classes: its name, or its number from 1. In a file with no header, the last by default.',
  ),
  ignore: columns('Columns that take no part, such as IDs. Kept rows keep them, and new rows leave them empty.'),
  categorical: columns('Columns that are categories although they hold numbers.'),
  weights: column("A column of each row's weight."),
  groups: column('A column that names the rows that belong together, such as one customer’s.'),
};

export type FileRoles = Settings<typeof roleOptions>;

const fold = (name: string) => name.trim().normalize().toLowerCase();

/**
 * Finds a column by its name, that name in another letter case, or, if `byNumber`, its number from 1. `asker` begins
 * the refusal.
 */
export function columnNamed(names: readonly string[], wanted: string, asker: string, byNumber = true): string {
  if (names.includes(wanted)) return wanted;
  const alike = names.filter((name) => fold(name) === fold(wanted));
  if (alike.length === 1) return alike[0];
  const numbered = byNumber && /^\d+$/.test(wanted);
  if (numbered && names[Number(wanted) - 1] !== undefined) return names[Number(wanted) - 1];
  const likely = numbered ? undefined : nearMissOf(wanted, names);
  const known = numbered ? `numbered from 1 to ${names.length}` : showClasses(names);
  const hint = likely === undefined ? `The columns are ${known}.` : `Did you mean ${show(likely)}?`;
  return fail('INVALID_DATA', `${asker} ${show(wanted)}, but the table has no such column. ${hint}`);
}

/** The data of a file for any method, with its columns named as the file names them. */
export function dataOf(x: FileTable, label: number, roles: FileRoles): Data<FileTable, string> {
  const nameOf = (option: string) => (wanted: string) => columnNamed(x.names, wanted, `option "${option}" names`);
  // A name may hold a comma, but otherwise one divides a list, as on a command line.
  const listed = (option: 'ignore' | 'categorical') =>
    roles[option].flatMap((item) => (x.names.includes(item) ? item : item.split(','))).map(nameOf(option));
  const { weights, groups } = roles;
  return {
    x,
    y: x.names[label],
    ignore: listed('ignore'),
    categorical: listed('categorical'),
    ...(weights !== undefined && { weights: nameOf('weights')(weights) }),
    ...(groups !== undefined && { groups: nameOf('groups')(groups) }),
  };
}
