import parse from "parse-duration";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Node's timers fire at once when given more than this, about 24 days. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Milliseconds for `90s`, `20 minutes` or `1h30m`. A bare number is refused: its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  const parts = text.trim().match(/\d+(?:\.\d+)?\s*[a-z]+\s*/gi) ?? [];
  if (parts.join("") !== text.trim() || parts.some((part) => parse(part) === null)) return undefined;
  return Math.round(parse(text) ?? 0) || undefined;
}

/** `45s`, `2m 5s`, `1h 30m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / SECOND);
  const parts = [`${Math.floor(seconds / 3600)}h`, `${Math.floor(seconds / 60) % 60}m`, `${seconds % 60}s`];
  const shown = (seconds >= 3600 ? parts.slice(0, 2) : parts).filter((part) => !part.startsWith("0"));
  return shown.join(" ") || "0s";
}
