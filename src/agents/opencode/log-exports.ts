import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { MINUTE } from "../../system/duration.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import { asFields, asList, asText, asTime, type Fields } from "../../system/fields.ts";
import { listFolder, removeFolder } from "../../system/files.ts";
import { startProcess, succeeded } from "../../system/process.ts";
import { parseJson } from "../../system/text.ts";
import type { ExportRequest, LogFile } from "../log-events.ts";
import { dataFolder } from "./index.ts";
import { isVersion2 } from "./version.ts";

// `session list` leaves out subagents and other projects.
const VERSION_1 = {
  list: (since: number) => [
    "db",
    `select id, directory from session where time_updated > ${Math.max(0, Math.floor(since))}`,
    ...["--format", "json"],
  ],
  exporting: ["export"],
  options: ["--pure"],
};
const VERSION_2 = {
  list: () => ["api", "session.list", "--param", "limit=10000"],
  exporting: ["session", "export"],
  // Otherwise it leaves a background service running.
  options: ["--standalone"],
};

export function directoryOf(session: Fields): string {
  return asText(session.directory ?? asFields(session.location).directory);
}

/** OpenCode keeps its sessions in a database. Each is exported to a file that lasts until the next is asked for. */
export async function* exportSessions({ since, isWanted, unreadable, signal }: ExportRequest): AsyncGenerator<LogFile> {
  const program = wasUsedSince(since) && which.sync("opencode", { nothrow: true });
  if (!program) return;
  const cwd = mkdtempSync(join(tmpdir(), "pawl-opencode-"));
  const stdout = join(cwd, "output.json");
  const succeeds = async (...args: string[]): Promise<boolean> => {
    const options = { cwd, stdout, stderr: join(cwd, "errors"), timeoutMs: MINUTE, signal };
    const exit = await startProcess({
      ...options,
      sandbox: null,
      command: [program, ...args],
      env: inheritedEnvironment(),
    }).exit;
    signal.throwIfAborted();
    if (!succeeded(exit)) unreadable.push(`opencode ${args[0]} ${args[1]}`);
    return succeeded(exit);
  };

  try {
    const isNew = await isVersion2([program], { env: inheritedEnvironment(), signal, sandbox: null });
    const { list, exporting, options } = isNew ? VERSION_2 : VERSION_1;
    if (!(await succeeds(...list(since), ...options))) return;
    const listed = parseJson(readFileSync(stdout, "utf8"));
    for (const session of asList(asFields(listed).data ?? listed)) {
      const id = asText(session.id);
      if (asTime(asFields(session.time).updated) <= since || !isWanted(directoryOf(session))) continue;
      if (!(await succeeds(...exporting, id, ...options))) continue;
      yield { path: stdout, name: `opencode ${exporting.join(" ")} ${id}`, modifiedAt: Date.now(), isOurs: true };
    }
  } finally {
    removeFolder(cwd);
  }
}

/** Starting OpenCode takes seconds, and creates its folders for a person who has never used it. */
function wasUsedSince(since: number): boolean {
  const data = dataFolder(process.env);
  return listFolder(data)
    .filter((name) => /\.db(?:-wal)?$/.test(name))
    .some((name) => (statSync(join(data, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) > since);
}
