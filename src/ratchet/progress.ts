import type { Delivery } from "../engine/calls/calls.ts";
import type { Outcome } from "../engine/events.ts";
import { listSome, oneLine } from "../system/text.ts";
import type { Attempt } from "./attempt.ts";

const IDLE_ROUNDS_TO_STALL = 3;
const SAME_FAILURES_TO_BE_STUCK = 4;
/** A fixed number, so that the prompt does not grow with the rounds. */
const NOTES_KEPT = 2;

/** What the rounds so far amount to. */
export class Progress {
  /** On the latest attempts, for the next builder. */
  notes: string[] = [];
  private readonly seenTrees: Set<string>;
  private idleRounds: Delivery[] = [];
  private failures = "";
  private roundsWithSameFailures = 0;

  constructor(startingTree: string) {
    this.seenTrees = new Set([startingTree]);
  }

  get isStuck(): boolean {
    return this.roundsWithSameFailures >= SAME_FAILURES_TO_BE_STUCK;
  }

  get stall(): Outcome | undefined {
    if (this.idleRounds.length < IDLE_ROUNDS_TO_STALL) return undefined;
    const reason = `${IDLE_ROUNDS_TO_STALL} rounds in a row changed nothing, or only went back to what had been tried.`;
    const timedOut = this.idleRounds.some(({ cutShort }) => cutShort === "timeout");
    return {
      status: "stalled",
      reason,
      hint: timedOut ? "The builder timed out; a longer --timeout may help." : undefined,
    };
  }

  record(round: number, delivery: Delivery, attempt: Attempt, failures: string[]): void {
    this.idleRounds = this.seenTrees.has(attempt.tree) ? [...this.idleRounds, delivery] : [];
    this.seenTrees.add(attempt.tree);
    const now = failures.toSorted().join("\n");
    this.roundsWithSameFailures = now === this.failures ? this.roundsWithSameFailures + 1 : 1;
    this.failures = now;
    this.notes = [...this.notes, noteOn(round, delivery, attempt)].slice(-NOTES_KEPT);
  }

  copy(): Progress {
    return Object.assign(new Progress(""), this, { seenTrees: new Set(this.seenTrees) });
  }

  /** After the person has stepped in, what did not work before may. */
  startAfresh(): void {
    this.idleRounds = [];
  }
}

function noteOn(round: number, { reply, work, cutShort }: Delivery, { verdict, broke, undone }: Attempt): string {
  const parts = [
    verdict === "unchanged" && "changed nothing that counts",
    verdict === "kept" && `was kept, and changed ${listSome(work.changed)}`,
    verdict === "rolled-back" && `was rolled back: ${listSome(broke.map((what) => oneLine(what, 600)))}`,
    cutShort && `was cut short (${cutShort})`,
    undone.length > 0 &&
      `had this undone as tampering: ${listSome(undone.map(({ path, offence }) => `${path} ${offence}`))}`,
  ];
  const said = oneLine(reply.slice(-400), 400);
  return oneLine(
    `Round ${round} ${parts.filter(Boolean).join("; it ")}.${said && ` Its builder said: ${JSON.stringify(said)}`}`,
    2500,
  );
}
