import { defineConfig } from "vitest/config";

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
    // Most of a test is spent waiting for a child process.
    maxWorkers: "150%",
  },
});
