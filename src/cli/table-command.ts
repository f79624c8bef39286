/** What the commands on tables share. */
import type { Command } from 'commander';
import { type RunOptions, runOptions } from '../backend/run.js';
import { fail } from '../core/errors.js';
import type { Declarations } from '../core/options.js';
import type { Data } from '../data/dataset.js';
import type { TextSettings } from '../data/text/options.js';
import { isHeaderless } from '../data/text/sheet.js';
import type { FileTable } from '../data/text/table.js';
import { checkOutput } from '../io/atomic.js';
import { fileOptions, listParts } from '../io/files.js';
import { type ReadDataOptions, readDataLike } from '../io/read.js';
import { roleOptions } from '../io/roles.js';
import { addFlags, type Flags, readFlags } from './flags.js';
import { onProgress, print, type Stream, terminal } from './terminal.js';

export interface TableCommand {
  readonly name: string;
  readonly about: string;
  readonly examples: readonly string[];
  /** By default, all of them. */
  readonly roles?: Declarations;
  /** Adds the command's own flags. */
  flags(command: Command): void;
  /** Adds whatever comes after all other flags. */
  methods?(command: Command): void;
  run(call: Call): Promise<void>;
}

export interface Call {
  readonly command: Command;
  readonly paths: readonly string[];
  readonly flags: Flags & { readonly out?: string; readonly html?: string; readonly model?: string };
  readonly reading: ReadDataOptions;
  readonly run: RunOptions;
  /** Prints the result as JSON with --json, and otherwise as `text` words it. */
  show(result: unknown, text: () => string): void;
}

export function addTableCommand(program: Command, spec: TableCommand): void {
  const { roles = roleOptions } = spec;
  const command = program
    .command(spec.name)
    .description(spec.about)
    .argument('[files...]', 'A table, its part files, or their folder. By default, standard input.');
  addFlags(command, roles, 'Columns:');
  spec.flags(command);
  command.option('--json', 'Prints the result as JSON.');
  addFlags(addFlags(command, fileOptions, 'Reading:'), runOptions, 'Running:');
  spec.methods?.(command);
  command.addHelpText(
    'after',
    `\nExamples:\n${spec.examples.map((line) => `  counterweight ${spec.name} ${line}`).join('\n')}`,
  );
  command.action(async (given: string[], flags: Call['flags']) => {
    if (given.length === 0 && terminal.isTerminal.input) fail('INVALID_OPTION', 'name a file, or pipe a table in.');
    const paths = given.length > 0 ? given : ['-'];
    const inputs = [...(await listParts(paths)), ...(flags.model === undefined ? [] : [flags.model])];
    for (const output of [flags.out, flags.html]) if (output !== undefined) checkOutput(output, inputs);
    // Standard output may be taken by the table itself.
    const stream: Stream = flags.out === '-' || flags.html === '-' ? 'stderr' : 'stdout';
    await spec.run({
      command,
      paths,
      flags,
      reading: { ...readFlags({ ...fileOptions, ...roles }, flags), onProgress },
      run: readFlags(runOptions, flags),
      show: (result, text) => print(flags.json ? JSON.stringify(result, null, 2) : text(), stream),
    });
  });
}

export function noteNoHeader(label: string): void {
  print(`The file has no header, so its first row is data. The label is ${label}, counting from 1.`, 'stderr');
}

export async function readCallData(
  { paths, reading }: Call,
  like?: TextSettings['like'],
): Promise<Data<FileTable, string>> {
  const data = await readDataLike(like, paths, reading);
  if (isHeaderless(data.x.schema.sheet)) noteNoHeader(data.y);
  return data;
}

export function weightsOf({ x, weights }: Data<FileTable, string>): number[] | undefined {
  return typeof weights === 'string' ? (x.values(x.names.indexOf(weights)) as number[]) : undefined;
}
