/** The library's messages speak of options, and count rows from 0. A command has flags, and a file's rows count from 1. */
import { CounterweightError, fail } from '../core/errors.js';
import { kebab } from './flags.js';

export function inFlagTerms(message: string): string {
  return message
    .replace(/\b(?:the )?option "(\w+)"/g, (_, name) =>
      name === 'header' ? '--header or --no-header' : `--${kebab(name)}`,
    )
    .replace(/\bin "?categorical"? or (?:in )?"?ignore"?/g, 'in --categorical or --ignore')
    .replace(/\b(in|as|raise) (ignore|categorical|groups|maxRows)\b/g, (_, verb, name) => `${verb} --${kebab(name)}`)
    .replace(/\b(Try|with) (borderlineSmote|smoteEnn)\b/g, (_, verb, name) => `${verb} --method ${kebab(name)}`);
}

/** `before` is the number of the file's rows that came before those that the message is about. */
export function inFileTerms(message: string, before = 0): string {
  const numbered = (row: string) => before + Number(row) + 1;
  return message
    .replace(/\bsuch as rows (\d+) and (\d+)/, (_, a, b) => `such as data rows ${numbered(a)} and ${numbered(b)}`)
    .replace(/(?<=^|^\w+: |the time of )row (\d+)(?=, column | is )/, (_, row) => `data row ${numbered(row)}`)
    .replace(/(?<=^|^\w+: )([^":[\]]+)\[(\d+)\] is /, (_, name, row) => `${name} in data row ${numbered(row)} is `);
}

/** Runs `body` on some of a file's rows, so that a refusal names its row in the whole file. */
export function afterRows<Result>(before: number, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    if (error instanceof CounterweightError) fail(error.code, inFileTerms(error.message, before));
    throw error;
  }
}
