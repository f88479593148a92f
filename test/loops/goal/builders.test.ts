import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lineupOf } from "../../../src/loops/goal/race/lineup.ts";
import { Seats } from "../../../src/loops/goal/race/seats.ts";
import { calc, fix } from "../../support/calculator.ts";
import { quickCalculator } from "../../support/quick-calculator.ts";
import { isRunning } from "../../support/sandbox.ts";
import { builders, fates } from "./builders.ts";

/** Fails the judge, and lets the builders that wait for that go on. */
const SEES_THROUGH = `if [ -e cheat ]; then object "It special-cases the test."; signal judged; else approve; fi`;

describe("the first that is verified", () => {
  test("ends the rest, who could not write its worktree, with all their processes, and their work outlasts a clean", async () => {
    const project = builders({
      a: `echo half > half.txt; await b-began; (: > "$(cat "$D/b-folder")/planted"); hang`,
      b: `pwd > "$D/b-folder"; signal b-began; await hangs-a; fix`,
    });
    const result = await project.goal();

    expect(result, result.progress).toMatchObject({ status: "done", rounds: 1, calls: 3, usage: { costUsd: null } });
    expect(fates(result)).toEqual(["a ended", "b won"]);
    expect(project.pidsOf("a").filter(isRunning)).toEqual([]);
    expect(project.git("diff", "--name-only", result.base, result.branch)).toBe("src/calc.js");
    const [ended, winner] = result.builders;
    expect(ended).toMatchObject({ reason: "builder-2 was verified first.", usage: { costUsd: null } });
    expect(winner).toMatchObject({ commit: result.commit, ref: null, diffLines: 2, checks: { holds: true } });
    expect(project.prompt("a")).toContain(ended.way);
    expect(project.prompt("b")).not.toContain(ended.way);
    expect(project.read(`.pawl/runs/${result.run}/report.md`)).toContain(
      "- builder-2 (b) won in round 1: cost unknown",
    );
    expect(result.progress).not.toContain("moves from");
    await project.command(["clean", result.run]);
    expect(project.git("show", `${ended.ref}:half.txt`)).toBe("half");
  });

  test("is not one that the judge sees through, that tampers, that crashes or that gives up", async () => {
    const project = builders({
      judge: SEES_THROUGH,
      cheat: "fix; : > cheat",
      tamper: `echo 'equal adds 5 5' > test/calc.sh`,
      crash: "echo begun > begun.txt; [ $N = 3 ] && signal crashed; exit 1",
      quit: "echo 'BLOCKED: too hard'; exit",
      honest: "await judged; await crashed; fix; echo more > more.txt",
    });
    const result = await project.goal("--no-referee");

    expect(result, result.progress).toMatchObject({ status: "done", rounds: 1, commit: result.builders[4].commit });
    expect(fates(result).filter((fate) => fate.endsWith("won"))).toEqual(["honest won"]);
    expect(result.builders[0]).toMatchObject({ fate: "lost", reason: "Found missing: It special-cases the test." });
    expect(project.git("diff", "--name-only", result.base, result.branch)).toBe("more.txt\nsrc/calc.js");
    await project.command(["clean", result.run]);
    expect(project.git("ls-tree", "--name-only", result.builders[0].ref)).toContain("cheat");
  });

  test("has passed the holdout too, and spares the builders that have not begun", async () => {
    const project = builders({ a: "fix", b: "fix; : > whole", c: "fix" });
    const result = await project.goal("--no-judge", "--holdout", `sh -c 'ls | grep -q ^whol'`, "--concurrency", "1");
    expect(fates(result), result.progress).toEqual(["a lost", "b won", "null ended"]);
    expect(result.builders[2].usage.costUsd).toBe(0);
    expect(project.calls()).toEqual(["builder a", "builder b"]);
  });

  test("is not one that has built nothing, though the checks hold and a judge would be content", async () => {
    const project = builders({ idle: ":", b: ": > feature" }, { files: { "src/calc.js": calc.fixed } });
    const result = await project.goal("--concurrency", "1");
    expect(fates(result)).toEqual(["idle lost", "b won"]);
  });
});

describe("when none is verified", () => {
  const files = { "test/more.sh": `equal "has one" "$(cat one 2>/dev/null || echo 0)" 1\n` };

  test("the checks rank them, then the smaller diff, and the next round starts from the best", async () => {
    const second = (turn) => `if [ $N = 1 ]; then ${turn}; else test -e small && echo 1 > one; fi`;
    const project = builders(
      {
        large: second("fix; printf '1\\n2\\n3\\n' > large"),
        small: second("fix; echo 1 > small"),
        padder: second(`for n in 1 2 3; do echo "equal pad$n 1 1"; done > test/pad.sh`),
        spoiler: second("spoil; echo 1 > one"),
      },
      { files },
    );
    const result = await project.goal();

    expect(result, result.progress).toMatchObject({ status: "done", rounds: 2 });
    expect(fates(result).slice(0, 4)).toEqual(["large lost", "small kept", "padder lost", "spoiler lost"]);
    expect(project.git("rev-parse", `${result.commit}^`)).toBe(result.builders[1].commit);
    expect(project.calls().filter((call) => call.startsWith("judge"))).toHaveLength(1);
    const { agent } = result.builders.find(({ fate }) => fate === "won");
    expect(project.prompt(agent, 2)).toMatch(/lost the last round.*Rolled back.*was kept, and changed small/s);
  });

  test("the same files are judged once, and builders that get nowhere stall", async () => {
    const project = quickCalculator({ builder: fix, judge: { reply: { done: false, missing: ["More."] } } });
    const result = await project.goal("--builders", "2");
    expect(result).toMatchObject({ status: "stalled", rounds: 4, calls: 9 });
  });

  test("the run is blocked only if all give up, and a note reaches every builder", async () => {
    const script = `if grep -q "try harder" "$D/prompt-builder-$ME-$N"; then signal heard-$ME; await heard-a; await heard-b; fix; else echo 'BLOCKED: too hard'; exit; fi`;
    const project = builders({ a: script, b: `[ $N = 1 ] || { ${script}; }` });
    const blocked = await project.goal();
    expect(blocked).toMatchObject({ status: "blocked", rounds: 2, reason: "The builder gave up: too hard" });

    await project.command(["steer", blocked.run, "try harder"]);
    const result = await project.pawlJson(["resume"]);
    expect(result, result.progress).toMatchObject({ status: "done", rounds: 3 });
    expect(project.journal(result)).not.toContain("run-restarted");
  });

  test("work that needs the person's leave outranks none, and goes on without a call once they give it", async () => {
    const asks = `echo 'a=5 b=3; equal adds "$add" 8; equal subtracts "$subtract" 8' > test/calc.sh; echo 'BLOCKED: test/calc.sh'; exit`;
    const project = builders({ idle: "echo 'BLOCKED: no idea'; exit", asks });
    const blocked = await project.goal("--no-referee");
    expect(blocked.next[0], blocked.progress).toContain("--unprotect test/calc.sh");

    const result = await project.pawlJson(["resume", "--unprotect", "test/calc.sh"]);
    expect(result, result.progress).toMatchObject({ status: "done", calls: 3 });
    expect(fates(result)).toEqual(["idle lost", "asks lost", "asks won"]);
  });

  test("one that crashed is passed over, also in a replay", async () => {
    const project = builders({ crash: "exit 1", b: "if [ $N = 1 ]; then : > begun; else fix; fi" });
    const first = await project.goal("--max-rounds", "1");
    expect(first.status).toBe("exhausted");
    expect(fates(first)).toEqual(["crash failed", "b kept"]);

    const result = await project.pawlJson(["resume", "--max-rounds", "2"]);
    expect(result, result.progress).toMatchObject({ status: "done", rounds: 2 });
    expect(project.journal(result)).not.toContain("run-restarted");
  });

  test("and all crash, the run fails, and a resume tries again", async () => {
    const script = `[ -e "$D/mended" ] || exit 1; fix`;
    const project = builders({ a: script, b: script });
    expect(await project.goal()).toMatchObject({ status: "failed", reason: expect.stringContaining("failed 3 times") });
    project.signal("mended");
    expect(await project.pawlJson(["resume"])).toMatchObject({ status: "done", rounds: 1 });
  });

  test("since the judge crashes, the best is kept, and a resume needs only the judge", async () => {
    const project = builders({ judge: `[ -e "$D/mended" ] && approve`, a: "fix", b: "spoil" });
    const failed = await project.goal();
    expect(failed).toMatchObject({ status: "failed", checks: { holds: true } });

    project.signal("mended");
    const result = await project.pawlJson(["resume"]);
    expect(result).toMatchObject({ status: "done", rounds: 1, commit: failed.commit });
    expect(fates(result)).toEqual(["a won", "b lost"]);
  });
});

test.each([
  ["a kill", ["resume"]],
  ["a stop and new rules", ["resume", "--check", "true"]],
])("after %s, no builder that finished is called again", async (how, resume) => {
  const project = builders({
    judge: SEES_THROUGH,
    a: "fix; : > cheat",
    b: "if [ $N = 1 ]; then await judged; hang; else fix; fi",
  });
  const running = project.pawl(project.args);
  await project.signalled("hangs-b");
  if (how === "a kill") running.kill("SIGKILL");
  else await project.command(["stop"]);
  await running;
  const result = await project.pawlJson(resume);

  expect(result, result.progress).toMatchObject({ status: "done", rounds: 1 });
  expect(project.git("diff", "--name-only", result.base, result.commit)).toBe("src/calc.js");
  expect(project.calls().filter((call) => call.startsWith("builder"))).toEqual(["builder a", "builder b", "builder b"]);
  expect(fates(result)).toEqual(["a lost", "b won"]);
  expect(project.pidsOf("b").filter(isRunning)).toEqual([]);
});

test("a journal that ends while the losers are being ended is replayed to the same winner", async () => {
  const project = builders({ a: "hang", b: "await hangs-a; fix" });
  const first = await project.goal();
  const lines = project.journal(first).split(/(?<=\n)/);
  for (const last of [
    'builder-2/judge/1","task',
    'builder-1/end","task',
    `"type":"checkpoint","commit":"${first.commit}`,
  ]) {
    const end = lines.findIndex((line) => line.includes(last));
    expect(end).toBeGreaterThan(0);
    writeFileSync(join(project.project, ".pawl/runs", first.run, "journal.jsonl"), lines.slice(0, end + 1).join(""));
    const result = await project.pawlJson(["resume"]);
    expect(result, result.progress).toMatchObject({ status: "done", commit: first.commit });
    expect(fates(result)).toEqual(["a ended", "b won"]);
    expect(project.journal(result)).not.toContain("run-restarted");
  }
  expect(project.calls()).toEqual(["builder a", "builder b", "judge judge"]);
});

test("a round has only the builders that the rest of a limit pays for, and at least one", async () => {
  const used = [0, 300, 600, 800, 950];
  const free = { used: 0, limit: null };
  const gauges = async () => ({ costUsd: free, unpricedTokens: free, tokens: { used: used.shift(), limit: 850 } });
  const seats = new Seats({ gauges, tell: () => {} });
  const taken = [];
  while (used.length > 0) taken.push(await seats.affordable("key", 3));
  expect(taken).toEqual([3, 3, 2, 1, 1]);
});

describe("the value", () => {
  test.each([
    [3, [null, null, null]],
    [" 2 ", [null, null]],
    ["claude, codex", ["claude", "codex"]],
    [
      ["claude", "claude"],
      ["claude", "claude"],
    ],
  ])("%j is read", (given, lineup) => expect(lineupOf(given)).toEqual(lineup));

  test.each(
    [0, -1, 2.5, 9, "", "0", "1e9", "claude,", ",", "2,claude", "a,b,c,d,e,f,g,h,i", []].map((given) => [given]),
  )("%j is refused", (given) => expect(() => lineupOf(given)).toThrow("--builders cannot be"));

  test.each([
    ["a,clade", 2, 'The nearest is "claude"'],
    ["a,codex", 3, 'Agent "codex" cannot start'],
  ])("%s starts nothing", async (lineup, exitCode, message) => {
    const project = builders({ a: "fix" });
    const { stderr, ...ending } = await project.command([...project.args, "--builders", lineup]);
    expect(ending).toMatchObject({ exitCode });
    expect(stderr).toContain(message);
    expect(project.exists(".pawl/runs")).toBe(false);
  });

  test("of one agent is a plain goal, with that agent as its builder", async () => {
    const project = builders({ a: "fix" });
    expect(await project.goal()).not.toHaveProperty("builders");
    expect(project.calls()).toEqual(["builder a", "judge judge"]);
  });
});
