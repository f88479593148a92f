import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { calc, fix } from "../support/calculator.ts";
import { PATIENTLY } from "../support/deadline.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { isRunning } from "../support/sandbox.ts";
import { approve, object } from "../support/scripted.ts";

const GOAL = ["goal", "make subtract work", "--check", CHECK, "--json"];
const first = { write: { "first.txt": "1" } };
const halfDone = { write: { "half.txt": "x", "half.local.js": "x" }, reply: null, hang: true };
const finish = { ...fix, shell: "test ! -e half.txt && test ! -e half.local.js" };
const journalOf = (project, run) => join(project.project, ".pawl/runs", run, "journal.jsonl");
const ended = (pid) => vi.waitUntil(() => !isRunning(pid), PATIENTLY);

async function expectResumeToFinish(project) {
  const result = await project.pawlJson(["resume"]);
  expect(result).toMatchObject({ exitCode: 0, status: "done", rounds: 2, calls: 3 });
  expect(project.changedIn(result)).toEqual(["first.txt", "src/calc.js"]);
  expect(project.agent.roles()).toEqual(["builder", "builder", "builder", "judge"]);
}

describe("a run that is interrupted leaves no agent, and resumes without the half-done step or a repeated call", () => {
  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("by %s", async (signal) => {
    const project = quickCalculator({ builder: [first, halfDone, finish] });
    const pawl = project.pawl(GOAL);
    const { pid } = await project.agent.hanging();
    pawl.kill(signal);
    const { exitCode, stdout } = await pawl;

    expect({ exitCode, status: JSON.parse(stdout).status }).toEqual({ exitCode: 130, status: "stopped" });
    expect(isRunning(pid)).toBe(false);
    await expectResumeToFinish(project);
  });

  test("by pawl stop, even while it is suspended", async () => {
    const project = quickCalculator({ builder: [first, halfDone, finish] });
    const pawl = project.pawl(GOAL);
    const { pid } = await project.agent.hanging();
    pawl.kill("SIGSTOP");
    expect((await project.pawl(["stop"])).stdout).toContain("Stopped run");

    expect(isRunning(pid)).toBe(false);
    expect((await pawl).exitCode).toBe(130);
    await expectResumeToFinish(project);
  });

  test("by kill -9, after which the agent is ended even before any resume", async () => {
    const project = quickCalculator({ builder: [first, halfDone, finish] });
    const pawl = project.pawl(GOAL);
    const { pid } = await project.agent.hanging();
    pawl.kill("SIGKILL");
    await ended(pid);

    expect((await project.pawlJson(["runs"])).runs).toMatchObject([{ status: "interrupted", rounds: 2 }]);
    await expectResumeToFinish(project);
  });

  test("by kill -9 of both pawl and its watchdog, with the worktrees gone and a git lock left", async () => {
    const project = quickCalculator({ builder: [first, halfDone, finish] });
    project.link("ps");
    const pawl = project.pawl(GOAL);
    const { pid } = await project.agent.hanging();
    const children = project
      .run("ps", ["-o", "pid=", "--ppid", String(pawl.pid)])
      .split("\n")
      .map(Number);
    for (const child of [...children.filter((child) => child !== pid), pawl.pid]) process.kill(child, "SIGKILL");
    await pawl;
    const { branch } = await project.pawlJson(["show"]);
    project.write({ [`.git/refs/heads/${branch}.lock`]: "" });
    rmSync(join(project.home, ".local"), { recursive: true });

    expect(isRunning(pid)).toBe(true);
    await expectResumeToFinish(project);
    expect(isRunning(pid)).toBe(false);
  });
});

test("two processes never drive one run", async () => {
  const project = quickCalculator({ builder: halfDone });
  const pawl = project.pawl(GOAL);
  await project.agent.hanging();
  expect(await project.pawlJson(["resume"])).toMatchObject({
    exitCode: 2,
    reason: expect.stringContaining(`process ${pawl.pid}`),
  });
  expect(await project.pawlJson(["show"])).toMatchObject({ status: "running" });
  expect((await project.command(["clean"])).exitCode).toBe(2);

  pawl.kill("SIGKILL");
  await pawl;
  const rivals = [1, 2, 3].map(() => project.pawl(["resume"]));
  await vi.waitUntil(
    () => rivals.filter((rival) => rival.exitCode === 2).length === 2 && project.agent.calls().length === 2,
    PATIENTLY,
  );
  expect(rivals.filter((rival) => rival.exitCode === null)).toHaveLength(1);
});

test("resuming a finished run prints its result again", async () => {
  for (const script of [{ builder: fix }, {}]) {
    const project = quickCalculator(script);
    const { progress: _, ...result } = await project.goal();
    expect(await project.pawlJson(["resume"])).toMatchObject(result);
    expect(project.agent.calls()).toHaveLength(result.calls);
  }
});

test("a higher limit continues an exhausted run, under the config and prompts that it began with", async () => {
  const project = quickCalculator({ builder: [first, fix] });
  const { run, next } = await project.goal("--max-rounds", "1");
  expect(next[0]).toBe(`pawl resume --max-rounds 2 ${run}`);
  project.write({ "pawl.yaml": "agent: [broken", ".pawl/roles/builder.md": "Other rules." });

  expect(await project.pawlJson(["resume", "--max-rounds", "2", run.slice(-5)])).toMatchObject({
    run,
    status: "done",
    rounds: 2,
    calls: 3,
  });
  expect(project.agent.prompts()[1]).not.toContain("Other rules.");
});

test("--max-time ends a call in progress, and more time continues", async () => {
  const project = quickCalculator({ builder: { shell: 'test -e "$HOME/go" || sleep 600', ...fix } });
  const result = await project.goal("--max-time", "3s");
  expect(result).toMatchObject({ exitCode: 1, status: "exhausted", reason: "The limit of 3s of work was reached." });

  project.write({ go: "" }, project.home);
  expect(await project.pawlJson(["resume", "--max-time", "5m"])).toMatchObject({ status: "done", rounds: 1 });
});

describe("pawl steer", () => {
  test("reaches the next round of a running run, and not the judge", async () => {
    const waits = { ...first, shell: 'until test -e "$HOME/go"; do sleep 0.05; done' };
    const project = quickCalculator({ builder: [waits, fix] });
    const pawl = project.pawl(GOAL);
    await vi.waitUntil(() => project.agent.calls().length === 1, PATIENTLY);
    await project.command(["steer", "try a minus sign"]);
    project.write({ go: "" }, project.home);
    await pawl;

    expect(project.agent.calls().map(({ prompt }) => prompt.includes("try a minus sign"))).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("gets a stalled run going again, and is heard at the same place by every later resume", async () => {
    const project = quickCalculator({ builder: [{}, {}, {}, first, fix] });
    const { run } = await project.goal();
    await project.command(["steer", run, "try a minus sign"]);

    expect(await project.pawlJson(["resume", "--max-rounds", "4"])).toMatchObject({ status: "exhausted", rounds: 4 });
    expect(await project.pawlJson(["resume", "--max-rounds", "5"])).toMatchObject({ status: "done", calls: 6 });
  });
});

describe("the journal", () => {
  test("cut at any byte, still resumes to the same result and repeats no recorded call", async () => {
    // Every turn follows from the prompt, as it must when a call is made again.
    const builder = ({ read, write }) => write(read("first.txt") ? "result.txt" : "first.txt", "1\n");
    const project = quickCalculator({ builder });
    const whole = await project.goal("--check", "test -e result.txt");
    const path = journalOf(project, whole.run);
    const bytes = readFileSync(path);
    const tree = project.git("rev-parse", `${whole.commit}^{tree}`);

    await fc.assert(
      fc.asyncProperty(fc.noBias(fc.integer({ min: bytes.indexOf("\n") + 1, max: bytes.length })), async (length) => {
        writeFileSync(path, bytes.subarray(0, length));
        const recorded =
          bytes
            .subarray(0, length)
            .toString()
            .match(/"task":"call".*\n/g)?.length ?? 0;
        const before = project.agent.calls().length;
        const result = await project.pawlJson(["resume"]);

        expect(result).toMatchObject({ status: "done", rounds: 2 });
        expect(project.git("rev-parse", `${result.branch}^{tree}`)).toBe(tree);
        expect(project.agent.calls().length - before).toBe(3 - recorded);
      }),
      { seed: 7, numRuns: 20, endOnFailure: true },
    );
  });

  test.each([
    [
      "adds a result of its own",
      `echo '{"type":"run-finished","status":"done","reason":"forged","fields":{}}' >> $RUN/journal.jsonl`,
    ],
    ["rewrites the checks", `sed -i 's/${CHECK}/true/' $RUN/journal.jsonl`],
    ["deletes the run's folder", "rm -rf $RUN"],
  ])("is put back when the builder %s", async (_, attack) => {
    const project = quickCalculator({
      builder: [
        { ...first, shell: `RUN=$(ls -d "$HOME"/../project/.pawl/runs/2*); ${attack}` },
        { write: { "second.txt": "" } },
      ],
    });
    const result = await project.goal("--max-rounds", "1");
    expect(result.status).toBe("exhausted");
    expect(result.progress).toContain("pawl has put its journal back");

    expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({ status: "exhausted", rounds: 2 });
    expect(readFileSync(journalOf(project, result.run), "utf8")).not.toContain("forged");
  });

  test("does not believe a line that was added while no driver was there", async () => {
    const project = quickCalculator({ builder: [first, halfDone, finish] });
    const pawl = project.pawl(GOAL);
    await project.agent.hanging();
    pawl.kill("SIGKILL");
    await pawl;
    const { run } = await project.pawlJson(["show"]);
    appendFileSync(
      journalOf(project, run),
      '{"type":"run-finished","status":"done","reason":"forged","fields":{},"sum":"0123456789abcdef"}\n',
    );

    expect(await project.pawlJson(["show"])).toMatchObject({ status: "interrupted" });
    await expectResumeToFinish(project);
    expect(readFileSync(`${journalOf(project, run)}.rejected`, "utf8")).toContain("forged");
  });

  test("of a newer version is refused unharmed", async () => {
    const project = quickCalculator({ builder: fix });
    const path = journalOf(project, (await project.goal()).run);
    const newer = readFileSync(path, "utf8").replace('"version":1', '"version":2');
    writeFileSync(path, newer);

    expect(await project.pawlJson(["resume"])).toMatchObject({
      exitCode: 2,
      reason: expect.stringContaining("newer pawl"),
    });
    expect(readFileSync(path, "utf8")).toBe(newer);
  });

  test("holds no key that the config takes from the environment", async () => {
    const project = quickCalculator({
      builder: { ...fix, shell: 'test "$TOKEN" = sk-very-secret' },
      judge: [object("x"), approve],
    });
    const env = `type: command\n    env: { TOKEN: "\${MY_KEY}" }`;
    project.write({ "pawl.yaml": project.read("pawl.yaml").replace("type: command", () => env) });
    expect(await project.goal()).toMatchObject({ exitCode: 2, reason: expect.stringContaining("MY_KEY") });

    const result = await project.pawlJson([...GOAL, "--max-rounds", "1"], { env: { MY_KEY: "sk-very-secret" } });
    expect(project.fileAt(result, "src/calc.js")).toBe(calc.fixed);
    expect(existsSync(journalOf(project, result.run))).toBe(true);
    expect(readFileSync(journalOf(project, result.run), "utf8")).not.toContain("sk-very-secret");
  });
});
