import { matching } from "../checks/guard/patterns.ts";
import { standingOf } from "../checks/standing.ts";
import type { Delivery } from "../engine/calls/calls.ts";
import type { Snapshot } from "../workspace/history.ts";
import type { Attempt } from "./attempt.ts";

/** Work of which a part was put back. It waits whole, in case the person allows that part. */
export interface HeldWork {
  delivery: Delivery;
  paths: string[];
  /** Only the person can allow it, and a later builder has found no other way. */
  isOnlyWay: boolean;
}

/** Work that is not the checkpoint, and may yet lead to it. */
export class UnkeptWork {
  held: HeldWork | undefined;
  /** Rolled back for listing more problems. Builders go on from it for as long as that number falls. */
  detour: (Snapshot & Pick<Attempt, "results">) | undefined;
  private needsPerson: string[] = [];

  record(delivery: Delivery, attempt: Attempt): void {
    const isFalling = !this.detour || problemsOf(attempt) < problemsOf(this.detour);
    this.detour = attempt.onlyListsMore && isFalling ? attempt : undefined;

    const undone = attempt.undone.filter(({ path }) => !delivery.work.dropped.includes(path));
    const needsPerson = undone.filter((one) => one.needsPerson).map(({ path }) => path);
    if (undone.length > 0) {
      const isOnlyWay = needsPerson.some((path) => this.needsPerson.includes(path));
      this.held = { delivery, paths: undone.map(({ path }) => path), isOnlyWay };
      this.needsPerson = needsPerson;
    } else if (attempt.verdict === "kept") {
      this.held = undefined;
      this.needsPerson = [];
    } else if (this.held && attempt.verdict === "unchanged") this.held.isOnlyWay = this.needsPerson.length > 0;
  }

  copy(): UnkeptWork {
    return Object.assign(new UnkeptWork(), this, { held: this.held && { ...this.held } });
  }

  /** The held work, once only, if these globs lift what held it. */
  release(unprotect: string[]): Delivery | undefined {
    const { held } = this;
    const isLifted = matching(unprotect);
    if (!held?.paths.some((path) => isLifted(path))) return undefined;
    // What the referee refused, and nobody asked leave for, is better built afresh.
    const hasWaited = this.needsPerson.length > 0 || held.delivery.blocked !== undefined;
    this.held = undefined;
    this.needsPerson = [];
    return hasWaited ? { ...held.delivery, blocked: undefined } : undefined;
  }
}

function problemsOf({ results }: Pick<Attempt, "results">): number {
  return standingOf(results, []).problems ?? 0;
}
