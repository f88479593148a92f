import { expect, test } from "vitest";
import { simulate } from "../../../bench/optimize-worlds.mjs";
import { seeded } from "../../../src/judging/chance.ts";
import { centreEstimate, mean } from "../../../src/judging/interval.ts";
import { percentOf } from "../../../src/loops/optimize/gain.ts";
import { Meter } from "../../../src/loops/optimize/meter.ts";

const MATCH = { incumbent: "old", candidate: "new" };

/** Each side gives its values in turn, and then its last again and again. */
function meterOf(values: Record<string, (number | null)[] | (() => number)>, sign: 1 | -1 = -1, isNoisy = false) {
  const runs = [];
  const next = (commit: string) => {
    const own = values[commit];
    return typeof own === "function" ? own() : own.length > 1 ? own.shift() : own[0];
  };
  const sampler = async (_, turns) => {
    runs.push(...turns);
    return turns.map(({ commit }) => ({ value: next(commit), failure: "crashed", hasTimedOut: false, output: "" }));
  };
  return Object.assign(new Meter(sampler, sign, isNoisy, "seed"), { runs });
}

const roundsOf = (machine: string, gain: number) =>
  Promise.all(Array.from({ length: 300 }, (_, seed) => simulate({ Meter, percentOf, seeded }, machine, gain, seed)));

test.each(["steady", "busy", "fitful"])("on a %s machine, noise is not kept", async (machine) => {
  expect((await roundsOf(machine, 0)).filter(({ isKept }) => isKept).length).toBeLessThanOrEqual(6);
});

test("a gain of 5% under noise of 3% is kept, and reported as it is", async () => {
  const reported = (await roundsOf("steady", 5)).flatMap(({ reported }) => reported?.value ?? []);
  expect(reported.length).toBeGreaterThanOrEqual(270);
  expect(mean(reported.map((gain) => Math.abs(gain - 5)))).toBeLessThan(1);
});

test.each([
  ["a gain", [90], "better", 5],
  ["a gain behind a cold cache", [300, 90], "better", 7],
  ["a loss", [110], "worse", 3],
  ["no change", [100], "no-gain", 3],
  ["a crash", [null], "no-value", 3],
  ["a gain that crashes once", [null, 90], "better", 7],
  ["a gain that crashes now and then", [90, null, 90, null], "no-value", 7],
])("an exact metric settles %s in a few runs", async (_, values, verdict, runs) => {
  const meter = meterOf({ old: [100], new: values });
  expect(await meter.compare("key", MATCH, 100)).toMatchObject({ verdict });
  expect([meter.runs.length, meter.isNoisy]).toEqual([runs, false]);
});

test.each([
  ["a lucky value", { old: [100], new: [90, 90, 100] }],
  ["a machine that has become faster", { old: [90], new: [90] }],
])("%s shows that the metric is noisy after all", async (_, values) => {
  const meter = meterOf(values);
  expect(await meter.compare("key", MATCH, 100)).toMatchObject({ verdict: "no-gain" });
  expect(meter.isNoisy).toBe(true);
});

test("a clear loser is dropped after three pairs", async () => {
  const meter = meterOf({ old: [100, 101], new: [150] }, -1, true);
  expect(await meter.compare("key", MATCH, 100)).toMatchObject({ verdict: "worse", gain: { pairs: 3 } });
});

test("a benchmark that fails for both sides costs a good idea nothing", async () => {
  const meter = meterOf({ old: [100, null, 101, null, 99], new: [90, 91, null, 89, null, 90] }, -1, true);
  expect(await meter.compare("key", MATCH, 100)).toMatchObject({ verdict: "better" });
});

test.each([
  [-100, -80, 1, 20],
  [-100, -120, -1, 20],
  [10, -10, -1, 200],
  [1e-9, 2e-9, 1, 100],
] as const)("from %s to %s is a gain, with noise too", async (before, after, sign, percent) => {
  const chance = seeded("signs");
  const noisy = (value: number) => () => value * (1 + (chance() - 0.5) / 100);
  const meter = meterOf({ old: noisy(before), new: noisy(after) }, sign);
  expect(await meter.compare("key", MATCH, null)).toMatchObject({ verdict: "better" });
  expect(percentOf(await meter.confirm("final", "old", "new", 40)).value).toBeCloseTo(percent, 0);
});

test("a gain from zero has a size and no percentage", async () => {
  const gain = await meterOf({ old: [0], new: [3] }, 1).confirm("final", "old", "new", 40);
  expect([gain.amount.value, percentOf(gain)]).toEqual([3, null]);
});

test("a result that crashes now and then has no proven gain, though it won its own pairs", async () => {
  const meter = meterOf({ old: [100, 101], new: [50, 50, null, 50, null, 50] }, -1, true);
  expect(await meter.confirm("final", "old", "new", 40)).toBeNull();
});

test("a start is measured for longer while its values leave a question open", async () => {
  const surveyed = async (isOpen?) => (await meterOf({ old: [99, 101] }).survey("key", "old", isOpen)).values.length;
  expect([await surveyed(), await surveyed((values) => values.includes(99))]).toEqual([4, 20]);
});

test("the final pairs take turns at going first, and at each worktree", async () => {
  const meter = meterOf({ old: [100, 101, 100], new: [50] }, -1, true);
  await meter.confirm("final", "old", "new", 40);
  const places = meter.runs.flatMap(({ commit, side }, index) => (commit === "new" ? `${side}${index % 2}` : []));
  expect(new Set(places).size).toBe(4);
});

test("the interval is Wilcoxon's, and one wild value leaves it as it is", () => {
  // Of the 55 means of two, the tables leave out 8 at each end.
  expect(centreEstimate([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])).toEqual({ value: 5.5, low: 3, high: 8 });
  expect(centreEstimate([1, 2, 3, 4, 5, 6, 7, 8, 9, 1000]).value).toBe(5.5);
});
