import type { z } from "zod";
import type { Project } from "../workspace/project.ts";
import type { Origin } from "../workspace/workspace.ts";
import type { Gauges } from "./budget.ts";
import type { Calls } from "./calls/calls.ts";
import type { AnyRole } from "./calls/role.ts";
import type { Limits, NoticeLevel, Outcome, Report, Restart, Steering } from "./events.ts";
import type { StrandEnd } from "./play-strand.ts";
import type { StrandControl } from "./strands.ts";
import type { AnyTask, Task } from "./task.ts";

/**
 * A policy. On a resume its function runs again from the top, and finished steps return what they returned before.
 * So it must do all that has effects, or depends on time or chance, through the `Run`.
 */
export interface Loop<Input> {
  name: string;
  /** Every role that it calls. Their prompts are frozen when a run starts. */
  roles(input: Input): AnyRole[];
  /** Its tasks and venues that have `luggage`, by which a worker knows them. */
  tasks: AnyTask[];
  /** False for a loop that works on none of the project's files: it gets no branch and no worktree. */
  needsWorkspace?: boolean;
  /** Its calls run side by side but start at different times, so the first must not be given all the money. */
  hasStaggeredCalls?: boolean;
  /** Files and folders that its holdout needs. The sandbox hides them from all else. */
  holdoutPaths?(input: Input, project: Project): string[];
  /** Its defaults, where they differ from the usual ones. */
  limits?: Partial<Limits>;
  run(run: Run, input: Input): Promise<Outcome>;
}

interface SaveOptions {
  /** For a copy of a file of the person's, which they may put in its place. In any other, secrets are masked. */
  isVerbatim?: boolean;
}

/** What a loop works with. Every `key` names one place in the run, such as `round/3/build`. */
export interface Run extends Calls {
  readonly id: string;
  readonly objective: string;
  /** The project's lessons, as Markdown. */
  readonly lessons: string;
  /** As they were at the start. A resume may raise those that the engine keeps, and a replay must not notice. */
  readonly limits: Limits;
  readonly origin: Origin;
  /** Set once pawl or the loop has changed so that the steps so far could not be replayed. */
  readonly restart: Restart | undefined;

  /** Has a task done, or returns what it gave before a resume. */
  step<Input, Output>(key: string, task: Task<Input, Output>, input: Input): Promise<Output>;
  /** For a task that only reads commits. A replay reads them again, so their bulk stays out of the journal. */
  read<Input, Output>(key: string, task: Task<Input, Output>, input: Input): Promise<Output>;
  /** Like `Promise.all`, but a failure waits for the rest: a call that is cut off has to be paid for again. */
  together<Result>(work: readonly Promise<Result>[]): Promise<Result[]>;
  /** Runs work that can be ended, or can fail, while the run goes on. Its keys must start with `key` and a slash. */
  strand(key: string, control: StrandControl, work: () => Promise<void>): Promise<StrandEnd>;
  /** Ends the run as `exhausted` instead, if the limits allow no further round. */
  startRound(round: number): void;
  /** What the run has used so far, against its limits as they are now. It is a step, so a replay reads the same. */
  gauges(key: string): Promise<Gauges>;

  /** What the person has said since the loop last listened, if anything. A replay hears it at the same place. */
  listen(key: string): Steering | undefined;
  /** All that `listen` has heard, in order. */
  readonly heard: readonly Steering[];

  /** Gives the views a line of text. */
  tell(key: string, level: NoticeLevel, text: string): void;
  /** Gives the views something that they chart, such as a score. */
  report(key: string, report: Report): void;
  /** Writes a file in the run's folder, for people and tools. It is also how a loop's state outlasts a restart. */
  save(name: string, text: string, options?: SaveOptions): void;
  /** The JSON that was saved under a name before a restart, if any. Ask before saving under that name again. */
  saved<Value>(name: string, schema: z.ZodType<Value>): Promise<Value | undefined>;
  /** The loop's own part of the result, kept up to date so that it is there however the run ends. */
  fields: Record<string, unknown>;
  /** Likewise, lines for the terminal's summary. */
  highlights: string[];
  /** Likewise, Markdown sections for `report.md`. The loop escapes what others wrote. */
  details: string;
}
