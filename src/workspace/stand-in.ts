import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "./git.ts";
import type { History } from "./history.ts";
import { copyIndex } from "./staging.ts";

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
    const [format, refs] = await Promise.all([
      git(history.place, ["rev-parse", "--show-object-format"]),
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
        `[extensions]\nobjectformat = ${format}`,
        "[user]\nname = pawl\nemail = pawl@localhost\n[commit]\ngpgsign = false\n[gc]\nauto = 0\n",
      ].join("\n"),
      "objects/info/alternates": `${join(history.gitDir, "objects")}\n`,
      ...(existsSync(shallow) && { shallow: readFileSync(shallow, "utf8") }),
    });
  }

  /** Lays out a fresh repository in `folder`, with the run's branch checked out at `commit`. */
  write(folder: string, commit: string, index: string): void {
    rmSync(folder, { recursive: true, force: true });
    for (const path of ["objects/info", "refs"]) mkdirSync(join(folder, path), { recursive: true });
    for (const [path, content] of Object.entries(this.files)) writeFileSync(join(folder, path), content);
    writeFileSync(join(folder, "packed-refs"), `${[`${commit} ${this.ref}`, ...this.otherRefs].join("\n")}\n`);
    copyIndex(index, join(folder, "index"));
  }
}
