import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { stateFolder, unlessUnreadable } from "../system/files.ts";
import { Secrets } from "../system/redact.ts";
import { type Secret, secretsAmong } from "../system/secret-values.ts";
import { copyMatcher } from "./dependencies/ignored-files.ts";
import { includedFiles } from "./dependencies/worktree-include.ts";
import { searchCommit } from "./git.ts";
import { type Project, pathInProject } from "./project.ts";
import { isConfigWithKey, isEnvFile, mayHoldSecrets, secretsInFile, secretsInSettings } from "./secret-files.ts";

/** The nearest to the top come first, and that is where settings are. */
const MAX_FOLDERS = 1000;
const MAX_FILES = 200;
const NOT_ENTERED = /^(\.git|\.pawl|node_modules|\.?venv|__pycache__|target|vendor|\.cache|\.next|\.tox|\.gradle)$/;

/**
 * The secrets of the environment, the agents' `env`, the project's `.env` and its kind, what is copied, and the
 * schedule. A value that stands in the commit `committed` is none: it is `postgres`, or out already.
 */
export async function knownSecrets(
  project: Project,
  config: Pick<Config, "agents" | "copy">,
  committed = "HEAD",
): Promise<Secrets> {
  const included = project.gitDir ? await includedFiles({ cwd: project.root }) : [];
  const secrets = [
    ...secretsAmong(Object.entries(process.env)),
    ...Object.entries(config.agents).flatMap(([agent, { env = {} }]) =>
      secretsInSettings(Object.entries(env), ` of the agent "${agent}"`),
    ),
    ...filesToRead(project, config.copy, included).flatMap((file) => secretsInFile(file, pathInProject(project, file))),
    ...secretsInFile(join(stateFolder(), "schedule", "secrets.env"), "the schedule's secrets.env"),
  ];
  const distinct = [...new Map(secrets.map((secret) => [secret.value, secret])).values()];
  return new Secrets(await notCommitted(project, committed, distinct));
}

export function envFilesOf(project: Project): string[] {
  return filesToRead(project, []).filter(isEnvFile);
}

function filesToRead(project: Project, copy: readonly string[], included: readonly string[] = []): string[] {
  const isCopied = copyMatcher(pathInProject(project, project.home), copy);
  const files = new Set([
    ...copy.map((path) => resolve(project.home, path)),
    ...included.map((path) => join(project.root, path)),
  ]);
  const folders = new Set([project.cwd, project.home, project.root]);
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) {
        const isOfKind = mayHoldSecrets(path) || (folder === project.root && isConfigWithKey(path));
        if (isOfKind || (copy.length > 0 && isCopied(pathInProject(project, path)))) files.add(path);
      } else if (folders.size < MAX_FOLDERS && !NOT_ENTERED.test(entry.name) && folder !== homedir()) folders.add(path);
    }
  }
  return [...files].sort((one, other) => +mayHoldSecrets(other) - +mayHoldSecrets(one)).slice(0, MAX_FILES);
}

function entriesOf(folder: string): Dirent[] {
  // A database's, for one, belongs to another user.
  return unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

async function notCommitted({ root, gitDir }: Project, commit: string, secrets: Secret[]): Promise<Secret[]> {
  if (!gitDir || secrets.length === 0) return secrets;
  const values = secrets.map(({ value }) => value);
  const isCommitted = await searchCommit({ cwd: root }, commit, values);
  return secrets.filter(({ value }) => !isCommitted(value));
}
