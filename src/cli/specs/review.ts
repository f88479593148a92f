import { AGENT_FLAGS, flag, LIMIT_FLAGS, RULE_FLAGS, repeatable } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

export const review: LoopSpec = {
  usage: "review [paths...]",
  summary: "have four critics review code or documents, and fix what they find",
  example: 'pawl review docs/post.md --goal "convince a sceptical engineer"',
  flags: [
    flag("--diff <ref>", "review the changes since this ref (default: the uncommitted ones, else the branch)"),
    flag("--goal <text>", "what the work is for"),
    flag("--style <file>", "how it should read"),
    repeatable("--critics <names>", "only these, such as safety,domain"),
    flag("--council", "let the critics debate and a chair sum up, in place of the orchestrator"),
    flag("--no-fix", "only report, and exit 1 on open findings"),
    flag("--fail-on <severity>", "the least that counts").choices(["critical", "major", "minor"]).default("major"),
    flag("--sarif <file>", "also write the SARIF here"),
    ...RULE_FLAGS,
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/review.ts"),
  loadDemo: () => import("../demos/review.ts"),
};
