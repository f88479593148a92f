import { lstatSync, readlinkSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { isWithin, listFolder, MEGABYTE, readTail, realPathOf } from "../system/files.ts";
import { personsBase } from "./chain.ts";
import { gitList } from "./git.ts";
import type { TreeEdit } from "./history.ts";
import { editsUndoing } from "./history.ts";
import { isUnder } from "./paths.ts";
import { runAsPerson } from "./person.ts";
import { pathInProject } from "./project.ts";
import type { Workspace } from "./workspace.ts";

const HOOK_NAMES = [
  "pre-commit",
  "prepare-commit-msg",
  "commit-msg",
  "post-commit",
  "reference-transaction",
  "pre-push",
] as const;

export type HookName = (typeof HOOK_NAMES)[number];

/** With a manager of hooks, the hook is a stub, and this file says what it does. */
const MANAGERS_FILE =
  /^(\.pre-commit-config\.ya?ml|prek\.toml|\.?lefthook(-local)?\.\w+|\.overcommit\.yml|\.?simple-git-hooks\.\w+|\.(huskyrc|lintstagedrc|commitlintrc)(\.\w+)?|(husky|lint-staged|commitlint)\.config\.\w+)$/;

/** A hook is a file of the project, by its path from the root, or lies out of any run's reach. */
type HookPlace = { kind: "in-project"; path: string } | { kind: "outside"; file: string };

/** Where the person's hooks are. */
export interface HookFiles {
  hooks: Map<HookName, HookPlace>;
  /** The project's files and folders that hooks are made of. */
  roots: string[];
  /** Those among them that git does not track, such as the stubs that husky installs. */
  untracked: string[];
}

/** `checkpoint` tells a hook that the run has made, and `pawl apply` has brought into the person's files, from theirs. */
export async function findHookFiles(workspace: Workspace, checkpoint: string): Promise<HookFiles> {
  const { project, history, origin, source } = workspace;
  const folder = realPathOf(
    resolve(project.root, await runAsPerson(project.root, ["git", "rev-parse", "--git-path", "hooks"])),
  );
  const inProject = (file: string): string | undefined =>
    isWithin(project.root, file) && !isWithin(realPathOf(history.gitDir), file)
      ? pathInProject(project, file)
      : undefined;
  const home = inProject(folder);

  if (home === undefined) {
    const names = HOOK_NAMES.filter((name) => listFolder(folder).includes(name));
    const hooks = names.map((name): [HookName, HookPlace] => {
      const file = join(folder, name);
      // The run may have deleted what a link leads to.
      const path = inProject(realPathOf(lstatSync(file).isSymbolicLink() ? resolve(folder, readlinkSync(file)) : file));
      return [name, path === undefined ? { kind: "outside", file } : { kind: "in-project", path }];
    });
    const roots = hooks.flatMap(([, place]) => (place.kind === "in-project" ? place.path : []));
    return { hooks: new Map(hooks), roots, untracked: await untrackedIn(roots) };
  }

  const pathOf = (name: HookName): string => posix.join(home, name);
  // husky's hooks are stubs in `.husky/_`, which call those in the folder above.
  const top = home.replace(/(?<=.)\/_$/, "");
  const roots = top === "" ? HOOK_NAMES.map(pathOf) : [top];
  const [untracked, atStart] = await Promise.all([untrackedIn(roots), history.files(personsBase(origin).commit)]);
  const names = HOOK_NAMES.filter((name) => atStart.has(pathOf(name)) || untracked.includes(pathOf(name)));
  const targets = names.flatMap((name) => inProject(realPathOf(join(folder, name))) ?? []);
  const hooks = new Map(names.map((name) => [name, { kind: "in-project", path: pathOf(name) } as const]));
  return { hooks, roots: [...roots, ...targets], untracked };

  async function untrackedIn(paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const others = await gitList(source, ["--literal-pathspecs", "ls-files", "-z", "--others", "--", ...paths]);
    const [ofRun, ofStart] = await Promise.all([history.files(checkpoint), history.files(personsBase(origin).commit)]);
    return others.filter((path) => !ofRun.has(path) && !ofStart.has(path));
  }
}

/** The lines of the hooks as they were before the run, among which are the commands that they run. */
export async function linesOfHooks({ history, origin }: Workspace, { hooks, roots }: HookFiles): Promise<string[]> {
  const outside = [...hooks.values()]
    .flatMap((hook) =>
      hook.kind === "outside" && statSync(hook.file, { throwIfNoEntry: false })?.isFile() ? hook.file : [],
    )
    .map((file) => readTail(file, MEGABYTE));
  const files = roots.length > 0 ? [...(await history.files(personsBase(origin).commit))] : [];
  const inProject = await history.texts(files.flatMap(([path, entry]) => (isUnder(roots, path) ? entry : [])));
  return [...outside, ...inProject.values()].filter((text) => !text.includes("\0")).flatMap((text) => text.split("\n"));
}

/** The edits that give `tree` the hooks that the run started from. */
export async function editsToOriginalHooks(
  { history, origin }: Workspace,
  { roots }: HookFiles,
  tree: string,
): Promise<TreeEdit[]> {
  const changes = await history.changes(personsBase(origin).commit, tree);
  return editsUndoing(changes.filter(({ path }) => isUnder(roots, path) || MANAGERS_FILE.test(posix.basename(path))));
}
