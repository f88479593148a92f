import { devNull } from "node:os";
import { diskTrouble } from "../system/disk.ts";
import { formatDuration, MINUTE } from "../system/duration.ts";
import { inheritedEnvironment } from "../system/environment.ts";
import { PawlError } from "../system/errors.ts";
import { decodeNames, encodeNames } from "../system/file-names.ts";
import type { Environment } from "../system/process.ts";
import { complaintOf, type ProcessResult, runProcess } from "../system/run-process.ts";

/** Where a git command runs: in `cwd`, on the repository found there unless `env` names another. */
export interface GitPlace {
  cwd: string;
  env?: Environment;
  /** `name=value`, as `git -c` takes them. */
  settings?: string[];
  timeoutMs?: number;
}

/** Enough for a large checkout through a filter that downloads. A run's own limit, or Ctrl-C, ends git sooner. */
export const GIT_TIMEOUT_MS: number = 30 * MINUTE;

/** The person's own settings still apply, line ends and filters among them, but for those that would get in the way. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "core.sparseCheckout=false",
  "core.splitIndex=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.quotePath=false",
  // For Windows, where a worktree lies deeper than the project does.
  "core.longpaths=true",
  // The journal names commits, so they have to survive a power cut as it does.
  "core.fsync=committed",
  "core.fsyncMethod=batch",
  "submodule.recurse=false",
  "advice.addEmbeddedRepo=false",
];

/** With optional locks, a look at the person's submodules would rewrite their indexes. */
const VARIABLES = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };

const IDENTITY = {
  GIT_AUTHOR_NAME: "pawl",
  GIT_AUTHOR_EMAIL: "pawl@localhost",
  GIT_COMMITTER_NAME: "pawl",
  GIT_COMMITTER_EMAIL: "pawl@localhost",
};

/** Runs git and returns what it printed, less the last line feed. */
export async function git(place: GitPlace, args: string[], input?: string | Buffer): Promise<string> {
  return (await gitBytes(place, args, input)).toString().replace(/\n$/, "");
}

/** For commands given `-z`. */
export async function gitList(place: GitPlace, args: string[], input?: string): Promise<string[]> {
  return fieldsOf(await gitBytes(place, args, input));
}

/** What git has printed with `-z`. A path among it may go back to git as input, whatever its bytes. */
export function fieldsOf(printed: Buffer): string[] {
  return decodeNames(printed).split("\0").slice(0, -1);
}

export async function gitBytes(place: GitPlace, args: string[], input?: string | Buffer): Promise<Buffer> {
  const result = await tryGit(place, args, input);
  if (result.code === 0) return result.stdout;
  const trouble = diskTrouble([place.env?.GIT_DIR ?? place.cwd]);
  const message = [trouble?.message, `git ${args[0]} failed in ${place.cwd}: ${complaintOf(result)}`];
  throw new PawlError("surroundings", message.filter(Boolean).join(" "), trouble?.hint);
}

/** The contents of these blobs, in order, from one process. */
export async function readBlobs(place: GitPlace, ids: readonly string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const bytes = await gitBytes(place, ["cat-file", "--batch=%(objectsize)"], `${ids.join("\n")}\n`);
  // Each is a line with its size, the content, and a line feed.
  let offset = 0;
  return ids.map((id) => {
    const start = bytes.indexOf("\n", offset) + 1;
    const size = Number(bytes.toString("latin1", offset, start));
    if (Number.isNaN(size))
      throw new PawlError("surroundings", `The repository in ${place.cwd} has lost the blob ${id}.`);
    offset = start + size + 1;
    return bytes.subarray(start, start + size);
  });
}

/** Gives a test of whether a commit holds one of these lines. Binary files are searched only with `inBinaries`. */
export async function searchCommit(
  place: GitPlace,
  commit: string,
  lines: readonly string[],
  { inBinaries = false } = {},
): Promise<(line: string) => boolean> {
  // On standard input, since they may be secrets, and anyone can read a command line.
  const options = ["--no-color", inBinaries ? "--text" : "-I", "-h", "--only-matching", "--fixed-strings", "-f", "-"];
  const { stdout } = await tryGit(place, ["grep", ...options, commit, "--"], `${lines.join("\n")}\n`);
  return (line) => stdout.includes(line);
}

/** The object that a name stands for, if there is one. */
export async function resolveIn(place: GitPlace, name: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(place, ["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
  return code === 0 ? stdout.toString().trim() : undefined;
}

/** For commands whose exit code is an answer. */
export async function tryGit(place: GitPlace, args: string[], input?: string | Buffer): Promise<ProcessResult> {
  const { cwd, timeoutMs = GIT_TIMEOUT_MS } = place;
  const settings = [...SETTINGS, ...(place.settings ?? [])].flatMap((setting) => ["-c", setting]);
  const result = await runProcess({
    command: ["git", ...settings, ...args],
    cwd,
    env: { ...inheritedEnvironment(), ...IDENTITY, ...VARIABLES, ...place.env },
    input: typeof input === "string" ? encodeNames(input) : input,
    timeoutMs,
  });
  const { exit } = result;
  if (exit.kind === "not-started") {
    throw new PawlError("surroundings", `git could not start in ${cwd}: ${exit.reason}`, "Is git installed?");
  }
  if (exit.kind === "timeout") {
    const hint = "Look for a filter, a credential helper or a remote that hangs.";
    throw new PawlError(
      "surroundings",
      `git ${args[0]} did not end within ${formatDuration(timeoutMs)} in ${cwd}.`,
      hint,
    );
  }
  return result;
}
