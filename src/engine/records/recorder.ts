import type { Denial } from "../../system/sandbox/denials.ts";
import { Budget } from "../budget.ts";
import type { Entry, JournalEvent } from "../events.ts";
import type { Journal } from "./journal.ts";
import type { Lock } from "./lock.ts";
import type { Records } from "./records.ts";
import { Remarks } from "./remarks.ts";
import { advance, type RunState } from "./state.ts";

/** Losing one of these to a power cut would cost a call or a result. Syncing one also syncs all before it. */
function isPrecious(event: JournalEvent): boolean {
  return event.type === "step-finished" ? event.task.startsWith("call") : event.type.startsWith("run-");
}

/** The one writer of a run's journal, which keeps its state and its viewer in step with it. */
export class Recorder {
  readonly budget: Budget;
  private readonly remarks = new Remarks();

  constructor(
    readonly records: Records,
    private readonly journal: Journal,
    readonly lock: Lock,
    readonly state: RunState,
    private readonly onEntry: (entry: Entry, state: RunState) => void,
  ) {
    this.budget = new Budget(state);
  }

  get entries(): readonly Entry[] {
    return this.journal.entries;
  }

  /** Those that a resume replays. */
  get entriesSinceRestart(): readonly Entry[] {
    return this.entries.slice(this.entries.findLastIndex(({ type }) => type === "run-restarted") + 1);
  }

  record(event: JournalEvent): void {
    if (this.journal.repair()) {
      this.records.create();
      this.records.backup.restore();
      this.lock.claim();
      this.warn("Something changed this run's records while it worked. pawl has put its journal back.");
    }
    const entry = { ...event, at: new Date().toISOString(), workMs: this.budget.workMs };
    this.journal.append(entry, { sync: isPrecious(event) });
    advance(this.state, entry);
    this.onEntry(entry, this.state);
    const remark = this.remarks.on(entry);
    if (remark) this.warn(remark);
  }

  /** Once, however many processes meet it. */
  recordDenial(denial: Denial): void {
    if (!this.state.denials.some(({ allow }) => allow === denial.allow)) this.record({ type: "denied", ...denial });
  }

  warn(text: string): void {
    this.record({ type: "notice", key: `warning/${this.entries.length}`, level: "warning", text });
  }
}
