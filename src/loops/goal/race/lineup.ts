import { PawlError } from "../../../api.ts";

/** The agent of each builder. `null` is whoever plays the builder anyway. */
export type Lineup = (string | null)[];

/** Each is sound advice for any objective, so that no builder is set up to fail. */
const WAYS = [
  "Take the most direct way: the smallest change that meets the whole objective.",
  "Go for the root: trace the behaviour to where it is decided, and make the change there, even if it is larger.",
  "Name the approach that comes to mind first, set it aside, and take the best one that differs from it.",
  "Build on what exists: find code in the project or its dependencies that nearly does the job, and adapt or call it.",
  "Start from the hardest cases: list the inputs and states that could go wrong, and design for those first.",
  "Write the part concerned afresh behind its present interface, in place of patching it.",
  "Look at the data first: find the structure or representation under which the objective becomes simple.",
  "Experiment: run the code, watch what it really does, and go on in small steps that you check one by one.",
];

/** Reads `--builders`. Whether the agents exist is found with those of every other role. */
export function lineupOf(given: string | number | string[]): Lineup {
  const hint = `Give a number from 1 to ${WAYS.length}, or as many agents with commas between them.`;
  const words = (Array.isArray(given) ? given : String(given).split(",")).map((word) => word.trim());
  const isNumber = (word: string): boolean => !Number.isNaN(Number(word));
  const isCount = !Array.isArray(given) && words.length === 1 && words.every(isNumber);
  const size = isCount ? Number(words[0]) : words.length;
  if (!Number.isInteger(size) || size < 1 || size > WAYS.length || (!isCount && words.some(isNumber))) {
    throw new PawlError("usage", `--builders cannot be "${given}".`, hint);
  }
  return isCount ? Array.from({ length: size }, () => null) : words;
}

/** No two builders of a round get the same, and each gets another in the next. `seat` counts from 0. */
export function wayOf(seat: number, round: number): string {
  return WAYS[(seat + round - 1) % WAYS.length] ?? "";
}
