import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MEGABYTE } from "../system/files.ts";
import { Secrets } from "../system/redact.ts";
import { fieldsOf, type GitPlace, git, gitList, readBlobs, resolveIn, tryGit } from "./git.ts";

/** A commit with its tree. Two snapshots with one tree hold the same files. */
export interface Snapshot {
  commit: string;
  tree: string;
}

/** A file as git holds it. */
export interface TreeEntry {
  mode: string;
  id: string;
}

/** `before` is absent for a new file, `after` for a deleted one. */
export interface Change {
  path: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

/** With both versions as text, each where there is one and it is a regular file, neither binary nor huge. */
export interface TextChange extends Change {
  original: string | undefined;
  edited: string | undefined;
}

/** Two commits to compare. */
export interface Range {
  from: string;
  to: string;
}

/** What a path is to hold; nothing removes it. */
export interface TreeEdit {
  path: string;
  entry: TreeEntry | undefined;
}

export const SUBMODULE_MODE = "160000";

/** Past this a file is not read as text. */
export const MAX_TEXT_BYTES = 4 * MEGABYTE;

const RUNS_REF = /^refs\/(heads\/)?pawl\//;

/** Reads and writes commits and refs, touching no one's files or index. */
export class History {
  readonly place: GitPlace;
  /** One round asks for the same difference several times. */
  private lastChanges: { range: string; changes: Promise<Change[]> } | undefined;

  constructor(
    readonly gitDir: string,
    private readonly scratchFolder: string,
    private readonly secrets: Secrets = Secrets.ofEnvironment(),
  ) {
    this.place = { cwd: gitDir, env: { GIT_DIR: gitDir } };
  }

  async commit(tree: string, parent: string | undefined, message: string): Promise<Snapshot> {
    const parents = parent ? ["-p", parent] : [];
    const args = ["commit-tree", "--no-gpg-sign", ...parents, "-m", this.secrets.mask(message), tree];
    return { commit: await git(this.place, args), tree };
  }

  /** `snapshot` with these edits made, as a child of `parent`; `parent` itself if they leave nothing else. */
  async amend(snapshot: Snapshot, parent: Snapshot, edits: readonly TreeEdit[]): Promise<Snapshot> {
    const [tree, message] = await Promise.all([
      this.editedTree(snapshot.commit, edits),
      git(this.place, ["log", "-1", "--no-show-signature", "--format=%B", snapshot.commit]),
    ]);
    return tree === parent.tree ? parent : this.commit(tree, parent.commit, message);
  }

  /** The tree of `commit` with these edits made. */
  editedTree(commit: string, edits: readonly TreeEdit[]): Promise<string> {
    return this.treeAfter(commit, (place) =>
      git(place, ["update-index", "-z", "--index-info"], indexInfo(edits, commit.length)),
    );
  }

  /** The tree of `commit` once `change` has worked on an index that holds it. */
  treeAfter(commit: string, change: (place: GitPlace) => Promise<unknown>): Promise<string> {
    return this.withIndex(async (env) => {
      const place = { ...this.place, env: { ...this.place.env, ...env } };
      await git(place, ["read-tree", commit]);
      await change(place);
      return git(place, ["write-tree"]);
    });
  }

  emptyTree(): Promise<string> {
    return git(this.place, ["mktree"], "");
  }

  /** Runs `use` with the variable that gives git an empty index of its own. */
  async withIndex<Result>(use: (env: { GIT_INDEX_FILE: string }) => Promise<Result>): Promise<Result> {
    mkdirSync(this.scratchFolder, { recursive: true });
    const index = join(this.scratchFolder, `index-${randomUUID()}`);
    try {
      return await use({ GIT_INDEX_FILE: index });
    } finally {
      rmSync(index, { force: true });
    }
  }

  changes(from: string, to: string): Promise<Change[]> {
    if (from === to) return Promise.resolve([]);
    const range = `${from}..${to}`;
    if (this.lastChanges?.range !== range) {
      const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to];
      this.lastChanges = { range, changes: gitList(this.place, args).then(parseChanges) };
      this.lastChanges.changes.catch(() => {
        this.lastChanges = undefined;
      });
    }
    return this.lastChanges.changes;
  }

  /** Every file of a commit, by path. */
  async files(commit: string): Promise<Map<string, TreeEntry>> {
    const files = new Map<string, TreeEntry>();
    for (const line of await gitList(this.place, ["ls-tree", "-r", "-z", commit])) {
      const tab = line.indexOf("\t");
      const [mode = "", , id = ""] = line.slice(0, tab).split(" ");
      files.set(line.slice(tab + 1), { mode, id });
    }
    return files;
  }

  /** The edits that make these paths what they are in a commit. */
  async editsRestoring(commit: string, paths: readonly string[]): Promise<TreeEdit[]> {
    const files = await this.files(commit);
    return paths.map((path) => ({ path, entry: files.get(path) }));
  }

  /** The text files of a commit that hold `word`. */
  async filesWith(commit: string, word: string): Promise<string[]> {
    const { stdout } = await tryGit(this.place, [
      "grep",
      "--no-color",
      "-I",
      "-l",
      "-z",
      "-w",
      "-F",
      "-e",
      word,
      commit,
    ]);
    return fieldsOf(stdout).map((name) => name.slice(commit.length + 1));
  }

  /** The text of each regular file that is neither binary nor huge, by its id. */
  async texts(entries: readonly (TreeEntry | undefined)[]): Promise<Map<string, string>> {
    const ids = [...(await this.sizes(entries))].filter(([, size]) => size <= MAX_TEXT_BYTES).map(([id]) => id);
    const blobs = await readBlobs(this.place, ids);
    const texts = new Map<string, string>();
    for (const [index, id] of ids.entries()) {
      const blob = blobs[index];
      if (blob && !blob.includes(0)) texts.set(id, blob.toString());
    }
    return texts;
  }

  async withTexts(changes: readonly Change[]): Promise<TextChange[]> {
    const texts = await this.texts(changes.flatMap(({ before, after }) => [before, after]));
    const textOf = (entry: TreeEntry | undefined): string | undefined => entry && texts.get(entry.id);
    return changes.map((change) => ({ ...change, original: textOf(change.before), edited: textOf(change.after) }));
  }

  /** The size in bytes of each regular file, by its id. */
  async sizes(entries: readonly (TreeEntry | undefined)[]): Promise<Map<string, number>> {
    const ids = new Set(entries.flatMap((entry) => (entry && isRegularFile(entry) ? [entry.id] : [])));
    if (ids.size === 0) return new Map();
    const sizes = await git(this.place, ["cat-file", "--batch-check=%(objectsize)"], `${[...ids].join("\n")}\n`);
    const lines = sizes.split("\n");
    return new Map([...ids].map((id, index) => [id, Number(lines[index])]));
  }

  async store(content: string | Buffer, mode: string): Promise<TreeEntry> {
    return { mode, id: await git(this.place, ["hash-object", "-w", "--stdin"], content) };
  }

  /** The object that a name stands for, if there is one. */
  resolve(name: string): Promise<string | undefined> {
    return resolveIn(this.place, name);
  }

  /** Whether `commit` is `tip` or one before it. */
  async holds(tip: string, commit: string): Promise<boolean> {
    return (await tryGit(this.place, ["merge-base", "--is-ancestor", commit, tip])).code === 0;
  }

  /** The first line of a commit's message, unless git has dropped the commit. */
  async subjectOf(commit: string): Promise<string | undefined> {
    const { code, stdout } = await tryGit(this.place, ["log", "-1", "--no-show-signature", "--format=%B", commit]);
    return code === 0 ? stdout.toString().trim().split("\n")[0]?.trim() : undefined;
  }

  async setRef(ref: string, commit: string): Promise<void> {
    const update = ["update-ref", "--no-deref", ref, commit];
    const lock = join(this.gitDir, `${ref}.lock`);
    await git(this.place, update).catch((error: unknown) => {
      // Git has waited for the lock already, and only a run's driver writes its refs: a crash has left this one.
      if (!RUNS_REF.test(ref) || !existsSync(lock)) throw error;
      rmSync(lock);
      return git(this.place, update);
    });
  }

  /** Resolves to how many there were. */
  async deleteRefs(patterns: string[], spared: readonly string[] = []): Promise<number> {
    const staying = new Set(spared);
    const commands = (await this.refs(patterns)).flatMap((ref) => (staying.has(ref) ? [] : `delete ${ref}\n`));
    if (commands.length > 0) await git(this.place, ["update-ref", "--stdin"], commands.join(""));
    return commands.length;
  }

  /** The full names of those that `git for-each-ref` finds. */
  async refs(args: string[]): Promise<string[]> {
    return (await git(this.place, ["for-each-ref", "--format=%(refname)", ...args])).split("\n").filter(Boolean);
  }
}

/** The edits that make these changes. */
export function editsMaking(changes: readonly Change[]): TreeEdit[] {
  return changes.map(({ path, after }) => ({ path, entry: after }));
}

/** The edits that take them back. */
export function editsUndoing(changes: readonly Change[]): TreeEdit[] {
  return changes.map(({ path, before }) => ({ path, entry: before }));
}

export function isRegularFile({ mode }: TreeEntry): boolean {
  return mode.startsWith("100");
}

/** The input of `git update-index -z --index-info`. An id's length depends on the repository's hash function. */
export function indexInfo(edits: readonly TreeEdit[], idLength: number): string {
  const removal = { mode: "0", id: "0".repeat(idLength) };
  return edits.map(({ path, entry = removal }) => `${entry.mode} ${entry.id}\t${path}\0`).join("");
}

/** Fields alternate: `:oldmode newmode oldid newid status`, then the path. */
function parseChanges(fields: string[]): Change[] {
  const entry = (mode = "", id = ""): TreeEntry | undefined => (Number(mode) === 0 ? undefined : { mode, id });
  return fields.flatMap((field, index) => {
    if (index % 2 === 1) return [];
    const [oldMode, newMode, oldId, newId] = field.slice(1).split(" ");
    return { path: fields[index + 1] ?? "", before: entry(oldMode, oldId), after: entry(newMode, newId) };
  });
}
