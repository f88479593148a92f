import { join, posix } from "node:path";
import { readTail } from "../../system/files.ts";
import { describeExit, type Environment, startProcess, succeeded } from "../../system/process.ts";
import { shellWord } from "../../system/shell.ts";
import { printable } from "../../system/text.ts";
import type { ManifestChange } from "./manifests.ts";
import { nodeInstalls } from "./node.ts";
import { pythonInstalls } from "./python.ts";
import type { DependencySite, Install, ProcessBounds } from "./site.ts";

const SHOWN_BYTES = 3000;

/** What has to run once the person's `dependencies` have been copied. */
export function planInstalls(
  site: DependencySite,
  dependencies: readonly string[],
  changes: readonly ManifestChange[],
): Install[] {
  if (site.setup) return [{ folder: posix.join(site.configFolder, "."), command: site.setup }];
  const nodeChanges = changes.filter(({ ecosystem }) => ecosystem === "node");
  const pythonChanges = changes.filter(({ ecosystem }) => ecosystem === "python");
  return [...nodeInstalls(site, nodeChanges), ...pythonInstalls(site, dependencies, pythonChanges)];
}

/** Stops at the first failure, and describes it. */
export async function runInstalls(
  site: DependencySite,
  installs: readonly Install[],
  env: Environment,
  bounds: ProcessBounds,
): Promise<string | undefined> {
  for (const [index, install] of installs.entries()) {
    const { command, folder } = install;
    const log = join(site.stateFolder, `install-${index + 1}.log`);
    const exit = await startProcess({
      command,
      cwd: join(site.worktree.cwd, folder),
      env: { ...env, ...install.env },
      stdout: log,
      stderr: log,
      ...bounds,
    }).exit;
    bounds.signal.throwIfAborted();
    if (install.optional || succeeded(exit)) continue;

    const line = typeof command === "string" ? command : command.map(shellWord).join(" ");
    const where = folder === "." ? "" : ` in ${folder}`;
    return `\`${line}\` failed${where} (${describeExit(exit)}).\n${printable(readTail(log, SHOWN_BYTES))}`.trim();
  }
  return undefined;
}
