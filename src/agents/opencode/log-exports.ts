import { mkdtempSync, readFileSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";
import { MINUTE } from "../../system/duration.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import { asList, asText } from "../../system/fields.ts";
import { listFolder, removeFolder } from "../../system/files.ts";
import { startProcess } from "../../system/process.ts";
import { parseJson } from "../../system/text.ts";
import type { ExportRequest, LogFile } from "../log-events.ts";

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
    const hasSucceeded = exit.kind === "exited" && exit.code === 0;
    if (!hasSucceeded) unreadable.push(`opencode ${args[0]} ${args[1]}`);
    return hasSucceeded;
  };

  try {
    // `session list` leaves out subagents and other projects.
    const query = `select id, directory from session where time_updated > ${Math.max(0, Math.floor(since))}`;
    if (!(await succeeds("db", query, "--format", "json", "--pure"))) return;
    for (const session of asList(parseJson(readFileSync(stdout, "utf8")))) {
      const id = asText(session.id);
      if (!isWanted(asText(session.directory))) continue;
      if (!(await succeeds("export", id, "--pure"))) continue;
      yield { path: stdout, name: `opencode export ${id}`, modifiedAt: Date.now(), isOurs: true };
    }
  } finally {
    removeFolder(cwd);
  }
}

/** Starting OpenCode takes seconds, and creates its folders for a person who has never used it. */
function wasUsedSince(since: number): boolean {
  const data = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
  return listFolder(data)
    .filter((name) => /\.db(?:-wal)?$/.test(name))
    .some((name) => (statSync(join(data, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) > since);
}
