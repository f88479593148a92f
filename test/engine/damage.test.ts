import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calc, fix } from "../support/calculator.ts";
import { quickCalculator } from "../support/quick-calculator.ts";

async function finishedRun(options = {}) {
  const project = quickCalculator({ builder: fix }, options);
  const { run } = await project.goal();
  const journal = join(project.project, ".pawl/runs", run, "journal.jsonl");
  return { project, run, journal, whole: readFileSync(journal) };
}

const changedAt = (whole, at) => Buffer.from(whole).fill(whole[at] === 0x41 ? 0x42 : 0x41, at, at + 1);

test("a finished journal that is damaged anywhere says so, and a resume puts back its copy", async () => {
  const { project, run, journal, whole } = await finishedRun();
  const lineOf = (at) => whole.subarray(0, at).filter((byte) => byte === 10).length + 1;
  const [secondEnd, middle] = [whole.indexOf(10, whole.indexOf(10) + 1), whole.indexOf('"checkpoint"')];
  const places = [20, secondEnd - 5, secondEnd, middle, whole.length - 40, whole.length - 1];
  for (const at of places) {
    writeFileSync(journal, changedAt(whole, at));
    const { stdout } = await project.command(["show", run]);
    expect(stdout, `byte ${at}`).toContain(`damaged: The journal of run ${run} is damaged at line ${lineOf(at)},`);
    expect(stdout).toContain("pawl has a whole copy");
    expect(await project.pawlJson(["resume", run])).toMatchObject({ exitCode: 0, status: "done" });
    expect(readFileSync(journal).equals(whole)).toBe(true);
  }
  expect(project.agent.roles()).toEqual(["builder", "judge"]);

  writeFileSync(journal, changedAt(whole, 20));
  expect((await project.command(["runs"])).stdout).toMatch(/ goal +damaged /);
  expect(await project.pawlJson(["follow"])).toMatchObject({ exitCode: 3, status: "damaged" });
  for (const command of [["diff"], ["goal", "more", "--from", run]]) {
    expect(await project.pawlJson(command)).toMatchObject({ exitCode: 2, reason: expect.stringContaining("damaged") });
  }
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0, status: "done", changed: ["src/calc.js"] });
});

test("with no copy, nothing takes a part of the run for the whole, and its work is not lost", async () => {
  const { project, run, journal, whole } = await finishedRun({ commit: false });
  const damaged = changedAt(whole, whole.indexOf('"round-started"'));
  writeFileSync(journal, damaged);

  expect(await project.pawlJson(["show"])).toMatchObject({ status: "damaged", next: [`pawl resume ${run}`] });
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 2, reason: expect.stringContaining("damaged") });
  expect((await project.command(["clean", "--all"])).stdout).toContain("nothing of it was removed");
  expect(readFileSync(journal).equals(damaged)).toBe(true);
  expect(project.read("src/calc.js")).toBe(calc.start);

  const resumed = await project.pawlJson(["resume"]);
  expect(resumed.status).toBe("done");
  expect(resumed.progress).toMatch(/damaged at line \d+\. The run goes on from the line before/);
  expect(resumed.progress).toMatch(/held more than the journal tells\. That is kept as refs\/pawl\/.*\/leftovers/);
});
