import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import type { Identity } from "../../../agents/log-events.ts";
import { asFields } from "../../../system/fields.ts";
import { isWithin, listFolder, stateFolder } from "../../../system/files.ts";
import { sha256 } from "../../../system/hash.ts";
import { lineBatches } from "../../../system/lines.ts";
import { parseJson } from "../../../system/text.ts";
import { tryGit } from "../../../workspace/git.ts";
import { journalLoopOf } from "./readers/journal.ts";
import type { ScanRequest } from "./scan-types.ts";

export type Owner = { kind: "person" } | { kind: "run"; run: string } | { kind: "foreign" };

/** Their calls are reviews and experiments, not work. */
const UNREFLECTED_LOOPS = ["reflect", "skill", "replay"];
const FOREIGN: Owner = { kind: "foreign" };

/** Which sessions a scan is about, told by the folders that they ran in. */
export class LogScope {
  /** The journals of the pawl runs in scope, by run. */
  readonly journals: Map<string, string>;
  private readonly stateFolders = withRealPath(stateFolder());

  static async of({ projectRoot, paths }: ScanRequest): Promise<LogScope> {
    return new LogScope(projectRoot, projectRoot === null || paths ? null : await worktreesOf(projectRoot));
  }

  private constructor(
    projectRoot: string | null,
    /** The project and its other git worktrees; `null` for every project. */
    readonly roots: string[] | null,
  ) {
    const homes = [projectRoot ?? [], this.roots ?? projectsWithWorktrees()].flat();
    this.journals = new Map(homes.flatMap(journalsIn));
  }

  /** With `isOurs`, the log's place has already shown that it is wanted. */
  ownerOf({ cwd, cwdHash, run }: Pick<Identity, "cwd" | "cwdHash" | "run">, isOurs: boolean): Owner {
    if (run) return UNREFLECTED_LOOPS.includes(run.loop) ? FOREIGN : { kind: "run", run: run.id };
    const state = cwd && this.stateFolders.find((folder) => isWithin(folder, cwd));
    if (state) return this.ownerInState(relative(state, cwd).split(sep));
    const isInRoot = (root: string): boolean => (cwd ? isWithin(root, cwd) : sha256(root) === cwdHash);
    return isOurs || !this.roots || this.roots.some(isInRoot) ? { kind: "person" } : FOREIGN;
  }

  /** Only `worktrees/<run>/agent*` holds a run's work. The rest is read roles', trials' and replays'. */
  private ownerInState([area, run = "", purpose]: string[]): Owner {
    if (area !== "worktrees" || !purpose?.startsWith("agent")) return FOREIGN;
    const journal = this.journals.get(run);
    const isWanted = journal ? !UNREFLECTED_LOOPS.includes(loopIn(journal)) : !this.roots;
    return isWanted ? { kind: "run", run } : FOREIGN;
  }
}

async function worktreesOf(root: string): Promise<string[]> {
  const git = existsSync(root) ? await tryGit({ cwd: root }, ["worktree", "list", "--porcelain"]) : undefined;
  const listed = [...String(git?.stdout).matchAll(/^worktree (.+)$/gm)].map((match) => resolve(match[1] ?? ""));
  const own = withRealPath(root);
  // The project may be one folder of its repository, and one worktree may lie inside another.
  const ways = listed.flatMap((top) => own.filter((path) => isWithin(top, path)).map((path) => relative(top, path)));
  const [way] = ways.sort((a, b) => a.length - b.length);
  return way === undefined ? own : [...new Set([...own, ...listed.map((top) => join(top, way))])];
}

function withRealPath(path: string): string[] {
  return existsSync(path) ? [path, realpathSync.native(path)] : [path];
}

/** pawl keeps no list of projects, but the `.git` file of a run's worktree points back to one. */
function projectsWithWorktrees(): string[] {
  const runs = join(stateFolder(), "worktrees");
  const projects = listFolder(runs)
    .flatMap((run) => listFolder(join(runs, run, "agent")).map((name) => join(runs, run, "agent", name, ".git")))
    .filter((link) => existsSync(link) && listFolder(link).length === 0)
    .flatMap((link) => /^gitdir: (.+)[/\\]\.git[/\\]worktrees/.exec(readFileSync(link, "utf8"))?.[1] ?? []);
  return [...new Set(projects)];
}

function journalsIn(home: string): [run: string, journal: string][] {
  const runs = join(home, ".pawl", "runs");
  return listFolder(runs)
    .map((run): [string, string] => [run, join(runs, run, "journal.jsonl")])
    .filter(([, journal]) => existsSync(journal));
}

function loopIn(journal: string): string {
  for (const [first] of lineBatches(journal)) if (first) return journalLoopOf(asFields(parseJson(first)));
  return "";
}
