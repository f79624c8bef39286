import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { CounterweightError } from '../core/errors.js';
import { temporaries } from '../io/atomic.js';
import { augment } from './commands/augment.js';
import { compare } from './commands/compare.js';
import { evaluate } from './commands/evaluate.js';
import { inspect } from './commands/inspect.js';
import { predict } from './commands/predict.js';
import { resample } from './commands/resample.js';
import { train } from './commands/train.js';
import { addTableCommand } from './table-command.js';
import { print, send, terminal } from './terminal.js';
import { inFileTerms, inFlagTerms } from './wording.js';

const EXIT = { failure: 1, usage: 2 };

temporaries.subscribe((temporary) => send({ temporary: temporary as string }));

const program = new Command('counterweight')
  .description('Learn from class-imbalanced data: real files in; a balanced file, a report or a model out.')
  .version(createRequire(import.meta.url)('../../package.json').version)
  .configureHelp({ helpWidth: Math.min(terminal.width ?? 100, 120) })
  .configureOutput({
    writeOut: (text) => send({ stream: 'stdout', text }),
    writeErr: (text) => send({ stream: 'stderr', text: text.replace(/^error:/, 'counterweight:') }),
  })
  .exitOverride();
for (const command of [inspect, resample, compare, train, predict, evaluate, augment])
  addTableCommand(program, command);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.usage;
  else if (error instanceof CounterweightError) {
    print(`counterweight: ${inFlagTerms(inFileTerms(error.message))}`, 'stderr');
    process.exitCode = error.code === 'INVALID_OPTION' ? EXIT.usage : EXIT.failure;
  } else throw error;
}
