import {
  Builder,
  builderRole,
  defineLoop,
  isExhaustion,
  type Loop,
  type Outcome,
  Ratchet,
  type Run,
} from "../../api.ts";
import { requireHoldoutProgram, warnOfConfig } from "../../judging/config-warnings.ts";
import { holdoutPaths } from "../../judging/holdout.ts";
import { judgeRole } from "../../judging/judge.ts";
import { firstRoundOf, inRounds } from "../../judging/rounds.ts";
import { listSome } from "../../system/text.ts";
import { Allowance } from "./allowance.ts";
import { benchmarkTask } from "./benchmark-task.ts";
import { briefOf } from "./brief.ts";
import { blockedByOldFailures, Ending } from "./ending.ts";
import type { Optimization } from "./metric.ts";
import { Notebook, unmeasured } from "./notebook.ts";
import { Trials } from "./trials.ts";

const HOLDOUT_FAILS = "A holdout check, which is hidden from you, fails. It has to pass before the run is done.";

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
  const unused = await run.gauges("benchmark/gauges");
  const notebook = await Notebook.open(run, input, ratchet.checkpoint);
  const allowance = await Allowance.open(run, unused, notebook.metric.isNoisy);
  const { files = [] } = ratchet.measure.benchmark ?? {};
  if (files.length > 0) run.tell("benchmark/files", "info", `Protected as the benchmark: ${listSome(files)}`);
  // A check that names no failing test may not be running at all, and then nothing would show what an idea breaks.
  const isUnguarded = !ratchet.standing.holds && !ratchet.oldFailures.areAll;
  if (isUnguarded && !run.listen("baseline")) return blockedByOldFailures(ratchet);

  const trials = await Trials.open(run, ratchet, notebook);
  const ending = new Ending(run, ratchet, notebook, trials, allowance);
  const builder = new Builder(run, ratchet);

  async function play(round: number): Promise<Outcome | undefined> {
    const key = `round/${round}`;
    let gaveUp: Outcome | undefined;
    // An idea that has won is only moments from being kept.
    const spareMs = (): number => (trials.hasWinner ? 0 : ending.timeNeededMs);
    const control = { label: "", signal: new AbortController().signal, spareMs, isDispensable: () => false };
    const { kind } = await run.strand(key, control, async () => {
      gaveUp = await builder.build(round, {
        objective: run.objective,
        context: briefOf(ratchet, notebook, trials.failure),
        missing: trials.passesHoldout ? [] : [HOLDOUT_FAILS],
        accept: (candidate, delivery) => trials.accept(round, candidate, delivery),
      });
      trials.record(round, builder.latest);
    });
    if (kind === "ended") trials.abandon(round);
    await allowance.afterRound(key);
    const stop = gaveUp ?? builder.stall;
    return (await ending.assess(key, stop ? "ideas" : kind === "ended" ? "limit" : undefined)) ?? stop;
  }

  // The target may be met already, and the work from before a restart may be all that it takes.
  const wasOver = notebook.final !== null && !run.restart?.awaitedPerson;
  const atOnce = await ending.assess("checkpoint", wasOver ? "ideas" : undefined);
  if (atOnce && (atOnce.status === "done" || !run.listen("checkpoint"))) return atOnce;
  try {
    return await inRounds(run, play, Math.max(firstRoundOf(run), notebook.lastRound + 1));
  } catch (error) {
    // A round has cost more than any before it. What was kept until then needs no call to be confirmed.
    const isToConfirm = isExhaustion(error) && notebook.metric.target === null;
    const outcome = isToConfirm ? await ending.assess("limit", "limit") : undefined;
    if (outcome?.status === "done") return outcome;
    throw error;
  }
}
