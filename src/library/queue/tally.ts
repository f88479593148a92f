import type { QueuePlan } from "../../command/request.ts";
import type { Status } from "../../engine/events.ts";
import { addSpending, NOTHING_SPENT, type RunState } from "../../engine/records/state.ts";
import { nextCommands } from "../../engine/views/next-commands.ts";
import { type IssueResult, resultOf, unopenedOf } from "../../engine/views/result.ts";
import { groupBy } from "../../system/group-by.ts";
import { redact } from "../../system/redact.ts";
import { count } from "../../system/text.ts";
import type { QueueResult } from "./queue-records.ts";

/** The first of these that any issue has is the queue's. */
const WORST_FIRST = ["stopped", "failed", "exhausted", "blocked", "stalled"] as const;
/** A run that is blocked or has stalled waits for a word from the person. */
const CUT_SHORT: unknown[] = ["stopped", "failed", "exhausted"];

/** How each issue of a queue stands, and what follows for the whole. */
export class Tally {
  readonly rows: IssueResult[];
  /** Why the queue has left issues waiting. */
  cut: { status: Status; reason: string } | undefined;
  private readonly states = new Map<IssueResult, RunState>();
  private readonly effort = { rounds: 0, calls: 0, workMs: 0 };
  private readonly startedAt = new Date().toISOString();

  constructor(
    private readonly plan: QueuePlan,
    private readonly id: string,
  ) {
    const blank = { status: "waiting", reason: "", run: null, branch: null, pullRequest: null } as const;
    this.rows = plan.issues.map(({ number, url, title }) => ({
      number,
      url,
      title,
      ...blank,
      usage: NOTHING_SPENT,
      next: [],
    }));
  }

  /** Has the row tell of this run. */
  show(row: IssueResult, state: RunState, isDriven = false): void {
    const { manifest, ending, offer, branch } = state;
    const { status, reason } = unopenedOf(state) ?? ending ?? { status: "stopped", reason: "It was interrupted." };
    const isSettled = isDriven || offer?.status === "done";
    this.states.set(row, state);
    Object.assign(row, {
      ...(isDriven ? { status: "running", reason: "" } : { status, reason }),
      run: manifest.run,
      branch: branch?.origin.branch ?? null,
      pullRequest: offer?.url ?? null,
      next: isSettled ? [] : nextCommands(state).map(({ command }) => command),
    } satisfies Partial<IssueResult>);
  }

  addEffort(after: RunState, before: RunState | undefined): void {
    for (const kind of ["rounds", "calls", "workMs"] as const) this.effort[kind] += after[kind] - (before?.[kind] ?? 0);
  }

  /** With the fields of a run's result. For one issue they are those of its run. */
  result(isOver: boolean): QueueResult {
    const { plan, rows, cut } = this;
    const statuses = [cut?.status, ...rows.map(({ status }) => status)];
    const status = isOver ? (WORST_FIRST.find((worst) => statuses.includes(worst)) ?? "done") : "running";
    const counts = [...groupBy(rows, (row) => row.status)].map(([name, { length }]) => `${length} ${name}`);
    const summary =
      rows.length > 0 ? `${count(rows.length, "issue")}: ${counts.join(", ")}.` : "There is no issue to work on.";
    const states = [...this.states.values()];
    const whole: QueueResult = {
      run: this.id,
      loop: plan.each.loop.name,
      status,
      reason: [summary, cut?.reason ?? []].flat().join(" "),
      hint:
        isOver && statuses.some((one) => CUT_SHORT.includes(one)) ? "The same command goes on from here." : undefined,
      objective: rows.map(({ url }) => url).join("\n"),
      startedAt: this.startedAt,
      ...this.effort,
      branch: null,
      base: null,
      commit: null,
      usage: rows.reduce((total, { usage }) => addSpending(total, usage), NOTHING_SPENT),
      checks: null,
      flaky: [...new Set(states.flatMap(({ flaky }) => [...flaky]))],
      rulings: states.flatMap(({ rulings }) => rulings),
      sandbox: states.at(-1)?.manifest.sandbox?.mechanism ?? null,
      next: rows.flatMap(({ next }) => next),
      ...plan.fields,
      issues: redact(rows),
    };
    const [only] = plan.isSingle ? rows : [];
    if (!only) return whole;
    const state = this.states.get(only);
    const { pullRequest } = only;
    const isOfRun = state && (!isOver || unopenedOf(state) || state.ending?.status === status);
    return isOfRun
      ? { ...whole, ...resultOf(state, !isOver), ...(!isOver && { status }) }
      : { ...whole, reason: redact(only.reason) || whole.reason, pullRequest };
  }
}
