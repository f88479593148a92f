import type { Observer } from "../engine/drive.ts";
import type { RunState } from "../engine/records/state.ts";
import { Notifier } from "../engine/views/notify.ts";
import { withoutRemovedBranch } from "../engine/views/removed-branch.ts";
import { type Result, resultOf } from "../engine/views/result.ts";
import { refuseNesting } from "../system/nesting.ts";
import type { Launch } from "./launch.ts";

/** The terminal, or a program. */
export interface FrontEnd extends Observer {
  warn(text: string): void;
  /** Comes before the `notify:` commands, which may be slow. `remaining` is what a clean-up has left of the run. */
  onEnd?(result: Result, remaining: RunState): void;
  /** Resolves to true if nobody will see the error, so that the `notify:` commands must tell of it. */
  onError?(error: unknown): Promise<boolean>;
}

/** The one way to have a run driven to its end, for a command and for a program alike. */
export async function supervise({ project, start }: Launch, frontEnd: FrontEnd): Promise<Result> {
  refuseNesting();
  const notifier = new Notifier(project.cwd, frontEnd.warn);
  const onEntry: Observer["onEntry"] = (entry, state) => {
    frontEnd.onEntry(entry, state);
    notifier.onEntry(entry, state);
  };
  const state = await start({ ...frontEnd, onEntry }).catch(async (error: unknown) => {
    if (await frontEnd.onError?.(error)) await notifier.fail(error);
    throw error;
  });
  const remaining = await withoutRemovedBranch(project, state);
  // A run that has been driven has an ending, and so a reason and one of the final statuses.
  const result = resultOf(state, false, remaining) as unknown as Result;
  frontEnd.onEnd?.(result, remaining);
  await notifier.finish();
  return result;
}
