import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sealed } from "../../src/engine/records/seal.ts";
import { calc, fix } from "../support/calculator.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { approve, object } from "../support/scripted.ts";

const first = { write: { "first.txt": "kept\n" } };
const givesUp = { reply: "BLOCKED: which sign?" };
const restartsIn = ({ progress }) => progress.split("\n").filter((line) => line.includes("under today's rules"));

/** Rewrites a run's journal, as another pawl would have written it. */
function rewrite(project, run, change) {
  const path = join(project.project, ".pawl/runs", run, "journal.jsonl");
  const entries = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  let line = "";
  const lines = change(entries).map(({ sum: _, ...entry }) => {
    line = sealed(JSON.stringify(entry), line);
    return `${line}\n`;
  });
  writeFileSync(path, lines.join(""));
}

const ofAnotherPawl = ([start, ...rest]) => [{ ...start, pawl: { version: "0.0.1", build: "other" } }, ...rest];
const eachStep = (key, change) => (entries) =>
  entries.flatMap((entry) => (entry.type === "step-finished" && entry.key === key ? change(entry) : entry));

test.each([
  ["another pawl wrote it", ofAnotherPawl],
  ["a step had another input", eachStep("round/1/build/1", (step) => ({ ...step, inputHash: "0" }))],
  ["a step had another key", eachStep("round/1/guard", (step) => ({ ...step, key: "round/1/old-guard" }))],
  ["a step is never reached again", eachStep("round/1/guard", (step) => [step, { ...step, key: "gone" }])],
])("a blocked run goes on from its checkpoint, with its notes and its budget, when %s", async (_, change) => {
  const project = quickCalculator({ builder: [first, givesUp, givesUp, fix] });
  const { run } = await project.goal();
  await project.pawlJson(["steer", "Use a minus."]);
  const blocked = await project.pawlJson(["resume"]);
  expect(blocked).toMatchObject({ status: "blocked", rounds: 3, calls: 3 });
  expect(restartsIn(blocked)).toEqual([]);

  rewrite(project, run, change);
  await project.pawlJson(["steer", "Really."]);
  const result = await project.pawlJson(["resume"]);
  expect(result).toMatchObject({ status: "done", rounds: 4, calls: 5, base: blocked.base });
  expect(restartsIn(result)).toEqual([expect.stringContaining(blocked.commit.slice(0, 7))]);
  expect(project.changedIn(result)).toEqual(["first.txt", "src/calc.js"]);
  expect(project.agent.prompts()[3]).toMatch(/Use a minus\.[\s\S]*Really\./);
});

test("a restarted run is replayed like any other, keeps to its rounds, and leaves the earlier refs alone", async () => {
  const breaks = (version) => ({ write: { "src/calc.js": calc.brokenAdd, version } });
  const project = quickCalculator({ builder: [first, breaks("1"), breaks("2"), fix] });
  const { run } = await project.goal("--max-rounds", "2");
  const setAside = project.git("rev-parse", `refs/pawl/${run}/round-2`);

  rewrite(project, run, ofAnotherPawl);
  const restarted = await project.pawlJson(["resume", "--max-rounds", "3"]);
  expect(restarted).toMatchObject({ status: "exhausted", rounds: 3, calls: 3 });
  expect(project.git("rev-parse", `refs/pawl/${run}/round-2`)).toBe(setAside);

  const result = await project.pawlJson(["resume", "--max-rounds", "4"]);
  expect(result).toMatchObject({ status: "done", rounds: 4, calls: 5 });
  expect(restartsIn(result)).toEqual([]);
});

test("after a restart, the builder is told what the judge misses, and --unprotect still holds", async () => {
  const edit = { write: { ...fix.write, "test/calc.sh": 'a=5 b=3; equal subtracts "$subtract" 2\n' } };
  const project = quickCalculator({ builder: [edit, first], judge: [object("No docs."), object("No docs."), approve] });
  const { run } = await project.goal("--max-rounds", "1", "--unprotect", "test/calc.sh");
  rewrite(project, run, ofAnotherPawl);
  expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({ status: "done", rounds: 2 });
  expect(project.agent.prompts()).toEqual([expect.any(String), expect.stringContaining("No docs.")]);
  const [before, after] = project.agent.prompts("judge");
  expect(after).toBe(before);
});

const ownLoop = (body) => `import { Builder, builderRole, defineLoop, Ratchet } from "pawl-loops";
export default defineLoop({ name: "own", roles: [builderRole], async run(run, { rules }) {
  ${body}
} });`;

const rounds = (objective, extra = "") =>
  ownLoop(`const ratchet = await Ratchet.start(run, rules);
  const builder = new Builder(run, ratchet);
  for (let round = 1; !ratchet.standing.holds; round++) {
    run.startRound(round);
    ${extra}
    const gaveUp = await builder.build(round, { objective: "${objective}" });
    if (gaveUp && !run.listen("round/" + (round + 1))) return gaveUp;
  }
  return { status: "done", reason: run.heard.flatMap(({ notes }) => notes).join() };`);

const newStep = `await run.step("log/" + round, { name: "log", run: async () => 1 }, null);`;

test.each([
  ["its objective", rounds("Mend it")],
  ["its steps", rounds("Fix it", newStep)],
])("a person's own loop gets its checkpoint, notes and rounds back after an edit to %s", async (_, edited) => {
  const project = quickCalculator({ builder: [first, { write: { "second.txt": "" } }, fix] });
  const file = join(project.root, "own.ts");
  writeFileSync(file, rounds("Fix it"));
  await project.pawlJson(["run", file, "--check", CHECK, "--max-rounds", "1"]);
  await project.pawlJson(["steer", "Use a minus."]);
  expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({ status: "exhausted", calls: 2 });

  writeFileSync(file, edited);
  expect(await project.pawlJson(["resume", "--max-rounds", "2"])).toMatchObject({ status: "exhausted", calls: 2 });
  const result = await project.pawlJson(["resume", "--max-rounds", "3"]);
  expect(result).toMatchObject({ status: "done", reason: "Use a minus.", rounds: 3, calls: 3 });
  expect(project.changedIn(result)).toEqual(["first.txt", "second.txt", "src/calc.js"]);
  expect(project.agent.prompts()[2]).toContain("Use a minus.");
});
