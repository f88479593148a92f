import { type Outcome, PawlError, type Run, type Task } from "../../../api.ts";
import { dealt, seeded } from "../../../judging/chance.ts";
import { type GateEvidence, weigh } from "../../../judging/gate.ts";
import { count } from "../../../system/text.ts";
import type { ProofInput } from "../input.ts";
import { Learner } from "../learning/learner.ts";
import { publishWorkflow } from "../report.ts";
import type { IterateFields, Row } from "../result.ts";
import type { Step } from "../workflow/document.ts";
import type { Proof } from "../workflow/ledger.ts";
import { settleProof } from "../workflow/proof.ts";
import { describeBudget, gateFor, type Replay } from "./replays.ts";
import { Trials } from "./trials.ts";

const CHARACTERS_A_TOKEN = 4;

/** Builds finished requirements again from their starting commits, with the step and without, until the gate decides. */
export async function proveStep(run: Run, input: ProofInput): Promise<Outcome> {
  const learner = new Learner(run, input.workflow);
  const { workflow } = learner;
  const step = workflow.step(input.step);
  if (!step) throw new Error(`The workflow has no step ${input.step}.`);
  const replays = await replayable(run, input.replays);
  run.fields = { requirements: replays.map(rowOfReplay) } satisfies IterateFields;
  publishWorkflow(run, workflow);
  run.tell("budget", "warning", describeBudget(input.maxTrials, replays.length));

  const gate = gateFor(input.maxTrials);
  const trials = new Trials(run, input, workflow.steps, step);
  let evidence = weigh([], gate);
  for (const replay of dealt(replays, gate.maxPairs, seeded(input.seed, "requirements"))) {
    await trials.runPair(replay);
    evidence = weigh(trials.pairs, gate);
    run.tell(`pair/${trials.pairs.length}`, "info", `So far, ${describeTally(evidence)}.`);
    if (evidence.verdict) break;
  }

  const { wins, losses, ties, tasks: requirements } = evidence;
  const { extraTokens } = trials;
  const verdict = verdictOf(evidence);
  const summary = `In trials, ${describeTally(evidence)}. ${describeCost(step, extraTokens)}`;
  settleProof(workflow, step, { verdict, summary }, `run ${run.id}`);
  await learner.save("proof");
  const tally = { wins, losses, ties, trials: 2 * trials.pairs.length, requirements, extraTokens };
  run.fields.proof = { step: step.name, verdict, ...tally } satisfies IterateFields["proof"];
  publishWorkflow(run, workflow);
  const fate = verdict === "harmful" && !workflow.step(step.name) ? ", and has been removed" : "";
  return { status: "done", reason: `The step "${step.name}" is ${verdict}${fate}. ${summary}` };
}

function rowOfReplay({ brief: { id, title, criteria } }: Replay): Row {
  return {
    id,
    title,
    done: true,
    score: null,
    state: "done",
    reason: null,
    rounds: 0,
    criteria,
    dependsOn: [],
    parent: null,
  };
}

function verdictOf({ verdict }: GateEvidence): Proof["verdict"] {
  if (verdict === "proven") return "needed";
  return verdict === "harmful" ? verdict : "not shown to help";
}

function describeTally({ wins, losses, ties, tasks }: GateEvidence): string {
  return `with the step ${count(wins, "pair")} went better, ${losses} worse and ${ties} the same, on ${count(tasks, "distinct requirement")}`;
}

function describeCost({ text }: Step, extraTokens: number | null): string {
  if (extraTokens !== null) {
    return `With it a builder used ${count(Math.abs(extraTokens), "token")} ${extraTokens < 0 ? "fewer" : "more"}, on average.`;
  }
  const estimate = count(Math.ceil(text.length / CHARACTERS_A_TOKEN), "token");
  return `The agent counts no tokens; the step's text alone adds about ${estimate} to each prompt.`;
}

async function replayable(run: Run, replays: Replay[]): Promise<Replay[]> {
  const starts = replays.map(({ start }) => start.commit);
  const kept = await run.step("replays", keptCommitsTask, starts);
  if (kept.length > 0) return replays.filter(({ start }) => kept.includes(start.commit));
  const hint = "Build some more first.";
  throw new PawlError("usage", "The commits that the finished requirements started from are gone.", hint);
}

/** Git drops the commits of a run some time after it has been cleaned. */
const keptCommitsTask: Task<string[], string[]> = {
  name: "kept-commits",
  async run(commits, { workspace: { history } }) {
    const found = await Promise.all(commits.map((commit) => history.resolve(`${commit}^{commit}`)));
    return found.filter((commit) => commit !== undefined);
  },
};
