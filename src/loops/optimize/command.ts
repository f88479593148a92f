import type { LoopCommand } from "../../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../../command/flags.ts";
import { AGENT_FLAGS, RULE_FLAGS, RUN_FLAGS } from "../../command/shared-flags.ts";
import { PERCENT, text } from "../../command/values.ts";
import type { OptimizeResult } from "./result.ts";

export type { OptimizeResult };
export type OptimizeOptions = OptionsOf<typeof FLAGS>;

const FLAGS = {
  "--metric": { takes: text("command"), help: "prints the number: its last, or a line `METRIC name=value`" },
  "--time": { takes: text("command"), help: "the number is how many seconds this takes" },
  "--metric-name": { takes: text("name"), help: "which `METRIC` line counts, where there are several" },
  "--build": { takes: text("command"), help: "runs once for each version before it is measured, and is not timed" },
  "--maximize": { help: "more is better" },
  "--target": { takes: { kind: "quantity", label: "n" }, help: "the value at which to stop, such as 90 or 200ms" },
  "--min-gain": { takes: PERCENT, help: "the least gain for which an idea is kept" },
  "--holdout": { takes: text("command"), help: "a further check, hidden from the builder" },
  ...RULE_FLAGS,
  ...AGENT_FLAGS,
  ...RUN_FLAGS,
} as const satisfies FlagTable;

export const optimize: LoopCommand<typeof FLAGS, [objective: string], OptimizeResult> = {
  name: "optimize",
  rank: 7,
  args: [{ label: "objective" }],
  summary: "try one idea a round, and keep those that provably move a number",
  example: 'pawl optimize "make the parser faster" --time "node bench/parse.js"',
  flags: FLAGS,
  roles: [],
  inAgent: {
    job: "make something faster, smaller or better by a number, and keep only proven gains",
    hint: "OBJECTIVE (--time COMMAND | --metric COMMAND) [--maximize] [--target N]",
    advice:
      "The objective is one argument, and must make sense without this conversation. `--time` times a command, and `--metric` reads the last number that one prints. Use the benchmark that the request names or the project has; if there is none, ask. Add `--maximize` where more is better, and `--build COMMAND` where it needs a build first.",
  },
  loadPrepare: () => import("./command/prepare.ts"),
  loadLoop: async () => (await import("./loop.ts")).optimizeLoop,
  loadDemo: () => import("./command/demo.ts"),
};
