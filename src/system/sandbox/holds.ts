import { closeSync, constants, openSync, readdirSync, statSync } from "node:fs";
import { SECOND } from "../duration.ts";
import { unlessUnreadable } from "../files.ts";

/** Linux's flag to open a file only in order to name it. Node has no name for it. */
const O_PATH = 0o10000000;
/** A second change within one tick of a file system's clock leaves the same time stamp. The coarsest tick is FAT's. */
const SETTLED_MS = 2 * SECOND;
/** What is held open cannot be unmounted, so a pawl that has nothing to start lets go. */
const IDLE_MS = 5 * SECOND;

/** Files that are open for as long as anyone needs their names. */
class OpenFiles {
  /** For each path, a name under /proc that leads to that very file. */
  readonly handles = new Map<string, string>();
  private readonly descriptors: number[] = [];
  private users = 1;

  constructor(paths: readonly string[]) {
    for (const path of paths) {
      const descriptor = unlessUnreadable(() => openSync(path, O_PATH | constants.O_NOFOLLOW));
      if (descriptor === undefined) continue;
      this.descriptors.push(descriptor);
      this.handles.set(path, `/proc/${process.pid}/fd/${descriptor}`);
    }
  }

  share(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users === 0) for (const descriptor of this.descriptors) closeSync(descriptor);
  }
}

/** By folder. To open a home folder's entries anew for each process was a quarter of the sandbox's cost. */
const listings = new Map<string, { stamp: string; entries: OpenFiles }>();
let holders = 0;
let idle: NodeJS.Timeout | undefined;

/**
 * The paths that one process is granted, held open. The launcher gives up on a path that has gone, as a neighbour's
 * temporary file may, and would follow a link that took its place. Neither can happen to an open file.
 */
export class Holds {
  private readonly held: OpenFiles[] = [];

  constructor() {
    holders++;
    clearTimeout(idle);
  }

  /** The handles of those that exist. */
  of(paths: readonly string[]): string[] {
    return [...this.keep(new OpenFiles(paths)).values()];
  }

  /** Handles by path, without links: what a link leads to is allowed, or not, where it lies. */
  entriesOf(folder: string): ReadonlyMap<string, string> {
    const stamp = stampOf(folder);
    const known = listings.get(folder);
    if (known && known.stamp === stamp) return this.keep(known.entries.share());

    forget(folder);
    const prefix = folder === "/" ? folder : `${folder}/`;
    const found = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const entries = new OpenFiles(found.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => prefix + name));
    if (stamp) listings.set(folder, { stamp, entries: entries.share() });
    return this.keep(entries);
  }

  release(): void {
    for (const files of this.held) files.release();
    if (--holders === 0) idle = setTimeout(() => [...listings.keys()].forEach(forget), IDLE_MS).unref();
  }

  private keep(files: OpenFiles): ReadonlyMap<string, string> {
    this.held.push(files);
    return files.handles;
  }
}

/** Changes whenever an entry comes, goes or is renamed. None while the folder is too new for that to be sure. */
function stampOf(folder: string): string | undefined {
  const stats = unlessUnreadable(() => statSync(folder));
  if (!stats || Date.now() - stats.ctimeMs < SETTLED_MS) return undefined;
  return `${stats.dev} ${stats.ino} ${stats.ctimeMs}`;
}

function forget(folder: string): void {
  listings.get(folder)?.entries.release();
  listings.delete(folder);
}
