import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../../../system/atomic.ts";
import type { ScheduledNight } from "./night.ts";
import type { Time } from "./time.ts";

/** One of the systems' ways to run a command every day. It touches only the entry of the name that it is given. */
export interface Scheduler {
  name: string;
  /** The program through which it is driven. */
  program: string;
  /** What `install` would write. */
  render(night: ScheduledNight): SchedulerFile[];
  /** Replaces an earlier entry of the same name. */
  install(night: ScheduledNight): Promise<void>;
  find(name: string): Promise<ScheduleEntry | undefined>;
  /** For an entry that was found. */
  remove(name: string): Promise<void>;
  /** When a night will not run on time. */
  caveat(): Promise<string>;
}

export interface SchedulerFile {
  /** A file's path, or `crontab`. */
  place: string;
  text: string;
}

export interface ScheduleEntry {
  /** Unknown where the person has edited it into something else than one time a day. */
  at: Time | undefined;
  isActive: boolean;
}

export function writeDocument({ place, text }: SchedulerFile, encoding: BufferEncoding = "utf8"): void {
  mkdirSync(dirname(place), { recursive: true });
  // launchd refuses a file that others may write.
  writeAtomically(place, Buffer.from(text, encoding), { mode: 0o644 });
}

export function xmlText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
