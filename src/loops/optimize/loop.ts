import { Builder, builderRole, defineLoop, type Loop, type Outcome, Ratchet, type Run } from "../../api.ts";
import { requireHoldoutProgram, warnOfConfig } from "../../judging/config-warnings.ts";
import { holdoutPaths } from "../../judging/holdout.ts";
import { judgeRole } from "../../judging/judge.ts";
import { inRounds } from "../../judging/rounds.ts";
import { listSome } from "../../system/text.ts";
import { Allowance } from "./allowance.ts";
import { benchmarkTask } from "./benchmark-task.ts";
import { briefOf } from "./brief.ts";
import type { Optimization } from "./metric.ts";
import { Notebook, unmeasured } from "./notebook.ts";
import { Trials } from "./trials.ts";

const HOLDOUT_FAILS = "A holdout check, which is hidden from you, fails. It has to pass before the run is done.";
/** A loser is dropped after 3, and a gain proven after 9 at best. */
const PAIRS_AN_IDEA = 13;

export const optimizeLoop: Loop<Optimization> = defineLoop({
  name: "optimize",
  roles: [builderRole, judgeRole],
  tasks: [benchmarkTask],
  holdoutPaths: ({ rules }, project) => holdoutPaths(rules, project),
  run: optimize,
});

/** Tries one idea a round, until the target is met or, with none, until the ideas or the limits run out. */
async function optimize(run: Run, input: Optimization): Promise<Outcome> {
  run.fields = unmeasured(input);
  await requireHoldoutProgram(run, input.rules);
  const ratchet = await Ratchet.start(run, input.rules);
  await warnOfConfig(run, ratchet, {});
  const notebook = await Notebook.open(run, input, ratchet.checkpoint);
  const { metric, meter } = notebook;
  // A check that names no failing test may not be running at all, and then nothing would show what an idea breaks.
  if (!ratchet.standing.holds && !ratchet.oldFailures.areAll && !run.listen("baseline")) return blockedBy(ratchet);

  const trials = await Trials.open(run, ratchet, notebook);
  const builder = new Builder(run, ratchet);
  const allowance = await Allowance.open(run, notebook.seconds);
  if (metric.isNoisy && allowance.pairs < 2 * PAIRS_AN_IDEA) {
    const text = `The time left allows ${allowance.pairs} pairs of runs, and to prove and confirm one idea takes about ${2 * PAIRS_AN_IDEA}. Raise --max-time, or shorten the benchmark.`;
    run.tell("benchmark/slow", "warning", text);
  }

  /** Why the checkpoint is what was asked for, if it is. The pairs that chose it flatter it, so fresh ones decide. */
  async function success(key: string): Promise<string | undefined> {
    const { checkpoint, unprotected } = ratchet;
    const { base } = run.origin;
    if (checkpoint.tree === base.tree) {
      const isMet = metric.meetsTarget(notebook.value);
      return isMet ? `The target is met already: ${metric.name} is ${metric.format(notebook.value)}.` : undefined;
    }
    if (!notebook.final) {
      const start = await trials.opponentOf(key, { ...checkpoint, unprotected: [...unprotected] }, base);
      run.tell(key, "heading", "The start against the result, in fresh pairs");
      const gain = await meter.confirm(key, start, checkpoint.commit, allowance.pairs);
      notebook.conclude(checkpoint.tree, gain);
      if (!gain) run.tell(`${key}/gain`, "bad", "The benchmark failed too often to tell.");
      else if (gain.amount.low > 0) run.tell(`${key}/gain`, "good", `${metric.describeFully(gain)}.`);
      else run.tell(`${key}/gain`, "bad", `No gain is proven: ${metric.describeFully(gain)}.`);
    }
    const gain = notebook.final?.gain;
    if (!gain || !(metric.target === null ? gain.amount.low > 0 : metric.meetsTarget(gain.after))) return undefined;
    return `${metric.target === null ? "The gain is proven" : "The target is met"}: ${metric.describe(gain)}.`;
  }

  async function assess(key: string, isOver: boolean): Promise<Outcome | undefined> {
    const isDue = isOver || !allowance.hasRoom(metric.isNoisy) || metric.meetsTarget(notebook.value);
    const reason = isDue ? await success(`${key}/final`) : undefined;
    if (reason === undefined || !trials.passesHoldout) return undefined;
    return ratchet.standing.holds ? { status: "done", reason } : blockedBy(ratchet, `${reason} `);
  }

  // The target may be met already, and the work from before a restart may be all that it takes.
  const atOnce = await assess("checkpoint", notebook.final !== null && !run.restart?.awaitedPerson);
  if (atOnce && (atOnce.status === "done" || !run.listen("checkpoint"))) return atOnce;
  return inRounds(run, async (round) => {
    const gaveUp = await builder.build(round, {
      objective: run.objective,
      context: briefOf(input, notebook, trials.failure),
      missing: trials.passesHoldout ? [] : [HOLDOUT_FAILS],
      accept: (candidate, delivery) => trials.accept(round, candidate, delivery),
    });
    trials.record(round, builder.latest);
    await allowance.afterRound(`round/${round}`);
    const stop = gaveUp ?? builder.stall;
    return (await assess(`round/${round}`, stop !== undefined)) ?? stop;
  });
}

/** Whether failures from before the work may stay is the person's to say. */
function blockedBy({ standing }: Ratchet, achieved = ""): Outcome {
  const reason = `${achieved}The checks have to hold, and these failed before the work: ${listSome(standing.failures)}.`;
  return { status: "blocked", reason, hint: "`pawl goal` can mend them.", resumeWith: ["--allow-old-failures"] };
}
