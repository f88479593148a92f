import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { HTTPException } from "hono/http-exception";
import type { Entry } from "../../engine/events.ts";
import { damageOf } from "../../engine/records/damage.ts";
import { driverOf } from "../../engine/records/lock.ts";
import { type Breach, skimJournal } from "../../engine/records/read-journal.ts";
import { Records } from "../../engine/records/records.ts";
import { advance, type RunState, stateOf } from "../../engine/records/state.ts";
import { listSome } from "../../system/text.ts";
import type { Project } from "../../workspace/project.ts";
import { PushPreview } from "../decisions/push.ts";
import { Timeline } from "./timeline.ts";

/** A run as it is this moment, as far as a list shows it. */
export interface ListedRun {
  records: Records;
  state: RunState;
  /** When its last entry was written. */
  lastAt: number;
  /** The entries that deliver notes. */
  steerings: Entry[];
  isDriven: boolean;
}

export interface OpenRun extends ListedRun {
  timeline: Timeline;
  /** Of the journal that was read. */
  fingerprint: string;
}

type Fold = Pick<ListedRun, "state" | "lastAt" | "steerings">;

/** A promise, so that a request joins a reading that is under way. */
interface CachedRun {
  fingerprint: string;
  fold: Promise<Fold>;
}

interface Opening extends CachedRun {
  run: string;
  /** Whole once the fold is. */
  timeline: Timeline;
}

/** One for each tab that a person is likely to have open. */
const TIMELINES_KEPT = 4;
const ENTRIES_BETWEEN_PAUSES = 1000;

/** A project's runs. The page asks every second, so a journal is read again only when it has changed. */
export class RunCache {
  private readonly readings = new Map<string, CachedRun>();
  /** The last to be asked for comes first. */
  private opened: Opening[] = [];

  readonly push: PushPreview;

  constructor(readonly project: Project) {
    this.push = new PushPreview(project);
  }

  listed(records: Records): Promise<ListedRun> {
    return withDriver(records, () => {
      const kept = this.readings.get(records.run);
      return (isCurrent(kept, records) ? kept : this.read(records)).fold;
    });
  }

  open(id: string): Promise<OpenRun> {
    const records = this.recordsOf(id);
    return withDriver(records, async () => {
      const kept = this.opened.find(({ run }) => run === records.run);
      const opening = isCurrent(kept, records) ? kept : this.readWithTimeline(records);
      this.opened = [opening, ...this.opened.filter((other) => other !== kept)].slice(0, TIMELINES_KEPT);
      const { fold, timeline, fingerprint } = opening;
      return { ...(await fold), timeline, fingerprint };
    });
  }

  /** By its id, or a part of it as any command takes. Names are compared, so no id can lead out of the runs' folder. */
  recordsOf(id: string): Records {
    const fitting = Records.fitting(Records.all(this.project), id);
    const [records, another] = fitting;
    if (records && !another) return records;
    const message = another
      ? `"${id}" fits ${listSome(fitting.map(({ run }) => run))}. Give more of the id.`
      : `There is no run "${id}" in this project.`;
    throw new HTTPException(404, { message });
  }

  private readWithTimeline(records: Records): Opening {
    const timeline = new Timeline();
    return { ...this.read(records, timeline), run: records.run, timeline };
  }

  private read(records: Records, timeline?: Timeline): CachedRun {
    const reading = { fingerprint: fingerprintOf(records), fold: foldOf(records, timeline) };
    this.readings.set(records.run, reading);
    return reading;
  }
}

/** In one pass that holds on to no step's output, and that pauses so that the server can answer meanwhile. */
async function foldOf(records: Records, timeline: Timeline | undefined): Promise<Fold> {
  const { journal, run } = records;
  let state: RunState | undefined;
  let breach: Breach | undefined;
  let lastAt = "";
  const steerings: Entry[] = [];
  let read = 0;
  for (const entry of skimJournal(journal, (found) => (breach = found))) {
    if (read++ % ENTRIES_BETWEEN_PAUSES === 0) await setImmediate();
    if (state) advance(state, entry);
    else state = stateOf([entry], run);
    if (entry.type === "steered") steerings.push(entry);
    timeline?.add(entry);
    lastAt = entry.at;
  }
  const damage = damageOf(records, breach);
  state ??= stateOf([], run, damage);
  return { state: { ...state, damage }, lastAt: Date.parse(lastAt || state.startedAt), steerings };
}

async function withDriver<Run extends Fold>(records: Records, read: () => Promise<Run>): Promise<Run & ListedRun> {
  const run = await read();
  if (run.state.ending) return { ...run, records, isDriven: false };
  if (driverOf(records) !== undefined) return { ...run, records, isDriven: true };
  // Read again, so that a driver that has finished meanwhile does not pass for dead.
  return { ...(await read()), records, isDriven: false };
}

function isCurrent<Kept extends CachedRun>(reading: Kept | undefined, records: Records): reading is Kept {
  return reading?.fingerprint === fingerprintOf(records);
}

function fingerprintOf({ journal }: Records): string {
  const { size, ctimeMs } = statSync(journal);
  return `${size}/${ctimeMs}`;
}
