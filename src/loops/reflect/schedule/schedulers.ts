import { mkdirSync } from "node:fs";
import which from "which";
import { PawlError } from "../../../system/errors.ts";
import { cron } from "./cron.ts";
import { launchd } from "./launchd.ts";
import { type ScheduledNight, scheduleFolder } from "./night.ts";
import type { ScheduleEntry, Scheduler } from "./scheduler.ts";
import { schtasks } from "./schtasks.ts";
import { systemd, userManagerAnswers } from "./systemd.ts";

const SCHEDULERS = [systemd, cron, launchd, schtasks];

interface FoundEntries {
  entries: (ScheduleEntry & { scheduler: Scheduler })[];
  /** From the schedulers that would not tell. */
  problems: PawlError[];
}

/** The one of that name, else this system's own. */
export async function chooseScheduler(name: string | undefined): Promise<Scheduler> {
  if (name === undefined) return usualScheduler();
  const named = SCHEDULERS.find((scheduler) => scheduler.name === name);
  if (named) return named;
  const known = SCHEDULERS.map((scheduler) => scheduler.name).join(", ");
  throw new PawlError("usage", `There is no scheduler "${name}".`, `Known: ${known}.`);
}

/** Leaves one entry, even if the night was with another scheduler before. Returns what kept it from making sure. */
export async function installNight(night: ScheduledNight, scheduler: Scheduler): Promise<PawlError[]> {
  if (!isPresent(scheduler)) {
    const hint = "Install it, choose another --scheduler, or keep `pawl schedule --foreground` running.";
    throw new PawlError("surroundings", `Nothing can be scheduled: there is no program ${scheduler.program}.`, hint);
  }
  // The person may be told to put the secrets file there.
  mkdirSync(scheduleFolder(), { recursive: true, mode: 0o700 });
  await scheduler.install(night);
  const others = SCHEDULERS.filter((other) => other !== scheduler);
  const { entries, problems } = await survey(night.name, others);
  for (const entry of entries) await entry.scheduler.remove(night.name);
  return problems;
}

/** A night's entries with the named scheduler, else with any. Finding none is an answer only if all would tell. */
export async function findNight(name: string, schedulerName?: string): Promise<FoundEntries> {
  const found = await survey(name, schedulerName === undefined ? SCHEDULERS : [await chooseScheduler(schedulerName)]);
  if (found.entries.length === 0 && found.problems[0]) throw found.problems[0];
  return found;
}

async function usualScheduler(): Promise<Scheduler> {
  if (process.platform === "darwin") return launchd;
  if (process.platform === "win32") return schtasks;
  return (await userManagerAnswers()) ? systemd : cron;
}

async function survey(name: string, schedulers: readonly Scheduler[]): Promise<FoundEntries> {
  const found: FoundEntries = { entries: [], problems: [] };
  for (const scheduler of schedulers.filter(isPresent)) {
    try {
      const entry = await scheduler.find(name);
      if (entry) found.entries.push({ ...entry, scheduler });
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
      found.problems.push(error);
    }
  }
  return found;
}

function isPresent({ program }: Scheduler): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}
