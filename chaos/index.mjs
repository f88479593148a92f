// The fault campaign. docs/contributing/faults.md says what it does and how to run a part of it.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { FAULTS, kills } from "./faults.mjs";
import { Ordeal } from "./ordeal.mjs";
import { SCENARIOS } from "./scenarios.mjs";

const { values: options } = parseArgs({
  options: {
    short: { type: "boolean" },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
  },
});
const PLAN = options.short ? { killsALoop: 2, killsARun: 2, repeats: 1 } : { killsALoop: 50, killsARun: 6, repeats: 2 };

const UNSHARE = ["--map-root-user", "--mount", "--propagation=private"];
const canMount = process.env.CHAOS_HAS_NAMESPACE === "1";
// Mounts made in a namespace of our own are seen by no one else, and end with it.
if (!canMount && spawnSync("unshare", [...UNSHARE, "true"]).status === 0) {
  const again = ["env", "CHAOS_HAS_NAMESPACE=1", process.execPath, ...process.argv.slice(1)];
  process.exit(spawnSync("unshare", [...UNSHARE, ...again], { stdio: "inherit" }).status ?? 1);
}

const slot = pLimit(3);
const rows = new Map();
const isChosen = (name) => new RegExp(options.only).test(name);
const undisturbed = Object.fromEntries(await Promise.all(SCENARIOS.map((scenario) => slot(observe, scenario))));
await Promise.all([...FAULTS.flatMap(inflictOnLoops), ...SCENARIOS.map(killRuns)]);

console.log(`Seed ${options.seed}, ${Math.round(process.uptime())} s\n`);
console.log("| Fault | Runs | Kills | Clear errors | Violations |\n|---|---|---|---|---|");
for (const [fault, row] of [...rows].sort()) console.log(`| ${[fault, ...Object.values(row)].join(" | ")} |`);
if (!canMount) console.log("\nSkipped, as `unshare` is not allowed here: the full disk and the read-only folder.");
process.exitCode = rows.size === 0 || [...rows.values()].some(({ violations }) => violations > 0) ? 1 : 0;

/** What a loop comes to when nothing happens to it. */
async function observe(scenario) {
  const { world, inspector } = new Ordeal({ scenario });
  try {
    const outcome = inspector.outcomeOf(scenario, await world.pawl(scenario.args));
    await inspector.inspect({ hasEnded: true });
    return [scenario.loop, { outcome, effects: world.effects, calls: world.calls.length }];
  } finally {
    world.remove();
  }
}

/** The short form tries each fault on one loop, and the full form on all. */
function inflictOnLoops(fault) {
  if (fault.hasOwnDisk && !canMount) return [];
  const fitting = SCENARIOS.filter(({ loop }) => !fault.needsBranch || undisturbed[loop].outcome.branch);
  const scenarios = options.short ? [seeded(fault.name).pick(fitting)] : fitting;
  return scenarios.flatMap((scenario) =>
    Array.from({ length: PLAN.repeats }, (_, index) => slot(undergo, fault, scenario, index + 1)),
  );
}

/** Until enough kills have landed: one that is set for after a run's end does not count. */
async function killRuns(scenario) {
  for (let number = 1, left = PLAN.killsALoop; left > 0 && number <= 2 * PLAN.killsALoop; number++) {
    const fault = { name: "kill", inflict: (ordeal) => kills(ordeal, Math.min(left, PLAN.killsARun)) };
    left -= await slot(undergo, fault, scenario, number);
  }
}

/** Resolves to the number of kills. */
async function undergo({ name: fault, inflict, hasOwnDisk, company: loops = [] }, scenario, number) {
  const name = `${fault}/${scenario.loop}/${number}`;
  if (!isChosen(name)) return 0;
  const company = SCENARIOS.filter(({ loop }) => loops.includes(loop));
  const ordeal = new Ordeal({ scenario, company, undisturbed, hasOwnDisk, random: seeded(name) });
  if (!rows.has(fault)) rows.set(fault, { runs: 0, kills: 0, errors: 0, violations: 0 });
  const row = rows.get(fault);
  try {
    await inflict(ordeal);
  } catch (error) {
    row.violations++;
    console.error(`✗ ${name}: ${error.message}\n`);
  } finally {
    ordeal.world.remove();
  }
  row.runs++;
  row.kills += ordeal.tally.kills;
  row.errors += ordeal.tally.errors;
  return ordeal.tally.kills;
}

/** Each run draws from a stream of its own, so that it is the same when it is run alone. */
function seeded(name) {
  let draws = 0;
  const uniform = () =>
    createHash("sha256").update(`${options.seed}/${name}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(uniform() * limit);
  return { below, pick: (items) => items[below(items.length)] };
}
