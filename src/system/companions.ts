import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import which from "which";
import { OWNER_MARK } from "./process-tree.ts";

/**
 * Sees to it that no agent goes on spending after pawl is killed outright. A shell waits on a pipe from this
 * process: a line dismisses it, and the pipe closing without one makes it run the reaper.
 */
export function startWatchdog(): () => void {
  // There each process has a keeper for this.
  if (process.platform === "win32") return () => {};
  const reaper = fileURLToPath(new URL("reaper.js", import.meta.url));
  return startCompanion("/bin/sh", ["-c", 'read -r _ || exec "$@"', "sh", process.execPath, reaper, OWNER_MARK]);
}

const SLEEP_INHIBITORS: Record<string, string[]> = {
  caffeinate: ["-i"],
  "systemd-inhibit": ["--what=idle:sleep", "--who=pawl", "--why=A run is in progress"],
};

/** Keeps the machine awake, where it has a standard command for that. */
export function keepAwake(): () => void {
  for (const [name, args] of Object.entries(SLEEP_INHIBITORS)) {
    const program = which.sync(name, { nothrow: true });
    if (program) return startCompanion(program, [...args, "/bin/sh", "-c", "read -r _"]);
  }
  return () => {};
}

/** A process that lives until its standard input ends, which it does when pawl dies. Returns what dismisses it. */
function startCompanion(program: string, args: string[]): () => void {
  const companion = spawn(program, args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  // Both companions are a courtesy: a run is correct without them.
  companion.on("error", () => {});
  companion.stdin.on("error", () => {});
  companion.unref();
  return () => void companion.stdin.end("\n");
}
