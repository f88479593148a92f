import { PawlError } from "../../system/errors.ts";
import { isWithin } from "../../system/files.ts";
import { listSome } from "../../system/text.ts";
import { gitList } from "../../workspace/git.ts";
import type { Project } from "../../workspace/project.ts";
import { isEnvFile } from "../../workspace/secret-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Refuses to publish what the person has not committed, unless they have said so, and a `.env` even then. */
export async function requireConsent(
  project: Project,
  workspace: Workspace | null,
  ownPaths: readonly string[],
  { shareUncommitted }: { shareUncommitted: boolean },
): Promise<void> {
  const inBase = workspace ? await uncommittedInBase(workspace) : [];
  const uncommitted = [...inBase, ...(await Promise.all(ownPaths.map((path) => uncommittedAt(project, path)))).flat()];
  // A folder is packed without these, but a commit goes whole.
  const secrets = inBase.filter(isEnvFile);
  if (secrets.length > 0) {
    throw new PawlError(
      "usage",
      `${listSome(secrets)} would be sent to the remote.`,
      "Unstage it, and add it to .gitignore.",
    );
  }
  if (uncommitted.length === 0 || shareUncommitted) return;
  throw new PawlError(
    "usage",
    `Workers would be sent what you have not committed: ${listSome(uncommitted)}.`,
    "Commit it, or allow this with `shareUncommitted: true` under `executor` in pawl.yaml.",
  );
}

async function uncommittedInBase({ history, origin: { head, base } }: Workspace): Promise<string[]> {
  if (!head) return [...(await history.files(base.commit)).keys()];
  return (await history.changes(head, base.commit)).map(({ path }) => path);
}

async function uncommittedAt({ root, gitDir }: Project, path: string): Promise<string[]> {
  if (!gitDir || !isWithin(root, path)) return [path];
  const args = ["status", "--porcelain", "-z", "--no-renames", "--ignored", "--", `:(literal)${path}`];
  return (await gitList({ cwd: root }, args)).map((entry) => entry.slice(3));
}
