import { PawlError } from "../system/errors.ts";
import { tryGit } from "./git.ts";
import { isSelected, isUnder, type Selection } from "./material.ts";
import type { Workspace } from "./workspace.ts";

/** What the person asked to have looked at. Paths are from the project's root. */
export interface Request {
  paths: string[];
  /** A ref to compare with. */
  diff: string | null;
}

export interface Scope {
  /** Completes "Reviewing …". */
  title: string;
  selection: Selection;
}

type Repository = Pick<Workspace, "history" | "origin" | "source">;

const USUAL_BASES = ["origin/HEAD", "main", "master", "origin/main", "origin/master", "develop", "trunk"];
const WAYS_TO_CHOOSE = "Name files or folders, as in `pawl review .`, or a ref with --diff.";

/** Paths, a diff, or by default the uncommitted changes, else the branch against its base. */
export async function findScope(workspace: Repository, { paths, diff }: Request): Promise<Scope> {
  const { history, origin } = workspace;
  const { base, head } = origin;
  // Whatever a fix touches elsewhere is looked at too.
  const fixes = { from: base.commit, paths: [""] };
  const whole = (wanted: string[]): Scope => ({
    title: wanted.map((path) => path || "every file").join(", "),
    selection: { whole: wanted, diffs: [fixes] },
  });
  const since = async (from: string | undefined, title: string): Promise<Scope | undefined> => {
    const wanted = paths.length > 0 ? paths : [""];
    if (!from || !(await history.changes(from, base.commit)).some(({ path }) => isSelected(wanted, path))) return;
    return { title, selection: { whole: [], diffs: [{ from, paths: wanted }, fixes] } };
  };

  if (diff !== null) {
    const ref = diff.replace(/\.{2,3}(HEAD)?$/, "");
    const [start, end] = ref.split(/\.{2,3}/);
    if (end) {
      const message = `--diff takes one ref, and compares your files with it. "${diff}" is a range.`;
      throw new PawlError("usage", message, `Check out ${end}, and give --diff ${start || "HEAD"}.`);
    }
    const from = await forkPoint(workspace, ref);
    const hint = "In a shallow clone, fetch the whole history first.";
    if (!from)
      throw new PawlError("usage", `--diff: there is no commit "${diff}" that shares a history with yours.`, hint);
    const scope = await since(from, `the changes since ${diff}`);
    if (scope) return scope;
    throw new PawlError("usage", `There is nothing to review: no changes since ${diff}.`);
  }
  if (paths.length > 0) {
    const files = [...(await history.files(base.commit)).keys()];
    const absent = paths.find((path) => !files.some((file) => isUnder([path], file)));
    if (absent === undefined) return whole(paths);
    throw new PawlError("usage", `There is no file at ${absent || "."}, or git ignores it.`);
  }
  if (!head) return whole([origin.subfolder]);

  let scope = await since(head, "the uncommitted changes");
  for (const name of USUAL_BASES) scope ??= await since(await forkPoint(workspace, name), `the branch against ${name}`);
  if (scope) return scope;
  throw new PawlError(
    "usage",
    "There is nothing to review: no uncommitted changes, and no commits that the main branch lacks.",
    WAYS_TO_CHOOSE,
  );
}

/** Where the person's work left the ref, so that what the ref has gained since is not taken for theirs. */
async function forkPoint({ source, origin }: Repository, ref: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(source, ["merge-base", "--end-of-options", ref, origin.base.commit]);
  return code === 0 ? stdout.toString().trim() : undefined;
}
