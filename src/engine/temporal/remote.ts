import type { Config, ExecutorConfig } from "../../config/schema.ts";
import { PawlError } from "../../system/errors.ts";
import { GitTransport } from "../../workspace/git-transport.ts";
import { repositoryOf } from "../../workspace/places.ts";
import type { Project } from "../../workspace/project.ts";
import { Lock } from "../records/lock.ts";
import type { Records } from "../records/records.ts";
import { refsOf } from "./protocol.ts";

export async function transportOf(project: Project, { remote }: ExecutorConfig): Promise<GitTransport> {
  if (remote) return new GitTransport(project.home, await repositoryOf(project), remote);
  const hint = "Name a git remote that every machine can push to, as in `remote: origin`.";
  throw new PawlError("usage", "`executor` in pawl.yaml needs a `remote`.", hint);
}

/** Removes what a run has sent to its remote. Resolves to whether there was anything. */
export async function clearRemote(records: Records, { executor }: Config): Promise<boolean> {
  if (executor?.type !== "temporal") return false;
  const lock = await Lock.take(records);
  try {
    return await (await transportOf(records.project, executor)).remove(refsOf(records.run));
  } finally {
    lock.release();
  }
}
