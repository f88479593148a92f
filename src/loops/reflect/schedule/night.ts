import { basename, dirname, join } from "node:path";
import { stateFolder } from "../../../system/files.ts";
import { sha256 } from "../../../system/hash.ts";
import { posixWord } from "../../../system/shell.ts";
import type { Time } from "./time.ts";

/** What a scheduler is to run every day. All paths are absolute. */
export interface ScheduledNight {
  name: string;
  at: Time;
  folder: string;
  command: string[];
  /** Never a secret: entries are stored and listed in the clear. */
  env: Record<string, string>;
}

/** The name of the night that reflects across projects. */
export const GLOBAL_NIGHT = "pawl-global";

/** A name that every scheduler accepts as it is, and that tells apart two projects of the same name. */
export function nightName(projectHome: string): string {
  const plain = basename(projectHome).normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.slice(0, 24).match(/[a-z0-9]+/g) ?? [];
  return ["pawl", ...words, sha256(projectHome, 8)].join("-");
}

export function scheduleFolder(): string {
  return join(stateFolder(), "schedule");
}

/** Each night replaces the log of the one before, so it needs no rotation. */
export function logFile(name: string): string {
  return join(scheduleFolder(), `${name}.log`);
}

/** The night as one line for a POSIX shell, which needs nothing from its surroundings. */
export function shellLine({ name, folder, command, env }: ScheduledNight, quote = posixWord): string {
  const log = logFile(name);
  const assignments = Object.entries(env).map(([variable, value]) => `${variable}=${quote(value)}`);
  const words = [...assignments, ...command.map(quote)].join(" ");
  return `mkdir -p ${quote(dirname(log))} && cd ${quote(folder)} && ${words} > ${quote(log)} 2>&1`;
}
