import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../system/errors.ts";
import { MEGABYTE, readTail } from "../system/files.ts";
import { describeExit, startProcess, succeeded } from "../system/process.ts";
import { complaintOf, runProcess } from "../system/run-process.ts";
import { inScratchFolder } from "../system/scratch.ts";
import { git, tryGit } from "./git.ts";
import { editsMaking, editsUndoing, indexInfo } from "./history.ts";
import { editsToOriginalHooks, type HookFiles, type HookName } from "./hook-files.ts";
import { setIndexFlags } from "./index-flags.ts";
import { mirror } from "./mirror.ts";
import type { Workspace } from "./workspace.ts";
import type { ProcessBounds, Worktree } from "./worktree.ts";

/** What hooks are to find: a branch at `head`, with `tree` staged and in the files. */
export interface HookScene {
  branch: string | undefined;
  head: string;
  tree: string;
  /** For `COMMIT_EDITMSG`. */
  message?: string;
}

/** Through an alias, a hook gets the shell and the PATH that git itself would give it. */
const RUN_HOOK = ["git", "-c", 'alias.run-hook=!run() { [ ! -x "$1" ] || exec "$@"; }; run', "run-hook"];
const MAX_OUTPUT_BYTES = 4000;

/** A worktree that is ready for the person's hooks. Whatever they do there, nothing of the person's changes. */
export class HookSite {
  readonly messageFile: string;

  private constructor(
    private readonly workspace: Workspace,
    private readonly files: HookFiles,
    private readonly worktree: Worktree,
    private readonly gitDir: string,
    private readonly bounds: ProcessBounds,
  ) {
    this.messageFile = join(gitDir, "COMMIT_EDITMSG");
  }

  static async use<Result>(
    workspace: Workspace,
    files: HookFiles,
    { branch, head, tree, message = "" }: HookScene,
    bounds: ProcessBounds,
    use: (site: HookSite) => Promise<Result>,
  ): Promise<Result> {
    const { history, project } = workspace;
    const originals = await editsToOriginalHooks(workspace, files, tree);
    const onDisk = originals.length > 0 ? await history.editedTree(tree, originals) : tree;
    const { commit } = await history.commit(onDisk, head, "pawl: the files that hooks are run on");

    return workspace.borrow("checks", commit, async (worktree) => {
      const problem = await worktree.setUp(commit, bounds);
      if (problem) throw new PawlError("surroundings", `A worktree could not be prepared for your hooks.\n${problem}`);
      mirror(project.root, worktree.root, files.untracked);
      const gitDir = worktree.layOutGit(head, { person: { branch } });

      // The hooks' own files are staged as they will be committed, and git is not to mind that the disk has the old.
      const place = { cwd: worktree.root, env: { GIT_DIR: gitDir, GIT_WORK_TREE: worktree.root } };
      const staged = editsMaking(await history.changes(onDisk, tree));
      if (staged.length > 0) await git(place, ["update-index", "-z", "--index-info"], indexInfo(staged, head.length));
      await setIndexFlags(place, { "skip-worktree": staged.flatMap(({ path, entry }) => (entry ? path : [])) }, true);

      const site = new HookSite(workspace, files, worktree, gitDir, bounds);
      writeFileSync(site.messageFile, `${message.trim()}\n`);
      mkdirSync(join(gitDir, "hooks"));
      // One script may serve as several hooks, and tell them apart by the name of the link.
      for (const [name, hook] of files.hooks) {
        const isLinked = hook.kind === "in-project" && !`/${hook.path}`.endsWith(`/${name}`);
        if (isLinked) symlinkSync(join(worktree.root, hook.path), site.fileOf(name));
      }
      return use(site);
    });
  }

  /** Resolves to how the hook failed, with the end of its output, if it did. */
  async run(name: HookName, args: string[] = [], input = ""): Promise<string | undefined> {
    if (!this.files.hooks.has(name)) return undefined;
    return inScratchFolder(async (scratch) => {
      const [stdin, log] = [join(scratch, "input"), join(scratch, "output")];
      writeFileSync(stdin, input);
      const command = [...RUN_HOOK, this.fileOf(name), ...args];
      const exit = await startProcess({ ...this.launch(command), stdin, stdout: log, stderr: log }).exit;
      this.bounds.signal.throwIfAborted();
      if (succeeded(exit)) return undefined;
      return `Your ${name} hook failed (${describeExit(exit)}).\n${readTail(log, MAX_OUTPUT_BYTES)}`.trim();
    });
  }

  /** The message as the hooks have left it. */
  async message(): Promise<string> {
    const text = String(await this.read(["git", "-c", "alias.read=!cat", "read", this.messageFile]));
    if (text.trim() !== "" && text.length <= MEGABYTE) return text;
    throw new PawlError("surroundings", "Your hooks left no message that a commit could have.");
  }

  /** `tree` with what the hooks have staged, as a formatter does. */
  async stagedOver(tree: string): Promise<string> {
    const { history } = this.workspace;
    const patch = await this.read(["git", "diff-index", "--cached", "--patch", "--binary", "--no-ext-diff", tree]);
    if (patch.length === 0) return tree;
    const staged = await history.treeAfter(tree, async (place) => {
      const { code, stderr } = await tryGit(place, ["apply", "--cached", "--whitespace=nowarn"], patch);
      if (code !== 0)
        throw new PawlError("surroundings", `What your hooks staged cannot be committed: ${stderr.trim()}`);
    });
    // A hook that stages everything would take the run's changes to the hooks' own files back.
    const own = new Set((await editsToOriginalHooks(this.workspace, this.files, tree)).map(({ path }) => path));
    const undone = (await history.changes(tree, staged)).filter(({ path }) => own.has(path));
    return undone.length > 0 ? history.editedTree(staged, editsUndoing(undone)) : staged;
  }

  /** In the sandbox too: by now a hook may have put links and settings of any kind into the repository. */
  private async read(command: string[]): Promise<Buffer> {
    const result = await runProcess({ ...this.launch(command), kind: "job" });
    if (result.code === 0) return result.stdout;
    throw new PawlError("surroundings", `What your hooks left cannot be read: ${complaintOf(result)}`);
  }

  private fileOf(name: HookName): string {
    const hook = this.files.hooks.get(name);
    if (hook?.kind === "outside") return hook.file;
    const path = hook?.path ?? "";
    return `/${path}`.endsWith(`/${name}`) ? join(this.worktree.root, path) : join(this.gitDir, "hooks", name);
  }

  private launch(command: string[]): ProcessBounds & { command: string[]; cwd: string; env: NodeJS.ProcessEnv } {
    const { worktree, bounds } = this;
    // Large files are uploaded beside the push itself, where the objects and the person's login are.
    const env = { ...worktree.environment, GIT_EDITOR: ":", GIT_LFS_SKIP_PUSH: "1" };
    // Hooks go by the person's settings, and git does not run if it cannot read them.
    const readable = [join(this.workspace.history.gitDir, "config")];
    const sandbox = worktree.confined(bounds.sandbox)?.with({ readable }) ?? null;
    return { ...bounds, command, cwd: worktree.root, env, sandbox };
  }
}
