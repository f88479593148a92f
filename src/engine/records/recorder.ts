import type { Secrets } from "../../system/redact.ts";
import type { Denial } from "../../system/sandbox/denials.ts";
import { Budget } from "../budget.ts";
import type { Entry, JournalEvent } from "../events.ts";
import type { Journal } from "./journal.ts";
import type { Lock } from "./lock.ts";
import { maskedEntry, originalOf } from "./originals.ts";
import type { Records } from "./records.ts";
import { Remarks } from "./remarks.ts";
import { advance, type RunState, stateOf } from "./state.ts";

/** Losing one of these to a power cut would cost a call or a result. Syncing one also syncs all before it. */
function isPrecious(event: JournalEvent): boolean {
  return event.type === "step-finished" ? event.task.startsWith("call") : event.type.startsWith("run-");
}

/** The one writer of a run's journal, which keeps its state and its viewer in step with it, and secrets out of both. */
export class Recorder {
  readonly budget: Budget;
  readonly secrets: Secrets;
  /** With their secrets, as the loop saw them. */
  readonly entries: Entry[];
  /** Of those, for the engine alone. */
  readonly state: RunState;
  /** Of the journal as it is written, for the person. */
  readonly shown: RunState;
  private readonly remarks = new Remarks();

  constructor(
    readonly records: Records,
    private readonly journal: Journal,
    readonly lock: Lock,
    known: Secrets,
    private readonly onEntry: (entry: Entry, state: RunState) => void,
  ) {
    this.entries = journal.entries.map(originalOf);
    this.state = stateOf(this.entries, records.run);
    this.shown = stateOf(journal.entries, records.run);
    this.secrets = known.withThoseOf(this.state.manifest.objective);
    this.budget = new Budget(this.state);
  }

  /** What the person has typed for this run. */
  get typed(): string {
    const notes = this.entries.flatMap((entry) => (entry.type === "steered" ? entry.notes : []));
    return [this.state.manifest.objective, ...notes].join("\n");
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
    const masked = maskedEntry(entry, this.secrets);
    this.journal.append(masked, { sync: isPrecious(event) });
    this.entries.push(entry);
    advance(this.state, entry);
    advance(this.shown, masked);
    this.onEntry(masked, this.shown);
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
