import { messageOf, PawlError } from "../system/errors.ts";
import type { Secrets } from "../system/redact.ts";
import { findHookFiles, type HookFiles, type HookName, linesOfHooks } from "./hook-files.ts";
import { type HookScene, HookSite } from "./hook-site.ts";
import type { PlannedCommit } from "./rebase.ts";
import type { Workspace } from "./workspace.ts";
import type { ProcessBounds } from "./worktree.ts";

interface HookSetting {
  workspace: Workspace;
  /** That the commits go on. None on a detached HEAD. */
  branch: string | undefined;
  /** Asked for only if there is a hook to run, since it fails where no sandbox works. */
  bounds(): ProcessBounds;
  /** The files of the project that these commands ran before the run, other than the product itself. */
  programsRunBy(commands: string[]): Promise<string[]>;
  secrets: Secrets;
  /** As `git commit --no-verify` and `git push --no-verify`. */
  skipsVerifying: boolean;
}

const SKIP = "--no-verify skips the hook.";

/**
 * The person's git hooks, as they stood before the run. A hook may run the agent's code, so git never starts one:
 * they are run here, in a worktree and in the sandbox, at the points where git would run them.
 */
export class Hooks {
  private constructor(
    private readonly setting: HookSetting,
    private readonly files: HookFiles,
  ) {}

  static async find(setting: HookSetting, checkpoint: string): Promise<Hooks> {
    const files = await findHookFiles(setting.workspace, checkpoint);
    const skipped = setting.skipsVerifying ? (["pre-commit", "commit-msg", "pre-push"] as const) : [];
    for (const name of skipped) files.hooks.delete(name);
    if (files.hooks.size > 0)
      files.roots.push(...(await setting.programsRunBy(await linesOfHooks(setting.workspace, files))));
    return new Hooks(setting, files);
  }

  /** The commits with the files and messages that the hooks leave. One that they leave empty is dropped. */
  async beforeCommits(head: string, commits: PlannedCommit[]): Promise<PlannedCommit[]> {
    if (!this.hasAny("pre-commit", "prepare-commit-msg", "commit-msg")) return commits;
    const { history } = this.setting.workspace;
    const passed: PlannedCommit[] = [];
    let parent = { commit: head, tree: await history.resolve(`${head}^{tree}`) };
    for (const [index, { tree, message }] of commits.entries()) {
      const which = commits.length > 1 ? `That was commit ${index + 1} of ${commits.length}; --squash makes one. ` : "";
      const nothing = `Nothing was committed. ${which}`;
      const commit = await this.at({ head: parent.commit, tree, message }, async (site) => {
        this.obey(await site.run("pre-commit"), `${nothing}\`pawl apply\` alone brings the files to mend, and ${SKIP}`);
        const staged = await site.stagedOver(tree);
        this.obey(await site.run("prepare-commit-msg", [site.messageFile, "message"]), nothing.trim());
        this.obey(await site.run("commit-msg", [site.messageFile]), `${nothing}-m gives another message, and ${SKIP}`);
        return { tree: staged, message: await site.message() };
      });
      if (commit.tree === parent.tree) continue;
      passed.push(commit);
      parent = await history.commit(commit.tree, parent.commit, "pawl: a commit that the hooks have passed");
    }
    return passed;
  }

  /** `from` is none for a new branch. */
  async beforeMovingBranch(head: string, from: string | undefined, to: string): Promise<void> {
    if (!this.hasAny("reference-transaction")) return;
    const { branch } = this.setting;
    const update = `${from ?? "0".repeat(to.length)} ${to} ${branch ? `refs/heads/${branch}` : "HEAD"}\n`;
    const failure = await this.at({ head, tree: to }, (site) =>
      site.run("reference-transaction", ["prepared"], update),
    );
    this.obey(failure, "Nothing was committed.");
  }

  /** As in git, it cannot fail the commit. Resolves to what went wrong, if anything. */
  async afterCommits(tip: string): Promise<string | undefined> {
    if (!this.hasAny("post-commit")) return undefined;
    const failure = await this.at({ head: tip, tree: tip }, (site) => site.run("post-commit")).catch(messageOf);
    return failure && this.setting.secrets.mask(failure);
  }

  async beforePush(tip: string, remote: { name: string; url: string }): Promise<void> {
    if (!this.hasAny("pre-push")) return;
    const { branch } = this.setting;
    const update = `refs/heads/${branch} ${tip} refs/heads/${branch} ${"0".repeat(tip.length)}\n`;
    const failure = await this.at({ head: tip, tree: tip }, (site) =>
      site.run("pre-push", [remote.name, remote.url], update),
    );
    this.obey(failure, `The branch ${branch} is made, and nothing was pushed. ${SKIP}`);
  }

  private hasAny(...names: HookName[]): boolean {
    return names.some((name) => this.files.hooks.has(name));
  }

  private async at<Result>(
    scene: Omit<HookScene, "branch">,
    use: (site: HookSite) => Promise<Result>,
  ): Promise<Result> {
    const { workspace, branch, bounds } = this.setting;
    const tree = (await workspace.history.resolve(`${scene.tree}^{tree}`)) ?? scene.tree;
    return HookSite.use(workspace, this.files, { ...scene, tree, branch }, bounds(), use);
  }

  private obey(failure: string | undefined, hint: string): void {
    if (failure !== undefined) throw new PawlError("surroundings", this.setting.secrets.mask(failure), hint);
  }
}
