import type { LoopCommand } from "../../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../../command/flags.ts";
import { AGENT_FLAGS, RUN_FLAGS } from "../../command/shared-flags.ts";
import { text, wholeFrom } from "../../command/values.ts";
import type { SkillResult } from "./result.ts";

export type { SkillResult };
export type SkillOptions = OptionsOf<typeof FLAGS>;

const FLAGS = {
  "--measure": {
    help: "only compare the agent with the skill and without it",
    conflicts: ["--prove", "--adopt", "--reject", "--undo"],
  },
  "--prove": {
    takes: text("id"),
    help: "add a whole run's trials to a saved candidate's evidence",
    conflicts: ["--seed", "--adopt", "--reject", "--undo"],
  },
  "--adopt": {
    takes: text("id"),
    help: "install a saved candidate, proven or not",
    isCliOnly: true,
    conflicts: ["--reject", "--undo"],
  },
  "--reject": {
    takes: text("id"),
    help: "turn a saved candidate down, so that it is no longer offered or tested unasked",
    isCliOnly: true,
    conflicts: ["--undo"],
  },
  "--undo": { help: "take the last adopted candidate out again", isCliOnly: true },
  "--triggers": { help: "work on whether the description fires when it should, and only then" },
  "--max-trials": { takes: wholeFrom(2), help: "the most trials (default: 200)" },
  "--seed": { takes: wholeFrom(0), help: "decides which evals are held out (default: 1)" },
  "--yes": { help: "run drafted evals without waiting for you to read them" },
  ...AGENT_FLAGS,
  ...RUN_FLAGS,
} as const satisfies FlagTable;

export const skill: LoopCommand<typeof FLAGS, [folder: string], SkillResult> = {
  name: "skill",
  rank: 4,
  args: [{ label: "dir", isRequired: true, offer: "files" }],
  summary: "measure a skill with and without, and keep only the edits that are proven to help",
  example: "pawl skill .agents/skills/release-notes --measure",
  flags: FLAGS,
  roles: ["trial", "grader", "improver", "eval-writer"],
  inAgent: {
    job: "measure a skill, and keep only the edits that are proven to help",
    hint: "DIR [--measure]",
    advice: "It needs the skill's folder. Add `--yes` or `--adopt` only if the request does.",
  },
  loadPrepare: () => import("./command/prepare.ts"),
  loadLoop: async () => (await import("./loop.ts")).skillLoop,
  loadAftermath: () => import("./command/aftermath.ts"),
  loadDemo: () => import("./command/demo.ts"),
};
