import { AGENT_FLAGS, flag, LIMIT_FLAGS, RULE_FLAGS, SCORING_FLAGS, wholeNumberFrom } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

export const iterate: LoopSpec = {
  usage: "iterate [all|ids...]",
  summary: "build an app from its task file, and improve the workflow that builds it",
  example: "pawl iterate all --prd prd.json",
  flags: [
    flag("--prd <file>", "the task file, or prose to split into one (default: one of the usual names)"),
    flag("--tag <name>", "which list of a Task Master file (default: master)"),
    flag("--dry-run", "show what was understood, and build nothing"),
    ...SCORING_FLAGS,
    flag("--attempts <n>", "the most rounds for one requirement (default: 3)").argParser(wholeNumberFrom(1)),
    flag("--no-optimize", "follow the workflow, and learn nothing"),
    flag("--approve <step>", "add a command that the optimizer has proposed"),
    flag("--reject <step>", "turn one down"),
    flag("--prove <step>", "build finished requirements again, with this step and without"),
    flag("--max-trials <n>", "the most builds for a proof (default: 40)").argParser(wholeNumberFrom(2)),
    flag("--seed <n>", "decides the order of a proof's trials (default: 1)").argParser(wholeNumberFrom(0)),
    ...RULE_FLAGS,
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/iterate.ts"),
  loadDemo: () => import("../demos/iterate.ts"),
};
