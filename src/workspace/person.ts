import { devNull } from "node:os";
import { inheritedEnvironment } from "../system/environment.ts";
import { PawlError } from "../system/errors.ts";
import { encodeNames } from "../system/file-names.ts";
import type { Environment } from "../system/process.ts";
import { complaintOf, runProcess } from "../system/run-process.ts";
import { GIT_TIMEOUT_MS } from "./git.ts";

/**
 * Runs git or gh as the person would: with their identity and keys, and on their terminal, where a passphrase may be
 * asked for. Returns what it printed.
 */
export async function runAsPerson(
  cwd: string,
  [program = "", ...args]: string[],
  input = "",
  { options = [], env = {} }: { options?: string[]; env?: Environment } = {},
): Promise<string> {
  const result = await runProcess({
    kind: "interactive",
    command: [program, ...options, ...args],
    cwd,
    env: { ...inheritedEnvironment(), ...env },
    input: encodeNames(input),
    timeoutMs: GIT_TIMEOUT_MS,
  });
  const printed = result.stdout.toString().trim();
  if (result.code === 0) return printed;
  const complaint = complaintOf({ ...result, stderr: result.stderr.trim() || printed });
  throw new PawlError("surroundings", `${program} ${args[0]} failed: ${complaint}`);
}

/** For a command that would start hooks. Those may run an agent's code, so only `Hooks` does, in the sandbox. */
export function gitAsPerson(cwd: string, args: string[]): Promise<string> {
  return runAsPerson(cwd, ["git", ...args], "", { options: ["-c", `core.hooksPath=${devNull}`] });
}

/** None on a detached HEAD. */
export async function currentBranch(cwd: string): Promise<string | undefined> {
  return (await runAsPerson(cwd, ["git", "branch", "--show-current"])) || undefined;
}

/** One of their git settings, if it is set. */
export async function gitSetting(
  cwd: string,
  name: string,
  type: "bool" | "path" = "path",
): Promise<string | undefined> {
  const args = ["git", "config", `--type=${type}`, "--default", "", "--get", name];
  return (await runAsPerson(cwd, args)) || undefined;
}

/** A commit of the person's own, signed if theirs are. No ref moves. */
export async function commitAsPerson(
  cwd: string,
  tree: string,
  parent: string | undefined,
  message: string,
): Promise<string> {
  const signing = (await gitSetting(cwd, "commit.gpgSign", "bool")) === "true" ? ["--gpg-sign"] : [];
  const parents = parent ? ["-p", parent] : [];
  return runAsPerson(cwd, ["git", "commit-tree", ...signing, ...parents, tree], `${message.trim()}\n`);
}

export async function requireIdentity(cwd: string): Promise<void> {
  try {
    for (const who of ["AUTHOR", "COMMITTER"]) await runAsPerson(cwd, ["git", "var", `GIT_${who}_IDENT`]);
  } catch {
    const hint = "Set user.name and user.email with `git config`. `pawl apply` alone needs neither.";
    throw new PawlError("usage", "git does not know who you are, so nothing can be committed in your name.", hint);
  }
}
