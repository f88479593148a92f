import type { Observer } from "../engine/drive.ts";
import type { NextCommand } from "../engine/events.ts";
import type { RunState } from "../engine/records/state.ts";
import { Notifier } from "../engine/views/notify.ts";
import { withoutRemovedBranch } from "../engine/views/removed-branch.ts";
import { EXIT_CODES, resultOf } from "../engine/views/result.ts";
import { refuseNesting } from "../system/nesting.ts";
import type { Project } from "../workspace/project.ts";
import { Background } from "./background.ts";
import { isInBackground } from "./detach.ts";
import { stopSignal } from "./signals.ts";
import { progressView } from "./views/progress.ts";
import { summaryOf } from "./views/summary.ts";

interface Closing {
  /** In place of the usual commands. */
  next?: NextCommand[];
  /** Where to look whether the run's branch is still there. */
  project?: Project;
}

/** Shows a run as it is driven, stops it on Ctrl-C, and prints its result. Returns the exit code. */
export async function runInForeground(
  drive: (observer: Observer) => Promise<RunState>,
  { json = false },
  { next, project }: Closing = {},
): Promise<number> {
  refuseNesting();
  // Agents can list processes, and the command line may hold a holdout.
  process.title = "pawl";
  const signal = stopSignal();

  const stream = json ? process.stderr : process.stdout;
  const notifier = new Notifier(process.cwd(), (text) => console.error(`pawl: ${text}`));
  const background = isInBackground ? new Background() : undefined;
  const view = background ? undefined : await progressView(stream);
  const observer: Observer = {
    signal,
    onActivity: (activity) => view?.onActivity(activity),
    onEntry(entry, state) {
      for (const listener of [view, background, notifier]) listener?.onEntry(entry, state);
    },
  };
  const state = await drive(observer)
    .finally(view?.close)
    .catch(async (error: unknown) => {
      await background?.keep(error);
      if (background?.isAlone) await notifier.fail(error);
      throw error;
    });
  if (!background?.isAlone) {
    const remaining = project ? await withoutRemovedBranch(project, state) : state;
    stream.write(summaryOf(remaining, stream, { next }));
    if (json) process.stdout.write(`${JSON.stringify(resultOf(state, false, remaining))}\n`);
  }
  await notifier.finish();
  return EXIT_CODES[state.ending?.status ?? "stopped"];
}
