import { dealt, seeded } from "../../judging/chance.ts";
import { type GateEvidence, PairTally, type Verdict } from "../../judging/gate.ts";
import { count } from "../../system/text.ts";
import { tellBudget, tellLimits } from "./forecast.ts";
import type { Finalist } from "./lineage.ts";
import { publish } from "./publication.ts";
import type { Candidate } from "./result.ts";
import type { SkillVersion } from "./source/examine.ts";
import type { Stop } from "./stops.ts";
import type { SavedEvidence } from "./store/store.ts";
import type { Study } from "./study.ts";
import { settleTask } from "./tasks.ts";
import { describeEvidence } from "./wording.ts";

type GateDecision = GateEvidence & { verdict: Verdict };

const TOGETHER = {
  proven: "proven together",
  harmful: "harmful together",
  inconclusive: "inconclusive",
  invalid: "invalid",
} as const;

/** Publishing goes over every trial, so a long gate does it only when its pairs have grown by this factor. */
const GROWTH_TO_PUBLISH = 1.05;
/** Evidence that a run has multiplied by this is a better use of the next run than a new edit. */
const RISING = 2;

/** Sends the draft through the paired gate. It replaces the skill if it is proven, and is set aside if not. */
export async function prove(study: Study): Promise<void> {
  const { run, input, lineage, roundLog } = study;
  const { draft, pile } = lineage;
  const key = `gate/${lineage.finalists.length + 1}`;
  run.tell(key, "heading", `Gate: candidate ${draft.id}, with ${count(pile.length, "edit")}, against the skill`);

  const { decision, saved } = await runGate(study, key);
  const { verdict } = decision;
  const evidence = describeEvidence(decision);
  run.tell(`${key}/verdict`, verdict === "proven" ? "good" : "bad", `${verdict}: ${evidence}.`);
  // The gate has tested the whole, and says nothing of any one edit in it.
  const shown =
    pile.length === 1
      ? { verdict, evidence }
      : { verdict: TOGETHER[verdict], evidence: `${count(pile.length, "edit")} as one: ${evidence}` };
  for (const record of pile) roundLog.write({ ...record, ...shown, candidate: draft.id });

  const candidate = candidateOf(study, decision);
  const editedPaths = await run.step(`${key}/settle`, settleTask, { skill: input.skill, candidate, evidence: saved });
  lineage.settle(candidate, editedPaths);
}

/** Gives a saved candidate the whole budget. */
export async function retest(study: Study, { id, text, summary }: Candidate & SkillVersion): Promise<Stop> {
  const { run, subject, lineage, roundLog } = study;
  tellLimits(study);
  const start = subject.evidence
    ? `Going on with candidate ${id}, from the ${count(subject.evidence.pairs.length, "pair")} that it has had.`
    : `Candidate ${id} starts afresh: it has no undecided pairs from these evals and this agent.`;
  run.tell("retest", "info", start);
  lineage.addEdit({ id, text }, roundLog.write({ round: 1, tried: summary, verdict: "proposed" }));
  await prove(study);
  await roundLog.save("retest/record");
  return "retested";
}

async function runGate(study: Study, key: string): Promise<{ decision: GateDecision; saved: SavedEvidence }> {
  const { input, subject, lab, lineage } = study;
  const earlier = subject.evidence?.pairs ?? [];
  // A bar that was lowered halfway would be a second chance.
  const finalists = subject.evidence?.finalists ?? study.plan.finalists;
  const chance = seeded(input.seed, key);
  const evals = dealt(study.heldOutEvals, study.trialLimit, chance);
  const pairsLeft = (): number => Math.floor(lab.trialsLeft / 2);
  const rules = { finalists, maxPairs: earlier.length + pairsLeft(), givesUp: true };
  const tally = PairTally.after(earlier);
  const { draft, incumbent } = lineage;
  const finalist: Finalist = { id: draft.id, base: incumbent.id, pairs: [...earlier], evidence: tally.evidence(rules) };
  const atFirst = finalist.evidence.forGain;
  lineage.addFinalist(finalist);

  const { pairs } = finalist;
  let published = 0;
  while (finalist.evidence.verdict === null) {
    // More at once would only be thrown away after the verdict.
    const next = evals.splice(0, lab.pairsAtOnce);
    const played = await lab.runPairs(next, incumbent, draft, chance);
    if (input.retest && published === 0) {
      study.replan();
      tellBudget(study);
    }
    // Second tries come out of the same budget, and the price moves.
    rules.maxPairs = pairs.length + played.length + (played.length > 0 ? pairsLeft() : 0);
    finalist.evidence = tally.evidence(rules);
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
  const isRising = finalist.evidence.forGain >= RISING * Math.max(atFirst, 1);
  return {
    decision: { ...finalist.evidence, verdict: finalist.evidence.verdict },
    saved: { conditions: subject.conditions, finalists, isRising, pairs },
  };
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
