import type { Demo } from "../../../command/demo.ts";
import type { skill } from "../command.ts";

export const demo: Demo<typeof skill.flags> = {
  introduction: `This is pawl's real engine on a small bundled skill. The agent is scripted: no model is called, no key is needed.
Its improver will paste in an answer, add a pep talk, fit the examples that it sees, and at last find the real rule.`,
  agent: "agent.mjs",
  files: { slugs: "slugs" },
  runs: () => [{ words: ["slugs"], options: { maxTrials: 140 } }],
  next: [{ command: "pawl skill DIR --measure", purpose: "see whether a skill of yours helps your agent" }],
};
