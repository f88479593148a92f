import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { loginFilesOfAll, VENDOR_KEYS } from "../agents/sandbox-rules.ts";
import { configHome, userConfigFile } from "../config/folders.ts";
import type { Config } from "../config/schema.ts";
import { PawlError } from "../system/errors.ts";
import { stateFolder } from "../system/files.ts";
import { makeFolder, packageCaches } from "../system/sandbox/caches.ts";
import { requireMechanism } from "../system/sandbox/choice.ts";
import type { Denial } from "../system/sandbox/denials.ts";
import { keyStores } from "../system/sandbox/key-stores.ts";
import { Sandbox } from "../system/sandbox/sandbox.ts";
import { GH_TOKENS } from "../workspace/github/gh.ts";
import { envFilesOf } from "../workspace/known-secrets.ts";
import type { Project } from "../workspace/project.ts";
import { isGitConfigWithLogin } from "../workspace/secret-files.ts";
import type { RunManifest, SandboxConfig, SandboxNote } from "./events.ts";

/** What every confined process of a project's runs is held to. None if the person has waived it. */
export function sandboxOf(
  config: Config,
  project: Project,
  onDenial: (denial: Denial) => void = () => {},
): Sandbox | null {
  const sandbox = sandboxWithoutPaths(config, onDenial);
  if (!sandbox) return null;
  const fromEnvironment = (process.env.PAWL_WRITABLE ?? "").split(delimiter).filter(Boolean);
  return sandbox.with({
    writable: pathsFrom(project.home, [...(config.writable ?? []), ...fromEnvironment]).filter(makeFolder),
    readable: pathsFrom(project.home, config.readable ?? []),
    shared: packageCaches(),
    readOnly: [project.root, project.gitDir ?? project.root, stateFolder()],
    hidden: [
      ...keyStores(configHome()),
      ...loginFilesOfAll(),
      ...envFilesOf(project),
      ...(project.gitDir ? [join(project.gitDir, "config")].filter(isGitConfigWithLogin) : []),
      userConfigFile(),
      ...[project.home, homedir()].map((folder) => join(folder, ".pawl", "runs")),
      ...["runs", "scratch", "skills", "memory", "schedule", "keys", "undo"].map((name) => join(stateFolder(), name)),
    ],
  });
}

/** Apart, since to grant a folder may be to make it. */
function sandboxWithoutPaths(config: Config, onDenial: (denial: Denial) => void = () => {}): Sandbox | null {
  if (config.sandbox === false) return null;
  const mechanism = requireMechanism(
    `To run with none, put \`sandbox: false\` in ${userConfigFile()}, or pass --no-sandbox. Agents can then reach all that you can.`,
  );
  return new Sandbox(mechanism, onDenial).with({ passEnv: config.passEnv ?? [] });
}

/** An issue's author must not get at the person's login, whatever `passEnv` lets their own work have. */
export function keptBackFrom({ issue }: RunManifest): string[] {
  return issue ? GH_TOKENS : [];
}

/** A pull request would carry to an issue's author whatever their text had an agent read. */
export function requireSandboxForPullRequest({ sandbox }: SandboxConfig): void {
  if (sandbox !== false) return;
  throw new PawlError(
    "usage",
    "An issue is a stranger's text, so with --pr it needs the sandbox.",
    "Drop --no-sandbox and `sandbox: false`. Or drop --pr, read `pawl diff`, and then `pawl apply --pr`.",
  );
}

/** What the sandbox of a stored run allows now: a denial tells the person to edit their config. */
export function configToday(stored: SandboxConfig, today: SandboxConfig): SandboxConfig {
  return {
    sandbox: today.sandbox ?? stored.sandbox,
    writable: today.writable ?? stored.writable,
    readable: today.readable ?? stored.readable,
    passEnv: today.passEnv ?? stored.passEnv,
  };
}

/** Refuses, before anything is written, where no sandbox works. */
export function sandboxNoteOf(config: Config): SandboxNote | null {
  const sandbox = sandboxWithoutPaths(config);
  if (!sandbox) return null;
  const secret = Object.keys(process.env)
    .filter((name) => sandbox.withholds(name))
    .sort();
  const forAgents = sandbox.with({ passEnv: VENDOR_KEYS });
  return {
    mechanism: sandbox.name,
    withheld: secret.filter((name) => forAgents.withholds(name)),
    forAgentsOnly: secret.filter((name) => !forAgents.withholds(name)),
  };
}

/** Paths of the config: `~` is the home folder, and a relative one starts beside pawl.yaml. */
export function pathsFrom(folder: string, paths: readonly string[]): string[] {
  return paths.map((path) => resolve(folder, path.replace(/^~(?=\/|$)/, homedir)));
}
