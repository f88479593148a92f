import type { NextCommand } from "../engine/events.ts";
import { exitCodeOf, type Result } from "../engine/views/result.ts";
import type { Launch } from "../library/launch.ts";
import { supervise } from "../library/supervise.ts";
import { stopSignal } from "../system/signals.ts";
import { Background } from "./background.ts";
import { isInBackground } from "./detach.ts";
import { progressView } from "./views/progress.ts";
import { summaryOf } from "./views/summary.ts";

/** How runs are shown while they are driven. */
interface Stage {
  signal: AbortSignal;
  stream: NodeJS.WriteStream;
  /** With `--detach`. */
  background: Background | undefined;
  /** In place of the usual commands. */
  next?: NextCommand[];
  onEnd?(result: Result): void;
}

/** Shows a run as it is driven, stops it on Ctrl-C, and prints its result, with `next` in place of the usual commands. */
export async function runInForeground(launch: Launch, { json = false }, next?: NextCommand[]): Promise<number> {
  const onEnd = (result: Result): void => void (json && process.stdout.write(`${JSON.stringify(result)}\n`));
  return exitCodeOf(await watch(launch, { ...openStage(json), next, onEnd }));
}

export function openStage(json: boolean): Stage {
  // Agents can list processes, and the command line may hold a holdout.
  process.title = "pawl";
  const background = isInBackground ? new Background() : undefined;
  return { signal: stopSignal(), stream: json ? process.stderr : process.stdout, background };
}

export async function watch({ project, start }: Launch, stage: Stage): Promise<Result> {
  const { signal, stream, background, next } = stage;
  const view = background ? undefined : await progressView(stream);
  return supervise(
    { project, start: (observer) => start(observer).finally(view?.close) },
    {
      signal,
      onActivity: (activity) => view?.onActivity(activity),
      onEntry: (entry, state) => (background ?? view)?.onEntry(entry, state),
      warn: (text) => console.error(`pawl: ${text}`),
      onEnd(result, remaining) {
        if (background?.isAlone) return;
        stream.write(summaryOf(remaining, stream, { next }));
        stage.onEnd?.(result);
      },
      async onError(error) {
        await background?.keep(error);
        return background?.isAlone ?? false;
      },
    },
  );
}
