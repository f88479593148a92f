import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PawlError } from "../../system/errors.ts";
import { removeFolder } from "../../system/files.ts";
import { LOOPS } from "../loops.ts";

export async function run(loop: string | undefined, flags: { json?: boolean }): Promise<number> {
  const load = LOOPS.get(loop ?? "goal")?.loadDemo;
  if (!load)
    throw new PawlError("usage", `There is no demo of "${loop}".`, `Choose from: ${[...LOOPS.keys()].join(", ")}.`);
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "pawl-demo-")));
  // So that a demo neither sees the person's state nor adds to it.
  process.env.XDG_STATE_HOME = join(scratch, "state");
  try {
    return await (await load()).run(scratch, flags);
  } finally {
    removeFolder(scratch);
  }
}
