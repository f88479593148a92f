import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { TEST_DEADLINE_MS } from "./test/support/deadline.ts";

/** Tests that drive other people's programs: agent CLIs, Temporal, package managers, toolchains and Chromium. */
const REAL = "test/**/*.real.test.ts";

export default defineConfig({
  plugins: [
    {
      name: "prompts-as-text",
      transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    testTimeout: TEST_DEADLINE_MS,
    hookTimeout: TEST_DEADLINE_MS,
    // Many tests wait for a limit or a deadline. A percentage would be capped at the number of cores.
    maxWorkers: 2 * availableParallelism(),
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [REAL, "**/node_modules"] } },
      { extends: true, test: { name: "real", include: [REAL] } },
    ],
  },
});
