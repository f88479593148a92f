import { statSync } from "node:fs";
import type { Entry } from "../../engine/events.ts";
import { readJournal } from "../../engine/journal.ts";
import { driverOf } from "../../engine/lock.ts";
import { Records } from "../../engine/records.ts";
import { type RunState, stateOf } from "../../engine/state.ts";
import type { Project } from "../../workspace/project.ts";
import { Missing } from "../missing.ts";
import { type Story, storyOf } from "./story.ts";

/** A journal's fold, as small as a list needs it. */
interface Summary {
  records: Records;
  /** Of the file that was read. */
  fingerprint: string;
  state: RunState;
  /** When its last entry was written. */
  lastAt: number;
}

type Told = Summary & { story: Story };

/** A run as it is this moment. */
export type Glance = Summary & { isDriven: boolean };
export type OpenRun = Told & { isDriven: boolean };

/** One for each tab that a person is likely to have open. */
const STORIES_KEPT = 4;

/** A project's runs. The page asks every second, so a journal is read again only when it has changed. */
export class Shelf {
  private readonly summaries = new Map<string, Summary>();
  private stories: Told[] = [];

  constructor(readonly project: Project) {}

  glance(records: Records): Glance {
    return withDriver(() => ifCurrent(this.summaries.get(records.run)) ?? this.read(records).summary);
  }

  open(id: string): OpenRun {
    const records = this.recordsOf(id);
    return withDriver(() => {
      const kept = this.stories.find((told) => told.records.run === id);
      const told = ifCurrent(kept) ?? this.tell(records);
      this.stories = [told, ...this.stories.filter((other) => other !== kept)].slice(0, STORIES_KEPT);
      return told;
    });
  }

  /** By comparing names, so that no id can lead out of the runs' folder. */
  recordsOf(id: string): Records {
    const records = Records.all(this.project).find(({ run }) => run === id);
    if (!records) throw new Missing(`There is no run "${id}" in this project.`);
    return records;
  }

  private tell(records: Records): Told {
    const { summary, entries } = this.read(records);
    return { ...summary, story: storyOf(entries) };
  }

  private read(records: Records): { summary: Summary; entries: Entry[] } {
    const fingerprint = fingerprintOf(records);
    const { entries } = readJournal(records.journal);
    const state = stateOf(entries, records.run);
    const summary = { records, fingerprint, state, lastAt: Date.parse(entries.at(-1)?.at ?? state.startedAt) };
    this.summaries.set(records.run, summary);
    return { summary, entries };
  }
}

function withDriver<Reading extends Summary>(look: () => Reading): Reading & { isDriven: boolean } {
  const reading = look();
  if (reading.state.ending) return { ...reading, isDriven: false };
  // A second look, so that a driver that has finished since the first does not pass for dead.
  return driverOf(reading.records) === undefined ? { ...look(), isDriven: false } : { ...reading, isDriven: true };
}

function ifCurrent<Reading extends Summary>(reading: Reading | undefined): Reading | undefined {
  return reading && reading.fingerprint === fingerprintOf(reading.records) ? reading : undefined;
}

function fingerprintOf({ journal }: Records): string {
  const { size, mtimeMs } = statSync(journal);
  return `${size}/${mtimeMs}`;
}
