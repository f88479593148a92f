import { spawnSync } from "node:child_process";
import { inheritedEnvironment } from "../system/environment.ts";
import { PawlError } from "../system/errors.ts";

/**
 * Runs git or gh as the person would: with their identity, keys and hooks, and on their terminal, where a passphrase
 * may be asked for. Returns what it printed.
 */
export function runAsPerson(cwd: string, [program = "", ...args]: string[], input = ""): string {
  const env = inheritedEnvironment();
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, input, encoding: "utf8" });
  if (status === 0) return stdout.trim();
  throw new PawlError("surroundings", `${program} ${args[0]} failed: ${stderr?.trim() || error?.message || stdout}`);
}

/** One of their git settings, if it is set. */
export function gitSetting(cwd: string, name: string, type: "bool" | "path" = "path"): string | undefined {
  const args = ["git", "config", `--type=${type}`, "--default", "", "--get", name];
  return runAsPerson(cwd, args) || undefined;
}

/** A commit of the person's own, signed if theirs are. No ref moves. */
export function commitAsPerson(cwd: string, tree: string, parent: string, message: string): string {
  const signing = gitSetting(cwd, "commit.gpgSign", "bool") === "true" ? ["--gpg-sign"] : [];
  return runAsPerson(cwd, ["git", "commit-tree", ...signing, "-p", parent, tree], `${message.trim()}\n`);
}

export function requireIdentity(cwd: string): void {
  try {
    for (const who of ["AUTHOR", "COMMITTER"]) runAsPerson(cwd, ["git", "var", `GIT_${who}_IDENT`]);
  } catch {
    const hint = "Set user.name and user.email with `git config`. `pawl apply` alone needs neither.";
    throw new PawlError("usage", "git does not know who you are, so nothing can be committed in your name.", hint);
  }
}
