import { defineConfig } from 'vitest/config';

/** Faults, properties, simulated weeks, and whatever drives a browser, a terminal, a daemon or a server. */
const LONG = [
  'test/faults/*.test.ts',
  'test/agent/{processes,seams}.test.ts',
  'test/claude/{fence,full-size,sandbox,trouble}.test.ts',
  'test/cli/terminal.test.ts',
  'test/effects/crash.test.ts',
  'test/health/{heartbeat,phone,service,timing,watch,weeks}.test.ts',
  'test/memory/rules.test.ts',
  'test/outward/{edit,gitea,mail,mailbox,mcp,mcp-revisions,premises,proxy}.test.ts',
  'test/repositories/{remotes,packages}.test.ts',
  'test/real-folders/whereabouts.test.ts',
  'test/routines/{fence,watches,weeks}.test.ts',
  'test/web/*.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      // Sharing modules between files saves a third of the time, so a file that mocks one must be in the long run.
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: LONG, isolate: false } },
      { extends: true, test: { name: 'long', include: LONG } },
    ],
    setupFiles: ['test/support/clean-environment.ts'],
    reporters: ['default', './test/support/skips-reporter.js'],
    maxWorkers: '100%',
    testTimeout: 60_000,
  },
});
