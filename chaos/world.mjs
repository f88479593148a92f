import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import which from "which";
import { CONFIG } from "./scenarios.mjs";

const PAWL = process.env.PAWL_TEST_PROGRAM ?? fileURLToPath(new URL("../dist/pawl.js", import.meta.url));
const SABOTEUR = fileURLToPath(new URL("saboteur.cjs", import.meta.url));
const TOOLS = "git sh cat cp grep head mount mv readlink rm sed sleep".split(" ");
/** It only catches a hang. */
const DEADLINE_MS = 120_000;

/** A person's repository with work in progress, a scratch home, and an environment built from nothing. */
export class World {
  /** What the campaign keeps about the world. No fault reaches it. */
  desk = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pawl-chaos-")));
  disk = join(this.desk, "disk");
  project = join(this.disk, "project");
  state = join(this.disk, "home/.local/state/pawl");
  env = {
    HOME: join(this.disk, "home"),
    TMPDIR: join(this.disk, "tmp"),
    PATH: join(this.desk, "bin"),
    GIT_CONFIG_NOSYSTEM: "1",
    CHAOS_DESK: this.desk,
    // The agent logs its calls there, and commits some of the faults.
    PAWL_WRITABLE: this.desk,
  };

  /** `hasOwnDisk` puts it on a small tmpfs, which needs the campaign's own mount namespace. */
  constructor(scenarios, { hasOwnDisk = false } = {}) {
    fs.mkdirSync(this.disk);
    this.hasOwnDisk = hasOwnDisk;
    if (hasOwnDisk) execFileSync("mount", ["-t", "tmpfs", "-o", "size=16m", "chaos", this.disk]);
    for (const folder of [this.env.TMPDIR, this.env.PATH, this.state]) fs.mkdirSync(folder, { recursive: true });
    for (const tool of TOOLS) fs.symlinkSync(which.sync(tool), join(this.env.PATH, tool));
    this.write({ "pawl.yaml": CONFIG, "README.md": "An app.\n", zero: "0\n", "../../calls": "" });
    for (const { files } of scenarios) this.write(files);
    this.shell(`git init -q && git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Start
      echo staged >> README.md && git add README.md && echo edited >> README.md && echo untracked > idea.txt`);
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.project, path)), { recursive: true });
      fs.writeFileSync(join(this.project, path), content);
    }
  }

  shell(script) {
    return execFileSync("/bin/sh", ["-ec", script], { cwd: this.project, env: this.env, encoding: "utf8" }).trim();
  }

  /** Runs the built CLI under the saboteur. */
  pawl(args, strike = {}) {
    return execa(process.execPath, ["--require", SABOTEUR, PAWL, ...args, "--json"], {
      cwd: this.project,
      env: { ...this.env, CHAOS_STRIKE: JSON.stringify(strike) },
      extendEnv: false,
      stdin: "ignore",
      reject: false,
      timeout: DEADLINE_MS,
    });
  }

  /** How many the last pawl that exited had. */
  get effects() {
    return Number(fs.readFileSync(join(this.desk, "effects"), "utf8"));
  }

  /** The folder of each call that an agent has begun, in order. */
  get calls() {
    return fs.readFileSync(join(this.desk, "calls"), "utf8").split("\n").slice(0, -1).map(dirname);
  }

  get journals() {
    return filesBelow(join(this.project, ".pawl/runs")).filter((path) => path.endsWith("/journal.jsonl"));
  }

  /** The content of every file of the project, by its path, less the runs' records and git's objects. */
  get files() {
    const paths = filesBelow(this.project).map((path) => relative(this.project, path));
    const wanted = paths.filter((path) => !/^(\.pawl\/runs|\.git\/objects)\//.test(path));
    return Object.fromEntries(wanted.map((path) => [path, fs.readFileSync(join(this.project, path), "latin1")]));
  }

  /** The ids of the live processes that descend from this world's, known by its variable in their environment. */
  get processes() {
    const isOurs = (pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/environ`, "latin1").includes(`CHAOS_DESK=${this.desk}\0`);
      } catch {
        return false;
      }
    };
    return fs.readdirSync("/proc").map(Number).filter(Number.isInteger).filter(isOurs);
  }

  /** As a power cut would: the watchdog, the agents and any git in the middle of a write. */
  killAll() {
    for (let pids = this.processes; pids.length > 0; pids = this.processes) {
      for (const pid of pids) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // It has ended by itself.
        }
      }
    }
  }

  remove() {
    this.killAll();
    if (this.hasOwnDisk) execFileSync("umount", ["--lazy", this.disk]);
    fs.rmSync(this.desk, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function filesBelow(folder) {
  if (!fs.existsSync(folder)) return [];
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}
