import { useLayoutEffect, useState } from "preact/hooks";
import type { Action } from "../actions.ts";
import type { ActionOutcome, Preamble } from "../views.ts";
import { SharedValue, useShared } from "./shared-value.ts";

/** Neither part while it is on its way. */
export interface Fetched<View> {
  view?: View;
  problem?: string;
}

const POLL_MS = 1000;
/** After a slow answer the server rests longer, so that an open page leaves the machine to the runs. */
const REST_FACTOR = 3;
const LONGEST_REST_MS = 5000;
const NO_ANSWER = "pawl does not answer, so this may or may not have been done.";
const LEFT_OUT = "This part is not in the file: it did not fit, or was gone when the file was written.";

export const preamble: Preamble = JSON.parse(document.getElementById("preamble")?.textContent ?? "");
export const isConnected = new SharedValue(true);
const actionsTaken = new SharedValue(0);

/** What the server says at `path`. It is asked again when `revision` changes, or every second if that is `live`. */
export function useAnswer<View>(path: string, revision = ""): Fetched<View> {
  const [latest, setLatest] = useState<Fetched<View> & { path?: string }>({});
  // What a person has just done is shown without a wait.
  const actions = useShared(actionsTaken);
  useLayoutEffect(() => {
    if (preamble.shared) return;
    return follow<View>(path, revision === "live", (answer) => setLatest({ ...answer, path }));
  }, [path, revision, actions]);

  if (!preamble.shared) return latest.path === path ? latest : {};
  // The server's own answer to that path.
  const view = preamble.shared.answers[path] as View | undefined;
  return view === undefined ? { problem: LEFT_OUT } : { view };
}

/** Has pawl do it. */
export async function act(action: Action): Promise<ActionOutcome> {
  const reply = await ask("actions", { method: "POST", body: JSON.stringify(action) });
  actionsTaken.set(performance.now());
  // A request that was refused has only a message.
  return { isDone: false, message: NO_ANSWER, ...(reply && JSON.parse(reply.json)) };
}

/** Returns what ends it. An answer is passed on only when it differs from the one before. */
function follow<View>(path: string, isLive: boolean, onAnswer: (answer: Fetched<View>) => void): () => void {
  let isWanted = true;
  let last: string | undefined;
  void (async () => {
    while (isWanted) {
      const askedAt = performance.now();
      const reply = document.hidden && last ? undefined : await ask(path);
      if (isWanted && reply && reply.json !== last) {
        last = reply.json;
        onAnswer(reply.ok ? { view: JSON.parse(last) } : { problem: JSON.parse(last).message });
      }
      if (reply && !isLive) return;
      const rest = Math.min(REST_FACTOR * (performance.now() - askedAt), LONGEST_REST_MS);
      await new Promise((resolve) => setTimeout(resolve, Math.max(POLL_MS, rest)));
    }
  })();
  return () => {
    isWanted = false;
  };
}

/** Nothing if pawl has gone, or another with a token of its own has taken the port. */
async function ask(path: string, request?: RequestInit): Promise<{ ok: boolean; json: string } | undefined> {
  const reply = await fetch(`/api/${path}${location.search}`, request)
    .then(async (response) => (response.status === 403 ? undefined : { ok: response.ok, json: await response.text() }))
    .catch(() => undefined);
  isConnected.set(reply !== undefined);
  return reply;
}
