import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PawlError } from "../../system/errors.ts";

interface Demo {
  run(scratchFolder: string, flags: { json?: boolean }): Promise<number>;
}

const DEMOS = new Map<string, () => Promise<Demo>>([
  ["goal", () => import("../demos/goal.ts")],
  ["reflect", () => import("../demos/reflect.ts")],
]);

export async function run(loop: string | undefined, flags: { json?: boolean }): Promise<number> {
  const load = DEMOS.get(loop ?? "goal");
  if (!load)
    throw new PawlError("usage", `There is no demo of "${loop}".`, `Choose from: ${[...DEMOS.keys()].join(", ")}.`);
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "pawl-demo-")));
  // So that a demo neither sees the person's state nor adds to it.
  process.env.XDG_STATE_HOME = join(scratch, "state");
  try {
    return await (await load()).run(scratch, flags);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
