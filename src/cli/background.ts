import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Entry } from "../engine/events.ts";
import { Records } from "../engine/records/records.ts";
import type { RunState } from "../engine/records/state.ts";
import { resultOf } from "../engine/views/result.ts";
import { SECOND } from "../system/duration.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { listFolder, readText } from "../system/files.ts";
import { parseJson } from "../system/text.ts";
import { locateProject, type Project } from "../workspace/project.ts";
import type { Handover } from "./detach.ts";

/** Some bad input, such as a path with nothing to review, shows only in a run's first steps. */
const PROBATION_MS = SECOND;
const FAILURE_FILE = "failure.json";

const failure = z.object({ code: z.enum(["usage", "surroundings"]), reason: z.string(), hint: z.string().optional() });

/** The detached side of `--detach`: it lets the typed command go, and then has no terminal to speak to. */
export class Background {
  private probation: NodeJS.Timeout | undefined;
  /** The id that the person has been given. */
  private run: string | undefined;
  /** How a queue stands, which is then handed over in place of its first run. */
  queue: { run: string } | undefined;

  onEntry({ type }: Entry, state: RunState): void {
    this.probation ??= setTimeout(() => this.handOver(state), PROBATION_MS).unref();
    if (type === "call-started" || type === "run-finished") this.handOver(state);
  }

  /** Says whether the typed command has gone. */
  get isAlone(): boolean {
    return this.run !== undefined;
  }

  /** Keeps an error that the journal does not hold, for whoever asks after the run. */
  async keep(error: unknown): Promise<void> {
    clearTimeout(this.probation);
    // A queue keeps the error in its own result.
    if (this.run === undefined || this.queue) return;
    const { code, hint } = error instanceof PawlError ? error : { code: "surroundings", hint: undefined };
    const records = new Records(await locateProject(process.cwd()), this.run);
    records.create();
    writeFileSync(join(records.folder, FAILURE_FILE), JSON.stringify({ code, reason: messageOf(error), hint }));
  }

  private handOver(state: RunState): void {
    if (this.run !== undefined) return;
    this.run = (this.queue ?? state.manifest).run;
    const result = {
      ...(this.queue ?? resultOf(state, true)),
      next: [`pawl follow ${this.run}`, `pawl stop ${this.run}`],
    };
    // With a callback, a listener that has gone is no error.
    process.send?.({ run: this.run, result } satisfies Handover, () => {});
  }
}

/** Throws the error that ended a detached run and took its journal with it, if `run` is such a one. */
export function rethrowKeptFailure(project: Project, run: string): void {
  const { folder } = new Records(project, run);
  if (listFolder(folder).join() !== FAILURE_FILE) return;
  const kept = failure.safeParse(parseJson(readText(join(folder, FAILURE_FILE)))).data;
  if (kept) throw new PawlError(kept.code, `Run ${run} could not start. ${kept.reason}`, kept.hint);
}
