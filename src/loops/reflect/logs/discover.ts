import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { AgentLogs, LogFile, LogPlace } from "../../../agents/log-events.ts";
import { hasCode } from "../../../system/errors.ts";
import type { ScanRequest } from "./scan-types.ts";
import type { LogScope } from "./scope.ts";

/** What lies among logs and is none: pawl's own memory, a subagent's description, spilled tool output. */
const NOT_LOGS = /[/\\](?:\.git|node_modules|tool-results|\.project_root|\.pawl[/\\](?!runs$)[^/\\]+)$|\.meta\.json$/;
const JSON_LINES = /\.jsonl$/;

/** The logs that may hold a record of the window. It opens none of them. */
export function findLogs(
  request: ScanRequest,
  agents: readonly AgentLogs[],
  scope: LogScope,
  unreadable: string[],
): LogFile[] {
  const given = request.paths?.map((path) => ({ path: resolve(path), pattern: /./, isOurs: true }));
  const logs: LogFile[] = [];
  const visited = new Set<string>();

  const visit = (path: string, place: LogPlace): void => {
    const { pattern = JSON_LINES, isOurs = false } = place;
    try {
      const stats = statSync(path);
      const isLog = stats.isFile() && stats.mtimeMs > request.since && pattern.test(path);
      if (!isLog && !stats.isDirectory()) return;
      // Links can lead to one file twice, or in a circle.
      const realPath = realpathSync.native(path);
      if (visited.has(realPath)) return;
      visited.add(realPath);
      if (isLog) logs.push({ path, name: path, modifiedAt: stats.mtimeMs, isOurs });
      else for (const entry of entriesOf(path)) visit(entry, place);
    } catch (error) {
      if (given || !hasCode(error, "ENOENT", "ENOTDIR")) unreadable.push(path);
    }
  };
  for (const place of given ?? usualPlaces(agents, scope)) visit(place.path, place);
  return logs;
}

function entriesOf(folder: string): string[] {
  const names = readdirSync(folder).sort();
  // The rest of a run's folder is prompts and reports, which only repeat its journal and its agents' logs.
  const isRun = names.includes("journal.jsonl") && /^\d{8}-\d{6}-/.test(basename(folder));
  return (isRun ? ["journal.jsonl"] : names).map((name) => join(folder, name)).filter((path) => !NOT_LOGS.test(path));
}

/** Agents derive folder names from a project's path in lossy ways, so it is the records that tell whose a log is. */
function usualPlaces(agents: readonly AgentLogs[], scope: LogScope): LogPlace[] {
  const journals = [...scope.journals.values()].map((path) => ({ path, isOurs: true }));
  return [...agents.flatMap(({ places }) => places?.(scope.roots) ?? []), ...journals];
}
