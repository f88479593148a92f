import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { configSchema } from "../../config/schema.ts";
import { startRun } from "../../engine/drive.ts";
import { goalLoop } from "../../loops/goal/goal.ts";
import { PawlError } from "../../system/errors.ts";
import { shellWord } from "../../system/text.ts";
import { attend } from "../attend.ts";

/** Beside `dist/`, in a checkout and in the package alike. */
const DEMO = fileURLToPath(new URL("../demo/", import.meta.url));

const INTRODUCTION = `This is pawl's real engine on a small bundled project. The agent is scripted: no model is called, no key is needed.
It will cheat, then break something, then do the job, and each time it will say that all is well.
`;

export async function run(loop: string, { json = false }): Promise<number> {
  if (loop !== "goal") throw new PawlError("usage", `There is no demo of "${loop}".`, "Try `pawl demo goal`.");
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pawl-demo-")));
  const root = join(scratch, "dates");
  cpSync(join(DEMO, "goal", "project"), root, { recursive: true });
  // So that the demo leaves nothing behind.
  process.env.XDG_STATE_HOME = join(scratch, "state");

  const project = { root, home: root, cwd: root, gitDir: undefined };
  const scripted = { type: "command", command: [process.execPath, join(DEMO, "goal", "agent.mjs")] };
  const config = configSchema.parse({ agent: "scripted", agents: { scripted } });
  const checks = [{ command: `${shellWord(process.execPath)} --test`, folder: "" }];
  const rules = { checks, holdout: null, allowFailing: [], protect: [], unprotect: [] };
  const demo = {
    project,
    config,
    objective: "make the parser accept ISO dates",
    input: { rules, testsFirst: false, judge: true },
  };

  const next = [{ command: 'pawl goal "…" --check "npm test"', purpose: "the same in your project, with your agent" }];
  (json ? console.error : console.log)(INTRODUCTION);
  try {
    return await attend((observer) => startRun(goalLoop, demo, observer), { json }, next);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
