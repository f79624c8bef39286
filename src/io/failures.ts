import { CounterweightError } from '../core/errors.js';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder.',
  ENOTDIR: 'a part of its path is not a folder.',
  EISDIR: 'it is a folder.',
  EACCES: 'permission is denied.',
  EROFS: 'the disk is read-only.',
  ENOSPC: 'the disk is full. Free some space, or write elsewhere.',
  EDQUOT: 'the disk quota is used up. Free some space, or write elsewhere.',
  EFBIG: 'the file would be larger than the system allows.',
  Z_BUF_ERROR: 'the gzip data is cut short.',
  Z_DATA_ERROR: 'the gzip data is damaged.',
  ERR_ENCODING_INVALID_ENCODED_DATA:
    'its bytes are not valid in the encoding used, which is UTF-8 by default. Save it as UTF-8, or give the option "encoding", such as windows-1252 or utf-16le.',
};

/** An error that names the file, in plain words. One that already does is left as it is. */
export function fileFailure(doing: 'read' | 'write', name: string, error: unknown): CounterweightError {
  if (error instanceof CounterweightError) {
    return error.message.startsWith('cannot ')
      ? error
      : new CounterweightError(error.code, `cannot ${doing} ${name}: ${error.message}`);
  }
  const { code = '', message } = error as NodeJS.ErrnoException;
  const failure = new CounterweightError('FILE', `cannot ${doing} ${name}: ${CAUSES[code] ?? message}`);
  return Object.assign(failure, { cause: error });
}
