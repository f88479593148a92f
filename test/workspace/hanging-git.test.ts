import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PATIENTLY } from "../support/deadline.ts";
import { createSandbox, isRunning, jsonResultOf } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

const GOAL = ["goal", "change the data", "--check", "grep -q new a.dat", "--json"];

/** A project whose filter hangs once it is armed, by the test or by a command that `arm` gives. It ignores SIGTERM. */
function filtered(kind: "clean" | "smudge" | "process", script = (_arm: string): object => ({})) {
  const sandbox = createSandbox();
  const [armed, pids, filter] = ["armed", "pids", "filter"].map((name) => join(sandbox.root, name));
  const builder = { write: { "a.dat": "new\n", "0.txt": "new\n" } };
  scriptAgent(sandbox, { builder, ...script(`touch ${armed}`) });
  sandbox.commit({ "a.dat": "old\n", "0.txt": "old\n", ".gitattributes": "*.dat filter=slow\n" });
  const hang = `trap "" TERM; echo $$ >> ${pids}; exec sleep 600`;
  sandbox.write({ filter: `#!/bin/sh\nif [ -e ${armed} ]; then ${hang}; fi\nexec cat\n` }, sandbox.root);
  sandbox.git("config", `filter.slow.${kind}`, filter);
  const hung = (): number[] =>
    existsSync(pids) ? readFileSync(pids, "utf8").split("\n").filter(Boolean).map(Number) : [];
  return {
    ...sandbox,
    arm: () => writeFileSync(armed, ""),
    disarm: () => rmSync(armed),
    hanging: () => vi.waitUntil(() => hung().length > 0, PATIENTLY),
    expectFiltersGone() {
      expect(hung()).not.toEqual([]);
      expect(hung().filter(isRunning)).toEqual([]);
    },
  };
}

test("--max-time ends a run that hangs while it reads the person's files", async () => {
  const project = filtered("process");
  project.write({ "a.dat": "edited\n" });
  project.arm();
  const result = jsonResultOf(await project.pawl([...GOAL, "--max-time", "1s"]));
  expect(result).toMatchObject({ status: "exhausted", reason: expect.stringContaining("reading your files") });
  project.expectFiltersGone();
});

test("`pawl stop` ends a run that has no journal yet", async () => {
  const project = filtered("clean");
  project.write({ "a.dat": "now\n" });
  project.arm();
  const running = project.pawl(GOAL);
  await project.hanging();
  expect(await project.pawlJson(["stop"])).toMatchObject({ stopped: true });
  expect(jsonResultOf(await running).status).toBe("stopped");
  project.expectFiltersGone();
});

test("--max-time ends a run that hangs in a step, and it can be resumed", async () => {
  const project = filtered("smudge");
  project.arm();
  expect(jsonResultOf(await project.pawl([...GOAL, "--max-time", "3s"])).status).toBe("exhausted");
  project.expectFiltersGone();
  project.disarm();
  expect((await project.pawlJson(["resume", "--max-time", "1h"])).status).toBe("done");
});

test("Ctrl-C ends a run that hangs in a step and again as it closes, and it can be resumed", async () => {
  const project = filtered("smudge", (arm) => ({
    builder: [{ write: { "a.dat": "x\n" }, shell: arm, exit: 1 }, { write: { "a.dat": "new\n" } }],
  }));
  const running = project.pawl(GOAL);
  await project.hanging();
  running.kill("SIGINT");
  const result = jsonResultOf(await running);
  expect(result.status).toBe("stopped");
  expect(result.progress).toContain("tidying the worktree");
  project.expectFiltersGone();
  project.disarm();
  expect((await project.pawlJson(["resume"])).status).toBe("done");
});

test("Ctrl-C ends an apply that hangs between two files, and neither is changed", async () => {
  const project = filtered("smudge");
  await project.pawl(GOAL);
  project.arm();
  const applying = project.pawl(["apply"]);
  await project.hanging();
  applying.kill("SIGINT");
  expect((await applying).stderr).toContain("told to stop");
  expect([project.read("0.txt"), project.read("a.dat")]).toEqual(["old\n", "old\n"]);
  project.expectFiltersGone();
});

test("--max-time ends a run that hangs in `run.read`", async () => {
  const project = filtered("smudge");
  const loop = `import { defineLoop } from "pawl-loops";
const look = { name: "look", run: (commit, { workspace }) => workspace.borrow("reader", commit, (files) => files.checkOut(commit)) };
export default defineLoop({ name: "look", roles: [], async run(run) {
  await run.read("look", look, run.origin.base.commit);
  return { status: "done", reason: "Looked." };
} });`;
  project.write({ "loop.mjs": loop }, project.root);
  project.arm();
  expect((await project.pawlJson(["run", "../loop.mjs", "--max-time", "1s"])).status).toBe("exhausted");
  project.expectFiltersGone();
});
