import { afterEach, describe, expect, test, vi } from 'vitest';
import { cpuQuota } from '../../src/backend/cpu-quota.js';
import { base64 } from '../../src/backend/generated/search.js';
import { wasmModule } from '../../src/backend/wasm.js';
import { backendInfo, smote } from '../../src/index.js';
import { addon } from '../support/backends.js';

const data = { x: [[0], [1], [2], [3], [4]], y: [0, 0, 0, 1, 1] };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.doUnmock('../../src/backend/host.js');
});

describe.skipIf(!addon)('with the addon', () => {
  test('it is the default, on its widest instruction set', () => {
    expect(backendInfo()).toEqual({ name: 'native', simd: addon.instructionSets[0], threads: expect.any(Number) });
  });

  test('the environment forces a backend, and a call overrides it', () => {
    vi.stubEnv('COUNTERWEIGHT_BACKEND', 'wasm');
    expect(backendInfo()).toEqual({ name: 'wasm', simd: 'simd128', threads: 1 });
    expect(smote().resample(data).report.backend).toBe('wasm');
    expect(smote().resample(data, { backend: 'native' }).report.backend).toBe('native');
  });

  test('the environment forces an instruction set, if the machine has it', () => {
    vi.stubEnv('COUNTERWEIGHT_SIMD', 'baseline');
    expect(backendInfo().simd).toBe('baseline');
    vi.stubEnv('COUNTERWEIGHT_SIMD', 'sse9');
    expect(backendInfo).toThrow(/"sse9", but this machine runs only .*baseline/);
  });
});

test('an unknown backend in the environment is refused', () => {
  vi.stubEnv('COUNTERWEIGHT_BACKEND', 'gpu');
  expect(backendInfo).toThrow('backendInfo: COUNTERWEIGHT_BACKEND must be "native" or "wasm", but is "gpu".');
});

test('a stale addon is passed over with the reason, and asking for it throws', async () => {
  vi.resetModules();
  vi.doMock('../../src/backend/host.js', async (original) => ({
    ...(await original()),
    requireAddon: () => ({ contract: 0 }),
  }));
  const fresh = await import('../../src/index.js');
  expect(fresh.backendInfo()).toMatchObject({ name: 'wasm', nativeError: expect.stringContaining('rebuilding') });
  expect(fresh.smote().resample(data).y).toEqual([0, 0, 0, 1, 1, 1]);
  expect(() => fresh.smote().resample(data, { backend: 'native' })).toThrow(
    expect.objectContaining({ code: 'BACKEND_UNAVAILABLE' }),
  );
});

describe('a WASM instance', () => {
  const use = wasmModule(base64);

  test('refuses more than it can address, and works afterward', () => {
    expect(() => use((wasm) => wasm.reserve(5e9))).toThrow(expect.objectContaining({ code: 'TOO_LARGE' }));
    expect(use((wasm) => wasm.reserve(8))).toBeGreaterThan(0);
  });

  test('is kept while it is small, and dropped once it has grown', () => {
    const memoryAfter = (bytes) => use((wasm) => wasm.reserve(bytes) && wasm.exports.memory);
    expect(memoryAfter(1000)).toBe(memoryAfter(1e8));
    expect(memoryAfter(1000).buffer.byteLength).toBeLessThan(1e6);
  });
});

test.each([
  ['no control groups', {}, Infinity],
  ['version 2 without a limit', { '/proc/self/cgroup': '0::/\n', '/sys/fs/cgroup/cpu.max': 'max 100000\n' }, Infinity],
  ['version 2', { '/proc/self/cgroup': '0::/\n', '/sys/fs/cgroup/cpu.max': '250000 100000\n' }, 2.5],
  [
    'a tighter parent',
    {
      '/proc/self/cgroup': '0::/pod/app\n',
      '/sys/fs/cgroup/pod/cpu.max': '100000 100000\n',
      '/sys/fs/cgroup/pod/app/cpu.max': '400000 100000\n',
    },
    1,
  ],
  ...[
    ['version 1', '300000\n', 3],
    ['version 1 without a limit', '-1\n', Infinity],
  ].map(([name, quota, expected]) => [
    name,
    {
      '/proc/self/cgroup': '5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n',
      '/sys/fs/cgroup/cpu/cpu.cfs_quota_us': quota,
      '/sys/fs/cgroup/cpu/cpu.cfs_period_us': '100000\n',
    },
    expected,
  ]),
])("the container's CPU quota is read under %s", (_, files, expected) => {
  expect(cpuQuota((path) => files[path] ?? '')).toBe(expected);
});
