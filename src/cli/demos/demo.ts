import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Config, configSchema } from "../../config/schema.ts";
import type { Loop } from "../../engine/run.ts";
import { startRun } from "../../engine/start.ts";
import type { Rules } from "../../ratchet/rules.ts";
import { shellWord } from "../../system/shell.ts";
import type { Project } from "../../workspace/project.ts";
import { runInForeground } from "../foreground.ts";

interface Demo<Input> {
  loop: Loop<Input>;
  objective: string;
  input: Input;
  /** What to watch for. */
  plot: string;
  /** The same for a person's own project. */
  command: string;
}

/** Beside `dist/`, in a checkout and in the package alike. */
export const DEMO_FILES = fileURLToPath(new URL("../demo/", import.meta.url));

const NOTICE =
  "This is pawl's real engine on a small bundled project. The agent is scripted: no model is called, no key is needed.";

export const NO_RULES: Rules = { checks: [], holdout: null, allowFailing: [], protect: [], unprotect: [] };
export const NODE_TESTS: Rules = {
  ...NO_RULES,
  checks: [{ command: `${shellWord(process.execPath)} --test`, folder: "" }],
};

/** Runs a loop on a copy of `demo/<loop>/project`, with `demo/<loop>/agent.mjs` in every role. */
export function runDemo<Input>(scratchFolder: string, { json = false }, demo: Demo<Input>): Promise<number> {
  const { loop, objective, input, plot, command } = demo;
  const root = join(scratchFolder, "project");
  cpSync(join(DEMO_FILES, loop.name, "project"), root, { recursive: true });
  const { project, config } = scriptedSetting(root, join(loop.name, "agent.mjs"));

  (json ? console.error : console.log)(`${NOTICE}\n${plot}\n`);
  const next = [{ command, purpose: "the same in your project, with your agent" }];
  return runInForeground(
    (observer) => startRun(loop, { project, config, objective, input }, observer),
    { json },
    { next },
  );
}

/** A plain folder as the project, with one of the demo's scripts as its agent. */
export function scriptedSetting(root: string, script: string): { project: Project; config: Config } {
  const scripted = { type: "command", command: [process.execPath, join(DEMO_FILES, script)] };
  return {
    project: { root, home: root, cwd: root, gitDir: undefined },
    config: configSchema.parse({ agent: "scripted", agents: { scripted } }),
  };
}
