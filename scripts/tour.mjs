// Takes the built pawl through its commands as a Windows program, which the tests cannot: they need a POSIX shell.
// `node scripts\tour.mjs [SCENE]...` on Windows, `scripts/wine.sh` on Linux. It installs nothing and calls no model.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import which from "which";

const PAWL = fileURLToPath(new URL("../dist/pawl.js", import.meta.url));
const OWN_LOOP = new URL("../examples/burn-down.ts", import.meta.url);
const GOAL = ["goal", "Make add work", "--check", "node --test", "--no-sandbox"];

/** It wants a clean worktree. With a file `hang` in its home, it leaves its id there and waits. */
const AGENT = `import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
const home = process.env.USERPROFILE;
readFileSync(0);
if (process.env.PAWL_ROLE === "judge") console.log('{"done":true,"missing":[]}');
else if (existsSync(home + "/hang")) {
  writeFileSync(home + "/pid", String(process.pid));
  setTimeout(() => {}, 120_000);
} else {
  execFileSync("git", ["diff", "--exit-code", "HEAD"]);
  writeFileSync("src/add.mjs", "export const add = (a, b) => a + b;\\n");
  console.log("Done.");
}`;

const PROJECT = {
  "pawl.yaml": "agent: mine\nagents:\n  mine: { type: command, command: [my-agent] }\n",
  ".gitignore": "node_modules\n",
  "node_modules/five/index.js": "module.exports = 5;\n",
  "src/add.mjs": "export const add = (a, b) => a - b;\n",
  "test/add.test.mjs": `import assert from "node:assert";
import test from "node:test";
import five from "five";
import { add } from "../src/add.mjs";
test("adds", () => assert.equal(add(2, 3), five));\n`,
};

const demo = (loop) => [`demo-${loop}`, async ({ json }) => assert.equal((await json("demo", loop)).status, "done")];

const SCENES = {
  ...Object.fromEntries(["goal", "review", "verify", "skill", "iterate", "reflect"].map(demo)),

  async goal({ json, pawl, git, project }) {
    assert.equal((await json(...GOAL)).status, "done");
    assert.match(await pawl("show"), /0\/1 tests pass/);
    assert.match(await pawl("diff"), /\+export const add = \(a, b\) => a \+ b/);
    await pawl("apply");
    assert.match(readFileSync(join(project, "src/add.mjs"), "utf8"), /a \+ b;\r\n$/);
    await pawl("clean");
    assert.equal(git("worktree", "list").trim().split("\n").length, 1);
    assert.equal(git("status", "--short"), " M src/add.mjs\n");
  },

  async setup({ json, project }) {
    write(project, { "pawl.yaml": `${PROJECT["pawl.yaml"]}setup: exit 1\n` });
    assert.match((await json(...GOAL).catch((error) => error)).message, /exit code 1/);
  },

  async stop({ json, hanging, wake }) {
    const { run, agent } = await hanging();
    assert.equal((await json("resume").catch((error) => error)).actual, 2, "a second driver is refused");
    assert.equal((await json("stop")).stopped, true);
    assert.equal(JSON.parse((await run.result).stdout).status, "stopped");
    await until(() => !isRunning(agent));
    wake();
    assert.equal((await json("resume")).status, "done");
  },

  async kill({ json, hanging, wake }) {
    const { run, agent } = await hanging();
    run.kill("SIGKILL");
    await until(() => !isRunning(agent));
    assert.equal((await json("runs")).runs[0].status, "interrupted");
    wake();
    assert.equal((await json("resume")).status, "done");
  },

  async detach({ json }) {
    const { run } = await json(...GOAL, "--detach");
    assert.equal((await json("follow", run)).status, "done");
  },

  async ui({ json, start }) {
    const { run, commit } = await json(...GOAL);
    const ui = start("ui");
    const address = new URL(String(await once(ui.stdout, "data")).split("\n")[0]);
    const get = (path) => fetch(new URL(path + address.search, address)).then((response) => response.text());
    assert.match(await get("/"), /<html/);
    assert.match(await get(`/api/runs/${run}/diffs/${commit}`), /a \+ b/);
    ui.kill();
    await once(ui, "exit");
  },

  async run({ json, project }) {
    write(project, { "my loop.ts": readFileSync(OWN_LOOP) });
    assert.equal((await json("run", ".\\my loop.ts", ...GOAL.slice(1))).status, "done");
  },

  async schedule({ json, env }) {
    const [{ place, text }] = (await json("schedule", "--print")).documents;
    write(dirname(place), { "night.cmd": text });
    execFileSync(env.ComSpec, ["/d", "/v:off", "/c", ".\\night.cmd"], { cwd: dirname(place), env });
    assert.match(readFileSync(place.replace(/cmd$/, "log"), "utf8"), /done/i);
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES)) {
  const world = createWorld();
  try {
    await SCENES[name](world);
    rmSync(world.root, { recursive: true, maxRetries: 5 });
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}, in ${world.root}\n${error.stack}`);
    process.exitCode = 1;
  }
  for (const child of world.children) child.kill();
}

/** A repository with spaces in its path and Windows line ends, a scratch home, and an environment built from nothing. */
function createWorld() {
  const root = mkdtempSync(join(tmpdir(), "pawl tour "));
  const [home, bin, project] = ["my home", "bin", "my project"].map((name) => join(root, name));
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const Path = [bin, dirname(process.execPath), dirname(which.sync("git"))].join(delimiter);
  const places = { USERPROFILE: home, HOME: home, APPDATA: home, LOCALAPPDATA: home, TEMP: root };
  const env = { SystemRoot, ComSpec, PATHEXT, Path, ...places, GIT_CONFIG_NOSYSTEM: "1" };
  write(home, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[core]\nautocrlf = true\n" });
  write(bin, { "my-agent.cmd": '@node "%~dp0agent.mjs" %*\r\n', "agent.mjs": AGENT });
  write(project, PROJECT);

  const git = (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  git("init");
  git("add", "--all", "--chmod=+x");
  git("commit", "--message", "Start");

  const children = [];
  function start(...args) {
    const child = spawn(process.execPath, [PAWL, ...args], { cwd: project, env, stdio: ["ignore", "pipe", "pipe"] });
    children.push(child);
    return child;
  }
  async function pawl(...args) {
    const { code, stdout, stderr } = await resultOf(start(...args));
    assert.equal(code, 0, `pawl ${args.join(" ")} exited with ${code}:\n${stdout}\n${stderr}`);
    return stdout;
  }
  async function hanging() {
    write(home, { hang: "", pid: "" });
    const run = start(...GOAL, "--json");
    run.result = resultOf(run);
    return { run, agent: await until(() => Number(readFileSync(join(home, "pid"), "utf8"))) };
  }
  const json = async (...args) => JSON.parse(await pawl(...args, "--json"));
  return { root, project, env, children, git, start, pawl, json, hanging, wake: () => rmSync(join(home, "hang")) };
}

async function resultOf(child) {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code, stdout, stderr };
}

function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

async function until(look) {
  for (let tries = 0; tries < 600; tries++) {
    const found = look();
    if (found) return found;
    await sleep(100);
  }
  assert.fail(`Still not so: ${look}`);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
