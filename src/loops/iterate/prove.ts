import { type Outcome, PawlError, Ratchet, type Run, type Task } from "../../api.ts";
import { dealt, seeded, shuffled } from "../../evidence/chance.ts";
import { type Evidence, type Pair, weigh } from "../../evidence/gate.ts";
import { count, oneLine } from "../../system/text.ts";
import type { Step } from "../../workflow/document.ts";
import { type Proof, settleProof } from "../../workflow/proof.ts";
import type { Proving } from "./input.ts";
import { Job } from "./job.ts";
import { Learner } from "./learner.ts";
import { describeBudget, gateFor, type Replay } from "./replays.ts";
import { publishWorkflow } from "./report.ts";
import { asSentence, type Round, Rounds } from "./round.ts";

const ARMS = ["with", "without"] as const;
const CHARACTERS_A_TOKEN = 4;

/** Builds finished requirements again from their starting commits, with the step and without, until the gate decides. */
export async function prove(run: Run, input: Proving): Promise<Outcome> {
  const learner = new Learner(run, input.workflow);
  const { workflow } = learner;
  const step = workflow.step(input.step);
  if (!step) throw new Error(`The workflow has no step ${input.step}.`);
  const steps = { with: workflow.steps, without: workflow.steps.filter((other) => other !== step) };
  const gate = gateFor(input.maxTrials);
  const replays = await replayable(run, input.replays);
  run.fields = { requirements: replays.map(({ brief: { id, title } }) => ({ id, title, done: true, score: null })) };
  run.tell("budget", "warning", describeBudget(input.maxTrials, replays.length));

  const rounds = new Rounds(run);
  const starts = new Map<Replay, Ratchet>();
  const pairs: Pair[] = [];
  const trials = { with: [] as Round[], without: [] as Round[] };
  for (const replay of dealt(replays, gate.maxPairs, seeded(input.seed, "requirements"))) {
    const { brief } = replay;
    const start = starts.get(replay) ?? (await startOf(run, `replay-${starts.size + 1}`, replay));
    starts.set(replay, start);
    const order = shuffled(ARMS, seeded(input.seed, "arms", pairs.length));
    const started = order.map((arm) => ({ arm, terms: rounds.start(`${brief.id} again, ${arm} "${step.name}"`) }));
    await run.together(
      started.map(async ({ arm, terms }) => {
        const job = new Job(run, `trial-${terms.number}`, start, { brief, bar: input.bar, steps: steps[arm] });
        const round = await job.attempt(terms);
        trials[arm].push(round);
        const text = `${brief.id} ${arm} "${step.name}" ${describeTrial(round)}`;
        run.tell(`trial/${terms.number}`, "info", text);
      }),
    );
    const passes = (arm: Round[]): number => Number(arm.at(-1)?.faults.length === 0);
    pairs.push({
      task: `${replays.indexOf(replay)}`,
      candidate: passes(trials.with),
      incumbent: passes(trials.without),
    });
    const evidence = weigh(pairs, gate);
    run.tell(`pair/${pairs.length}`, "info", `So far, ${describeTally(evidence)}.`);
    if (evidence.verdict) break;
  }

  const evidence = weigh(pairs, gate);
  const verdict =
    evidence.verdict === "proven" ? "needed" : evidence.verdict === "harmful" ? "harmful" : "not shown to help";
  const extraTokens = extraTokensOf(trials.with, trials.without);
  const proof: Proof = {
    verdict,
    summary: `In trials, ${describeTally(evidence)}. ${describeCost(step, extraTokens)}`,
  };
  settleProof(workflow, step, proof, `run ${run.id}`);
  await learner.save("proof");
  const { wins, losses, ties, tasks } = evidence;
  run.fields.proof = {
    step: step.name,
    verdict,
    wins,
    losses,
    ties,
    trials: 2 * pairs.length,
    requirements: tasks,
    extraTokens,
  };
  publishWorkflow(run, workflow);
  const fate = verdict === "harmful" && !workflow.step(step.name) ? ", and has been removed" : "";
  return { status: "done", reason: `The step "${step.name}" is ${verdict}${fate}. ${proof.summary}` };
}

function describeTrial({ faults }: Round): string {
  return faults.length === 0 ? "passes." : `fails. ${oneLine(faults.map(asSentence).join(" "), 300)}`;
}

function describeTally({ wins, losses, ties, tasks }: Evidence): string {
  return `with the step ${count(wins, "pair")} went better, ${losses} worse and ${ties} the same, on ${count(tasks, "distinct requirement")}`;
}

/** How many more the builder used in a trial with the step, on average; unknown if its agent counts none. */
function extraTokensOf(withStep: Round[], without: Round[]): number | null {
  if ([...withStep, ...without].some(({ delivery }) => delivery.tokens === 0)) return null;
  const total = (rounds: Round[]): number => rounds.reduce((sum, { delivery }) => sum + delivery.tokens, 0);
  return Math.round((total(withStep) - total(without)) / withStep.length);
}

function describeCost({ text }: Step, extraTokens: number | null): string {
  if (extraTokens !== null) {
    return `With it a builder used ${count(Math.abs(extraTokens), "token")} ${extraTokens < 0 ? "fewer" : "more"}, on average.`;
  }
  const estimate = count(Math.ceil(text.length / CHARACTERS_A_TOKEN), "token");
  return `The agent counts no tokens; the step's text alone adds about ${estimate} to each prompt.`;
}

async function replayable(run: Run, replays: Replay[]): Promise<Replay[]> {
  const kept = await run.step(
    "replays",
    keptCommitsTask,
    replays.map(({ start }) => start.commit),
  );
  if (kept.length > 0) return replays.filter(({ start }) => kept.includes(start.commit));
  throw new PawlError(
    "usage",
    "The commits that the finished requirements started from are gone.",
    "Build some more first.",
  );
}

async function startOf(run: Run, name: string, { brief, rules, start }: Replay): Promise<Ratchet> {
  const ratchet = await Ratchet.draftAt(run, name, rules, start);
  if (typeof ratchet !== "string") return ratchet;
  throw new PawlError("surroundings", `The files that ${brief.id} started from could not be prepared.\n${ratchet}`);
}

/** Git drops the commits of a run some time after it has been cleaned. */
const keptCommitsTask: Task<string[], string[]> = {
  name: "kept-commits",
  async run(commits, { workspace: { history } }) {
    const found = await Promise.all(commits.map((commit) => history.resolve(`${commit}^{commit}`)));
    return found.filter((commit) => commit !== undefined);
  },
};
