// What must hold whatever has happened to a run. Each throws an assertion error that starts with its own name.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Longer than pawl gives a process to end. */
const PATIENCE_MS = 10_000;
/** Its worktrees and refs in the repository, and the locks on its memory. */
const PAWLS_OWN = /^\.git\/(worktrees|(logs\/)?refs\/(heads\/)?pawl)\/|^\.pawl\/memory\/state\/\w+\.claims\//;
/** What a kill may leave of an atomic write, beside the file. It must be gone when the run has ended. */
const DRAFT = /\.pawl-draft$/;

/** Watches one world, from before its first run. */
export class Inspector {
  /** For each finished call, how many calls had begun when it was first seen finished. */
  finished = new Map();

  constructor(world, scenarios) {
    this.world = world;
    this.isWritten = (path) => scenarios.some(({ writes }) => writes?.test(path));
    this.before = world.files;
  }

  /** After every exit of pawl, however it came about. */
  async inspect({ hasEnded = false } = {}) {
    await this.noProcessIsLeft();
    const { files } = this.world;
    this.noCallWasRepeated();
    this.personsFilesAreTheSame(files, hasEnded);
    this.noMemoryIsHalfWritten(files);
    if (hasEnded) this.noLitterIsLeft();
  }

  async noProcessIsLeft() {
    const deadline = performance.now() + PATIENCE_MS;
    let left = [];
    // One look can miss a process: it shows no environment while it starts another program.
    for (let emptyLooks = 0; emptyLooks < 2 && performance.now() < deadline; await sleep(20)) {
      left = this.world.processes;
      emptyLooks = left.length === 0 ? emptyLooks + 1 : 0;
    }
    const describe = (pid) => `${pid} ${readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")}`;
    assertNone("a process is left", left.map(describe));
  }

  noCallWasRepeated() {
    const { calls, journals } = this.world;
    assertNone(
      "a finished call was repeated",
      calls.filter((call, index) => index >= this.finished.get(call)),
    );
    // Anew each time, as a torn journal takes back its last line.
    this.finished = new Map(journals.flatMap(finishedCalls).map((call) => [call, calls.length]));
  }

  personsFilesAreTheSame(files, hasEnded) {
    const isTheirs = (path) => !this.isWritten(path) && !PAWLS_OWN.test(path) && (hasEnded || !DRAFT.test(path));
    const paths = Object.keys({ ...this.before, ...files }).filter(isTheirs);
    assertNone(
      "the person's files changed",
      paths.filter((path) => files[path] !== this.before[path]),
    );
  }

  noMemoryIsHalfWritten(files) {
    const written = Object.keys(files).filter(this.isWritten);
    assertNone(
      "a memory file is half written",
      written.filter((path) => !isWhole(files[path])),
    );
  }

  noLitterIsLeft() {
    const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
    assertNone("a scratch folder is left", namesIn(join(this.world.state, "scratch")));
  }

  /** What a run came to, without what differs from one world to the next. */
  outcomeOf(scenario, { stdout, stderr, exitCode }) {
    assert(exitCode === 0, `the outcome differs: exit code ${exitCode}\n${stderr.slice(-1500)}`);
    const result = JSON.parse(stdout);
    const { world } = this;
    const treeOf = (name) => name && world.shell(`git ls-tree -r ${name}`);
    const written = Object.entries(world.files).filter(([path]) => scenario.writes?.test(path));
    const plain = (text) => text.replaceAll(world.desk, "").replace(/\d{8}-\d{6}-\w{5}|pawl:begin \w+/g, "");
    return {
      status: result.status,
      gist: scenario.gist(result),
      commit: treeOf(result.commit),
      branch: treeOf(result.branch),
      written: Object.fromEntries(written.map(([path, text]) => [path, plain(text)])),
    };
  }
}

export function assertSameOutcome(outcome, undisturbed) {
  try {
    assert.deepEqual(outcome, undisturbed);
  } catch (error) {
    assert.fail(`the outcome differs: ${error.message}`);
  }
}

/** The exit code for a failure, a reason that names the cause, and no stack trace. */
export function assertClearError({ stdout, stderr, exitCode }, cause) {
  const reason = stdout.startsWith("{") ? JSON.parse(stdout).reason : "";
  const isClear = exitCode === 3 && cause?.test(reason) && !/^\s+at .*:\d+:\d+\)?$/m.test(stderr);
  assert(isClear, `the error is not clear: exit code ${exitCode}\n${stderr.slice(-1500)}`);
}

function assertNone(fault, offenders) {
  assert(offenders.length === 0, `${fault}: ${offenders.join(", ")}`);
}

/** The folders of the calls whose result is in the journal. */
function finishedCalls(journal) {
  const lines = readFileSync(journal, "utf8").split("\n").slice(0, -1);
  const keys = lines.flatMap(
    (line) => /^\{"type":"step-finished","key":"([^"]+)","task":"call\b/.exec(line)?.[1] ?? [],
  );
  return keys.map((key) => join(dirname(journal), "transcripts", key.replace(/[^\w.-]+/g, "-")));
}

/** Every file that pawl writes ends in a line feed, and closes what it opens. */
function isWhole(text) {
  const isClosed = text.includes("pawl:begin") === text.includes("pawl:end");
  return text.endsWith("\n") && isClosed && (!text.startsWith("{") || text.endsWith("}\n"));
}
