import type { Gauges, Run } from "../../api.ts";
import type { TrialResult } from "./trial.ts";

type Resource = Exclude<keyof Gauges, "rounds">;
type Purchase = "trial" | "edit";

/** The share of each limit that no plan touches. Time varies most, and the run's last steps need some too. */
const RESERVE: Record<Resource, number> = { costUsd: 0.02, tokens: 0.02, unpricedTokens: 0.02, workMs: 0.1 };
const RESOURCES = ["costUsd", "tokens", "unpricedTokens", "workMs"] as const;
/** What an edit is taken to cost, in trials, until one has been made. */
const TRIALS_AN_EDIT = 3;

/** Learns what a graded trial and an edit cost, in all that the run has a limit on, and so what it can still afford. */
export class TrialBudget {
  private gauges: Gauges | undefined;
  private readings = 0;
  private readonly bills: Record<Purchase, { amount: number; used: Partial<Record<Resource, number>> }> = {
    trial: { amount: 0, used: {} },
    edit: { amount: 0, used: {} },
  };
  private readonly sizes = { costUsd: new Spread(), tokens: new Spread() };

  constructor(private readonly run: Run) {}

  get knowsPrice(): boolean {
    return this.bills.trial.amount > 0;
  }

  /** The dearest trial so far, in trials of the mean price. */
  get dearest(): number {
    return Math.max(this.sizes.costUsd.ratio, this.sizes.tokens.ratio);
  }

  note({ costUsd, tokens }: Pick<TrialResult, "costUsd" | "tokens">): void {
    this.sizes.costUsd.add(costUsd ?? 0);
    this.sizes.tokens.add(tokens);
  }

  /** Books all that `work` uses as so many purchases. Nothing else may run meanwhile. */
  async pay<Result>(what: Purchase, work: () => Promise<Result>, amountOf = (_: Result): number => 1): Promise<Result> {
    const before = this.gauges ?? (await this.read());
    const result = await work();
    const after = await this.read();
    const bill = this.bills[what];
    bill.amount += amountOf(result);
    for (const one of RESOURCES) bill.used[one] = (bill.used[one] ?? 0) + after[one].used - before[one].used;
    return result;
  }

  /** How many trials the tightest limit leaves after so many edits: no whole number, and endless until one is priced. */
  trialsAfter(edits: number): number {
    return Math.min(...RESOURCES.map((one) => this.reach(one, edits)));
  }

  /** The flag that would buy more trials. */
  get tightestFlag(): string {
    const tightest = RESOURCES.find((one) => this.reach(one, 0) === this.trialsAfter(0));
    return tightest === "costUsd" ? "--max-cost" : tightest === "workMs" ? "--max-time" : "--max-tokens";
  }

  /** What the run will have used after so many more. */
  totalAfter(resource: Resource, trials: number, edits: number): number {
    const used = this.gauges?.[resource].used ?? 0;
    return used + trials * this.priceOf("trial", resource) + edits * this.priceOf("edit", resource);
  }

  priceOf(what: Purchase, resource: Resource): number {
    const { amount, used } = this.bills[what];
    if (amount > 0) return (used[resource] ?? 0) / amount;
    return what === "edit" ? TRIALS_AN_EDIT * this.priceOf("trial", resource) : 0;
  }

  private reach(resource: Resource, edits: number): number {
    const limit = this.gauges?.[resource].limit ?? null;
    const price = this.priceOf("trial", resource);
    if (limit === null || price <= 0) return Infinity;
    return Math.max(limit * (1 - RESERVE[resource]) - this.totalAfter(resource, 0, edits), 0) / price;
  }

  private async read(): Promise<Gauges> {
    this.gauges = await this.run.gauges(`gauges/${++this.readings}`);
    return this.gauges;
  }
}

/** How far the largest of some amounts lies above their mean. Zero stands for an amount that is not known. */
class Spread {
  private total = 0;
  private most = 0;
  private known = 0;

  add(amount: number): void {
    this.total += amount;
    this.most = Math.max(this.most, amount);
    if (amount > 0) this.known++;
  }

  get ratio(): number {
    return this.known > 0 ? (this.most * this.known) / this.total : 1;
  }
}
