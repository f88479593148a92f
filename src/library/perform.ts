import { statSync } from "node:fs";
import { z } from "zod";
import type { Declaration, LoopCommand } from "../command/declaration.ts";
import type { FlagTable, GivenOptions, OptionsOf } from "../command/flags.ts";
import type { QueuePlan } from "../command/request.ts";
import type { Observer } from "../engine/drive.ts";
import type { Entry } from "../engine/events.ts";
import { narrate } from "../engine/views/narration.ts";
import type { Result } from "../engine/views/result.ts";
import { PawlError } from "../system/errors.ts";
import { type Launch, launchOf } from "./launch.ts";
import { nonEmptyText, readOptions } from "./options.ts";
import { prepareCommand } from "./prepare.ts";
import { workThrough } from "./queue/queue.ts";
import { type FrontEnd, supervise } from "./supervise.ts";

/** An entry of the journal, with what the terminal would have printed for it. */
export type RunEvent = Entry & { lines: string[] };

export interface Watching {
  /** Stops the run, which then resolves as `stopped` and can be resumed. */
  signal?: AbortSignal;
  /** If it throws, the run is stopped, and rejects with that error. */
  onEvent?(event: RunEvent): void;
}

/** Options are named as the flags are, and mean the same. */
export type Options<Flags extends FlagTable> = GivenOptions<Flags> & Watching;

const FURTHER_OPTIONS = {
  cwd: nonEmptyText.optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onEvent: z.instanceof(Function).optional(),
};

/** The function by which a program runs a built-in loop. */
export function functionOf<Flags extends FlagTable, Args extends unknown[], LoopResult extends Result>(
  command: LoopCommand<Flags, Args, LoopResult>,
): (...args: [...Args, options?: Options<Flags>]) => Promise<LoopResult> {
  const { length } = command.args ?? [];
  return (...args) =>
    // Each loop keeps its own fields up to date from its first line on.
    perform(command.flags, args[length] ?? {}, async (options) => {
      const prepared = await prepareCommand(command, wordsOf(command, args.slice(0, length)), options);
      // They tell what will be pushed, or left out.
      const isOnGitHub = prepared.kind === "queue" || (prepared.kind === "run" && prepared.pr);
      if (isOnGitHub) for (const warning of prepared.warnings ?? []) process.emitWarning(warning);
      if (prepared.kind === "queue") return prepared;
      if (prepared.kind === "run") return launchOf(prepared);
      throw new Error(`A flag of ${command.name} starts no run, and must be declared \`isCliOnly\`.`);
    }) as Promise<LoopResult>;
}

/** Runs a loop for a program. It rejects where the command would exit 2, or could not start. */
export async function perform<Flags extends FlagTable>(
  flags: Flags,
  given: Watching,
  prepare: (options: OptionsOf<Flags>) => Promise<Launch | QueuePlan>,
): Promise<Result> {
  const options = readOptions(flags, given, FURTHER_OPTIONS);
  const { cwd = "." } = options;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new PawlError("usage", `\`cwd\`: there is no folder ${cwd}.`);
  const { signal = new AbortController().signal, onEvent } = given;
  const listenerFailed = new AbortController();
  const onEntry: Observer["onEntry"] = (entry) => {
    if (!onEvent) return;
    // A listener that throws, or changes what it is given, must not reach the journal.
    const event = { ...structuredClone(entry), lines: narrate(entry).map(({ text }) => text) };
    Promise.resolve(event)
      .then(onEvent)
      .catch((error: unknown) => listenerFailed.abort(error));
  };
  const frontEnd: FrontEnd = {
    signal: AbortSignal.any([signal, listenerFailed.signal]),
    onEntry,
    onActivity() {},
    warn: (text) => process.emitWarning(text),
  };
  const watch = (launch: Launch): Promise<Result> => supervise(launch, frontEnd);
  const prepared = await prepare(options);
  const result = await ("start" in prepared ? watch(prepared) : workThrough(prepared, { ...frontEnd, watch }));
  listenerFailed.signal.throwIfAborted();
  return result;
}

/** The arguments as they would have been typed. */
function wordsOf({ name, args = [] }: Declaration, given: unknown[]): string[] {
  return args.flatMap(({ label, isRequired, isList }, index) => {
    const word = isList ? z.string().or(z.array(z.string())) : z.string();
    const words = (isRequired ? word : word.nullish()).safeParse(given[index]);
    if (words.success) return words.data ?? [];
    const expected = isList ? "a string or a list of strings" : "a string";
    throw new PawlError("usage", `The argument \`${label}\` of ${name}() must be ${expected}.`);
  });
}
