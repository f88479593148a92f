import type { Observer } from "../engine/drive.ts";
import type { JournalEvent, NoticeLevel, Offer } from "../engine/events.ts";
import { Journal } from "../engine/records/journal.ts";
import type { Lock } from "../engine/records/lock.ts";
import type { Records } from "../engine/records/records.ts";
import { advance, type RunState } from "../engine/records/state.ts";
import type { PublishResult } from "../engine/results/publish.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { interruptible } from "../system/run-process.ts";
import { listSome, oneLine } from "../system/text.ts";
import { knownSecrets } from "../workspace/known-secrets.ts";
import type { Footing } from "../workspace/pull-request.ts";

const MAX_REASON_LENGTH = 600;

/**
 * The observer, with a pull request to follow for a run that is done and has none. `wanted` asks for one where the
 * run was begun without `--pr`, and `null` for none even where it was.
 */
export function offering(observer: Observer, wanted?: Footing | null): Observer {
  return {
    ...observer,
    async onEnded(state, records, lock) {
      const onto = wanted === null ? undefined : (state.manifest.pr ?? wanted);
      if (onto && state.ending?.status === "done" && !state.offer?.url)
        await offer(state, records, lock, onto, observer);
      return state;
    },
  };
}

/** Whatever comes of it is in the journal and in `state`. The run stays done. */
async function offer(state: RunState, records: Records, lock: Lock, onto: Footing, observer: Observer): Promise<void> {
  const { config } = state.manifest;
  const secrets = await knownSecrets(records.project, config);
  let shown: number | undefined;
  /** Also shows what the publishing has recorded by itself. */
  function record(events: JournalEvent[]): void {
    const journal = new Journal(records.journal, records.backup);
    shown ??= journal.entries.length;
    for (const event of secrets.maskData(events)) {
      journal.append({ ...event, at: new Date().toISOString(), workMs: state.workMs }, { sync: true });
    }
    for (const entry of journal.entries.slice(shown)) {
      advance(state, entry);
      observer.onEntry(entry, state);
    }
    shown = journal.entries.length;
  }
  const notice = (level: NoticeLevel, text: string): JournalEvent => ({ type: "notice", key: "offer", level, text });

  record([notice("heading", "Pull request")]);
  const events: JournalEvent[] = [];
  const tell = (text: string): void => void events.push(notice("warning", text));
  const over = new AbortController();
  const signal = AbortSignal.any([observer.signal, lock.stopRequest(over.signal)]);
  const caller = { signal, tell, lock, overrides: { sandbox: config.sandbox } };
  const unopened = await interruptible(signal, async () => {
    signal.throwIfAborted();
    return (await import("./publication.ts")).publish(records, { pr: true, onto }, caller);
  })
    .then(obstacleIn, (error: unknown) => failureOf(error, signal))
    .finally(() => over.abort());
  if (unopened) {
    const reason = `No pull request was opened. ${oneLine(secrets.maskLogs(unopened.reason), MAX_REASON_LENGTH)}`;
    events.push({ type: "pull-request", status: unopened.status, url: null, reason });
  }
  record(events);
}

function obstacleIn(result: PublishResult): Omit<Offer, "url"> | undefined {
  const blocked = (reason: string): Omit<Offer, "url"> => ({ status: "blocked", reason });
  if (result.pullRequest) return undefined;
  if (result.refused === "secrets") {
    const places = result.secrets.map(({ file }) => file ?? "the message");
    return blocked(`It would hold what looks like a secret, in ${listSome([...new Set(places)])}.`);
  }
  if (result.refused === "checks")
    return blocked(`On the files that it would hold, these fail: ${listSome(result.broke)}.`);
  if (result.conflicts.length === 0) return { status: "done", reason: "The run has changed nothing." };
  return blocked(
    `The changes build on work of yours that is not committed or pushed, in ${listSome(result.conflicts)}.`,
  );
}

function failureOf(error: unknown, signal: AbortSignal): Omit<Offer, "url"> {
  if (signal.aborted) return { status: "stopped", reason: "pawl was told to stop." };
  return {
    status: error instanceof PawlError && error.code === "usage" ? "blocked" : "failed",
    reason: messageOf(error),
  };
}
