import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, execaSync } from "execa";
import { onTestFinished } from "vitest";
import which from "which";

export const repositoryRoot = fileURLToPath(new URL("../..", import.meta.url));
export const pawlProgram = process.env.PAWL_TEST_PROGRAM ?? join(repositoryRoot, "dist/pawl.js");

/** Read now, since a command that runs in this process replaces the environment while it lasts. */
const MACHINE_PATH = process.env.PATH;
const locate = (name) => which.sync(name, { path: MACHINE_PATH });

const TOOLS =
  "git sh bash env npm cat cp mv rm ls mkdir touch sleep grep sed head tail dirname basename uname true false"
    .split(" ")
    .map((name) => [name, locate(name)]);

const GIT_SETTINGS = ["user.name=Test", "user.email=test@example.com", "maintenance.auto=false"].flatMap((setting) => [
  "-c",
  setting,
]);

/**
 * A world for one test: a scratch home, an environment built from nothing, and a PATH that holds only the tools
 * linked into it. pawl can find nothing of this machine's there: no agent, settings, logs or scheduler.
 */
export function createSandbox({ folderName = "project" } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  const [home, bin, tmp, project] = ["home", "bin", "tmp", folderName].map((name) => join(root, name));
  for (const folder of [home, bin, tmp, project]) mkdirSync(folder, { recursive: true });

  const env = {
    HOME: home,
    PATH: bin,
    TMPDIR: tmp,
    // Scripted agents and checks leave their marks all over it. The tests of pawl's own sandbox take this away.
    PAWL_WRITABLE: root,
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const optionsFor = (options) => ({ cwd: project, ...options, env: { ...env, ...options?.env }, extendEnv: false });

  const sandbox = {
    root,
    home,
    bin,
    project,
    env,

    /** Puts a program on the sandbox's PATH. */
    link(name, target = locate(name)) {
      symlinkSync(target, join(bin, name));
    },

    /** Writes files, by their paths from the project or from `folder`. */
    write(files, folder = project) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
      }
    },

    read: (path) => readFileSync(join(project, path), "utf8"),
    exists: (path) => existsSync(join(project, path)),

    /** Runs a program to its end, and throws if it fails. */
    run: (program, args = [], options = {}) => execaSync(program, args, optionsFor(options)).stdout,

    git: (...args) => sandbox.run("git", [...GIT_SETTINGS, ...args]),

    /** Writes the files and commits everything, making the project a repository first if it is none. */
    commit(files = {}) {
      sandbox.write(files);
      if (!sandbox.exists(".git")) sandbox.git("init", "--initial-branch=main");
      sandbox.git("add", "--all");
      sandbox.git("commit", "--allow-empty", "--message", "Commit by the person");
    },

    /** Starts the built CLI. Await it for the result, whatever its exit code. */
    pawl(args, options = {}) {
      const child = execa(process.execPath, [pawlProgram, ...args], {
        reject: false,
        stdin: "ignore",
        ...optionsFor(options),
      });
      onTestFinished(async () => {
        child.kill();
        await child;
      });
      return child;
    },

    /** Runs the built CLI with `--json`: its result object, with `exitCode` and the `progress` that it printed. */
    pawlJson: async (args, options = {}) => jsonResultOf(await sandbox.pawl([...args, "--json"], options)),
  };

  sandbox.link("node", process.execPath);
  for (const [name, target] of TOOLS) sandbox.link(name, target);
  return sandbox;
}

export function jsonResultOf({ stdout, stderr, exitCode }) {
  if (!stdout.startsWith("{")) throw new Error(`pawl printed no result:\n${stdout}\n${stderr}`);
  return { ...JSON.parse(stdout), exitCode, progress: stderr };
}

/** Whether a process is running. A zombie is not: it only waits for a parent to collect it. */
export function isRunning(pid) {
  const state = execaSync(locate("ps"), ["-o", "state=", "-p", String(pid)], { reject: false }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}
