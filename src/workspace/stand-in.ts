import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../system/files.ts";
import { git, tryGit } from "./git.ts";
import type { History } from "./history.ts";
import { copyIndex } from "./staging.ts";

const FOLDERS = [".", "objects", "objects/info", "refs"];

/** What `git init` found out. Without them, on Windows, every script would show as changed. */
const FILE_SYSTEM_TRAITS = String.raw`^core\.(filemode|symlinks|ignorecase|precomposeunicode)$`;

/**
 * The repository that `git` finds when an agent or a check runs it in a worktree.
 *
 * A worktree shares its stash, branches, hooks and config with the person's repository, so an everyday
 * `git stash pop` or `git checkout main && git commit` there would change what is theirs. The stand-in borrows
 * their objects and shows their refs, but whatever is done to it is thrown away. See gitrepository-layout(5).
 */
export class StandIn {
  private constructor(
    private readonly ref: string,
    private readonly otherRefs: string[],
    private readonly files: Record<string, string>,
  ) {}

  static async of(history: History, branch: string, ignoreFile: string): Promise<StandIn> {
    const ref = `refs/heads/${branch}`;
    const [format, traits, refs] = await Promise.all([
      git(history.place, ["rev-parse", "--show-object-format"]),
      tryGit(history.place, ["config", "--local", "--type=bool", "--get-regexp", FILE_SYSTEM_TRAITS]),
      git(history.place, [
        "for-each-ref",
        "--format=%(objectname) %(refname)",
        "refs/heads",
        "refs/tags",
        "refs/remotes",
      ]),
    ]);
    const shallow = join(history.gitDir, "shallow");
    const otherRefs = refs.split("\n").filter((line) => line !== "" && !line.endsWith(` ${ref}`));
    return new StandIn(ref, otherRefs, {
      HEAD: `ref: ${ref}\n`,
      config: [
        `[core]\nrepositoryformatversion = 1\nbare = false\nexcludesFile = ${JSON.stringify(ignoreFile)}`,
        traits.stdout.toString().replace(/^core\.(\w+) /gm, "$1 = "),
        `[extensions]\nobjectformat = ${format}`,
        "[user]\nname = pawl\nemail = pawl@localhost\n[commit]\ngpgsign = false\n[gc]\nauto = 0\n",
      ].join("\n"),
      "objects/info/alternates": `${join(history.gitDir, "objects")}\n`,
      ...(existsSync(shallow) && { shallow: readFileSync(shallow, "utf8") }),
    });
  }

  /** Lays out a fresh repository in `folder`, with the run's branch checked out at `commit`. */
  write(folder: string, commit: string, index: string): void {
    emptyFolders(FOLDERS.map((path) => join(folder, path)));
    for (const [path, content] of Object.entries(this.files)) writeFileSync(join(folder, path), content);
    writeFileSync(join(folder, "packed-refs"), `${[`${commit} ${this.ref}`, ...this.otherRefs].join("\n")}\n`);
    copyIndex(index, join(folder, "index"));
  }
}

/** Leaves these folders, outermost first, and nothing else in them. Folders are slow to remove, so they stay. */
function emptyFolders(folders: string[]): void {
  for (const folder of folders) {
    // A link in its place could lead to the person's repository.
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) unlinkSync(folder);
    mkdirSync(folder, { recursive: true });
    const contents = listFolder(folder).map((name) => join(folder, name));
    for (const path of contents) if (!folders.includes(path)) rmSync(path, { recursive: true, force: true });
  }
}
