import { join } from "node:path";
import type { Config } from "../../config/schema.ts";
import { MINUTE } from "../../system/duration.ts";
import { listFolder, stateFolder } from "../../system/files.ts";
import { isRunning } from "../../system/liveness.ts";
import { History } from "../../workspace/history.ts";
import type { Project } from "../../workspace/project.ts";
import { unregisterAll } from "../../workspace/registration.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { RemoteRequest } from "./protocol.ts";

/** Nobody tells a worker that a run has ended. */
const IDLE_MS = 30 * MINUTE;

interface CachedWorkspace {
  workspace?: Promise<Workspace>;
  steps: number;
  idle?: NodeJS.Timeout;
}

/** A worker's worktrees and refs for the runs that it serves, kept warm between their steps. */
export class WorkerCache {
  private readonly workspaces = new Map<string, CachedWorkspace>();
  private readonly history: History;

  constructor(
    private readonly project: Project,
    private readonly gitDir: string,
    private readonly config: Config,
  ) {
    this.history = new History(gitDir, stateFolder());
  }

  /** The name under which this worker keeps a run's things. The run's coordinator may share its repository. */
  nameOf(run: string): string {
    return `${run}-worker${process.pid}`;
  }

  async serve<Result>(
    { request, origin }: RemoteRequest,
    use: (workspace: Workspace | null) => Promise<Result>,
  ): Promise<Result> {
    const name = this.nameOf(request.run);
    const cached = this.workspaces.get(name) ?? { steps: 0 };
    this.workspaces.set(name, cached);
    clearTimeout(cached.idle);
    cached.steps++;
    try {
      if (origin) cached.workspace ??= this.open(name, origin);
      return await use((await cached.workspace) ?? null);
    } finally {
      if (--cached.steps === 0) cached.idle = setTimeout(() => this.clear(name).catch(() => {}), IDLE_MS).unref();
    }
  }

  /** Removes its own things, and those of workers that were killed. */
  async tidy(): Promise<void> {
    const isOrphan = (name: string): boolean => {
      const pid = Number(/-worker(\d+)$/.exec(name)?.[1]);
      return pid > 0 && !isRunning(pid);
    };
    const orphans = listFolder(join(stateFolder(), "worktrees")).filter(isOrphan);
    for (const name of [...this.workspaces.keys(), ...orphans]) await this.clear(name);
  }

  private async open(name: string, origin: NonNullable<RemoteRequest["origin"]>): Promise<Workspace> {
    const { project, gitDir, config } = this;
    const own = { ...origin, branch: `pawl/${name}`, head: null, ownRepository: project.gitDir ? null : gitDir };
    const workspace = await Workspace.open(project, own, name, config);
    await workspace.setBranch(origin.base.commit);
    return workspace;
  }

  private async clear(name: string): Promise<void> {
    this.workspaces.delete(name);
    await unregisterAll(this.history, join(stateFolder(), "worktrees", name));
    await this.history.deleteRefs([`refs/heads/pawl/${name}`, `refs/pawl/${name}`]);
  }
}
