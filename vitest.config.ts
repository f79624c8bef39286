import { defineConfig } from 'vitest/config';

const waiting = (milliseconds: number) => ({ testTimeout: milliseconds, hookTimeout: milliseconds });

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/package/**'], ...waiting(300_000) } },
      {
        test: {
          name: 'package',
          include: ['test/package/*.test.ts'],
          globalSetup: 'test/package/set-up.ts',
          fileParallelism: false,
          ...waiting(900_000),
        },
      },
    ],
  },
});
