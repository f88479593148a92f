import { statSync } from "node:fs";
import { z } from "zod";
import type { Observer } from "../engine/drive.ts";
import type { Entry } from "../engine/events.ts";
import { narrate } from "../engine/views/narration.ts";
import { Notifier } from "../engine/views/notify.ts";
import { withoutRemovedBranch } from "../engine/views/removed-branch.ts";
import { type Result, resultOf } from "../engine/views/result.ts";
import { PawlError } from "../system/errors.ts";
import { refuseNesting } from "../system/nesting.ts";
import { locateProject } from "../workspace/project.ts";
import type { Launch } from "./options.ts";
import { readOptions } from "./read-options.ts";

/** An entry of the journal, with what the terminal would have printed for it. */
export type RunEvent = Entry & { lines: string[] };

export interface Watching {
  /** Stops the run, which then resolves as `stopped` and can be resumed. */
  signal?: AbortSignal;
  /** If it throws, the run is stopped, and rejects with that error. */
  onEvent?(event: RunEvent): void;
}

export type Options<Schema extends z.ZodType> = z.input<Schema> & Watching;

const watching = z.object({ signal: z.instanceof(AbortSignal), onEvent: z.instanceof(Function).optional() });

/** Runs a loop for a program. It rejects where the command would exit 2, or could not start. */
export async function perform<Schema extends z.ZodType<{ cwd?: string }>, Fields extends Result>(
  schema: Schema,
  { signal = new AbortController().signal, onEvent, ...given }: Watching,
  prepare: (options: z.output<Schema>) => Promise<Launch>,
): Promise<Fields> {
  refuseNesting();
  readOptions(watching, { signal, onEvent });
  const options = readOptions(schema, given);
  const { cwd = "." } = options;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new PawlError("usage", `\`cwd\`: there is no folder ${cwd}.`);
  const launch = await prepare(options);
  const notifier = new Notifier(cwd, (text) => process.emitWarning(text));
  const listenerFailed = new AbortController();
  const onEntry: Observer["onEntry"] = (entry, state) => {
    notifier.onEntry(entry, state);
    if (!onEvent) return;
    // A listener that throws, or changes what it is given, must not reach the journal.
    const event = { ...structuredClone(entry), lines: narrate(entry).map(({ text }) => text) };
    Promise.resolve(event)
      .then(onEvent)
      .catch((error: unknown) => listenerFailed.abort(error));
  };
  const state = await launch({ signal: AbortSignal.any([signal, listenerFailed.signal]), onEntry, onActivity() {} });
  await notifier.finish();
  listenerFailed.signal.throwIfAborted();
  const remaining = await withoutRemovedBranch(await locateProject(cwd), state);
  // Each loop keeps its own fields up to date from its first line on.
  return resultOf(state, false, remaining) as unknown as Fields;
}
