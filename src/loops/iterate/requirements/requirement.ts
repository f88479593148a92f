import { PawlError } from "../../../system/errors.ts";

/** One thing to build, in the same terms for every kind of task file. */
export interface Requirement {
  id: string;
  title: string;
  /** Whatever else the file says of it, as Markdown. */
  description: string;
  /** Its acceptance criteria. */
  criteria: string[];
  done: boolean;
  /** Why `all` leaves it out, if it does. */
  shelved: "optional" | "deferred" | "cancelled" | null;
  /** The lowest goes first, and those with none go last. */
  priority: number | null;
  dependsOn: string[];
  /** The requirement that it is a part of. */
  parent: string | null;
  /** The file shows those of one group to be independent, but for `dependsOn`. */
  group: string | null;
}

/** A task file as it is on disk, BOM and line ends included. */
export interface TaskSource {
  /** For messages, and to tell its kind. */
  path: string;
  text: string;
  /** Which of a Task Master file's lists is meant. */
  tag?: string;
}

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** What a task file was understood to say. */
export interface ParsedTaskFile {
  kind: "checklist" | "user stories" | "task list" | "prose";
  /** What it says before its first requirement. */
  background: string;
  /** In the file's order. */
  requirements: Requirement[];
  /** What was passed over, where the person might have expected otherwise. */
  notes: string[];
  /** The edits that mark the requirement at this index as done. */
  ticks(index: number): Splice[];
}

const MAX_REQUIREMENTS = 10_000;

export function refuseTooMany(path: string, amount: number): void {
  if (amount <= MAX_REQUIREMENTS) return;
  const message = `${path} holds ${amount} requirements, and pawl reads at most ${MAX_REQUIREMENTS}.`;
  throw new PawlError("usage", message, "Split the file, and name one part with --prd.");
}
