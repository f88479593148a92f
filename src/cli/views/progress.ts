import type { Observer } from "../../engine/drive.ts";
import type { Activity } from "../../engine/events.ts";
import type { RunState } from "../../engine/records/state.ts";
import { narrateBriefly } from "../../engine/views/narration.ts";
import { styled } from "../../system/terminal.ts";
import { formatLine } from "./line.ts";
import { statusLines } from "./status.ts";

type ProgressView = Omit<Observer, "signal"> & { close(): void };

const REDRAW_MS = 250;

/** A run's story line by line. On a terminal, with a status below it that is drawn again as things change. */
export async function progressView(stream: NodeJS.WriteStream): Promise<ProgressView> {
  const print: Observer["onEntry"] = (entry) => {
    for (const line of narrateBriefly(entry)) stream.write(`${formatLine(line, stream)}\n`);
  };
  if (!stream.isTTY || process.env.TERM === "dumb") return { onEntry: print, onActivity() {}, close() {} };

  // The cursor is left alone: hiding it would take over the signals that stop a run.
  const status = (await import("log-update")).createLogUpdate(stream, { showCursor: true });
  const activities = new Map<string, Activity>();
  let latest: { state: RunState; at: number } | undefined;
  const draw = (): void => {
    if (!latest || latest.state.ending) return;
    const lines = statusLines(latest.state, [...activities.values()], Date.now(), latest.at);
    const width = (stream.columns || 80) - 1;
    status(
      ["", ...lines.map((line, index) => styled(index === 0 ? "cyan" : "dim", line.slice(0, width), stream))].join(
        "\n",
      ),
    );
  };
  const timer = setInterval(draw, REDRAW_MS).unref();
  return {
    onEntry(entry, state) {
      latest = { state, at: Date.now() };
      if (narrateBriefly(entry).length === 0) return;
      status.clear();
      print(entry, state);
      draw();
    },
    onActivity(activity) {
      if (activity.text === undefined) activities.delete(activity.key);
      else activities.set(activity.key, activity);
    },
    close() {
      clearInterval(timer);
      status.clear();
    },
  };
}
