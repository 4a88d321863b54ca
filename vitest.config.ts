import { configDefaults, defineConfig } from 'vitest/config';

const everywhere = {
  // A zone far from UTC exposes any upstream time that is read as local.
  env: { TZ: 'Pacific/Chatham' },
  testTimeout: 60_000,
  hookTimeout: 120_000,
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    projects: [
      {
        test: {
          ...everywhere,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: [...configDefaults.exclude, 'test/faults/**'],
          // Many tests wait on other processes, so even two cores have room for three files at once.
          maxWorkers: 3,
          // Loading the whole service again for each file would take longer than most of them run.
          isolate: false,
          sequence: { groupOrder: 1 },
        },
      },
      {
        // These watch deadlines, so each file has the machine to itself.
        test: {
          ...everywhere,
          name: 'faults',
          include: ['test/faults/**/*.test.ts'],
          maxWorkers: 1,
          sequence: { groupOrder: 2 },
        },
      },
    ],
  },
});
