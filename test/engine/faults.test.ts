import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CostShares } from "../../src/engine/calls/cost-shares.ts";
import { uniqueName } from "../../src/system/names.ts";
import { calc, fix } from "../support/calculator.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { createSandbox } from "../support/sandbox.ts";

test("two critics whose names have no Latin letter each keep their own reply", async () => {
  const sandbox = createSandbox();
  const finding = { title: "Unsafe", severity: "critical", file: "post.md", quote: "Run it as root." };
  // The one that finds nothing answers last, and would overwrite the other.
  const agent = `#!/bin/sh
case $PAWL_ROLE in
critic:安全) echo '${JSON.stringify({ findings: [finding] })}'; touch ${sandbox.root}/first
  until [ -f ${sandbox.root}/second ]; do sleep 0.05; done;;
critic:*) until [ -f ${sandbox.root}/first ]; do sleep 0.05; done; echo '{"findings":[]}'; touch ${sandbox.root}/second;;
*) echo '{"rulings":[]}';;
esac`;
  sandbox.commit({
    "post.md": "Run it as root.\n",
    "agent.sh": agent,
    "pawl.yaml": "agents: { own: { type: command, command: [./agent.sh] } }\n",
    ".pawl/roles/critic-安全.md": "Look for danger.",
    ".pawl/roles/critic-文体.md": "Look at the style.",
  });
  const result = await sandbox.pawlJson(["review", "post.md", "--critics", "安全,文体", "--no-fix"]);
  expect(result).toMatchObject({ exitCode: 1, calls: 3, findings: [{ critics: ["安全"], severity: "critical" }] });
  expect(readdirSync(join(sandbox.project, ".pawl/runs", result.run, "transcripts"))).toHaveLength(3);
});

test("different keys never share a file or a ref, even where letter case is ignored", () => {
  const key = fc.string({ unit: fc.constantFrom(..."aA1/-_.+ 安文"), maxLength: 3 });
  const distinct = fc.property(fc.uniqueArray(key, { minLength: 200 }), (keys) => {
    const names = [...keys, "a".repeat(300), "a".repeat(301)].map((one) => uniqueName(one).toLowerCase());
    expect(new Set(names).size).toBe(names.length);
    for (const name of names) expect(name).toMatch(/^[\w+][\w+-]{0,120}$/);
  });
  fc.assert(distinct, { seed: 1, numRuns: 20 });
  expect(uniqueName("round/3")).toBe("round-3");
});

test("a run is stopped, resumed and applied although `git clean -fdx` removes its records before each", async () => {
  const project = quickCalculator({ builder: [{ write: { "first.txt": "" } }, { hang: true }, fix] });
  const clean = () => project.git("clean", "-fdx");
  const running = project.pawl(["goal", "make subtract work", "--check", CHECK]);
  await project.agent.hanging();
  await project.pawlJson(["steer", "Use a minus."]);
  clean();
  expect(await project.pawlJson(["stop"])).toMatchObject({ stopped: true });
  expect((await running).exitCode).toBe(130);
  clean();
  const result = await project.pawlJson(["resume"]);
  expect(result.status).toBe("done");
  clean();
  expect(await project.pawlJson(["apply"])).toMatchObject({ changed: ["first.txt", "src/calc.js"] });
  expect(project.read("src/calc.js")).toBe(calc.fixed);
  expect(project.read(`.pawl/runs/${result.run}/report.md`)).toContain("pawl goal: done");
  expect(readdirSync(join(project.project, ".pawl/runs", result.run, "notes"))).toHaveLength(1);
  expect(project.git("status", "--porcelain")).not.toContain(".pawl");

  // Once nothing is left to apply, what the person deletes stays deleted.
  await project.pawlJson(["clean"]);
  clean();
  expect((await project.pawlJson(["runs"])).runs).toEqual([]);
});

test("a check whose output `git clean` has deleted is run again", async () => {
  const project = quickCalculator({ builder: fix });
  const once = `[ -f "$HOME/cleaned" ] || { touch "$HOME/cleaned"; rm -rf '${project.project}/.pawl'; }`;
  project.write({ "once.sh": once }, project.home);
  const result = await project.goal("--check", `sh "$HOME/once.sh"; ${CHECK}`);
  expect(result.status).toBe("done");
  expect(result.progress).toMatch(/Baseline: .*1\/2 tests pass/);
});

function ownLoop(body) {
  const project = quickCalculator({ builder: fix });
  const file = join(project.root, "own.ts");
  const edit = (lines) =>
    writeFileSync(
      file,
      `import { Builder, builderRole, defineLoop, PawlError, Ratchet } from "pawl-loops";
const slow = { name: "slow", run: (_, { signal }) => new Promise((end) => signal.addEventListener("abort", end)) };
export default defineLoop({ name: "own", roles: [builderRole], async run(run, { rules }) {
${lines}
return { status: "done", reason: "Fine." };
} });`,
    );
  edit(body);
  return { ...project, file, edit };
}

test("a usage error leaves a resumed run as it is, though it has called no agent", async () => {
  const project = ownLoop(`throw new Error("Not yet.");`);
  const { run, branch } = await project.pawlJson(["run", project.file]);
  project.edit(`throw new PawlError("usage", "Bad input.");`);
  expect(await project.pawlJson(["resume"])).toMatchObject({ run, status: "failed", reason: "Bad input." });
  expect(existsSync(join(project.project, ".pawl/runs", run, "journal.jsonl"))).toBe(true);
  expect(project.git("branch", "--list", branch)).toContain(branch);
  project.edit("");
  expect((await project.pawlJson(["resume"])).status).toBe("done");
});

test.each([
  ["has further fields", `return { status: "done", reason: "Fine.", error: null, type: "other" };`],
  ["leaves behind the loser of a race", `await Promise.race([run.step("slow", slow, null), 1]);`],
])("an own loop is done though its outcome %s", async (_, body) => {
  const project = ownLoop(body);
  expect(await project.pawlJson(["run", project.file])).toMatchObject({ status: "done", exitCode: 0 });
  expect((await project.pawlJson(["show"])).status).toBe("done");
});

test.each([
  ["a step", `run.step("slow", slow, null);`, 4],
  ["tryAsk", `run.tryAsk("ask", builderRole, {});`, 4],
  ["tryAskIn", `run.tryAskIn("ask", builderRole, {}, {});`, 4],
  ["gauges", `run.gauges("gauges");`, 4],
  ["the ratchet", `const ratchet = Ratchet.start(run, rules);\nconsole.log(ratchet.standing.holds);`, 4],
  [
    "a builder",
    `const ratchet = await Ratchet.start(run, rules);\nnew Builder(run, ratchet).build(1, { objective: "x" });`,
    5,
  ],
  [
    "a step that fails while the loop goes on",
    `run.step("bad", { name: "bad", run() { throw new Error("No."); } }, null);\nawait run.step("slow", slow, null);`,
    4,
  ],
])("an own loop that does not await %s is told the line", async (_, body, line) => {
  const project = ownLoop(body);
  const result = await project.built.pawlJson(["run", project.file]);
  expect(result).toMatchObject({ status: "failed", exitCode: 3, reason: expect.stringContaining("does not await") });
  expect(result.hint).toContain(`${project.file}:${line}.`);
  expect(result.progress).not.toMatch(/^\s+at /m);
});

test("four critics are given no more, together, than --max-cost leaves", async () => {
  const sandbox = createSandbox();
  const result = { type: "result", subtype: "success", structured_output: { findings: [] }, total_cost_usd: 0.25 };
  const claude = `#!/bin/sh
while [ $# -gt 0 ]; do [ "$1" = --max-budget-usd ] && echo "$2" >> '${sandbox.root}/limits'; shift; done
echo '${JSON.stringify({ ...result, result: '{"findings":[]}' })}'`;
  sandbox.write({ claude }, sandbox.bin);
  sandbox.commit({ "post.md": "Tea.\n" });
  expect((await sandbox.pawlJson(["review", "post.md", "--no-fix", "--max-cost", "2"])).status).toBe("done");
  expect(sandbox.read("../limits")).toBe("0.5\n".repeat(4));
});

test.each([
  { case: "a call that runs alone gets all", calls: ["first"], shares: [8] },
  { case: "a late call waits for what is left", calls: ["first", "late"], shares: [8, 7] },
  { case: "a staggered loop leaves room", calls: ["first", "late"], isStaggered: true, shares: [2, 2] },
  { case: "a strand leaves room for the others", calls: ["first", "late"], strands: 4, shares: [2, 2] },
  {
    case: "a call that ran out of its share waits for all",
    calls: ["first", "again"],
    isStaggered: true,
    shares: [2, 7],
  },
])("shares of the cost: $case", async ({ calls, isStaggered = false, strands = 0, shares }) => {
  const budget = { remainingCostUsd: 8 };
  const money = new CostShares(budget, 4, isStaggered);
  const given = [];
  let end = (): void => {};
  const ended = new Promise((resolve) => {
    end = resolve;
  });
  const spending = [];
  for (const call of calls) {
    const spend = async (share) => {
      given.push(share);
      await ended;
      budget.remainingCostUsd--;
    };
    spending.push(money.spend(spend, { needsAll: call === "again", strands }));
    await new Promise((resolve) => setImmediate(resolve));
  }
  end();
  await Promise.all(spending);
  expect(given).toEqual(shares);
});
