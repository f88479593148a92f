import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isWithin, listFolder, realPathOf, stateFolder } from "../../../system/files.ts";
import { isGlobal, memoryPath, type Place } from "./place.ts";

/** The project's folder in each other worktree of its repository, apart from those of pawl's runs. */
function otherWorktrees({ home, gitDir }: Place): string[] {
  if (!gitDir) return [];
  const linked = listFolder(join(gitDir, "worktrees"))
    .map((name) => join(gitDir, "worktrees", name, "gitdir"))
    .filter(existsSync)
    .map((link) => dirname(resolve(dirname(link), readFileSync(link, "utf8").trim())));
  const tops = [...(basename(gitDir) === ".git" ? [dirname(gitDir)] : []), ...linked]
    .filter(existsSync)
    .map(realPathOf);
  const own = innermost(tops, realPathOf(home));
  if (!own) return [];
  return tops
    .filter((top) => top !== own && !isWithin(realPathOf(stateFolder()), top))
    .map((top) => join(top, relative(own, realPathOf(home))))
    .filter(existsSync);
}

/** Those that take their rules from this memory, since they keep none of their own. */
export function servedWorktrees(place: Place): string[] {
  return otherWorktrees(place).filter((home) => !existsSync(memoryPath({ home }, "state", "ledger.json")));
}

/** Tells which folder's instructions a session read; nothing if those of the memory's own. */
export function folderFinder(place: Place): (cwd: string) => string | undefined {
  if (isGlobal(place)) return () => undefined;
  const home = realPathOf(place.home);
  const folders = [home, ...otherWorktrees(place)];
  return (cwd) => {
    // A folder that this machine never had may be the project as a container sees it. One inside was a worktree.
    if (!existsSync(cwd))
      return isWithin(home, cwd) && /[/\\]\.?worktrees[/\\]/.test(cwd.slice(home.length)) ? cwd : undefined;
    const folder = innermost(folders, realPathOf(cwd)) ?? cwd;
    return folder === home ? undefined : folder;
  };
}

function innermost(folders: readonly string[], path: string): string | undefined {
  return folders.filter((folder) => isWithin(folder, path)).sort((one, other) => other.length - one.length)[0];
}
