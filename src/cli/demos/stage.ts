import { cpSync } from "node:fs";
import { join } from "node:path";
import { configSchema } from "../../config/schema.ts";
import type { Loop } from "../../engine/run.ts";
import { startRun } from "../../engine/start.ts";
import type { Rules } from "../../ratchet/rules.ts";
import { shellWord } from "../../system/text.ts";
import { attend } from "../attend.ts";
import { DEMO_FILES } from "./files.ts";

interface Play<Input> {
  loop: Loop<Input>;
  objective: string;
  input: Input;
  /** What to watch for. */
  plot: string;
  /** The same for a person's own project. */
  command: string;
}

const NOTICE =
  "This is pawl's real engine on a small bundled project. The agent is scripted: no model is called, no key is needed.";

export const NO_RULES: Rules = { checks: [], holdout: null, allowFailing: [], protect: [], unprotect: [] };
export const NODE_TESTS: Rules = {
  ...NO_RULES,
  checks: [{ command: `${shellWord(process.execPath)} --test`, folder: "" }],
};

/** Runs a loop on a copy of `demo/<loop>/project`, with `demo/<loop>/agent.mjs` in every role. */
export function stage<Input>(scratchFolder: string, { json = false }, play: Play<Input>): Promise<number> {
  const { loop, objective, input, plot, command } = play;
  const root = join(scratchFolder, "project");
  cpSync(join(DEMO_FILES, loop.name, "project"), root, { recursive: true });
  const scripted = { type: "command", command: [process.execPath, join(DEMO_FILES, loop.name, "agent.mjs")] };
  const project = { root, home: root, cwd: root, gitDir: undefined };
  const config = configSchema.parse({ agent: "scripted", agents: { scripted } });

  (json ? console.error : console.log)(`${NOTICE}\n${plot}\n`);
  const next = [{ command, purpose: "the same in your project, with your agent" }];
  return attend((observer) => startRun(loop, { project, config, objective, input }, observer), { json }, next);
}
