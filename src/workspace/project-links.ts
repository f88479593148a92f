import { existsSync, lstatSync, readlinkSync, realpathSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isWithin } from "../system/files.ts";
import { readBlobs } from "./git.ts";
import type { History } from "./history.ts";

/** A tracked link that leads into the project by its absolute path, and so out of any worktree. */
export interface ProjectLink {
  path: string;
  target: string;
  /** Where it leads, from the project's root. */
  destination: string;
}

const LINK_MODE = "120000";

export async function findProjectLinks(history: History, commit: string, projectRoot: string): Promise<ProjectLink[]> {
  const files = await history.files(commit);
  const links = [...files].filter(([, { mode }]) => mode === LINK_MODE);
  const targets = await readBlobs(
    history.place,
    links.map(([, { id }]) => id),
  );
  return links.flatMap(([path], index) => {
    const target = String(targets[index]);
    const real = isAbsolute(target) && existsSync(target) ? realpathSync.native(target) : target;
    return isAbsolute(real) && isWithin(projectRoot, real)
      ? { path, target, destination: relative(projectRoot, real) }
      : [];
  });
}

/** Points the links into the worktree for a process, or back as git has them. One that has been changed stays so. */
export function pointLinks(links: readonly ProjectLink[], root: string, to: "worktree" | "project"): void {
  for (const { path, target, destination } of links) {
    const [link, inside] = [join(root, path), join(root, destination)];
    const [was, is] = to === "worktree" ? [target, inside] : [inside, target];
    if (!existsSync(dirname(link)) || !isWithin(root, realpathSync.native(dirname(link)))) continue;
    if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || readlinkSync(link) !== was) continue;
    // What the worktree lacks, such as an ignored folder of data, can still be read where it is.
    if (to === "worktree" && !existsSync(inside) && existsSync(target)) continue;
    unlinkSync(link);
    symlinkSync(is, link);
  }
}
