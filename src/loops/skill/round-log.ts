import type { Run } from "../../api.ts";
import type { Skill } from "./source/skill.ts";
import { withRounds } from "./store/learning.ts";
import { BLANK_RECORD, type Learning, type RoundRecord } from "./store/learning-text.ts";
import { recordTask } from "./tasks.ts";

type RoundLogEntry = Pick<RoundRecord, "round" | "tried" | "verdict"> & Partial<RoundRecord>;

/** This run's part of learning.md. */
export class RoundLog {
  private readonly byRound = new Map<number, RoundRecord>();
  private unsaved: RoundRecord[] = [];

  constructor(
    private readonly run: Run,
    private readonly skill: Skill,
    private readonly earlier: Learning,
  ) {
    for (const record of earlier.rounds) if (record.run === run.id) this.byRound.set(record.round, record);
  }

  get rounds(): RoundRecord[] {
    return [...this.byRound.values()];
  }

  /** With what earlier runs learned. */
  get learning(): Learning {
    return withRounds(this.earlier, this.rounds);
  }

  /** Replaces whatever was written of that round. */
  write(entry: RoundLogEntry): RoundRecord {
    const record = { ...BLANK_RECORD, run: this.run.id, ...entry };
    this.byRound.set(record.round, record);
    this.unsaved.push(record);
    return record;
  }

  /** Brings learning.md up to date. Only what is new goes to the file: old rounds that it has let go would come back in place of recent ones. */
  async save(key: string): Promise<void> {
    const { run, skill, unsaved } = this;
    if (unsaved.length === 0) return;
    this.unsaved = [];
    await run.step(key, recordTask, { skill, rounds: unsaved });
  }
}
