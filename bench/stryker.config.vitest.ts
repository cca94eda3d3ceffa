import { defineConfig } from 'vitest/config';

// Stryker starts a worker for each mutant, and the files of that one run may share it.
export default defineConfig({
  test: { include: [process.env.GUARD_TESTS ?? 'test/guard/**/*.test.ts'], isolate: false, testTimeout: 90_000 },
});
