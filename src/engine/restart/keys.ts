import type { Restart } from "../events.ts";

/** A loop uses its keys again after a restart, and what they named before it has to stay. */
export function scopedKey(restart: Restart | undefined, key: string): string {
  return restart ? `restart/${restart.number}/${key}` : key;
}

/** The key as its loop gave it. */
export function unscopedKey(key: string): string {
  return key.replace(/^restart\/\d+\//, "");
}
