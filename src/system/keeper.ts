// A program of its own, which stands between pawl and each process that it starts on Windows. See `launchKept`.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { SECOND } from "./duration.ts";
import { type SpawnRequest, spawnRequested } from "./process-launch.ts";

/** By its full path, since Windows would first look for it in the current folder. */
const TASKKILL = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");

process.once("message", (request: SpawnRequest) => {
  if (!process.connected) return;
  const child = spawnRequested(request, { stdio: "inherit", windowsHide: true });
  // Told of a failure to start, pawl closes the channel.
  child.once("error", ({ message }) => process.send?.(message, () => {}));
  child.once("exit", (code) => process.exit(code ?? 1));
  process.once("disconnect", () => {
    if (child.pid === undefined || child.exitCode !== null) return;
    spawnSync(TASKKILL, ["/PID", `${child.pid}`, "/T", "/F"], { windowsHide: true, timeout: 10 * SECOND });
    child.kill();
  });
});
