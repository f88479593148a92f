import type { Assignment, Attempt, Builder, Outcome, Ratchet, Run, Snapshot, StrandEnd, Task } from "../../../api.ts";
import { gitList } from "../../../workspace/git.ts";
import type { Range } from "../../../workspace/history.ts";
import type { Assessor } from "../assessor.ts";
import { wayOf } from "./lineup.ts";

/** A builder's work, once it has been checked. */
export interface Entry {
  attempt: Attempt;
  gaveUp: Outcome | undefined;
  diffLines: number;
}

/** One builder in one round, with a draft of its own. */
export class Entrant {
  readonly name: string;
  readonly key: string;
  readonly way: string;
  readonly start: Snapshot;
  readonly draft: Ratchet;
  readonly builder: Builder;
  readonly ending = new AbortController();
  /** As its call left it. */
  work: Snapshot | undefined;
  entry: Entry | undefined;
  /** Once its work has been assessed. */
  assessor: Assessor | undefined;
  isMet = false;
  /** Whether its call waits for an agent that is out. */
  isWaiting = false;
  /** Set at once, where `end` takes a step. */
  hasFailed = false;
  end: StrandEnd | undefined;

  constructor(
    private readonly run: Run,
    readonly round: number,
    readonly seat: number,
    from: { ratchet: Ratchet; builder: Builder },
  ) {
    this.name = `builder-${seat + 1}`;
    this.key = `round/${round}/${this.name}`;
    this.way = wayOf(seat, round);
    this.start = from.ratchet.checkpoint;
    this.draft = from.ratchet.fork(this.key);
    this.builder = from.builder.fork(this.draft, this.name);
  }

  async build(assignment: Assignment): Promise<Entry> {
    const from = this.start.commit;
    const finish = async (work: Snapshot): Promise<Snapshot> => {
      this.work = work;
      return work;
    };
    const gaveUp = await this.builder.build(this.round, { ...assignment, finish });
    const attempt = this.builder.latest;
    const diffLines = await this.run.step(`${this.key}/diff-lines`, diffLinesTask, { from, to: attempt.commit });
    this.entry = { attempt, gaveUp, diffLines };
    return this.entry;
  }
}

/** Lines added and removed. A file with no lines to count, such as a binary one, counts as one. */
const diffLinesTask: Task<Range, number> = {
  name: "diff-lines",
  async run({ from, to }, { workspace: { history } }) {
    const files = await gitList(history.place, ["diff-tree", "-r", "-z", "--numstat", "--no-renames", from, to]);
    const linesOf = ([added, removed]: string[]): number => Number(added) + Number(removed) || 1;
    return files.reduce((sum, file) => sum + linesOf(file.split("\t")), 0);
  },
};
