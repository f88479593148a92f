import { join } from "node:path";
import { globFor } from "../../system/file-names.ts";
import { type GitPlace, git, gitList } from "../git.ts";

/** Dependency folders and caches that never belong in a commit, even where the project forgot to ignore them. */
export const NEVER_COMMITTED: string[] = [
  // With no slash, since these are sometimes links.
  "node_modules",
  ".venv",
  // Deeper down, `venv` and `target` are also names of source folders.
  "/venv/",
  "**/target/debug/",
  "**/target/release/",
  "**/target/tmp/",
  "**/target/.rustc_info.json",
  "**/target/CACHEDIR.TAG",
  "**/.yarn/install-state.gz",
  "**/.yarn/unplugged/",
  ".pnpm-store/",
  ".python-packages/",
  "*.egg-info/",
  "__pycache__/",
  ".pytest_cache/",
  ".mypy_cache/",
  ".ruff_cache/",
  ".tox/",
  ".gradle/",
];

const EXCLUDE_NEVER_COMMITTED = NEVER_COMMITTED.map((pattern) => `--exclude=${pattern}`);
const LIST_IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", ...EXCLUDE_NEVER_COMMITTED];

/** The ignored paths of a repository and its submodules. Git does not enter an ignored folder, but lists it. */
export function listIgnored(place: GitPlace, submodules: readonly string[]): Promise<string[]> {
  return listEverywhere(place, submodules, [...LIST_IGNORED, "--directory"]);
}

/** The same, file by file, which is slower. */
export function listIgnoredFiles(place: GitPlace, submodules: readonly string[]): Promise<string[]> {
  return listEverywhere(place, submodules, LIST_IGNORED);
}

/** What git does not track, but for caches and `spared`. A folder that holds nothing tracked stands for its files. */
export function listUntracked(place: GitPlace, spared: readonly string[]): Promise<string[]> {
  const excluded = [...EXCLUDE_NEVER_COMMITTED, ...spared.map(excludePath)];
  return listEverywhere(place, [], ["ls-files", "-z", "--others", "--directory", ...excluded]);
}

export async function removeUntracked(
  place: GitPlace,
  spared: readonly string[],
  { sparesCaches = false } = {},
): Promise<void> {
  await git(place, ["clean", "-ffdxq", ...(sparesCaches ? EXCLUDE_NEVER_COMMITTED : []), ...spared.map(excludePath)]);
}

/** Takes back whatever a commit would pick up, such as a lockfile that an install wrote. */
export async function undoVisibleChanges(place: GitPlace, spared: readonly string[]): Promise<void> {
  await git(place, ["checkout-index", "--all", "--force", "--index"]);
  await git(place, ["clean", "-ffdq", ...EXCLUDE_NEVER_COMMITTED, ...spared.map(excludePath)]);
}

async function listEverywhere(place: GitPlace, submodules: readonly string[], args: string[]): Promise<string[]> {
  const inSubmodules = submodules.map(async (folder) =>
    (await gitList({ cwd: join(place.cwd, folder) }, args)).map((path) => `${folder}/${path}`),
  );
  const lists = await Promise.all([gitList(place, args), ...inSubmodules]);
  return lists.flat().map((path) => path.replace(/\/$/, ""));
}

function excludePath(path: string): string {
  return `--exclude=/${globFor(path)}`;
}
