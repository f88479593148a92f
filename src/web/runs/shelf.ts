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
  /** Of the file that was read. */
  fingerprint: string;
  state: RunState;
  /** When its last entry was written. */
  lastAt: number;
}

/** A run as it is this moment. */
export interface Glance extends Summary {
  records: Records;
  isDriven: boolean;
}

export interface OpenRun extends Glance {
  story: Story;
}

/** One for each tab that a person is likely to have open. */
const STORIES_KEPT = 4;

/** A project's runs. The page asks every second, so a journal is read again only when it has changed. */
export class Shelf {
  private readonly summaries = new Map<string, Summary>();
  private stories: (Summary & { story: Story })[] = [];

  constructor(readonly project: Project) {}

  open(id: string): OpenRun {
    const records = this.recordsOf(id);
    // Asked first: a driver that finishes meanwhile has written its ending, and does not pass for dead.
    const isDriven = driverOf(records) !== undefined;
    const fingerprint = fingerprintOf(records);
    const read = this.stories.find((kept) => kept.fingerprint === fingerprint) ?? this.readStory(records, fingerprint);
    const others = this.stories.filter((kept) => kept.fingerprint.split("/")[0] !== id);
    this.stories = [read, ...others].slice(0, STORIES_KEPT);
    return { ...read, records, isDriven: isDriven && !read.state.ending };
  }

  /** By comparing names, so that no id can lead out of the runs' folder. */
  recordsOf(id: string): Records {
    const records = Records.all(this.project).find(({ run }) => run === id);
    if (!records) throw new Missing(`There is no run "${id}" in this project.`);
    return records;
  }

  glance(records: Records): Glance {
    const known = this.summaries.get(records.run);
    if (known?.state.ending && known.fingerprint === fingerprintOf(records)) {
      return { ...known, records, isDriven: false };
    }
    const isDriven = driverOf(records) !== undefined;
    const fingerprint = fingerprintOf(records);
    const summary = known?.fingerprint === fingerprint ? known : this.read(records, fingerprint).summary;
    return { ...summary, records, isDriven: isDriven && !summary.state.ending };
  }

  private readStory(records: Records, fingerprint: string): Summary & { story: Story } {
    const { summary, entries } = this.read(records, fingerprint);
    return { ...summary, story: storyOf(entries) };
  }

  private read(records: Records, fingerprint: string): { summary: Summary; entries: Entry[] } {
    const { entries } = readJournal(records.journal);
    const state = stateOf(entries, records.run);
    const summary = { fingerprint, state, lastAt: Date.parse(entries.at(-1)?.at ?? state.startedAt) };
    this.summaries.set(records.run, summary);
    return { summary, entries };
  }
}

function fingerprintOf({ run, journal }: Records): string {
  const { size, mtimeMs } = statSync(journal);
  return `${run}/${size}/${mtimeMs}`;
}
