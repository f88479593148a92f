import { expect, test } from "vitest";
import { quickCalculator } from "../support/quick-calculator.ts";

test("a check whose worktree is deleted under it runs again, and costs no round", async () => {
  const project = quickCalculator({ builder: { write: { "done.txt": "" } } });
  const check = 'test -e done.txt && if mkdir "$HOME/once"; then rm -rf "$PWD"; false; fi';
  expect(await project.goal("--check", check, "--no-judge")).toMatchObject({ status: "done", rounds: 1 });
});
