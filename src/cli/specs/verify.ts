import { AGENT_FLAGS, duration, flag, LIMIT_FLAGS, RULE_FLAGS, SCORING_FLAGS } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

export const verify: LoopSpec = {
  usage: "verify",
  summary: "raise the app's score against a rubric to a target",
  example: 'pawl verify --prd PRD.md --check "npm test" --start "npm start"',
  flags: [
    flag("--prd <file>", "what the app should do (default: the README)"),
    ...SCORING_FLAGS,
    flag("--deep", "audit every file, with many scorers"),
    flag("--start <command>", "a command that must start the app"),
    flag("--ready <port-or-text>", "the port that it opens, or text that it prints, once it has started"),
    flag("--start-timeout <time>", "how long it may take to start (default: 1m)").argParser(duration),
    ...RULE_FLAGS,
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/verify.ts"),
  loadDemo: () => import("../demos/verify.ts"),
};
