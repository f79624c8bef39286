import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// A user's shell has neither this checkout's tools on its PATH nor its npm settings.
export const userEnvironment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));
userEnvironment.PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');

/** What a command prints in a user's shell. If it fails, the error holds all of its output. */
export async function shell(cwd: string, [command, ...rest]: string[], env = {}) {
  const options = { cwd, env: { ...userEnvironment, NO_COLOR: '1', ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(command, rest, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}
