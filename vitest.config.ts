import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { TEST_DEADLINE_MS } from "./test/support/deadline.ts";

/** The usual order goes by size, which would leave these short, slow files to run alone at the end. */
class RealAgentsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(/conformance|real-|temporal|package|launch|month|opencode/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  plugins: [
    {
      name: "prompts-as-text",
      transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: TEST_DEADLINE_MS,
    hookTimeout: TEST_DEADLINE_MS,
    // Many tests wait for a limit or a deadline. A percentage would be capped at the number of cores.
    maxWorkers: 2 * availableParallelism(),
    sequence: { sequencer: RealAgentsFirst },
  },
});
