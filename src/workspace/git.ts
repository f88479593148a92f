import { spawn } from "node:child_process";
import { devNull } from "node:os";
import { diskTrouble } from "../system/disk.ts";
import { inheritedEnvironment } from "../system/environment.ts";
import { PawlError } from "../system/errors.ts";
import type { Environment } from "../system/process.ts";
import { OWNER_MARK } from "../system/process-tree.ts";

/** Where a git command runs: in `cwd`, on the repository found there unless `env` names another. */
export interface GitPlace {
  cwd: string;
  env?: Environment;
  /** `name=value`, as `git -c` takes them. */
  settings?: string[];
}

interface GitResult {
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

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
  return (await gitBytes(place, args, input)).toString().split("\0").slice(0, -1);
}

export async function gitBytes(place: GitPlace, args: string[], input?: string | Buffer): Promise<Buffer> {
  const { code, stdout, stderr } = await tryGit(place, args, input);
  if (code === 0) return stdout;
  const trouble = diskTrouble([place.env?.GIT_DIR ?? place.cwd]);
  const message = [trouble?.message, `git ${args[0]} failed in ${place.cwd}: ${stderr.trim()}`];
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

/** For commands whose exit code is an answer. */
export function tryGit(place: GitPlace, args: string[], input?: string | Buffer): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const settings = [...SETTINGS, ...(place.settings ?? [])].flatMap((setting) => ["-c", setting]);
    const child = spawn("git", [...settings, ...args], {
      cwd: place.cwd,
      // With the mark, a git that outlives a killed pawl is ended before a resume works in the same place.
      env: { ...inheritedEnvironment(), ...IDENTITY, ...VARIABLES, ...place.env, [OWNER_MARK]: "git" },
      stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      // Out of the reach of Ctrl-C, which would leave a write half done. On Windows that would open a console window.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may fail before it has read its input, and then its exit code tells why.
    child.stdin?.on("error", () => {}).end(input);
    child.on("error", ({ message }) =>
      reject(new PawlError("surroundings", `git could not start in ${place.cwd}: ${message}`, "Is git installed?")),
    );
    child.on("close", (code) =>
      resolve({ code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
  });
}
