import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import { z } from "zod";
import type { Config } from "../config/schema.ts";
import { writeAtomically } from "../system/atomic.ts";
import { listFolder } from "../system/files.ts";
import type { Secrets } from "../system/redact.ts";
import { parseJson } from "../system/text.ts";
import { type Chain, personsBase } from "./chain.ts";
import { textOf } from "./dependencies/files.ts";
import { type GitPlace, git } from "./git.ts";
import type { History, Snapshot } from "./history.ts";
import { findPlaces, ignoreFileIn, type Places } from "./places.ts";
import { Pool } from "./pool.ts";
import { type Project, pathInProject } from "./project.ts";
import { findProjectLinks, type ProjectLink } from "./project-links.ts";
import { register, registrationsIn, unregisterAll } from "./registration.ts";
import { stageAll } from "./staging.ts";
import { StandIn } from "./stand-in.ts";
import { Worktree, worktreeName } from "./worktree.ts";

const TAKEN_ALONG_FILE = "taken-along.json";

/** What a run records of where it began. */
export interface Origin {
  branch: string;
  /** The person's files as they were, uncommitted ones included, or else the result of the chain's last run. */
  base: Snapshot;
  chain?: Chain;
  /** Their HEAD at the time, if they had one. */
  head: string | null;
  /** Where the command was typed, from the project's root. */
  subfolder: string;
  /** For a folder that is no repository: the one that pawl keeps for it. */
  ownRepository: string | null;
  /** Their untracked files that hold secrets, such as `.env`, which `base` lacks. Version 0.1.0 left none out. */
  leftOut?: string[];
}

/** These never share a worktree, so nothing that an agent leaves reaches a check or a read role. */
type WorktreeUse = "agent" | "checks" | "reader" | "scratch" | "bench-a" | "bench-b";

/** What a run starts from in place of the person's files, such as an earlier run's result. */
export type Inheritance = Pick<Origin, "base" | "chain" | "head" | "ownRepository">;

/** A run's place in git: its branch, its refs and its worktrees. */
export class Workspace {
  readonly history: History;
  readonly source: GitPlace;
  private readonly folder: string;
  private readonly pools: Record<WorktreeUse, Pool> = {
    agent: new Pool((slot) => this.openWorktree("agent", slot)),
    checks: new Pool((slot) => this.openWorktree("checks", slot)),
    reader: new Pool((slot) => this.openWorktree("reader", slot)),
    scratch: new Pool((slot) => this.openWorktree("scratch", slot)),
    // The length of a path can move a timing, so these two have one length.
    "bench-a": new Pool((slot) => this.openWorktree("bench-a", slot)),
    "bench-b": new Pool((slot) => this.openWorktree("bench-b", slot)),
  };
  /** Git trips over a worktree that another git is still adding. */
  private readonly oneAtATime = pLimit(1);
  private links: Promise<ProjectLink[]> | undefined;
  private standIn: Promise<StandIn> | undefined;
  private takenAlong: string[];

  private constructor(
    readonly project: Project,
    readonly origin: Origin,
    private readonly run: string,
    private readonly config: Config,
    places: Places,
  ) {
    ({ history: this.history, source: this.source, folder: this.folder } = places);
    this.takenAlong = z
      .array(z.string())
      .catch([])
      .parse(parseJson(textOf(join(this.folder, TAKEN_ALONG_FILE))));
  }

  /** For the process that holds the run's lock. */
  static async open(
    project: Project,
    origin: Origin,
    run: string,
    config: Config,
    secrets?: Secrets,
  ): Promise<Workspace> {
    const places = await findPlaces(project, run, origin.ownRepository, secrets);
    rmSync(join(places.history.gitDir, "refs", "heads", `${origin.branch}.lock`), { force: true });
    return new Workspace(project, origin, run, config, places);
  }

  /** Runs `use` with a worktree to itself, for work on `commit`. */
  borrow<Result>(purpose: WorktreeUse, commit: string, use: (worktree: Worktree) => Promise<Result>): Promise<Result> {
    return this.pools[purpose].borrow(commit, use);
  }

  /** From now on, every worktree that is set up gets these ignored files too. So does that of a later `pawl apply`. */
  takeAlong(files: readonly string[]): void {
    this.takenAlong = [...new Set([...this.takenAlong, ...files])];
    writeAtomically(join(this.folder, TAKEN_ALONG_FILE), JSON.stringify(this.takenAlong));
  }

  /** The full name of a ref that keeps something of this run's besides its branch. */
  ref(name: string): string {
    return `refs/pawl/${this.run}/${name}`;
  }

  setBranch(commit: string): Promise<void> {
    return this.history.setRef(this.branchRef, commit);
  }

  /** At the end of a run: the agent's first worktree is left for the person to look at, and the others go. */
  async close(checkpoint: string): Promise<void> {
    // A resume may have replayed the step that last moved the branch.
    await this.setBranch(checkpoint);
    await this.removeSpareWorktrees();
    const worktree = this.pools.agent.first;
    if (worktree && !worktree.isGone) await worktree.handBack(checkpoint);
  }

  /** All but the agent's first. */
  async removeSpareWorktrees(): Promise<void> {
    for (const worktree of this.openWorktrees) if (worktree !== this.pools.agent.first) worktree.release();
    const spare = listFolder(this.folder).filter((name) => /^(checks|reader|scratch|bench-|agent-)/.test(name));
    await Promise.all(spare.map((name) => unregisterAll(this.history, join(this.folder, name))));
  }

  /** Those of write roles that an earlier driver has left, as they are. */
  agentsWorktrees(): Promise<Worktree[]> {
    const slots = listFolder(this.folder).flatMap((name) => {
      const [isAgents, number = 1] = /^agent(?:-(\d+))?$/.exec(name) ?? [];
      return isAgents ? Number(number) - 1 : [];
    });
    return Promise.all(slots.map((slot) => this.openWorktree("agent", slot)));
  }

  /** Keeps under a ref whatever the branch or the agent's worktree holds besides `checkpoint`, and returns the ref. */
  async saveLeftovers(checkpoint: string): Promise<string | undefined> {
    const { history } = this;
    const tip = (await history.resolve(this.branchRef)) ?? checkpoint;
    const tree = await this.filesInAgentsWorktree();
    const isDirty = tree !== undefined && tree !== (await history.resolve(`${tip}^{tree}`));
    const commit = isDirty ? (await history.commit(tree, tip, "pawl: files found in the worktree")).commit : tip;
    if (commit === checkpoint) return undefined;
    const ref = this.ref(`leftovers/${commit.slice(0, 12)}`);
    await history.setRef(ref, commit);
    return ref;
  }

  /** The run's other refs that hold work which `checkpoint` does not: rolled back, unfinished or done by hand. */
  async refsBeyond(checkpoint: string): Promise<string[]> {
    // Git drops the commit some time after the branch has gone.
    const isThere = await this.history.resolve(`${checkpoint}^{commit}`);
    return this.history.refs([...(isThere ? [`--no-merged=${checkpoint}`] : []), `refs/pawl/${this.run}`]);
  }

  /** By the person, that is. Moving or deleting it would pull it from under them. */
  async isBranchCheckedOut(name = this.origin.branch): Promise<boolean> {
    const worktrees = (await git(this.history.place, ["worktree", "list", "--porcelain"])).split("\n\n");
    return worktrees
      .filter((worktree) => !worktree.includes(`/worktrees/${this.run}/`))
      .some((worktree) => worktree.split("\n").includes(`branch refs/heads/${name}`));
  }

  removeWorktrees(): Promise<void> {
    for (const worktree of this.openWorktrees) worktree.release();
    return unregisterAll(this.history, this.folder);
  }

  /** Resolves to how many have gone. */
  removeRefs(spared: readonly string[] = []): Promise<number> {
    return this.history.deleteRefs([this.branchRef, `refs/pawl/${this.run}`], spared);
  }

  private get openWorktrees(): Worktree[] {
    return Object.values(this.pools).flatMap(({ all }) => all);
  }

  private get branchRef(): string {
    return `refs/heads/${this.origin.branch}`;
  }

  private async filesInAgentsWorktree(): Promise<string | undefined> {
    const [found] = registrationsIn(this.history, join(this.folder, "agent"));
    if (!found || !existsSync(found.root) || !existsSync(join(found.gitDir, "index"))) return undefined;
    rmSync(join(found.gitDir, "index.lock"), { force: true });
    return stageAll({ ...this.source, cwd: found.root, env: { GIT_DIR: found.gitDir, GIT_WORK_TREE: found.root } });
  }

  private async openWorktree(purpose: WorktreeUse, slot: number): Promise<Worktree> {
    const { history, source, project, origin, config } = this;
    const { path: ignoreFile } = await ignoreFileIn(this.folder, source);
    const name = slot === 0 ? purpose : `${purpose}-${slot + 1}`;
    const root = join(this.folder, name, worktreeName(project.root));
    const isOnBranch = purpose === "agent" && slot === 0;
    const gitDir = await this.oneAtATime(register, history, root, isOnBranch ? origin.branch : origin.base.commit);
    this.standIn ??= StandIn.of(history, origin.branch, ignoreFile);
    this.links ??= findProjectLinks(history, origin.base.commit, project.root);
    const [standIn, links] = await Promise.all([this.standIn, this.links]);
    return new Worktree({
      root,
      gitDir,
      isOnBranch,
      history,
      source,
      standIn,
      links,
      base: personsBase(origin).commit,
      copy: config.copy,
      isForAgent: purpose === "agent",
      isScratch: purpose === "scratch",
      takenAlong: () => this.takenAlong,
      setup: config.setup,
      configFolder: pathInProject(project, project.home),
    });
  }
}
