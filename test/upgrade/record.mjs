// Stores the runs of scenarios.mjs as one release of pawl writes them, for every later one to open. Needs GNU tar.
//   node test/upgrade/record.mjs PATH-TO-A-BUILT-PAWL test/upgrade/fixtures/VERSION [NAME...]
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { execa, execaSync } from "execa";
import which from "which";
import { programsFor, USUAL_ROLES } from "./agent.mjs";
import { ROOT, SCENARIOS } from "./scenarios.mjs";

const [built, destination, ...chosen] = process.argv.slice(2);
if (!destination) throw new Error("Usage: record.mjs PATH-TO-A-BUILT-PAWL FOLDER [NAME...]");
const program = resolve(built, built.endsWith(".js") ? "" : "dist/pawl.js");

const [home, bin, tmp, project, log] = ["home", "bin", "tmp", "project", "log"].map((name) => join(ROOT, name));
const env = { HOME: home, PATH: bin, TMPDIR: tmp, GIT_CONFIG_NOSYSTEM: "1" };
const inProject = { cwd: project, env, extendEnv: false, stdin: "ignore" };
const [hanging, hashLog] = [join(log, "hanging"), join(log, "hashes")];

const TOOLS = "git sh env cat cp mkdir touch sleep grep sed head";
const CONFIG = "agent: fixture\nagents:\n  fixture:\n    type: command\n    command: [fixture-agent]\n";
const HELPERS = {
  // It ends when the folder is removed, so nothing but pawl has to be killed.
  hang: `#!/bin/sh\ntouch ${hanging}\nwhile [ -f ${hanging} ]; do sleep 0.1; done\nexit 1\n`,
  steer: `#!/bin/sh\ncd ${project} && node '${program}' steer "$1" >&2\n`,
  turn: `#!/bin/sh\ngrep -c "^$PAWL_ROLE " ${log}/calls\n`,
};
/** Paths that are not stored: worktrees and their registrations, scratch folders, and git's sample hooks. */
const LEFT_OUT =
  /\/(\.git\/worktrees|\.git\/hooks|pawl\/(worktrees|scratch)|repositories\/[^/]+\/(worktrees|hooks))(\/|$)/;

mkdirSync(destination, { recursive: true });
for (const name of chosen.length > 0 ? chosen : Object.keys(SCENARIOS)) {
  // Fails if the folder is there: it may be another recording's.
  mkdirSync(ROOT);
  try {
    await record(SCENARIOS[name], resolve(destination, `${name}.tar.gz`));
    console.log(name);
  } finally {
    rmSync(ROOT, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function record(scenario, archive) {
  furnish(scenario);
  if (scenario.before) await pawl(scenario.before);
  await play(scenario);
  if (scenario.after) await pawl(scenario.after);

  const run = readdirSync(join(project, ".pawl/runs")).sort().at(-1);
  write({ "fixture.json": JSON.stringify({ root: ROOT, run, inputs: inputsWithPaths() }) }, ROOT);
  hideBootId();
  pack(archive);
}

function furnish({ files, home: homeFiles = {}, roles = {}, hangsIf = {}, isPlainFolder }) {
  for (const folder of [home, bin, tmp, project, log]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const tool of TOOLS.split(" ")) symlinkSync(which.sync(tool), join(bin, tool));

  const cast = { ...USUAL_ROLES, ...roles };
  for (const [role, condition] of Object.entries(hangsIf)) cast[role] = `if ${condition}; then hang; fi\n${cast[role]}`;
  write({ ...programsFor(cast, log), ...HELPERS }, bin);
  write(homeFiles, home);
  write({ "pawl.yaml": CONFIG, ...files }, project);
  if (isPlainFolder) return;

  const git = (...args) =>
    execaSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], inProject);
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--message", "Commit by the person");
}

/** Runs the loop, and kills pawl once something hangs. */
async function play({ args, ends }) {
  const child = pawl([...args, "--json"], { reject: false });
  while (child.exitCode === null && !existsSync(hanging)) await setTimeout(50);
  if (child.exitCode === null) child.kill("SIGKILL");
  const { signal, stdout, stderr } = await child;
  const ended = signal === "SIGKILL" ? "killed" : JSON.parse(stdout).status;
  if (ended !== ends) throw new Error(`The run ended ${ended}, not ${ends}:\n${stdout}\n${stderr}`);
  rmSync(join(home, "before-checks"), { force: true });
}

function pawl(args, options = {}) {
  const logger = new URL("log-hashes.mjs", import.meta.url).href;
  const logged = { ...inProject, env: { ...env, HASH_LOG: hashLog }, ...options };
  return execa(process.execPath, ["--import", logger, program, ...args], logged);
}

/** The inputs of recorded steps that hold an absolute path, as they were hashed. */
function inputsWithPaths() {
  const journals = storedFiles().filter((path) => path.endsWith("/journal.jsonl"));
  const recorded = journals.map((path) => readFileSync(path, "utf8")).join("");
  const hashed = new Set(readFileSync(hashLog, "utf8").split("\n").slice(0, -1));
  return [...hashed]
    .map((line) => JSON.parse(line))
    .filter((text) => text.includes(ROOT) && recorded.includes(`"inputHash":"${hash("sha256", text).slice(0, 16)}"`));
}

/** A driver's claim tells when its process began, by this machine's boot id and the ticks since. */
function hideBootId() {
  for (const path of storedFiles().filter((file) => file.includes("/drivers/"))) {
    const claim = readFileSync(path, "utf8");
    writeFileSync(path, claim.replace(/(?<="birth":")[\da-f-]{36}/, "00000000-0000-0000-0000-000000000000"));
  }
}

function pack(archive) {
  const ofThisMachine = [dirname(dirname(program)), process.cwd(), process.execPath, `${homedir()}/`, `@${hostname()}`];
  for (const path of storedFiles()) {
    const leak = ofThisMachine.find((text) => readFileSync(path).includes(text));
    if (leak) throw new Error(`${path} holds "${leak}".`);
  }
  // Folders are listed too, since git needs some that are empty.
  const input = storedEntries().map(({ path }) => `${path.slice(ROOT.length + 1)}\n`);
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner"];
  execaSync("tar", ["-czf", archive, ...anonymous, "--no-recursion", "-T", "-"], { cwd: ROOT, input: input.join("") });
}

function storedEntries() {
  return readdirSync(ROOT, { recursive: true, withFileTypes: true })
    .map((entry) => ({ path: join(entry.parentPath, entry.name), isFile: entry.isFile() }))
    .filter(({ path }) => ![bin, tmp, log].some((folder) => path.startsWith(folder)) && !LEFT_OUT.test(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function storedFiles() {
  return storedEntries().flatMap(({ path, isFile }) => (isFile ? path : []));
}

function write(files, folder) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
}
