import { count } from "../../system/text.ts";
import type { Row } from "./result.ts";

export interface Tally {
  done: number;
  total: number;
}

/** What the task file has put off, called off or left to a person, and no run was told to build. */
const SHELVED: Row["state"][] = ["optional", "deferred", "cancelled", "manual"];

/** The one count of requirements that every view gives: those of the whole file, whenever they were done. */
export function tallyOf(states: readonly Row["state"][]): Tally {
  const wanted = states.filter((state) => !SHELVED.includes(state));
  return { done: wanted.filter((state) => state === "done").length, total: wanted.length };
}

/** `2 of 5 requirements are done` */
export function describeTally({ done, total }: Tally): string {
  return `${done} of ${count(total, "requirement")} ${done === 1 || total === 1 ? "is" : "are"} done`;
}
