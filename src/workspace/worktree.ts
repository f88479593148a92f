import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { inheritedEnvironment } from "../system/environment.ts";
import type { Environment } from "../system/process.ts";
import type { Sandbox } from "../system/sandbox/sandbox.ts";
import { parseJson } from "../system/text.ts";
import { stampsOf } from "./built-files.ts";
import { Dependencies } from "./dependencies/dependencies.ts";
import { cargoTargetIn } from "./dependencies/environment.ts";
import type { LeftBehind } from "./dependencies/left-behind.ts";
import { pythonRedirectIn } from "./dependencies/python-imports.ts";
import type { DependencySite, ProcessBounds } from "./dependencies/site.ts";
import { listUntracked, removeUntracked } from "./dependencies/untracked.ts";
import { type GitPlace, git } from "./git.ts";
import { type Change, editsUndoing, type History, type Snapshot, SUBMODULE_MODE } from "./history.ts";
import { foldersAbove } from "./paths.ts";
import { type ProjectLink, pointLinks } from "./project-links.ts";
import { stageAll } from "./staging.ts";
import type { StandIn, StandInView } from "./stand-in.ts";

interface WorktreeSite extends Omit<DependencySite, "worktree" | "stateFolder"> {
  root: string;
  gitDir: string;
  isOnBranch: boolean;
  history: History;
  standIn: StandIn;
  links: ProjectLink[];
}

export type { ProcessBounds };

/** What an agent left in a worktree, committed. */
export interface Work extends Snapshot {
  /** The first of the paths that changed. */
  changed: string[];
  /** Changed paths that no commit of a run may hold: submodules, dependencies and copied files. */
  dropped: string[];
}

const occupantSchema = z.object({
  key: z.string(),
  at: z.object({ commit: z.hex(), tree: z.hex() }),
  message: z.string(),
});

/** The call whose work a worktree holds, with what it takes to commit that. */
type Occupant = z.infer<typeof occupantSchema>;

export const MAX_PATHS = 200;

/** What pawl keeps beside a worktree, each with a dot before its name. */
const NEIGHBOURS = ["dependencies", "stand-in.git", "occupant.json", "reporters"] as const;

/** What a worktree's folder is called. Some tools take a project's name from it. */
export function worktreeName(projectRoot: string): string {
  const name = basename(projectRoot);
  return name === "" || NEIGHBOURS.some((neighbour) => `.${neighbour}` === name.toLowerCase()) ? "project" : name;
}

/** One folder in which agents or checks run. */
export class Worktree {
  readonly root: string;
  private readonly place: GitPlace;
  private readonly dependencies: Dependencies;
  /** The commit that the tracked files are known to match. Unknown while a process has the folder. */
  private matches: string | undefined;
  private setUpFor: string | undefined;

  constructor(private readonly site: WorktreeSite) {
    this.root = site.root;
    this.place = { ...site.source, cwd: site.root, env: { GIT_DIR: site.gitDir, GIT_WORK_TREE: site.root } };
    const stateFolder = this.beside("dependencies");
    mkdirSync(cargoTargetIn(stateFolder), { recursive: true });
    this.dependencies = new Dependencies({ ...site, worktree: this.place, stateFolder });
  }

  get environment(): Environment {
    return this.dependencies.environment(inheritedEnvironment());
  }

  /** For what a check is given to report its tests. Its path stays the same, as a build's cache may hold it. */
  get reporters(): string {
    return this.beside("reporters");
  }

  /** The entry of PYTHONPATH that keeps Python out of the person's folder. */
  get pythonRedirect(): string {
    return pythonRedirectIn(this.beside("dependencies"));
  }

  /** The sandbox for a process that works here. */
  confined(sandbox: Sandbox | null): Sandbox | null {
    const writable = [this.root, this.beside("stand-in.git"), cargoTargetIn(this.beside("dependencies"))];
    return sandbox?.with({ writable }) ?? null;
  }

  /** Whether something has removed the folder from under us. What lies beside it tells even if it was made again. */
  get isGone(): boolean {
    return ![this.root, this.site.gitDir, this.beside("dependencies")].every(existsSync);
  }

  /** On the disk, for whoever finds the folder after pawl was killed. It holds until the files are next readied. */
  get occupant(): Occupant | undefined {
    const file = this.beside("occupant.json");
    return existsSync(file) ? occupantSchema.safeParse(parseJson(readFileSync(file, "utf8"))).data : undefined;
  }

  set occupant(call: Occupant | undefined) {
    const file = this.beside("occupant.json");
    if (call) writeFileSync(file, JSON.stringify(call));
    else rmSync(file, { force: true });
  }

  isAt(commit: string): boolean {
    return this.matches === commit;
  }

  /** Readies the folder for a process, at `commit`. Ignored files stay only when it goes on from its own last commit. */
  async checkOut(commit: string): Promise<void> {
    this.occupant = undefined;
    if (this.matches !== commit) await this.reset(commit);
    this.matches = undefined;
    this.layOutGit(commit);
    pointLinks(this.site.links, this.root, "worktree");
  }

  /** Gives the folder a fresh stand-in repository, with its HEAD at `commit`, and returns where that lies. */
  layOutGit(commit: string, view?: StandInView): string {
    const folder = this.beside("stand-in.git");
    this.site.standIn.write(folder, commit, join(this.site.gitDir, "index"), view);
    this.pointAt(folder);
    return folder;
  }

  /** With its dependencies. Resolves to why the dependencies could not be installed, if they could not. */
  async setUp(commit: string, { timeoutMs, signal, sandbox }: ProcessBounds): Promise<string | undefined> {
    await this.checkOut(commit);
    const changes = this.setUpFor ? await this.site.history.changes(this.setUpFor, commit) : undefined;
    this.setUpFor = undefined;
    const changed = changes?.map(({ path }) => path);
    const problem = await this.dependencies.sync(changed, { timeoutMs, signal, sandbox: this.confined(sandbox) });
    signal.throwIfAborted();
    // After an install, git has put back the tracked files.
    pointLinks(this.site.links, this.root, "worktree");
    if (problem === undefined) this.setUpFor = commit;
    return problem;
  }

  /** The person's ignored files that it lacks, once it is set up. */
  leftBehind(): Promise<LeftBehind[]> {
    return this.dependencies.leftBehind();
  }

  /** Runs `use` at `commit`, with some of the person's ignored files, which are gone afterwards. */
  async trying<Result>(
    commit: string,
    files: readonly string[],
    bounds: ProcessBounds,
    use: () => Promise<Result>,
  ): Promise<Result> {
    await this.setUp(commit, bounds);
    try {
      await this.dependencies.copyUntilReset(files, bounds.signal);
      return await use();
    } finally {
      await this.reset(commit);
    }
  }

  /**
   * Resolves to what puts the files back as they are now, be they built or not. The caches of tools stay. It has no copy
   * of an ignored file, so it resolves to false if one of those was changed.
   */
  async mark(): Promise<() => Promise<boolean>> {
    const { root, place } = this;
    const { kept } = this.dependencies;
    const tree = await stageAll(place);
    const built = await listUntracked(place, kept);
    const marked = stampsOf(root, built, kept);
    return async () => {
      await git(place, ["read-tree", "--reset", "-u", tree]);
      await removeUntracked(place, [...kept, ...built], { sparesCaches: true });
      const now = stampsOf(root, built, kept);
      if ([...marked].some(([path, stamp]) => now.get(path) !== stamp)) return false;
      for (const path of now.keys()) if (!marked.has(path)) rmSync(join(root, path), { recursive: true, force: true });
      return true;
    };
  }

  /** Leaves exactly the commit's files and the dependencies. */
  private async reset(commit: string): Promise<void> {
    this.matches = undefined;
    // No other git works on this index, so a lock is that of one which was cut off.
    rmSync(join(this.site.gitDir, "index.lock"), { force: true });
    // `checkout` looks at a large tree twice as fast, but would take the worktree off its branch.
    const restore = this.site.isOnBranch
      ? ["read-tree", "--reset", "-u"]
      : ["checkout", "--quiet", "--force", "--detach"];
    await git(this.place, [...restore, commit]);
    await removeUntracked(this.place, this.dependencies.kept);
    this.matches = commit;
  }

  /** Commits the files as they are, on top of `parent`, whatever was done with git in the folder. */
  async commit(parent: Snapshot, message: string): Promise<Work> {
    const { history } = this.site;
    pointLinks(this.site.links, this.root, "project");
    const tree = await stageAll(this.place);
    const all = tree === parent.tree ? parent : await history.commit(tree, parent.commit, message);
    const changes = await history.changes(parent.commit, all.commit);
    const installed = new Set(this.dependencies.kept);
    const foreign = changes.filter((change) => isForeign(change, installed));
    const paths = (some: Change[]): string[] => some.slice(0, MAX_PATHS).map(({ path }) => path);
    const summary = {
      changed: paths(changes.filter((change) => !isForeign(change, installed))),
      dropped: paths(foreign),
    };
    if (foreign.length === 0) {
      this.matches = all.commit;
      return { ...all, ...summary };
    }
    const rest = await history.amend(all, parent, editsUndoing(foreign));
    // Out of the index first, or the next reset would delete the dependencies among them.
    await git(this.place, ["read-tree", "--reset", rest.commit]);
    return { ...rest, ...summary };
  }

  /** Leaves its copies of the dependencies to later worktrees. */
  release(): void {
    this.matches = this.setUpFor = undefined;
    if (!this.isGone) this.dependencies.release();
  }

  /** Makes it an ordinary worktree of the person's repository again, at `commit` and with nothing installed. */
  async handBack(commit: string): Promise<void> {
    this.occupant = undefined;
    this.release();
    await this.reset(commit);
    this.pointAt(this.site.gitDir);
  }

  private pointAt(gitDir: string): void {
    const link = join(this.root, ".git");
    rmSync(link, { recursive: true, force: true });
    writeFileSync(link, `gitdir: ${gitDir}\n`);
  }

  private beside(name: (typeof NEIGHBOURS)[number]): string {
    return join(dirname(this.root), `.${name}`);
  }
}

/** Whether a change is to a submodule, or adds something that pawl has installed or copied. */
function isForeign({ path, before, after }: Change, installed: ReadonlySet<string>): boolean {
  if (before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE) return true;
  const isInstalled = (part: string): boolean => installed.has(part) || basename(part) === "node_modules";
  return !before && [path, ...foldersAbove(path)].some(isInstalled);
}
