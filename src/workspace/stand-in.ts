import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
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
    private readonly branch: string,
    private readonly files: Record<string, string>,
  ) {}

  static async of(history: History, branch: string, ignoreFile: string): Promise<StandIn> {
    const theirs = (name: string): string | undefined =>
      existsSync(join(history.gitDir, name)) ? readFileSync(join(history.gitDir, name), "utf8") : undefined;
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
    const shallow = theirs("shallow");
    return new StandIn(branch, {
      HEAD: `ref: refs/heads/${branch}\n`,
      config: [
        `[core]\nrepositoryformatversion = 1\nbare = false\n[extensions]\nobjectformat = ${format}`,
        "[user]\nname = pawl\nemail = pawl@localhost\n[commit]\ngpgsign = false\n[gc]\nauto = 0\n",
      ].join("\n"),
      "packed-refs": refs && `${refs}\n`,
      "objects/info/alternates": `${join(history.gitDir, "objects")}\n`,
      "info/exclude": `${readFileSync(ignoreFile, "utf8")}${theirs("info/exclude") ?? ""}`,
      ...(shallow && { shallow }),
    });
  }

  /** Lays out a fresh repository in `folder`, with the run's branch checked out at `commit`. */
  write(folder: string, commit: string, index: string): void {
    rmSync(folder, { recursive: true, force: true });
    for (const [path, content] of Object.entries({ ...this.files, [`refs/heads/${this.branch}`]: `${commit}\n` })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    copyIndex(index, join(folder, "index"));
  }
}
