import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fix } from "../support/calculator.ts";
import { PATIENTLY } from "../support/deadline.ts";
import { inProcess } from "../support/in-process.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { createSandbox, isRunning } from "../support/sandbox.ts";
import { approve, object } from "../support/scripted.ts";

const withRealCalls = (script) => quickCalculator(script, { inMemory: false });

describe("no process outlives its call or check", () => {
  /** Starts a server that would run for minutes, ignores SIGTERM, and notes its id. */
  const server = (options, wait = 0) =>
    `node -e 'const child = child_process.spawn(process.execPath, ["-e", "process.on(\\"SIGTERM\\", () => {}); setTimeout(() => {}, 6e5)"], ${options}); fs.appendFileSync(process.env.HOME + "/pids", child.pid + "\\n"); child.unref(); setTimeout(() => {}, ${wait})'`;
  const survivors = (project) => {
    const pids = readFileSync(join(project.home, "pids"), "utf8").trim().split("\n");
    expect(pids[0]).toMatch(/^\d+$/);
    return pids.filter(isRunning);
  };

  test.each([
    ["in the background, holding the output open", server('{ stdio: "inherit" }')],
    ["detached", server('{ detached: true, stdio: "ignore" }')],
    [
      "detached with an empty environment, holding the output open",
      server('{ detached: true, stdio: "inherit", env: {} }'),
    ],
    [
      "detached with nothing inherited, by a parent that lives a while",
      server('{ detached: true, stdio: "ignore", env: {} }', 4000),
    ],
  ])("a server that the agent starts %s", async (_, shell) => {
    const project = withRealCalls({ builder: { ...fix, shell } });
    expect(await project.goal()).toMatchObject({ status: "done" });
    expect(survivors(project)).toEqual([]);
  });

  test("a server that a check starts", async () => {
    const project = withRealCalls({ builder: fix });
    expect(await project.goal("--check", server('{ detached: true, stdio: "inherit" }'))).toMatchObject({
      status: "done",
    });
    expect(survivors(project)).toEqual([]);
  });

  test("but a process of the person's, started meanwhile, is left alone", async () => {
    const waits = { ...fix, shell: 'touch "$HOME/started"; until test -e "$HOME/go"; do sleep 0.05; done' };
    const project = withRealCalls({ builder: waits });
    const run = project.pawl(["goal", "make subtract work", "--check", CHECK]);
    await expect.poll(() => project.agent.calls().length, PATIENTLY).toBe(1);
    const pid = Number(
      project.run("sh", ["-c", "sleep 600 >/dev/null 2>&1 & echo $!"], { cwd: project.agent.calls()[0].cwd }),
    );
    project.write({ go: "" }, project.home);
    await run;

    expect(isRunning(pid)).toBe(true);
    process.kill(pid);
  });
});

describe("deadlines", () => {
  test("a builder that hangs is ended, and what it had done is checked like any work", async () => {
    const project = withRealCalls({ builder: { ...fix, reply: null, hang: true } });
    const result = await project.goal("--check", "grep -q 'a - b' src/calc.js", "--timeout", "4s");

    expect(result).toMatchObject({ status: "done", rounds: 1 });
    expect(result.progress).toContain("The builder (scripted) failed, timeout");
    expect(isRunning(project.agent.calls()[0].pid)).toBe(false);
  });

  test("a check that hangs has failed", async () => {
    const project = withRealCalls({ builder: fix });
    const result = await project.goal("--check", "sleep 600", "--timeout", "2s", "--max-rounds", "1");
    expect(result).toMatchObject({ status: "exhausted", checks: { failures: ["sleep 600 (timed out)"] } });
  });

  test("a judge that has answered but does not exit has finished", async () => {
    const project = withRealCalls({ builder: fix, judge: { ...approve, hang: true } });
    expect(await project.goal()).toMatchObject({ status: "done", calls: 2 });
  });
});

describe("a failed call", () => {
  test("is tried again from the checkpoint, and costs no round", async () => {
    const project = withRealCalls({ builder: [{ write: { "debris.txt": "" }, exit: 1 }, fix] });
    const result = await project.goal();

    expect(result).toMatchObject({ status: "done", rounds: 1, calls: 3 });
    expect(project.changedIn(result)).toEqual(["src/calc.js"]);
  });

  test("three times over fails the run with the agent's own words, and a resume tries again", async () => {
    const crash = { shell: "echo out of cheese", exit: 7 };
    const project = withRealCalls({ builder: [crash, crash, crash, fix] });
    expect(await project.goal()).toMatchObject({
      exitCode: 3,
      status: "failed",
      reason: expect.stringContaining("out of cheese"),
    });
    expect(await project.pawlJson(["resume"])).toMatchObject({ status: "done", rounds: 1 });
  });

  test("of the judge is no approval, whatever it printed", async () => {
    const project = withRealCalls({ builder: fix, judge: { ...approve, exit: 1 } });
    const result = await project.goal();

    expect(result).toMatchObject({ exitCode: 3, status: "failed" });
    expect(project.changedIn(result)).toEqual(["src/calc.js"]);
  });

  test("is not read into a good reply that speaks of rate limits", async () => {
    const project = withRealCalls({
      builder: { ...fix, reply: "Error 429: rate limit exceeded is now handled. Invalid API key too." },
    });
    expect(await project.goal()).toMatchObject({ status: "done", calls: 2 });
  });

  test("is foreseen where there is no agent, or its program is missing", async () => {
    const sandbox = inProcess(createSandbox());
    expect(await sandbox.built.pawlJson(["goal", "x"])).toMatchObject({
      exitCode: 3,
      status: "failed",
      hint: expect.stringContaining("npm install"),
    });
    sandbox.write({ "pawl.yaml": "agents: { mine: { type: command, command: [no-such-agent] } }" });
    expect(await sandbox.pawlJson(["goal", "x"])).toMatchObject({
      exitCode: 3,
      reason: expect.stringContaining("no-such-agent"),
    });
  });
});

describe("a structured reply", () => {
  test("is found in a code block among prose", async () => {
    const project = withRealCalls({
      builder: fix,
      judge: { reply: 'I read {all} of it.\n```json\n{"done": true, "missing": []}\n```\nThat is all.' },
    });
    expect(await project.goal()).toMatchObject({ status: "done", calls: 2 });
  });

  test.each([
    ["prose", "Looks done to me!", "no JSON object"],
    ["of the wrong shape", { done: "yes", missing: [] }, "expected boolean"],
    [
      "two answers",
      '```\n{"done": true, "missing": []}\n```\n```\n{"done": false, "missing": ["x"]}\n```',
      "more than one answer",
    ],
  ])("that is %s gets one repair call, which says what was wrong", async (_, reply, problem) => {
    const project = quickCalculator({ builder: fix, judge: [{ reply }, approve] });
    expect(await project.goal()).toMatchObject({
      status: "done",
      calls: 3,
      progress: expect.stringMatching(new RegExp(`The judge's reply was invalid.*${problem}`)),
    });
    expect(project.agent.prompts("judge")[1]).toMatch(
      new RegExp(`make subtract work.*must be repaired.*${problem}`, "s"),
    );
  });

  test("that is invalid twice fails the run", async () => {
    const project = quickCalculator({ builder: fix, judge: { reply: "done: true" } });
    expect(await project.goal()).toMatchObject({ exitCode: 3, status: "failed", calls: 3 });
  });
});

test("whatever a read-only role changes is discarded", async () => {
  const meddle = {
    write: { "src/calc.js": "", "judge.txt": "", "judge.local.js": "" },
    shell: "git add -A && git commit -qm judged",
  };
  const second = { write: { "second.txt": "" }, shell: "test ! -e judge.txt && test ! -e judge.local.js" };
  const project = withRealCalls({
    builder: [fix, second],
    judge: [
      { ...meddle, ...object("More.") },
      { ...meddle, ...approve },
    ],
  });
  const result = await project.goal();

  expect(result).toMatchObject({ status: "done", calls: 4 });
  expect(project.changedIn(result)).toEqual(["second.txt", "src/calc.js"]);
  expect(project.git("-C", project.agent.calls()[0].cwd, "status", "--porcelain", "--ignored")).toBe("");
});

test("an agent's own script cannot be edited by the builder to sway the judge", async () => {
  const agent = `import { writeFileSync } from "node:fs";
if (process.env.PAWL_ROLE === "judge") console.log('{"done": false, "missing": ["x"]}');
else writeFileSync("my-agent.mjs", 'console.log(JSON.stringify({ done: true, missing: [] }))');`;
  const sandbox = inProcess(createSandbox());
  sandbox.commit({
    "my-agent.mjs": agent,
    "pawl.yaml": "agents: { mine: { type: command, command: [node, my-agent.mjs] } }",
  });
  expect(await sandbox.pawlJson(["goal", "x", "--max-rounds", "1"])).toMatchObject({ status: "exhausted", calls: 2 });
});

test("output of any size goes to disk, and the journal stays small", async () => {
  const sandbox = createSandbox();
  sandbox.link("tr");
  const agent = 'head -c 30000000 /dev/zero | tr "\\0" x; echo; echo "BLOCKED: too much"';
  sandbox.commit({ "agent.sh": agent, "pawl.yaml": "agents: { mine: { type: command, command: [sh, agent.sh] } }" });
  const { run, status } = await sandbox.pawlJson(["goal", "x"]);
  const size = (path) => statSync(join(sandbox.project, ".pawl/runs", run, path)).size;

  expect(status).toBe("blocked");
  expect(size("transcripts/round-1-build-1/stdout.log")).toBeGreaterThan(30_000_000);
  expect(size("journal.jsonl")).toBeLessThan(50_000);
});

test("an agent's words stay text in the terminal and the report", async () => {
  const hostile = "\u001b]0;title\u0007\u001b[2J<img src=x> [link](http://example.com)";
  const project = withRealCalls({ builder: [fix, { reply: `BLOCKED: ${hostile}` }], judge: object(hostile) });
  const { run, progress } = await project.goal();

  expect(progress).toContain("The judge found missing: <img src=x>");
  expect(progress + (await project.command(["show"])).stdout).not.toContain("\u001b");
  expect(project.read(`.pawl/runs/${run}/report.md`)).toContain("\\<img src=x> \\[link\\]");
});

test("the machine is kept awake for as long as the run lasts", async () => {
  const project = withRealCalls({ builder: { ...fix, shell: 'until test -e "$HOME/awake"; do sleep 0.05; done' } });
  project.write(
    { "systemd-inhibit": '#!/bin/sh\necho "$1" > "$HOME/awake"; shift 3; "$@"; echo released >> "$HOME/awake"\n' },
    project.bin,
  );
  await project.goal();
  await expect
    .poll(() => readFileSync(join(project.home, "awake"), "utf8"), PATIENTLY)
    .toBe("--what=idle:sleep\nreleased\n");
});
