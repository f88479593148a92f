import type { NextCommand } from "../engine/events.ts";
import { EXIT_CODES } from "../engine/views/result.ts";
import type { Launch } from "../library/launch.ts";
import { supervise } from "../library/supervise.ts";
import { stopSignal } from "../system/signals.ts";
import { Background } from "./background.ts";
import { isInBackground } from "./detach.ts";
import { progressView } from "./views/progress.ts";
import { summaryOf } from "./views/summary.ts";

/** Shows a run as it is driven, stops it on Ctrl-C, and prints its result, with `next` in place of the usual commands. */
export async function runInForeground(
  { project, start }: Launch,
  { json = false },
  next?: NextCommand[],
): Promise<number> {
  // Agents can list processes, and the command line may hold a holdout.
  process.title = "pawl";
  const signal = stopSignal();
  const stream = json ? process.stderr : process.stdout;
  const background = isInBackground ? new Background() : undefined;
  const view = background ? undefined : await progressView(stream);

  const { status } = await supervise(
    { project, start: (observer) => start(observer).finally(view?.close) },
    {
      signal,
      onActivity: (activity) => view?.onActivity(activity),
      onEntry: (entry, state) => (background ?? view)?.onEntry(entry, state),
      warn: (text) => console.error(`pawl: ${text}`),
      onEnd(result, remaining) {
        if (background?.isAlone) return;
        stream.write(summaryOf(remaining, stream, { next }));
        if (json) process.stdout.write(`${JSON.stringify(result)}\n`);
      },
      async onError(error) {
        await background?.keep(error);
        return background?.isAlone ?? false;
      },
    },
  );
  return EXIT_CODES[status];
}
