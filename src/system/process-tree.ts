import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "./errors.ts";
import { type ProcessEntry, processTable } from "./process-table.ts";

/**
 * The name of a variable that every process started by this pawl inherits, wherever it wanders.
 * The id is in the name, not the value, so that a pawl started by a pawl adds its mark to the outer one.
 */
export const OWNER_MARK = `PAWL_OWNER_${randomBytes(8).toString("hex")}`;

/** Agents need about this long after SIGTERM to end their own children. */
const GRACE_MS = 2000;
const POLL_MS = 20;

/** How to recognise the processes that descend from one that pawl started. Never by name. */
interface TreeMarks {
  /** Text that their environment holds. */
  mark: string;
  /** The process that was started, which leads its own group. */
  root?: number;
  /** Files that only they were given as standard output or error. */
  outputs?: string[];
}

export class ProcessTree {
  /** Members by pid, remembered because one may later lose its parent, its group and its environment. */
  private readonly births = new Map<number, string>();

  constructor(private readonly lineage: TreeMarks) {}

  /** The live members. `strangers` are processes known to be older than the root, which need no look. */
  survey(strangers?: ReadonlySet<number>): number[] {
    const pids = processTable.pids().filter((pid) => pid !== process.pid && !strangers?.has(pid));
    const entries = processTable.entries(pids);
    const members = new Set(entries.filter((entry) => this.recognises(entry)).map(({ pid }) => pid));
    const others = entries.map(({ pid }) => pid).filter((pid) => !members.has(pid));
    for (const pid of processTable.marked(others, this.lineage.mark)) members.add(pid);
    // A set's iterator also visits what is added on the way, so this reaches every generation.
    for (const pid of members) {
      for (const entry of entries) if (entry.parent === pid || entry.group === pid) members.add(entry.pid);
    }
    for (const { pid, birth } of entries) if (members.has(pid)) this.births.set(pid, birth);
    return [...members];
  }

  /** Asks every member to end, then makes it. */
  async end(strangers?: ReadonlySet<number>): Promise<void> {
    let members = this.survey(strangers);
    signal(members, "SIGTERM");
    const asked = performance.now();
    // A process stuck in the kernel ignores even SIGKILL, and must not hold up the loop.
    while (members.length > 0 && performance.now() - asked < 3 * GRACE_MS) {
      await sleep(POLL_MS);
      members = this.survey(strangers);
      if (performance.now() - asked > GRACE_MS) signal(members, "SIGKILL");
    }
  }

  private recognises({ pid, group, birth }: ProcessEntry): boolean {
    const { root, outputs } = this.lineage;
    return (
      group === root || this.births.get(pid) === birth || (outputs !== undefined && processTable.writesTo(pid, outputs))
    );
  }
}

/** Ends whatever the pawl process with this owner mark left behind. */
export async function endOrphans(ownerMark: string): Promise<void> {
  if (!/^PAWL_OWNER_[0-9a-f]{16}$/.test(ownerMark)) throw new Error(`Not an owner mark: ${ownerMark}`);
  const orphans = new ProcessTree({ mark: `${ownerMark}=` });
  await orphans.end();
  // A process shows no environment while it starts another program, and here nothing else tells it for ours.
  await sleep(POLL_MS);
  await orphans.end();
}

export function signal(pids: readonly number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (!hasCode(error, "ESRCH", "EPERM")) throw error;
    }
  }
}
