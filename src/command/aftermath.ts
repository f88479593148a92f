import type { z } from "zod";
import type { Ending } from "../engine/events.ts";
import type { Project } from "../workspace/project.ts";

/** What a loop knows of the things that its runs leave outside their journals, where they go on changing. */
export interface Aftermath {
  /** All that can be decided now. `runs` are some of the loop's own, newest first. */
  mattersOf(project: Project, runs: PastRun[]): Matter[];
  /** Whatever of a run's account no longer holds. */
  presentOf?(project: Project, run: PastRun): Present;
}

export interface PastRun {
  id: string;
  input: unknown;
  isDriven: boolean;
  ending: Ending | undefined;
  saved<Value>(name: string, schema: z.ZodType<Value>): Value | null;
}

export interface Present {
  ending?: Partial<Ending>;
  /** In place of the saved files of these names. */
  files?: Record<string, unknown>;
}

/** Something to decide, with all that the person must see of it. */
export interface Matter {
  /** What it is, and the word for how it stands. */
  kind: string;
  state: string;
  subject: string;
  /** The subject is code, to be shown character by character. */
  isCode?: boolean;
  /** The first is shown in a list too. */
  facts: [name: string, text: string][];
  /** What speaks against it, which a list shows too. */
  warning?: string;
  /** Nothing more comes of it until the person has decided. */
  isWaiting: boolean;
  /** The run that it came of, and the dashboard's route to its evidence. */
  run?: string;
  route: string;
  /** The likeliest comes last. */
  decisions: Decision[];
}

/** One of pawl's own commands, as a button. */
export interface Decision {
  label: string;
  question: string;
  effect: string;
  /** What else it does, that the person may not expect. */
  warning?: string;
  /** The command with its flags, and its arguments. */
  command: string[];
  words?: string[];
  /** The person writes a note, which is left for the run first. The command may then be empty. */
  takesNote?: true;
  /** The name of the run's diff that it acts on. */
  diff?: string;
  /** A `minor` one is left out of lists. */
  weight?: "main" | "minor" | "destructive";
  /** Whatever else must be as it was when the person saw it. */
  version?: string;
}
