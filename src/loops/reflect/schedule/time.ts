import { PawlError } from "../../../system/errors.ts";

/** A time of day on the machine's own clock. */
export interface Time {
  hour: number;
  minute: number;
}

/** `2:00`, `02:30`, `0230`, `2h30`, `2am`, `2.30 p.m.`, `midnight`. */
export function parseTime(typed: string): Time {
  const text = typed.trim().toLowerCase().replace("midnight", "12am").replace("noon", "12pm");
  const [, hours, minutes = "0", half] = /^(\d\d?)(?:h|[:.h]?([0-5]\d))? ?(?:([ap])\.?m\.?)?$/.exec(text) ?? [];
  const hour = Number(hours);
  const minute = Number(minutes);
  if (!half && hour <= 23) return { hour, minute };
  if (half && hour >= 1 && hour <= 12) return { hour: (hour % 12) + (half === "p" ? 12 : 0), minute };
  throw new PawlError("usage", `--at "${typed}" is not a time of day.`, "Give one such as 02:00, 23:30 or 2am.");
}

/** `02:00`. */
export function formatTime({ hour, minute }: Time): string {
  return [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
}

/** The time in a scheduler's entry, by a pattern with the groups `hour` and `minute`. */
export function findTime(entry: string, pattern: RegExp): Time | undefined {
  const groups = pattern.exec(entry)?.groups;
  return groups && { hour: Number(groups.hour), minute: Number(groups.minute) };
}
