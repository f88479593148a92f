import type { LoopCommand } from "../../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../../command/flags.ts";
import { AGENT_FLAGS, RULE_FLAGS, RUN_FLAGS, START_FLAGS } from "../../command/shared-flags.ts";
import { path, text } from "../../command/values.ts";
import type { GoalResult } from "./result.ts";

export type { GoalResult };
export type GoalOptions = OptionsOf<typeof FLAGS>;

const FLAGS = {
  "--file": { takes: path("path"), help: "read the objective from a file, such as PROMPT.md" },
  "--issue": {
    takes: { kind: "text or number", label: "number-or-url" },
    isRepeatable: true,
    help: "a GitHub issue to work on, in a run of its own",
  },
  "--label": { takes: text("name"), isOnce: true, help: "work on every open issue with this label" },
  "--pr": { help: "open a pull request for a run that is done" },
  "--holdout": { takes: { kind: "any text", label: "command" }, help: "a last check, hidden from the builder" },
  "--tests-first": { help: "have failing tests written first, and protect them" },
  "--no-judge": { help: "let the checks alone decide; implies --no-referee" },
  "--builders": {
    takes: { kind: "names or number", label: "n-or-agents", offer: "agents" },
    help: "how many builders take each round side by side (up to 8), or their agents with commas between them",
  },
  ...START_FLAGS,
  ...RULE_FLAGS,
  ...AGENT_FLAGS,
  ...RUN_FLAGS,
} as const satisfies FlagTable;

export const goal: LoopCommand<typeof FLAGS, [objective: string], GoalResult> = {
  name: "goal",
  rank: 1,
  args: [{ label: "objective" }],
  summary: "build until the checks hold and a judge finds the objective met",
  example: 'pawl goal "make the parser accept ISO dates" --check "npm test"',
  flags: FLAGS,
  roles: ["builder", "referee", "judge", "test-writer"],
  inAgent: {
    hint: "OBJECTIVE [--check COMMAND]",
    advice:
      "The objective is one argument, and must make sense without this conversation. For a GitHub issue, give `--issue N` in its place. pawl finds the project's usual checks itself, so add `--check` only for one that the request names, or that is run in an unusual way.",
  },
  loadPrepare: () => import("./command/prepare.ts"),
  loadLoop: async () => (await import("./loop.ts")).goalLoop,
  loadDemo: () => import("./command/demo.ts"),
};
