import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The usual order goes by size, which would leave these short, slow files to run alone at the end. */
class RealAgentsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number =>
      Number(/conformance|real-agent|temporal|package/.test(moduleId));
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
    // Deadlines only catch a hang: the tests run real processes, often on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many tests wait for a limit or a deadline. A percentage would be capped at the number of cores.
    maxWorkers: 2 * availableParallelism(),
    sequence: { sequencer: RealAgentsFirst },
  },
});
