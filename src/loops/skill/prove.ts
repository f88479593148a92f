import { dealt, seeded } from "../../judging/chance.ts";
import { type GateEvidence, PairTally, type Verdict } from "../../judging/gate.ts";
import { count } from "../../system/text.ts";
import { tellPlan } from "./forecast.ts";
import type { Finalist } from "./lineage.ts";
import { publish } from "./publication.ts";
import type { Candidate } from "./result.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Stop } from "./stops.ts";
import type { Study } from "./study.ts";
import { settleTask } from "./tasks.ts";
import { describeEvidence } from "./wording.ts";

type GateDecision = GateEvidence & { verdict: Verdict };

/** Publishing goes over every trial, so a long gate does it only when its pairs have grown by this factor. */
const GROWTH_TO_PUBLISH = 1.05;

/** Sends the draft through the paired gate. It replaces the skill if it is proven, and is set aside if not. */
export async function prove(study: Study): Promise<void> {
  const { run, input, lineage, logbook } = study;
  const { draft, pile } = lineage;
  const key = `gate/${lineage.finalists.length + 1}`;
  run.tell(key, "heading", `Gate: candidate ${draft.id}, with ${count(pile.length, "edit")}, against the skill`);

  const decision = await runGate(study, key);
  const { verdict } = decision;
  const evidence = describeEvidence(decision);
  run.tell(`${key}/verdict`, verdict === "proven" ? "good" : "bad", `${verdict}: ${evidence}.`);
  for (const record of pile) logbook.write({ ...record, verdict, evidence, candidate: draft.id });

  const candidate = candidateOf(study, decision);
  const editedPaths = await run.step(`${key}/settle`, settleTask, { skill: input.skill, candidate });
  lineage.settle(candidate, editedPaths);
}

/** Gives a saved candidate the whole budget, and a fresh start: its earlier pairs were looked at already. */
export async function retest(study: Study, { id, text, summary }: Candidate & SkillVersion): Promise<Stop> {
  const { lineage, logbook } = study;
  tellPlan(study);
  lineage.addEdit({ id, text }, logbook.write({ round: 1, tried: summary, verdict: "screened" }));
  await prove(study);
  await study.record("retest/record");
  return "retested";
}

async function runGate(study: Study, key: string): Promise<GateDecision> {
  const { run, input, plan, lab, lineage } = study;
  const chance = seeded(input.seed, key);
  const evals = dealt(study.heldOutEvals, Math.floor(lab.trialsLeft / 2), chance);
  // As many at once as fill the slots. More would only be thrown away after the verdict.
  const atOnce = Math.ceil(run.limits.concurrency / 2);
  const rules = { finalists: plan.finalists, maxPairs: evals.length, givesUp: true };
  const tally = new PairTally();
  const finalist: Finalist = { id: lineage.draft.id, pairs: [], evidence: tally.evidence(rules) };
  lineage.addFinalist(finalist);

  const { pairs } = finalist;
  let published = 0;
  while (finalist.evidence.verdict === null) {
    const next = evals.slice(pairs.length, Math.min(pairs.length + atOnce, rules.maxPairs));
    const played = await lab.runPairs(next, lineage.incumbent, lineage.draft, chance);
    // Second tries come out of the same budget.
    rules.maxPairs = Math.min(rules.maxPairs, pairs.length + played.length + Math.floor(lab.trialsLeft / 2));
    for (const pair of played) {
      tally.add(pair);
      finalist.evidence = tally.evidence(rules);
      pairs.push({ ...pair, forGain: finalist.evidence.forGain });
      if (finalist.evidence.verdict) break;
    }
    if (pairs.length >= GROWTH_TO_PUBLISH * published) {
      publish(study);
      published = pairs.length;
    }
  }
  return { ...finalist.evidence, verdict: finalist.evidence.verdict };
}

function candidateOf({ run, input, lineage }: Study, decision: GateDecision): Candidate {
  const { verdict, wins, losses, ties, broken, tasks } = decision;
  return {
    id: lineage.draft.id,
    base: lineage.incumbent.id,
    run: run.id,
    seed: input.seed,
    ofTriggers: input.ofTriggers,
    summary: lineage.pile.map(({ tried }) => tried).join(" "),
    verdict,
    wins,
    losses,
    ties,
    broken,
    evals: tasks,
  };
}
