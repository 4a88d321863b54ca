import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // A zone far from UTC exposes any upstream time that is read as local.
    env: { TZ: 'Pacific/Chatham' },
    // Many tests wait on other processes, so even two cores have room for three files at once.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
