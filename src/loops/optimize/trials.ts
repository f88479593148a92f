import type { Acceptance, Attempt, Candidate, Delivery, Ratchet, Run, Snapshot } from "../../api.ts";
import { askJudge } from "../../judging/judge.ts";
import { fillTemplate } from "../../system/template.ts";
import { listSome, oneLine } from "../../system/text.ts";
import { graftTask, rewordTask } from "./commits.ts";
import type { Gain } from "./gain.ts";
import judgeObjective from "./judge-objective.md";
import type { Notebook } from "./notebook.ts";
import { type Experiment, NO_CHANGE } from "./result.ts";

/** What came of work that the checks have accepted. */
interface Trial extends Pick<Experiment, "verdict" | "value" | "reason"> {
  output: string;
}

const HOLDOUT_BROKEN = "it broke a holdout check, which is hidden from the builder";
const MAX_NOTES = 5;

/** Puts each idea to the benchmark, and one that gains to the holdout and the judge. */
export class Trials {
  /** What the benchmark printed, if the last idea gave no number. */
  failure = "";
  private latest: Trial | undefined;
  /** By the two trees. To try the same files until they win would prove nothing. */
  private readonly refused = new Map<string, Trial>();

  private constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
    private readonly notebook: Notebook,
    /** On the checkpoint. Once it does, it has to on all that is kept. */
    public passesHoldout: boolean,
  ) {}

  static async open(run: Run, ratchet: Ratchet, notebook: Notebook): Promise<Trials> {
    const { holdout } = ratchet.rules;
    const passes = !holdout || (await ratchet.passesUnseen("baseline/holdout", holdout));
    if (!passes)
      run.tell("baseline/holdout", "warning", "The holdout fails now, and has to pass for the run to be done.");
    return new Trials(run, ratchet, notebook, passes);
  }

  async accept(round: number, candidate: Candidate, delivery: Delivery): Promise<Acceptance> {
    const { run, ratchet, refused } = this;
    const key = `round/${round}`;
    const match = `${ratchet.checkpoint.tree} ${candidate.tree} ${run.heard.length}`;
    const earlier = refused.get(match);
    const trial = earlier ? { ...earlier, reason: `as before, ${earlier.reason}` } : await this.try(key, candidate);
    this.latest = trial;
    if (trial.verdict !== "kept") {
      if (!earlier && trial.verdict !== "no-value") refused.set(match, trial);
      return { kind: "refuse", reason: trial.reason };
    }
    const [figure] = trial.reason.split(" (");
    const paragraphs = [
      `${ideaOf(delivery)} (${figure})`,
      `${this.notebook.metric.name}: ${trial.reason}.`,
      `Round ${round} of pawl run ${run.id}: ${oneLine(run.objective, 200)}`,
    ];
    const input = { tree: candidate.tree, parent: ratchet.checkpoint.commit, message: paragraphs.join("\n\n") };
    run.tell(`${key}/gain`, "good", `${ideaOf(delivery)}: ${trial.reason}.`);
    return { kind: "keep", commit: (await run.step(`${key}/reword`, rewordTask, input)).commit };
  }

  /** Whether the idea of this round is to be kept. */
  get hasWinner(): boolean {
    return this.latest?.verdict === "kept";
  }

  /** For a round that has had to end before its verdict. */
  abandon(round: number): void {
    this.latest = undefined;
    this.run.tell(
      `round/${round}/abandoned`,
      "warning",
      "The time is nearly up, so this round's idea is left untried.",
    );
  }

  /** Enters a round in the notebook, however far it got. */
  record(round: number, { verdict, commit, broke, undone, delivery }: Attempt & { delivery: Delivery }): void {
    const idle = undone.length > 0 ? "all of it was undone" : NO_CHANGE;
    const reason = verdict === "unchanged" ? idle : oneLine(listSome(broke, 3), 400);
    const { output, ...trial } = this.latest ?? { verdict, value: null, reason, output: "" };
    this.latest = undefined;
    this.failure = trial.verdict === "no-value" ? output : "";
    const best = trial.verdict === "kept" && trial.value !== null ? { value: trial.value, output } : undefined;
    this.notebook.record({ round, ...trial, idea: ideaOf(delivery), commit }, best);
  }

  /** The commit to hold `work` against. Where the benchmark was allowed to change, both are measured by the new one. */
  async opponentOf(key: string, work: Pick<Candidate, "commit" | "unprotected">, old: Snapshot): Promise<string> {
    const paths = this.ratchet.measure.benchmark?.pure ?? [];
    const input = { old, from: work.commit, paths, except: work.unprotected };
    const { commit } = await this.run.step(`${key}/graft`, graftTask, input);
    // One that has followed a rename cannot run on the old code.
    const isUsable = commit !== old.commit && (await this.notebook.meter.hasValue(`${key}/grafted`, commit));
    return isUsable ? commit : old.commit;
  }

  private async try(key: string, candidate: Candidate): Promise<Trial> {
    const { checkpoint } = this.ratchet;
    const { meter, metric, value: known } = this.notebook;
    const incumbent = await this.opponentOf(key, candidate, checkpoint);
    const match = { incumbent, candidate: candidate.commit };
    const found = await meter.compare(`${key}/benchmark`, match, incumbent === checkpoint.commit ? known : null);
    const { output } = found;
    if (found.verdict === "no-value") {
      return { verdict: found.verdict, value: null, reason: `the benchmark ${found.failure}`, output };
    }

    const { gain } = found;
    const value = Number(found.value.toPrecision(15));
    const as = (verdict: Trial["verdict"], reason: string): Trial => ({ verdict, value, reason, output });
    if (found.verdict !== "better") {
      const lack = metric.isNoisy ? `no gain was proven in ${gain.pairs} pairs` : "no gain";
      return as(found.verdict, `${lack}: ${metric.describe(gain)}`);
    }
    if (metric.isTrifle(gain)) return as("too-small", `${metric.describe(gain)}, which is below --min-gain`);
    const objection = await this.objectionTo(key, candidate, gain);
    return objection ? as("refused", objection) : as("kept", metric.describeFully(gain));
  }

  /** A false gain that was kept would hide every true one after it, so this does not wait for the end of the run. */
  private async objectionTo(key: string, candidate: Candidate, gain: Gain): Promise<string | undefined> {
    const { run, ratchet } = this;
    const { holdout, benchmark } = ratchet.rules;
    const passes = !holdout || (await ratchet.passesUnseen(`${key}/holdout`, holdout, candidate.commit));
    if (this.passesHoldout && !passes) return HOLDOUT_BROKEN;

    const objective = fillTemplate(judgeObjective, {
      objective: run.objective,
      command: benchmark?.commands.at(-1)?.command,
      gain: this.notebook.metric.describe(gain),
      notes: run.heard.flatMap(({ notes }) => notes).slice(-MAX_NOTES),
    });
    const faults = await askJudge(run, key, ratchet, candidate, objective);
    if (faults.length > 0) return `the judge refused the gain: ${oneLine(faults.join(" "), 500).replace(/\.$/, "")}`;
    this.passesHoldout = passes;
    return undefined;
  }
}

/** The builder's `IDEA:` line, or else its first sentence. */
function ideaOf({ reply, work }: Delivery): string {
  const named = [...reply.matchAll(/^[\s*_#>-]*IDEA[*_]*:[\s*_]*(.+)/gim)].at(-1)?.[1];
  const [first = ""] = reply.trim().split(/\n|(?<=\.) /);
  const idea = oneLine(named ?? first, 72).replace(/[.*_]+$/, "");
  return /\S\s+\S/.test(idea) || named || work.changed.length === 0
    ? idea
    : oneLine(`Change ${listSome(work.changed, 3)}`, 72);
}
