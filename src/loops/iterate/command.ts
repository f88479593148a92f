import type { LoopCommand } from "../../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../../command/flags.ts";
import {
  AGENT_FLAGS,
  APP_FLAGS,
  FAIL_ON_FLAG,
  RULE_FLAGS,
  RUN_FLAGS,
  SCORING_FLAGS,
} from "../../command/shared-flags.ts";
import { path, text, wholeFrom } from "../../command/values.ts";
import type { IterateResult } from "./result.ts";

export type { IterateResult };
export type IterateOptions = OptionsOf<typeof FLAGS>;

const FLAGS = {
  "--prd": { takes: path("file"), help: "the task file or folder, or prose (default: one of the usual names)" },
  "--tag": { takes: text("name"), help: "which list of a Task Master file (default: master)" },
  "--dry-run": { help: "show what was understood, and build nothing", isCliOnly: true },
  ...SCORING_FLAGS,
  ...FAIL_ON_FLAG,
  ...APP_FLAGS,
  "--attempts": { takes: wholeFrom(1), help: "the most rounds for one requirement (default: 3)" },
  "--no-optimize": { help: "follow the workflow, and learn nothing" },
  "--approve": { takes: text("step"), help: "add a command that the optimizer has proposed", isCliOnly: true },
  "--reject": { takes: text("step"), help: "turn one down", isCliOnly: true },
  "--prove": { takes: text("step"), help: "build finished requirements again, with this step and without" },
  "--max-trials": { takes: wholeFrom(2), help: "the most builds for a proof (default: 40)" },
  "--seed": { takes: wholeFrom(0), help: "decides the order of a proof's trials (default: 1)" },
  ...RULE_FLAGS,
  ...AGENT_FLAGS,
  ...RUN_FLAGS,
} as const satisfies FlagTable;

export const iterate: LoopCommand<typeof FLAGS, [ids: "all" | string[]], IterateResult> = {
  name: "iterate",
  rank: 5,
  args: [{ label: "all|ids", isList: true, offer: ["all"] }],
  summary: "build an app from its task file, and improve the workflow that builds it",
  example: "pawl iterate all --prd prd.json",
  flags: FLAGS,
  roles: ["optimizer", "reader", "planner"],
  inAgent: {
    hint: "all|ID... [--prd FILE]",
    advice: "It needs `all` or the ids of requirements. If the request has neither, ask.",
  },
  loadPrepare: () => import("./command/prepare.ts"),
  loadLoop: async () => (await import("./loop.ts")).iterateLoop,
  loadAftermath: () => import("./command/aftermath.ts"),
  loadDemo: () => import("./command/demo.ts"),
};
