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

  /** Nothing, while the run should go on or has no success to show. `isOver` where no round will follow. */
  async assess(key: string, isOver: boolean): Promise<Outcome | undefined> {
    const { ratchet, notebook } = this;
    const { metric, value } = notebook;
    const isDue = isOver || !this.allowance.hasRoom(metric.isNoisy) || metric.meetsTarget(value);
    const reason = isDue ? await this.success(`${key}/final`) : undefined;
    if (reason === undefined || !this.trials.passesHoldout) return undefined;
    return ratchet.standing.holds ? { status: "done", reason } : blockedByOldFailures(ratchet, `${reason} `);
  }

  private async success(key: string): Promise<string | undefined> {
    const { notebook } = this;
    const { metric, value } = notebook;
    if (this.ratchet.checkpoint.tree === this.run.origin.base.tree) {
      return metric.meetsTarget(value) ? `The target is met already, at ${metric.format(value)}.` : undefined;
    }
    if (!notebook.final) await this.confirm(key);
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
