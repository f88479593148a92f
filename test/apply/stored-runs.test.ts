import { expect, test } from "vitest";
import { storedRun } from "../upgrade/stored-run.ts";

test.each(["goal-finished", "iterate-finished", "verify-finished"])(
  "the stored run %s is checked on a newer commit, committed and undone",
  async (name) => {
    const { sandbox, run } = storedRun(name);
    for (const setting of [
      ["user.name", "Ada"],
      ["user.email", "ada@example.com"],
    ])
      sandbox.git("config", ...setting);
    sandbox.commit({ later: "" });
    const head = sandbox.git("rev-parse", "HEAD");
    expect(await sandbox.pawlJson(["apply", run, "--squash"])).toMatchObject({ exitCode: 0, checks: { holds: true } });
    expect(await sandbox.pawlJson(["apply", "--undo"])).toMatchObject({ exitCode: 0, undone: true });
    expect([sandbox.git("rev-parse", "HEAD"), sandbox.git("status", "--short")]).toEqual([head, ""]);
  },
);
