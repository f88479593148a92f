import type { Outcome, Ratchet, Run } from "../../api.ts";
import { listSome } from "../../system/text.ts";
import type { Allowance } from "./allowance.ts";
import type { Notebook } from "./notebook.ts";
import type { Trials } from "./trials.ts";

/** Decides whether the checkpoint is what was asked for. */
export class Ending {
  constructor(
    private readonly run: Run,
    private readonly ratchet: Ratchet,
    private readonly notebook: Notebook,
    private readonly trials: Trials,
    private readonly allowance: Allowance,
  ) {}

  /** What to leave of the run's time, so that a gain that has been kept can still make it `done`. */
  get timeNeededMs(): number {
    const { metric, final } = this.notebook;
    const { tree } = this.ratchet.checkpoint;
    const isUnconfirmed = tree !== this.run.origin.base.tree && tree !== final?.tree;
    const mayBeDone = metric.target === null && this.trials.passesHoldout;
    return isUnconfirmed && mayBeDone ? this.allowance.reserveMs(metric.isNoisy) : 0;
  }

  /** Nothing, while the run should go on or has no success to show. `spent` is what leaves no further round. */
  async assess(key: string, spent?: "ideas" | "limit"): Promise<Outcome | undefined> {
    const { run, ratchet, notebook } = this;
    const { metric, value } = notebook;
    const lack = spent ?? (this.allowance.hasRoom(metric.isNoisy) ? undefined : "limit");
    const reason = lack || metric.meetsTarget(value) ? await this.success(`${key}/final`) : undefined;
    if (reason === undefined || !this.trials.passesHoldout) return undefined;
    if (!ratchet.standing.holds) return blockedByOldFailures(ratchet, `${reason} `);
    const hint = `The limits left no room for another round. To go further, repeat the command with --from ${run.id}.`;
    return { status: "done", reason, ...(lack === "limit" && metric.target === null && { hint }) };
  }

  private async success(key: string): Promise<string | undefined> {
    const { notebook } = this;
    const { metric, value } = notebook;
    if (this.ratchet.checkpoint.tree === this.run.origin.base.tree) {
      return metric.meetsTarget(value) ? `The target is met already, at ${metric.format(value)}.` : undefined;
    }
    if (notebook.final?.tree !== this.ratchet.checkpoint.tree) await this.confirm(key);
    const gain = notebook.final?.gain;
    if (!gain || !(metric.target === null ? gain.amount.low > 0 : metric.meetsTarget(gain.after))) return undefined;
    return `${metric.target === null ? "The gain is proven" : "The target is met"}: ${metric.describe(gain)}.`;
  }

  /** The pairs that chose the checkpoint flatter it, so fresh ones measure it, once. */
  private async confirm(key: string): Promise<void> {
    const { run, notebook } = this;
    const { checkpoint, unprotected } = this.ratchet;
    const { meter, metric } = notebook;
    run.tell(key, "heading", "The start against the result, in fresh pairs");
    const start = await this.trials.opponentOf(key, { ...checkpoint, unprotected: [...unprotected] }, run.origin.base);
    const gain = await meter.confirm(key, start, checkpoint.commit, this.allowance.pairs);
    notebook.conclude(checkpoint.tree, gain);
    if (!gain) run.tell(`${key}/gain`, "bad", "No gain is proven: the benchmark failed too often.");
    else if (gain.amount.low > 0) run.tell(`${key}/gain`, "good", `${metric.describeFully(gain)}.`);
    else run.tell(`${key}/gain`, "bad", `No gain is proven: ${metric.describeFully(gain)}.`);
  }
}

/** Whether failures from before the work may stay is the person's to say. */
export function blockedByOldFailures({ standing }: Ratchet, achieved = ""): Outcome {
  const reason = `${achieved}The checks have to hold, and these failed before the work: ${listSome(standing.failures)}.`;
  return { status: "blocked", reason, hint: "`pawl goal` can mend them.", resumeWith: ["--allow-old-failures"] };
}
