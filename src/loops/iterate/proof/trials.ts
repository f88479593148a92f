import { PawlError, Ratchet, type Run } from "../../../api.ts";
import { seeded, shuffled } from "../../../judging/chance.ts";
import type { Pair } from "../../../judging/gate.ts";
import { mean } from "../../../judging/interval.ts";
import { oneLine } from "../../../system/text.ts";
import type { ProofInput } from "../input.ts";
import { Job } from "../job/job.ts";
import { asSentence, type Round, Rounds, type RoundTerms } from "../job/round.ts";
import type { Step } from "../workflow/document.ts";
import type { Replay } from "./replays.ts";

const ARMS = ["with", "without"] as const;

type StepArm = (typeof ARMS)[number];

/** The trials of one step. Each is a builder's round and its scoring, and passes if it would have landed. */
export class Trials {
  readonly pairs: Pair[] = [];
  private readonly played: Record<StepArm, Round[]> = { with: [], without: [] };
  private readonly starts = new Map<Replay, Ratchet>();
  private readonly rounds: Rounds;

  constructor(
    private readonly run: Run,
    private readonly input: ProofInput,
    private readonly steps: readonly Step[],
    private readonly step: Step,
  ) {
    this.rounds = new Rounds(run);
  }

  /** How many more the builder used in a trial with the step, on average; unknown if its agent counts none. */
  get extraTokens(): number | null {
    const [withStep = [], without = []] = ARMS.map((arm) => this.played[arm].map(({ delivery }) => delivery.tokens));
    return [...withStep, ...without].includes(0) ? null : Math.round(mean(withStep) - mean(without));
  }

  /** Builds the requirement in both arms at once. Chance says which starts. */
  async runPair(replay: Replay): Promise<void> {
    const { run, input, step, pairs, played } = this;
    const start = await this.startOf(replay);
    const turns = shuffled(ARMS, seeded(input.seed, "arms", pairs.length)).map((arm) => {
      return { arm, terms: this.rounds.start(`${replay.brief.id} again, ${arm} "${step.name}"`) };
    });
    await run.together(turns.map(({ arm, terms }) => this.runTrial(replay, start, arm, terms)));
    const passed = (arm: StepArm): number => Number(played[arm].at(-1)?.faults.length === 0);
    pairs.push({ task: `${input.replays.indexOf(replay)}`, candidate: passed("with"), incumbent: passed("without") });
  }

  private async runTrial({ brief }: Replay, start: Ratchet, arm: StepArm, terms: RoundTerms): Promise<void> {
    const { run, input, step } = this;
    const steps = this.steps.filter((other) => arm === "with" || other !== step);
    const label = `${brief.id} ${arm} "${step.name}"`;
    const spec = { brief, bar: input.bar, steps, label, allowFailing: start.rules.allowFailing };
    const round = await new Job(run, `trial-${terms.number}`, start, spec).attempt(terms);
    this.played[arm].push(round);
    const faults = oneLine(round.faults.map(asSentence).join(" "), 300);
    const key = `round/${terms.number}`;
    run.tell(`${key}/trial`, "info", `${label} ${faults ? `fails. ${faults}` : "passes."}`);
    const passed = round.faults.length === 0;
    run.report(key, {
      type: "trial",
      eval: { id: brief.id, name: brief.title },
      arm: `${arm} "${step.name}"`,
      score: Number(passed),
      marks: [{ text: "The work would have landed.", passed, evidence: round.faults.map(asSentence).join(" ") }],
    });
  }

  private async startOf(replay: Replay): Promise<Ratchet> {
    const known = this.starts.get(replay);
    if (known) return known;
    const start = await Ratchet.draftAt(this.run, `replay-${this.starts.size + 1}`, replay.rules, replay.start);
    if (start.kind === "refused") {
      const message = `The files that ${replay.brief.id} started from could not be prepared.\n${start.problem}`;
      throw new PawlError("surroundings", message);
    }
    this.starts.set(replay, start.draft);
    return start.draft;
  }
}
