import type { Observer } from "../engine/drive.ts";
import type { NextCommand } from "../engine/events.ts";
import { EXIT_CODES, resultOf } from "../engine/result.ts";
import type { RunState } from "../engine/state.ts";
import { progressView } from "./views/progress.ts";
import { summaryOf } from "./views/summary.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Shows a run as it is driven, stops it on Ctrl-C, and prints its result. Returns the exit code. */
export async function attend(
  drive: (observer: Observer) => Promise<RunState>,
  { json = false },
  next?: NextCommand[],
): Promise<number> {
  // Agents can list processes, and the command line may hold a holdout.
  process.title = "pawl";
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());

  const stream = json ? process.stderr : process.stdout;
  const view = await progressView(stream);
  const state = await drive({ signal: stop.signal, ...view }).finally(view.close);
  stream.write(summaryOf(state, stream, { next }));
  if (json) console.log(JSON.stringify(resultOf(state)));
  return EXIT_CODES[state.ending?.status ?? "stopped"];
}
