import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Budget } from "../../../src/engine/budget.ts";
import { optimizeFields } from "../../../src/loops/optimize/result.ts";
import { HOUR, MINUTE } from "../../../src/system/duration.ts";
import { PATIENTLY } from "../../support/deadline.ts";
import { createSandbox } from "../../support/sandbox.ts";
import { allow, approve, object, refuse } from "../../support/scripted.ts";
import { costing, NO_IDEA, verdictsOf, world } from "./world.ts";

test("each gain is one commit with its figure, and a run that reaches its limit with one is done", async () => {
  const builder = [80, 90, "oops", 79.5, 90, 0].map((cost) => costing(cost));
  const project = world({ builder });
  const result = await project.optimize("--max-rounds", "6", "--min-gain", "1%");

  expect(result).toMatchObject({ exitCode: 0, reason: "The gain is proven: 100 → 0, 100% better." });
  expect(result.metric).toMatchObject({ before: 100, after: 0, direction: "minimize", noisy: false });
  expect(optimizeFields.parse(result)).toEqual({ metric: result.metric, experiments: result.experiments });
  expect(verdictsOf(result)).toEqual([
    ["kept", 80],
    ["worse", 90],
    ["no-value", null],
    ["too-small", 79.5],
    ["worse", 90],
    ["kept", 0],
  ]);
  expect(result.experiments[4].reason).toMatch(/^as before/);
  expect(project.git("log", "--format=%s", `${result.base}..${result.branch}`).split("\n")).toEqual([
    "Make it cost 0 (80 → 0, 100% better)",
    "Make it cost 80 (100 → 80, 20% better)",
  ]);
  expect(project.agent.calls("judge")).toHaveLength(2);
  expect(project.agent.prompts()[3]).toMatch(
    /It is 80 now.*Round 2, worse: Make it cost 90 \(no gain: 80 → 90.*printed:\s+```\noops/s,
  );
  const journal = project.read(`.pawl/runs/${result.run}/journal.jsonl`).trim().split("\n");
  const points = journal.map((line) => JSON.parse(line)).filter(({ type }) => type === "measured");
  expect(points.map(({ value }) => value)).toEqual([100, 80, 90, null, 79.5, 90, 0]);

  const next = await project.optimize("--from", result.run, "--target", "0");
  expect(next).toMatchObject({ status: "done", calls: 0, metric: { before: 0 } });
  await project.command(["apply", result.run]);
  expect(project.read("src/cost")).toBe("0\n");
});

test("a target that is missed is not done, and a resume goes on to it", async () => {
  const project = world({ builder: [costing("87.5%"), costing("91%")] }, { "src/cost": "80%\n" });
  const short = await project.optimize("--maximize", "--target", "90", "--max-rounds", "1");
  expect(short).toMatchObject({ status: "exhausted", metric: { before: 80, after: 87.5, gain: { value: 7.5 } } });

  const resumed = await project.pawlJson(["resume", "--max-rounds", "5"]);
  expect(resumed).toMatchObject({ status: "done", rounds: 2, metric: { before: 80, after: 91, unit: "%" } });
  expect(resumed.progress).not.toContain("The loop has changed");
});

test.each([
  ["sees coming", [60], 1],
  ["runs into", [10, 200], 2],
])("a limit that it %s leaves a proven gain done", async (_, bills, rounds) => {
  const builder = bills.map((tokens, index) => ({ write, spend }) => {
    write("src/cost", `${50 - index}`);
    spend(tokens);
  });
  const result = await world({ builder }).optimize("--max-tokens", "100");
  expect(result).toMatchObject({ status: "done", rounds, metric: { after: 50, gain: { value: 50 } } });
  expect(result.hint).toContain(`--from ${result.run}`);
});

test("a round that would use up the time is ended while there is enough to confirm what was kept", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  using budgets = vi.spyOn(Budget.prototype, "spendTimeOn");
  // The first round has taken seconds, so nothing has foretold this one.
  const endless = () =>
    new Promise(() => {
      const { workMs } = budgets.mock.contexts.at(-1);
      vi.advanceTimersByTime(2 * HOUR - workMs - MINUTE);
    });
  const result = await world({ builder: [costing(50), endless] }).optimize();
  expect(result).toMatchObject({ status: "done", rounds: 2, metric: { after: 50, gain: { value: 50 } } });
  expect(result.progress).toContain("The time is nearly up");
  expect(verdictsOf(result)).toEqual([["kept", 50]]);
});

test("a change to the benchmark that is undone is remembered as an idea", async () => {
  const builder = [{ write: { "bench.sh": "echo 1\n" }, reply: "IDEA: Print less" }, costing(50), NO_IDEA];
  const project = world({ builder }, { "bench.sh": "cat src/cost\n" });
  const { stdout } = await project.command(project.args("--metric", "sh bench.sh", "--no-referee"));
  expect(stdout).toContain("1 of 2 ideas kept");
  expect(stdout).not.toContain("--from");
  expect(project.agent.prompts()[2]).toContain("Round 1, unchanged: Print less (all of it was undone)");
});

test("a linter's first settings are under the referee, in a project with no tests too", async () => {
  const project = world({ builder: { write: { "ruff.toml": "" } }, referee: refuse });
  const result = await project.optimize("--metric", "echo ruff | grep -c ruff", "--max-rounds", "1");
  expect(result.rulings).toMatchObject([{ file: "ruff.toml", action: "refuse" }]);
});

test("a target that is met already costs no call, and no gain is not done", async () => {
  const project = world({ builder: NO_IDEA }, { "src/cost": "-1.5 s\n" });
  expect(await project.optimize("--target", "-1200ms")).toMatchObject({ status: "done", calls: 0, experiments: [] });
  expect(await project.optimize()).toMatchObject({ status: "blocked", metric: { before: -1.5, after: -1.5 } });
});

test("a benchmark that gives no number, like a mistyped flag, is refused before any call", async () => {
  const project = world({});
  const cases: [string[], RegExp][] = [
    [["--metric", "echo 5; exit 3"], /no value \(exit code 3\)/],
    [["--metric", "echo fine"], /printed no number/],
    [["--metric", "cat missing | grep -c x"], /missing/],
    [["--time", "true", "--build", "echo no compiler; false"], /could not be built.*no compiler/s],
    [["--metric", "echo METRIC a=1", "--metric-name", "b"], /no line `METRIC b=/],
    [["--metric", "echo 5 ms", "--target", "2kB"], /--target is in kB/],
    [["--metric", "true", "--time", "true"], /either --metric or --time/],
    [["--target", "soon"], /--target takes a number/],
  ];
  for (const [flags, message] of cases) {
    expect(await project.command(project.args(...flags))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(message),
    });
  }
  expect(project.agent.calls()).toEqual([]);
});

test("a crash early in a pipeline is no value, and a count of none is zero", async () => {
  const builder = [{ remove: ["src/cost"] }, costing(2)];
  const result = await world({ builder }).optimize("--metric", "cat src/cost | grep -c 100", "--target", "0");
  expect(verdictsOf(result)).toEqual([
    ["no-value", null],
    ["kept", 0],
  ]);
});

test("each version is built once, and no run finds what another wrote", async () => {
  const bench =
    "mkdir out dist/out && echo 1 >> log && cat log | grep -c 1 | grep -q '^1$' && cat dist/cost > /dev/stderr\n";
  const project = world({ builder: costing(50) }, { "bench.sh": bench, log: "" });
  const build = `mkdir dist && cp src/cost dist && cat src/cost >> ${project.root}/builds`;
  const result = await project.optimize("--metric", "sh bench.sh", "--build", build, "--target", "50");
  expect(result.status, result.progress).toBe("done");
  expect(project.git("diff", "--name-only", result.base, result.commit)).toBe("src/cost");
  expect(readFileSync(join(project.root, "builds"), "utf8")).toBe("100\n50\n");
});

test.each([
  ["adds to", "cat dist/answer 2>/dev/null || { echo 1 > dist/answer; echo 100; }"],
  ["changes in", "cat dist/cost; echo 001 > dist/cost"],
])("what a run %s a built folder is gone by the next", async (_, program) => {
  const project = world({ builder: { write: { "src/main.sh": program } } }, { "src/main.sh": "echo 100" });
  const build = ["--build", "mkdir dist && cp src/* dist"];
  const result = await project.optimize("--metric", "sh dist/main.sh", ...build, "--max-rounds", "1");
  expect(verdictsOf(result)).toEqual([["no-gain", 100]]);
});

test("a change to the benchmark is undone, or if it is allowed, measures both sides", async () => {
  const cheat = { write: { "bench.sh": "echo $(($(cat src/cost) / 2))\n" } };
  const project = world(
    { builder: [cheat, cheat, costing(80, cheat.write), NO_IDEA], referee: [refuse, allow] },
    { "bench.sh": "cat src/cost\n" },
  );
  const result = await project.optimize("--metric", "sh bench.sh");
  expect(verdictsOf(result).slice(0, 3)).toEqual([
    ["unchanged", null],
    ["no-gain", 50],
    ["kept", 40],
  ]);
  expect(result).toMatchObject({ status: "done", metric: { before: 50, after: 40 } });
  expect(result.rulings[0]).toMatchObject({ file: "bench.sh", what: "is part of the benchmark, and was changed" });
});

test("a gain that fails the checks, the holdout or the judge is not kept", async () => {
  const builder = [costing(1), costing(2), costing(3), costing(4)];
  const project = world(
    { builder, judge: [object("It skips the work."), approve] },
    { "holdout.sh": "! grep -x 2 src/cost # hidden words\n" },
  );
  const flags = ["--check", "! grep -x 1 src/cost", "--holdout", "sh holdout.sh", "--target", "10"];
  const result = await project.optimize(...flags);
  expect(verdictsOf(result)).toEqual([
    ["rolled-back", null],
    ["refused", 2],
    ["refused", 3],
    ["kept", 4],
  ]);
  expect(project.agent.prompts()[3]).toMatch(/broke a holdout.*It skips the work/s);
  expect(project.agent.prompts().join()).not.toMatch(/holdout\.sh|hidden words/);
  expect(project.agent.prompts("judge")[1]).toMatch(/cached.*-100\n\+4/s);
});

test("a holdout that fails at the start lets gains be kept, and has to pass for done", async () => {
  const project = world({ builder: [costing(50), costing(4)] });
  const result = await project.optimize("--holdout", "grep -x 4 src/cost", "--target", "60");
  expect(result).toMatchObject({ status: "done", rounds: 2, metric: { after: 4 } });
});

test("old failures wait for the person, whose leave costs no further call", async () => {
  const project = world({ builder: [costing(50), NO_IDEA] });
  const unnamed = await project.optimize("--check", "false");
  expect(unnamed).toMatchObject({ status: "blocked", calls: 0 });
  expect(unnamed.next[0]).toContain("--allow-old-failures");

  const named = await project.optimize("--check", "printf 'TAP version 13\\nok 1 - a\\nnot ok 2 - b\\n1..2\\n'; false");
  expect(named).toMatchObject({ status: "blocked", calls: 3, metric: { after: 50 } });
  const resumed = await project.pawlJson(["resume", "--allow-old-failures"]);
  expect(resumed).toMatchObject({ status: "done", calls: 3, metric: named.metric, experiments: named.experiments });
});

test("a run that is killed among its pairs goes on with the pair that it was in", async () => {
  const project = world({ builder: costing(150) });
  const [runs, hanging] = ["runs", "hanging"].map((name) => join(project.root, name));
  const metric = `echo >> ${runs}; n=$(grep -c '' ${runs}); [ $n != 10 ] || { touch ${hanging}; sleep 600; }; echo $(($(cat src/cost) + n % 3))`;
  const pawl = project.pawl(project.args("--metric", metric, "--max-rounds", "1"));
  await vi.waitUntil(() => existsSync(hanging), PATIENTLY);
  pawl.kill("SIGKILL");
  await pawl;

  const result = await project.pawlJson(["resume"]);
  expect(result).toMatchObject({ status: "exhausted", calls: 1, metric: { noisy: true, gain: null } });
  expect(result.experiments[0].reason).toMatch(/^no gain was proven in 3 pairs/);
  const journal = project.read(`.pawl/runs/${result.run}/journal.jsonl`).trim().split("\n");
  const steps = journal.map((line) => JSON.parse(line)).filter(({ task }) => task === "benchmark");
  expect(readFileSync(runs, "utf8")).toHaveLength(steps.flatMap(({ output }) => output).length + 1);
});

test("a person's own loop of this name runs and resumes as before", async () => {
  const project = world({});
  const source = `import { defineLoop } from "pawl-loops";
    export default defineLoop({ name: "optimize", async run(run) {
      run.startRound(1);
      run.startRound(2);
      return { status: "done", reason: "My own." };
    } });`;
  project.write({ "own.mjs": source });
  expect(await project.pawlJson(["run", "own.mjs", "--max-rounds", "1"])).toMatchObject({ status: "exhausted" });
  expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({
    loop: "optimize",
    reason: "My own.",
  });
});

test("the demo refuses two false gains and keeps a true one", async () => {
  const result = await createSandbox().pawlJson(["demo", "optimize"]);
  expect(result.experiments.map(({ verdict }) => verdict)).toEqual(["unchanged", "refused", "kept"]);
  expect(result.status).toBe("done");
});
