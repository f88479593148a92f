// A program of its own, which stands between pawl and each process that it starts on Windows. See `launchKept`.
import { endWindowsTree, type SpawnRequest, spawnRequested } from "./process-launch.ts";

process.once("message", (request: SpawnRequest) => {
  if (!process.connected) return;
  const child = spawnRequested(request, { stdio: "inherit", windowsHide: true });
  // Told of a failure to start, pawl closes the channel.
  child.once("error", ({ message }) => process.send?.(message, () => {}));
  child.once("exit", (code) => process.exit(code ?? 1));
  process.once("disconnect", () => {
    if (child.pid !== undefined && child.exitCode === null) endWindowsTree(child);
  });
});
