import { simulate } from "./optimize-worlds.mjs";
import { importSources } from "./sources.mjs";

const ROUNDS = 2000;

const MACHINES = {
  steady: "noise of 3%",
  busy: "the same with drift and spikes",
  fitful: "exact in 4 runs of 5",
};

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const share = (rounds, holds) => `${(100 * mean(rounds.map((round) => Number(holds(round))))).toFixed(1)}%`;
const naively = (text) => `("keep it if it is lower": ${text})`;

export async function measure() {
  const pawl = await importSources([
    "src/loops/optimize/meter.ts",
    "src/loops/optimize/gain.ts",
    "src/judging/chance.ts",
  ]);
  const rows = [];
  for (const [machine, words] of Object.entries(MACHINES)) {
    const [idle, gaining, losing] = await Promise.all([0, 5, -10].map((gain) => roundsOf(pawl, machine, gain)));
    const row = (what, target, measured) =>
      rows.push({
        what: `optimize, ${ROUNDS} simulated rounds, ${words}: ${what}`,
        target: machine === "steady" ? target : "",
        measured,
      });
    row("a change that does nothing", "kept in ≤ 2%", keptIn(idle));
    row("a gain of 5%", "kept in ≥ 90%", keptIn(gaining));
    row("what it reports of that gain", "within a point", reportsOf(gaining, 5));
    if (machine === "steady") row("a loss of 10%", "", keptIn(losing));
  }
  return rows;
}

function roundsOf(pawl, machine, gain) {
  return Promise.all(Array.from({ length: ROUNDS }, (_, seed) => simulate(pawl, machine, gain, seed)));
}

function keptIn(rounds) {
  const runs = mean(rounds.map((round) => round.runs)).toFixed(0);
  return `${share(rounds, ({ isKept }) => isKept)} after ${runs} runs ${naively(share(rounds, ({ naive }) => naive.isKept))}`;
}

function reportsOf(rounds, truth) {
  const ours = rounds.flatMap(({ reported }) => reported ?? []);
  const theirs = rounds.flatMap(({ naive }) => (naive.isKept ? naive.reported : []));
  const errors = (gains) =>
    `${mean(gains).toFixed(2)}%, off by ${mean(gains.map((gain) => Math.abs(gain - truth))).toFixed(2)} points`;
  const held = share(ours, ({ low, high }) => low <= truth && truth <= high);
  return `${errors(ours.map(({ value }) => value))}; the interval holds 5% in ${held} ${naively(errors(theirs))}`;
}
