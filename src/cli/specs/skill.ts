import { AGENT_FLAGS, flag, LIMIT_FLAGS, wholeNumberFrom } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

const MODES = ["measure", "prove", "adopt", "undo"];

export const skill: LoopSpec = {
  usage: "skill <dir>",
  summary: "measure a skill with and without, and keep only the edits that are proven to help",
  example: "pawl skill .claude/skills/release-notes --measure",
  flags: [
    ...[
      flag("--measure", "only compare the agent with the skill and without it"),
      flag("--prove <id>", "spend a whole run's trials on a saved candidate").conflicts("seed"),
      flag("--adopt <id>", "install a saved candidate, proven or not"),
      flag("--undo", "take the last adopted candidate out again"),
    ].map((mode) => mode.conflicts(MODES.filter((other) => other !== mode.name()))),
    flag("--triggers", "work on whether the description fires when it should, and only then"),
    flag("--max-trials <n>", "the most trials (default: 200)").argParser(wholeNumberFrom(2)),
    flag("--seed <n>", "decides which evals are held out (default: 1)").argParser(wholeNumberFrom(0)),
    flag("--yes", "run drafted evals without waiting for you to read them"),
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/skill.ts"),
  loadDemo: () => import("../demos/skill.ts"),
};
