import { fail } from '../../core/errors.js';
import type { FormatName } from '../../data/text/sheet.js';
import type { Format } from './format.js';

/** Each is loaded when a file needs it. */
export const formats: Readonly<Record<FormatName, () => Promise<Format>>> = {
  csv: () => import('./csv.js'),
  jsonl: () => import('./json-lines.js'),
  parquet: () => import('./parquet.js'),
  arrow: () => import('./arrow.js'),
};

/** Goes by a file's first bytes, as Latin-1 text, since a pipe has no name. */
export function formatOfContent(start: string): FormatName {
  if (start.startsWith('PAR1')) return 'parquet';
  if (start.startsWith('ARROW1') || start.startsWith('\xff\xff\xff\xff')) return 'arrow';
  if (start.startsWith('PK\x03\x04') || start.startsWith('\xd0\xcf\x11\xe0')) {
    fail('INVALID_DATA', 'it is a workbook or a zip archive. Save its table as CSV.');
  }
  return /^(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"/.test(start) ? 'jsonl' : 'csv';
}

const EXTENSIONS: Readonly<Record<string, FormatName | 'tsv'>> = {
  csv: 'csv',
  tsv: 'tsv',
  tab: 'tsv',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
  parquet: 'parquet',
  arrow: 'arrow',
  feather: 'arrow',
};

export function formatOfName(path: string): FormatName | 'tsv' | undefined {
  const extension = /\.(\w+?)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '';
  if (/^(xlsx?|ods|json|zip)$/.test(extension)) {
    fail('INVALID_OPTION', `a table cannot be written as .${extension}. Use .csv, .tsv, .jsonl, .parquet or .arrow.`);
  }
  return Object.hasOwn(EXTENSIONS, extension) ? EXTENSIONS[extension] : undefined;
}
