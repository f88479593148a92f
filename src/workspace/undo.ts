import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PawlError } from "../system/errors.ts";
import { MEGABYTE, removeFolder } from "../system/files.ts";
import { mergeContents } from "./merge.ts";
import { fileAt, isAlike, mirror, pathsIn, statsAt, withFolders } from "./mirror.ts";

/** A larger file that has been edited since is a conflict. */
const MAX_MERGE_BYTES = 64 * MEGABYTE;

/**
 * One change to the person's files, with copies of them from before and after it. Those are plain files and no blobs: a
 * filter need not give back the bytes that it was given, git forgets modes, and nothing here can ever be pushed.
 */
export class Undo {
  /** Holds the files as they were, under their own names. */
  readonly before: string;
  private readonly after: string;

  constructor(
    private readonly root: string,
    readonly folder: string,
  ) {
    this.before = join(folder, "before");
    this.after = join(folder, "after");
  }

  /** Runs `change`, which writes these paths, and then `conclude`. If either fails, they are put back. */
  async record(paths: string[], change: () => Promise<void>, conclude?: () => Promise<void>): Promise<void> {
    await this.orPutBack(this.before, paths, async () => {
      await change();
      this.save(this.after, paths);
      await conclude?.();
    });
  }

  /**
   * Takes the change back, and keeps what has been edited since: all of it, or nothing. If `conclude` fails, which runs
   * once the files are written, that is nothing too.
   */
  async revert(paths: string[], conclude: () => Promise<void>): Promise<{ changed: string[]; conflicts: string[] }> {
    const { root, before, after } = this;
    const ours = new Set(withFolders(paths));
    const differing = [...ours].filter((path) => !isAlike(root, before, path));
    const merged = new Map<string, Buffer>();
    const conflicts: string[] = [];
    for (const path of differing.filter((path) => !this.isFreeToRestore(path, ours))) {
      const content = existsSync(after) ? await this.withoutChange(path) : undefined;
      if (content) merged.set(path, content);
      else conflicts.push(path);
    }
    if (conflicts.length > 0) return { changed: [], conflicts };

    const changed = paths.filter((path) => !isAlike(root, before, path));
    const restored = changed.filter((path) => !merged.has(path));
    await this.orPutBack(join(this.folder, "current"), changed, async () => {
      mirror(before, root, restored);
      for (const [path, content] of merged) writeFileSync(fileAt(root, path), content);
      await conclude();
    });
    return { changed, conflicts };
  }

  /** Whether putting back what lay at a path would destroy nothing but the change. */
  private isFreeToRestore(path: string, ours: ReadonlySet<string>): boolean {
    const { root, before, after } = this;
    const [was, now] = [statsAt(before, path), statsAt(root, path)];
    // With no copy from afterwards the change was cut off, perhaps between removing a file and writing it.
    if (!now && (was?.isDirectory() || !existsSync(after))) return true;
    const holdsOthers = (folder: string): boolean =>
      statsAt(root, folder)?.isDirectory() === true &&
      pathsIn(root, folder).some((inner) => !ours.has(inner) || holdsOthers(inner));
    return isAlike(root, after, path) && !(was && holdsOthers(path));
  }

  /** A file that has been edited since, less the change. None on a conflict. */
  private async withoutChange(path: string): Promise<Buffer | undefined> {
    const { root, before, after } = this;
    const isMergeable = (folder: string): boolean => {
      const stats = statsAt(folder, path);
      return stats?.isFile() === true && stats.size <= MAX_MERGE_BYTES;
    };
    if (![root, before, after].every(isMergeable)) return undefined;
    const read = (folder: string): Buffer => readFileSync(fileAt(folder, path));
    return mergeContents({ theirs: read(root), before: read(after), after: read(before) });
  }

  private async orPutBack(copies: string, paths: string[], write: () => Promise<void>): Promise<void> {
    this.save(copies, paths);
    try {
      await write();
    } catch (error) {
      try {
        mirror(copies, this.root, paths);
      } catch (failure) {
        const message = `${messageOf(error)} Your files could not all be put back: ${messageOf(failure)}`;
        throw new PawlError("surroundings", message, `There are copies of them in ${copies}.`);
      }
      removeFolder(copies);
      throw error;
    }
  }

  /** The folder appears only once it is whole, or a file that it lacks would pass for one that did not exist. */
  private save(copies: string, paths: string[]): void {
    const partial = `${copies}.partial`;
    for (const folder of [copies, partial]) removeFolder(folder);
    mkdirSync(partial, { recursive: true, mode: 0o700 });
    mirror(this.root, partial, paths);
    renameSync(partial, copies);
  }
}
