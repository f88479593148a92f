import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { TEST_DEADLINE_MS } from "./test/support/deadline.ts";

/** Tests that drive other people's programs: agent CLIs, Temporal, package managers, toolchains and Chromium. */
const REAL = "test/**/*.real.test.ts";

export default defineConfig({
  test: {
    // Many tests wait for a limit or a deadline. A percentage would be capped at the number of cores.
    maxWorkers: 2 * availableParallelism(),
    projects: [
      project({
        name: "quick",
        include: ["test/**/*.test.ts"],
        exclude: [REAL, "**/node_modules"],
        // A new process that imports everything again would cost more than most files' tests do.
        isolate: false,
        setupFiles: "test/support/homeless.ts",
        // Runs in process start git thousands of times, and a fork costs by what malloc holds. So glibc is to hold little.
        env: { MALLOC_MMAP_THRESHOLD_: "32768", MALLOC_TRIM_THRESHOLD_: "131072", MALLOC_ARENA_MAX: "1" },
      }),
      project({ name: "real", include: [REAL] }),
    ],
  },
});

/** Not by `extends`, which would hand down `maxWorkers` and so overrule the flag of that name. */
function project(test: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  return {
    plugins: [
      {
        name: "prompts-as-text",
        transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)}` : undefined),
      },
    ],
    test: { testTimeout: TEST_DEADLINE_MS, hookTimeout: TEST_DEADLINE_MS, unstubEnvs: true, ...test },
  };
}
