/**
 * Everything that asks the runtime for something. Node's modules come from `process.getBuiltinModule` and not from
 * imports, so that this same file loads in a browser and no bundler needs configuring.
 */

interface DenoGlobal {
  permissions: { querySync(descriptor: { name: string }): { state: string } };
}

const deno = (globalThis as { Deno?: DenoGlobal }).Deno;

/** `process`, where it is the real one and not a bundler's stand-in. */
export function server(): NodeJS.Process | undefined {
  return typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined;
}

/** Deno prompts for a permission at its first use, so ask whether it is granted before using it. */
function granted(...names: string[]): boolean {
  return names.every((name) => deno === undefined || deno.permissions.querySync({ name }).state === 'granted');
}

export function environment(name: string): string | undefined {
  return (granted('env') && server()?.env[name]) || undefined;
}

/** Loads the addon from a local build or a prebuild, or throws an error that says why it cannot. */
export function requireAddon(): unknown {
  const host = server();
  if (host === undefined) throw new Error('this runtime cannot load native addons');
  if (!granted('ffi', 'read', 'env')) throw new Error('Deno needs --allow-ffi --allow-read --allow-env to load it');
  const { dirname, join } = host.getBuiltinModule('node:path');
  const file = host.getBuiltinModule('node:url').fileURLToPath(import.meta.url);
  const root = join(dirname(file), '..', '..');
  try {
    return host.getBuiltinModule('node:module').createRequire(file)('node-gyp-build')(root);
  } catch (error) {
    const log = join(root, 'install.log');
    const remedy = host.getBuiltinModule('node:fs').existsSync(log)
      ? `Compiling it failed during the install: see ${log}`
      : 'With a C++ compiler at hand, "npm rebuild counterweight" compiles it';
    throw new Error(`${(error as Error).message.split('\n')[0]}. ${remedy}`);
  }
}

/** A file's text, or nothing where the system has no such file or hides it. */
export function systemFile(path: string): string {
  try {
    return server()?.getBuiltinModule('node:fs').readFileSync(path, 'utf8') ?? '';
  } catch {
    return '';
  }
}

/** An ordinary buffer whose bytes are not cleared, or nothing where the runtime gives none of that size. */
export function unclearedBuffer(bytes: number): ArrayBuffer | undefined {
  try {
    return server()?.getBuiltinModule('node:buffer').Buffer.allocUnsafeSlow(bytes).buffer;
  } catch {
    return undefined;
  }
}

/** The processors that this process may be scheduled on. A container's quota can be lower: see cpu-quota.ts. */
export function processors(): number {
  return globalThis.navigator?.hardwareConcurrency ?? server()?.getBuiltinModule('node:os').availableParallelism() ?? 1;
}

/** About this much of `heapRoom` is for new objects only, and so is no room for what is kept. */
export const YOUNG_HEAP = 5e7;

/** The bytes that this process can hold in all, and the bytes that the JavaScript heap can still grow by. */
export function memoryLimits(): { total: number; heapRoom: number } {
  const host = server();
  if (host === undefined || !granted('sys')) return { total: Infinity, heapRoom: Infinity };
  // Bun's heap has no limit, and it reports the present size as one.
  const heap = host.versions.bun ? undefined : host.getBuiltinModule('node:v8').getHeapStatistics();
  return {
    total: Math.min(host.constrainedMemory?.() || Infinity, host.getBuiltinModule('node:os').totalmem()),
    heapRoom: heap === undefined ? Infinity : heap.heap_size_limit - heap.used_heap_size,
  };
}
