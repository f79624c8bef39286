/**
 * Installs and builds whatever is missing or out of date. It is plain JavaScript because it runs before anything is
 * installed. Name steps to run only those: `node scripts/build.js wasm typescript`.
 */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const STAMPS = 'node_modules/.cache/counterweight';

const succeeds = (command) => spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;

const steps = {
  dependencies: {
    inputs: ['package-lock.json'],
    output: 'node_modules/typescript',
    run: () => succeeds('npm install --ignore-scripts --include=dev --no-audit --no-fund'),
  },
  wasm: {
    inputs: ['assembly', 'asconfig.json', 'scripts/build-wasm.ts'],
    output: 'src/backend/generated',
    run: () => succeeds('npx tsx scripts/build-wasm.ts'),
  },
  typescript: {
    inputs: ['src', 'tsconfig.json', 'scripts/bundle.ts'],
    output: 'dist',
    run() {
      rmSync('dist', { recursive: true, force: true });
      if (!succeeds('npx tsc && npx tsx scripts/bundle.ts')) return false;
      chmodSync('dist/cli/main.js', 0o755);
      return true;
    },
  },
  native: {
    inputs: ['native', 'binding.gyp'],
    output: 'build/Release/counterweight.node',
    run() {
      // Prebuilds from older sources must not be loaded or packed.
      rmSync('prebuilds', { recursive: true, force: true });
      return succeeds('npx node-gyp configure build --jobs max --loglevel=error');
    },
    without: 'The addon did not compile, so everything will run on WASM.',
  },
  prebuilds: {
    inputs: ['native', 'binding.gyp', 'scripts/prebuild.js'],
    output: 'prebuilds/linux-arm64',
    run: () => succeeds('npm run prebuilds -- x64 arm64'),
  },
};

function digest(paths) {
  const hash = createHash('sha256');
  const add = (path) => {
    if (!statSync(path).isDirectory()) hash.update(path).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  paths.forEach(add);
  return hash.digest('hex');
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : ['dependencies', 'wasm', 'typescript', 'native'];
for (const name of wanted) {
  const { inputs, output, run, without } = steps[name];
  const stamp = join(STAMPS, name);
  // Taken first, so that a file saved during the step counts as changed.
  const sources = digest(inputs);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) continue;
  console.error(`Building: ${name}`);
  rmSync(stamp, { force: true });
  if (run()) {
    mkdirSync(STAMPS, { recursive: true });
    writeFileSync(stamp, sources);
  } else if (without === undefined) {
    process.exit(1);
  } else {
    // An addon from older sources must not stand in for this one.
    rmSync(output, { force: true });
    console.error(without);
  }
}
