import { posix } from "node:path";
import { type GitPlace, gitList } from "../git.ts";

/** The cache beside each kind of build file. These are dear to rebuild, and their tools notice a changed input. */
const CACHES = new Map([
  ["Cargo.toml", "target"],
  ["build.gradle", ".gradle"],
  ["build.gradle.kts", ".gradle"],
  ["settings.gradle", ".gradle"],
  ["settings.gradle.kts", ".gradle"],
]);

export async function findBuildCaches(worktree: GitPlace): Promise<string[]> {
  const files = await gitList(worktree, ["ls-files", "-z", "--", ...[...CACHES.keys()].map((name) => `*${name}`)]);
  const caches = files.flatMap((file) => {
    const cache = CACHES.get(posix.basename(file));
    return cache ? [posix.join(file, "..", cache)] : [];
  });
  return [...new Set(caches)];
}

export function isBuildFile(path: string): boolean {
  return CACHES.has(posix.basename(path));
}
