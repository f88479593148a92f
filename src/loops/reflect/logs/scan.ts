import { AGENTS } from "../../../agents/index.ts";
import type { AgentLogs, LogFile } from "../../../agents/log-events.ts";
import { letNurseryGrow } from "../../../system/nursery.ts";
import { findLogs } from "./discover.ts";
import { gatherFamilies, gatherPatterns } from "./patterns/gather.ts";
import { readLog } from "./read-log.ts";
import { journal } from "./readers/journal.ts";
import type { Scan, ScanRequest } from "./scan-types.ts";
import { LogScope } from "./scope.ts";
import { joinSessions } from "./sessions.ts";
import { Thread, type ThreadSummary } from "./thread.ts";

/** Reads agents' logs in one pass, and finds what went wrong in them within a window of time. */
export async function scanLogs(request: ScanRequest, signal: AbortSignal): Promise<Scan> {
  letNurseryGrow();
  const agents = await Promise.all(AGENTS.flatMap(({ logs }) => logs?.load() ?? []));
  // Of two agents that recognise a log, the later in the list is the more exact.
  const formats = [journal, ...agents.map(({ format }) => format).reverse()];
  const scope = await LogScope.of(request);
  const read: Scan["read"] = { files: 0, tornLines: 0, unknownRecords: 0, unreadable: [] };
  const threads: ThreadSummary[] = [];

  for await (const log of logsOf(request, agents, scope, read.unreadable, signal)) {
    const thread = new Thread(log, request, scope);
    const isRead = await readLog(thread, formats, signal).then(
      () => true,
      () => false,
    );
    signal.throwIfAborted();
    if (thread.isForeign) continue;
    if (isRead) read.files++;
    else read.unreadable.push(log.name);
    read.tornLines += thread.tornLines;
    read.unknownRecords += thread.unknownRecords;
    const summary = thread.summary();
    if (summary) threads.push(summary);
  }

  const sessions = joinSessions(threads);
  return {
    sessions: sessions.map(({ summary }) => summary),
    patterns: gatherPatterns(sessions, ({ hits }) => hits),
    families: gatherFamilies(sessions),
    latent: gatherPatterns(sessions, ({ latent }) => latent),
    remarks: sessions.flatMap(({ remarks }) => remarks).sort((a, b) => a.at - b.at),
    endings: sessions.flatMap(({ summary, ending }) => (ending ? [{ session: summary.id, ...ending }] : [])),
    read,
  };
}

async function* logsOf(
  request: ScanRequest,
  agents: readonly AgentLogs[],
  scope: LogScope,
  unreadable: string[],
  signal: AbortSignal,
): AsyncGenerator<LogFile> {
  yield* findLogs(request, agents, scope, unreadable);
  if (request.paths) return;
  const isWanted = (cwd: string): boolean => scope.ownerOf({ cwd }, false).kind !== "foreign";
  for (const { exportSessions } of agents) {
    if (exportSessions) yield* exportSessions({ since: request.since, isWanted, unreadable, signal });
  }
}
