import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const PREFIX = process.env.COUNTERWEIGHT_PEERS ?? join(import.meta.dirname, '.cache', 'peers');

/** Creates the peers' environment from conda-forge. */
export function installPeers(): void {
  const file = join(import.meta.dirname, 'peers', 'environment.yml');
  const { status, error } = spawnSync('micromamba', ['create', '-y', '-p', PREFIX, '-f', file], { stdio: 'inherit' });
  if (status !== 0) throw new Error('Installing the peers needs micromamba on the PATH.', { cause: error });
}

/** The peers' interpreter, if their environment exists. */
export function findPython(): string | undefined {
  return [join(PREFIX, 'bin', 'python'), join(PREFIX, 'python.exe')].find(existsSync);
}

/** These two pin OpenBLAS to an older kernel, which would slow the peers unfairly. */
export function peerEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
}
