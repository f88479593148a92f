import { expect, test } from "vitest";
import { loadPawl, simulate } from "../../bench/skill-worlds.mjs";

const WORLD = { what: "priced", evals: 7, marks: 5, prices: { trial: 0.15, grader: 0.04, improver: 0.4 } };

test("at real prices, a run on the default budget ends with a verdict, and mostly adopts a good edit", async () => {
  const pawl = await loadPawl();
  const rate = (edits: number[]): number => (edits.length > 0 ? 0.92 : 0.75);
  const runs = [];
  for (let seed = 1; seed <= 20; seed++) runs.push(await simulate(pawl, { ...WORLD, rate, spread: 0.5 }, seed));
  expect(runs.filter(({ status, dollars }) => status !== "done" || dollars > 10)).toEqual([]);
  expect(runs.filter(({ edits }) => edits.length > 0).length).toBeGreaterThanOrEqual(12);
});
