import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { inheritedEnvironment } from "../../system/environment.ts";
import { isWithin, listFolder, unlessUnreadable } from "../../system/files.ts";
import { movedPath } from "./relocation.ts";
import type { DependencySite } from "./site.ts";
import { linkTypeFor } from "./sync-tree.ts";

/** The search paths in whose folders a link installs a program or a package, as `npm link` does. */
const SEARCH_PATHS = ["PATH", "NODE_PATH"];

/** For the front of a search path. */
export function relinkedIn(stateFolder: string, variable: string): string {
  return join(stateFolder, `links-${variable.toLowerCase()}`);
}

/** Makes links into the worktree for those that lead into the person's folder. Returns the search paths that had any. */
export function relinkInstalls({ source, worktree, stateFolder }: DependencySite): string[] {
  const moves = [{ from: source.cwd, to: worktree.cwd }];
  return SEARCH_PATHS.filter((variable) => {
    const relinked = relinkedIn(stateFolder, variable);
    rmSync(relinked, { recursive: true, force: true });
    for (const [name, path] of firstOfEachName(variable)) {
      if (isWithin(source.cwd, path) || !lstatSync(path).isSymbolicLink()) continue;
      const target = realpathSync.native(path);
      const moved = movedPath(target, moves);
      if (moved === undefined) continue;
      mkdirSync(dirname(join(relinked, name)), { recursive: true });
      symlinkSync(moved, join(relinked, name), linkTypeFor(target));
    }
    return existsSync(relinked);
  });
}

/** What each name on a search path stands for. */
function firstOfEachName(variable: string): Map<string, string> {
  const folders = inheritedEnvironment()[variable]?.split(delimiter).filter(isAbsolute) ?? [];
  const found = folders.flatMap((folder) =>
    namesIn(folder)
      .flatMap((name) => (name.startsWith("@") ? namesIn(join(folder, name)).map((one) => join(name, one)) : name))
      .map((name): [string, string] => [name, join(folder, name)]),
  );
  return new Map(found.filter(([, path]) => existsSync(path)).reverse());
}

function namesIn(folder: string): string[] {
  // A search passes over a folder that it may not read.
  return unlessUnreadable(() => listFolder(folder)) ?? [];
}
