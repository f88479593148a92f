import { SECOND } from "../../system/duration.ts";
import { personsHead } from "../../workspace/commits.ts";
import type { Project } from "../../workspace/project.ts";
import { describeUnpushed, unpushedCommits } from "../../workspace/pull-request.ts";
import { findRoute } from "../../workspace/remotes.ts";

/** What a pull request would send, besides a run's changes. */
export interface Push {
  remote: string;
  /** Names the person's own commits that would go along, if there are any. */
  warning?: string;
}

/** The page asks every second, and a look takes a dozen calls of git. */
const KEPT_MS = 5 * SECOND;

export class PushPreview {
  private kept?: { at: number; push: Promise<Push | undefined> };

  constructor(private readonly project: Project) {}

  /** None where there is nothing to push from or to, or git cannot tell. */
  get(): Promise<Push | undefined> {
    if (!this.kept || Date.now() - this.kept.at > KEPT_MS)
      this.kept = { at: Date.now(), push: pushOf(this.project).catch(() => undefined) };
    return this.kept.push;
  }

  forget(): void {
    this.kept = undefined;
  }
}

async function pushOf({ root, gitDir }: Project): Promise<Push | undefined> {
  if (gitDir === undefined) return undefined;
  const [route, head] = await Promise.all([findRoute(root), personsHead(root)]);
  if (!route || !head) return undefined;
  const unpushed = await unpushedCommits({ root, ...route }, head);
  return { remote: route.remote.name, warning: unpushed.length > 0 ? describeUnpushed(route, unpushed) : undefined };
}
