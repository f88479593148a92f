import { type GitPlace, git, gitList } from "./git.ts";

/** The paths that carry each of the flags by which git overlooks a file's edits. */
export type IndexFlags = Record<"skip-worktree" | "assume-unchanged", string[]>;

/** The flags of these paths in the index of `place`. */
export async function indexFlagsOf(place: GitPlace, paths: readonly string[]): Promise<IndexFlags> {
  const wanted = new Set(paths);
  const entries = (await gitList(place, ["ls-files", "-v", "-z"])).filter((entry) => wanted.has(entry.slice(2)));
  const tagged = (tag: RegExp): string[] => entries.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  return { "skip-worktree": tagged(/^[Ss]/), "assume-unchanged": tagged(/^[a-z]/) };
}

export async function setIndexFlags(place: GitPlace, flags: Partial<IndexFlags>, isOn: boolean): Promise<void> {
  for (const [flag, paths] of Object.entries(flags)) await updateIndex(place, `--${isOn ? "" : "no-"}${flag}`, paths);
}

export async function updateIndex(place: GitPlace, option: string, paths: readonly string[]): Promise<void> {
  if (paths.length > 0) await git(place, ["update-index", option, "-z", "--stdin"], `${paths.join("\0")}\0`);
}
