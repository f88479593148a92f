import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { configHome } from "../config/folders.ts";
import { PawlError } from "../system/errors.ts";
import { makePrivateFolder, stateFolder } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { Secrets } from "../system/redact.ts";
import { NEVER_COMMITTED } from "./dependencies/untracked.ts";
import { type GitPlace, git, tryGit } from "./git.ts";
import { History } from "./history.ts";
import { leaveOutSecretFiles } from "./left-out.ts";
import { type Project, sourceOf } from "./project.ts";

const IGNORE_FILE = "ignore";

/** Where a run works with git. */
export interface Places {
  /** The run's own folder outside the project. */
  folder: string;
  history: History;
  /** The person's own files. */
  source: GitPlace;
  /** The secret files that this very call has made the run ignore. */
  leftOut: string[];
}

export async function findPlaces(
  project: Project,
  run: string,
  ownRepository: string | null,
  secrets?: Secrets,
): Promise<Places> {
  const gitDir = ownRepository ?? project.gitDir;
  if (!gitDir || !existsSync(gitDir)) throw new PawlError("surroundings", `The repository of run ${run} is gone.`);
  mkdirSync(join(makePrivateFolder(stateFolder()), "worktrees"), { recursive: true });
  const folder = join(realpathSync.native(stateFolder()), "worktrees", run);
  const source = { ...sourceOf(project, ownRepository), settings: [`core.excludesFile=${join(folder, IGNORE_FILE)}`] };
  const { leftOut } = await ignoreFileIn(folder, source);
  return { folder, leftOut, history: new History(gitDir, folder, secrets), source };
}

/** Written again if something has deleted the run's folder. */
export async function ignoreFileIn(folder: string, source: GitPlace): Promise<{ path: string; leftOut: string[] }> {
  const path = join(folder, IGNORE_FILE);
  if (existsSync(path)) return { path, leftOut: [] };
  await writeIgnoreFile(source.cwd, path);
  return { path, leftOut: await leaveOutSecretFiles(source, path) };
}

/** The project's repository, or for a plain folder one that pawl keeps. */
export async function repositoryOf({ root, gitDir: own }: Project): Promise<string> {
  if (own) return own;
  const name = `${basename(root)}-${sha256(root, 12)}.git`;
  const gitDir = join(makePrivateFolder(stateFolder()), "repositories", name);
  await git({ cwd: root }, ["init", "--quiet", "--bare", gitDir]);
  return gitDir;
}

/** Git takes one global ignore file, so ours has to repeat the person's. */
async function writeIgnoreFile(cwd: string, path: string): Promise<void> {
  const configured = await tryGit({ cwd }, ["config", "--path", "core.excludesFile"]);
  const usual = join(configHome(), "git", "ignore");
  const theirs = resolve(cwd, configured.stdout.toString().trim() || usual);
  const patterns = [existsSync(theirs) ? readFileSync(theirs, "utf8") : "", ...NEVER_COMMITTED, "**/.pawl/runs/"];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${patterns.join("\n")}\n`);
}
