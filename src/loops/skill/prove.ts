import { dealt, seeded } from "../../evidence/chance.ts";
import { type Verdict, weigh } from "../../evidence/gate.ts";
import type { Version } from "../../skills/examine.ts";
import type { Candidate } from "../../skills/store.ts";
import { count } from "../../system/text.ts";
import { tellPlan } from "./forecast.ts";
import { publish } from "./results.ts";
import type { Stop } from "./stops.ts";
import type { Finalist, Study } from "./study.ts";
import { settleTask } from "./tasks.ts";
import { describeEvidence } from "./wording.ts";

/** Sends the draft through the paired gate. It replaces the skill if it is proven, and is set aside if not. */
export async function prove(study: Study): Promise<void> {
  const { run, job, incumbent, draft, pile } = study;
  const key = `gate/${study.finalists.length + 1}`;
  study.run.tell(key, "heading", `Gate: candidate ${draft.id}, with ${count(pile.length, "edit")}, against the skill`);
  const [verdict, { evidence }] = await runGate(study, key);

  const { wins, losses, ties, broken, tasks: evals } = evidence;
  const summary = pile.map(({ tried }) => tried).join(" ");
  const candidate = {
    id: draft.id,
    base: incumbent.id,
    run: run.id,
    seed: job.seed,
    ofTriggers: job.ofTriggers,
    summary,
    verdict,
    wins,
    losses,
    ties,
    broken,
    evals,
  };
  study.candidates.push(candidate);
  for (const line of pile) Object.assign(line, { verdict, candidate: draft.id, evidence: describeEvidence(evidence) });
  study.run.tell(`${key}/verdict`, verdict === "proven" ? "good" : "bad", `${verdict}: ${describeEvidence(evidence)}.`);

  study.edited = await run.step(`${key}/settle`, settleTask, { skill: job.skill, candidate });
  if (verdict === "proven" && study.edited.length === 0) {
    study.incumbent = draft;
    study.adopted.push(candidate);
  }
  study.draft = study.incumbent;
  study.pile = [];
}

/** Gives a saved candidate the whole budget, and a fresh start: its earlier pairs were looked at already. */
export async function retest(study: Study, { id, text, summary }: Candidate & Version): Promise<Stop> {
  tellPlan(study);
  study.draft = { id, text };
  study.pile = [study.note({ round: 1, tried: summary, verdict: "screened", evidence: "" })];
  await prove(study);
  await study.record("retest/record");
  return study.edited.length > 0 ? "edited" : "retested";
}

async function runGate(study: Study, key: string): Promise<[Verdict, Finalist]> {
  const { run, job, plan, lab, incumbent, draft } = study;
  const chance = seeded(job.seed, key);
  const tasks = dealt(study.heldOutEvals, Math.floor(lab.trialsLeft / 2), chance);
  // As many at once as fill the slots. More would only be thrown away after the verdict.
  const atOnce = Math.ceil(run.limits.concurrency / 2);
  const rules = { finalists: plan.finalists, maxPairs: tasks.length, givesUp: true };
  const finalist: Finalist = { id: draft.id, pairs: [], evidence: weigh([], rules) };
  study.finalists.push(finalist);

  const { pairs } = finalist;
  while (finalist.evidence.verdict === null) {
    const next = tasks.slice(pairs.length, Math.min(pairs.length + atOnce, rules.maxPairs));
    const played = await lab.runPairs(next, incumbent, draft, chance);
    // Second tries come out of the same budget.
    rules.maxPairs = Math.min(rules.maxPairs, pairs.length + played.length + Math.floor(lab.trialsLeft / 2));
    for (const pair of played) {
      finalist.evidence = weigh([...pairs, pair], rules);
      pairs.push({ ...pair, forGain: finalist.evidence.forGain });
      if (finalist.evidence.verdict) break;
    }
    publish(study);
  }
  return [finalist.evidence.verdict, finalist];
}
