import { cpSync } from "node:fs";
import { join } from "node:path";
import { configSchema } from "../../config/schema.ts";
import { startRun } from "../../engine/start.ts";
import { goalLoop } from "../../loops/goal/goal.ts";
import { shellWord } from "../../system/text.ts";
import { attend } from "../attend.ts";
import { DEMO_FILES } from "./files.ts";

const INTRODUCTION = `This is pawl's real engine on a small bundled project. The agent is scripted: no model is called, no key is needed.
It will cheat, then break something, then do the job, and each time it will say that all is well.
`;

export function run(scratchFolder: string, { json = false }): Promise<number> {
  const root = join(scratchFolder, "dates");
  cpSync(join(DEMO_FILES, "goal", "project"), root, { recursive: true });
  const scripted = { type: "command", command: [process.execPath, join(DEMO_FILES, "goal", "agent.mjs")] };
  const checks = [{ command: `${shellWord(process.execPath)} --test`, folder: "" }];
  const rules = { checks, holdout: null, allowFailing: [], protect: [], unprotect: [] };
  const request = {
    project: { root, home: root, cwd: root, gitDir: undefined },
    config: configSchema.parse({ agent: "scripted", agents: { scripted } }),
    objective: "make the parser accept ISO dates",
    input: { rules, testsFirst: false, judge: true },
  };

  (json ? console.error : console.log)(INTRODUCTION);
  const next = [{ command: 'pawl goal "…" --check "npm test"', purpose: "the same in your project, with your agent" }];
  return attend((observer) => startRun(goalLoop, request, observer), { json }, next);
}
