import { AGENT_FLAGS, flag, LIMIT_FLAGS, RULE_FLAGS } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

export const goal: LoopSpec = {
  usage: "goal [objective]",
  summary: "build until the checks hold and a judge finds the objective met",
  example: 'pawl goal "make the parser accept ISO dates" --check "npm test"',
  flags: [
    flag("--file <path>", "read the objective from a file, such as PROMPT.md"),
    flag("--holdout <command>", "a last check, hidden from the builder"),
    flag("--tests-first", "have failing tests written first, and protect them"),
    flag("--no-judge", "let the checks alone decide"),
    ...RULE_FLAGS,
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/goal.ts"),
  loadDemo: () => import("../demos/goal.ts"),
};
