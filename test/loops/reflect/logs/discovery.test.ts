import { createHash } from "node:crypto";
import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scanLogs } from "../../../../src/loops/reflect/logs/scan.ts";
import { useEnvironment } from "../../../support/environment.ts";
import { inProcess } from "../../../support/in-process.ts";
import { createSandbox } from "../../../support/sandbox.ts";
import { claude, codex, gemini, HOUR, journal, NOW, oldGemini, openclaw, pi } from "./logs.ts";
import { failure, scan } from "./scanning.ts";

const fails = (word) => [{ user: "Go" }, failure(`fatal: ${word}`)];
const words = ({ titles }) => titles.map((title) => title.replace("fatal: ", "")).sort();

function world(env = {}) {
  const sandbox = inProcess(createSandbox({ folderName: "my_app.v2" }));
  useEnvironment({ ...sandbox.env, ...env });
  const state = join(sandbox.home, ".local/state/pawl");
  const logClaude = (word, cwd, steps = fails(word)) =>
    sandbox.write(
      { [`.claude/projects/${cwd.replace(/\W|_/g, "-")}/${word}.jsonl`]: claude(steps, { cwd }) },
      sandbox.home,
    );
  return { ...sandbox, state, logClaude, worktree: (run) => join(state, "worktrees", run, "agent/my_app.v2") };
}

test("the CLI finds the project's sessions in each agent's usual place, with subfolders and worktrees", async () => {
  const { root, home, project: cwd, write, commit, git, logClaude, pawlJson } = world();
  commit();
  git("worktree", "add", join(root, "feature"));
  logClaude("claude", cwd);
  logClaude("subfolder", join(cwd, "src"));
  logClaude("worktree", join(root, "feature"));
  logClaude("lookalike", join(root, "my-app-v2"));
  logClaude("neighbour", `${cwd}-old`);
  const projectHash = createHash("sha256").update(cwd).digest("hex");
  write({ "memory/2020-03-09.md": "fatal: notes", "memory/ideas.md": "fatal: ideas" });
  write(
    {
      ".codex/sessions/2020/03/09/rollout-a.jsonl": codex(fails("codex"), { cwd }),
      ".codex/sessions/2020/03/09/rollout-b.jsonl": codex(fails("elsewhere")),
      ".gemini/tmp/a/.project_root": cwd,
      ".gemini/tmp/a/chats/session.jsonl": gemini(fails("gemini")),
      ".gemini/projects.json": JSON.stringify({ projects: { [cwd]: "b" } }),
      ".gemini/tmp/b/chats/session.jsonl": gemini(fails("registered")),
      ".gemini/tmp/c/chats/session.json": oldGemini(fails("hashed"), { meta: { projectHash } }),
      ".gemini/tmp/d/chats/session.jsonl": gemini(fails("unplaced")),
      ".pi/agent/sessions/a/s.jsonl": pi(fails("pi"), { cwd }),
      ".openclaw/agents/main/sessions/s.jsonl": openclaw(fails("openclaw"), { cwd }),
    },
    home,
  );
  const found = async (...flags) => {
    const now = new Date(NOW).toISOString();
    const { patterns } = await pawlJson(["reflect", "--no-model", "--since", "48h", "--now", now, ...flags]);
    return words({ titles: patterns.map(({ title }) => title) }).join(" ");
  };
  expect(await found()).toBe("claude codex gemini hashed notes openclaw pi registered subfolder worktree");
  expect(await found("--global")).toMatch(/elsewhere.*lookalike neighbour.*unplaced/);
  expect(await found("--logs", join(home, ".codex"))).toBe("codex elsewhere");
});

test("an agent's own variable moves its usual place", async () => {
  const { root, project: cwd, write, env } = world();
  useEnvironment({ ...env, CLAUDE_CONFIG_DIR: join(root, "a"), CODEX_HOME: join(root, "b") });
  write(
    { "a/projects/p/s.jsonl": claude(fails("a"), { cwd }), "b/sessions/s.jsonl": codex(fails("b"), { cwd }) },
    root,
  );
  expect(words(await scan({ projectRoot: cwd }))).toEqual(["a", "b"]);
});

test("a project in a subfolder of its repository has only its own sessions", async () => {
  const { project, commit, logClaude } = world();
  commit({ "api/pawl.yaml": "" });
  logClaude("api", join(project, "api"));
  logClaude("web", join(project, "web"));
  expect(words(await scan({ projectRoot: join(project, "api") }))).toEqual(["api"]);
});

test("a file last changed before the window is not opened", async () => {
  const { project, write } = world();
  write({ "old.jsonl": claude(fails("unseen")) });
  utimesSync(join(project, "old.jsonl"), new Date(NOW - 25 * HOUR), new Date(NOW - 25 * HOUR));
  expect(await scan({ paths: [project] })).toMatchObject({ patterns: [], read: { files: 0 } });
});

test("links lead to each log once, and a broken one is reported", async () => {
  const { project, write } = world();
  write({ "a.log": "fatal: once", ".pawl/memory/daily/2020-03-09.md": "fatal: pawl's own notes" });
  symlinkSync(project, join(project, "circle"));
  symlinkSync("nowhere", join(project, "broken"));
  const { read } = await scan({ paths: [project, join(project, "a.log")] });
  expect(read).toMatchObject({ files: 1, unreadable: [join(project, "broken")] });
});

test("a whole pawl run is one session, whichever logs show it", async () => {
  const { project, write, logClaude, worktree } = world();
  const run = "20200309-200000-000aa";
  const undone = [{ path: "test/a.js", offence: "is a protected test" }];
  write({
    [`.pawl/runs/${run}/journal.jsonl`]: journal(run, "goal", [
      { type: "attempt", verdict: "rolled-back", broke: ["adds numbers"], undone },
      { type: "attempt", verdict: "kept", broke: [], undone: [] },
      { type: "call-finished", failure: { kind: "timeout", message: "No reply in 20m" } },
      { type: "call-finished", failure: { kind: "usage-limit", message: "Come back later" } },
      { type: "steered", notes: ["Leave the API alone"] },
      { type: "steered", notes: ["Leave the API alone"] },
    ]),
    [`.pawl/runs/${run}/report.md`]: "3 tests failed",
  });
  logClaude("first", worktree(run), fails("builder"));
  logClaude("second", worktree(run), [...fails("builder"), { reject: "sleep 9" }, { interrupt: true }]);
  logClaude("stranger", worktree("20200309-210000-000zz"));

  const found = await scan({ projectRoot: project });
  expect(found.sessions).toMatchObject([{ id: `pawl:${run}`, agent: "pawl" }]);
  expect(words(found)).toEqual([
    "A call of the agent failed: timeout",
    "The person said: Leave the API alone",
    "builder",
    "pawl rolled back an attempt that broke what had passed",
    "pawl undid a change to a file that is a protected test",
  ]);
  expect(found.patterns.flatMap(({ occurrences }) => occurrences.map(({ times }) => times))).toEqual([1, 1, 1, 1, 1]);
  expect((await scan({ paths: [join(project, ".pawl")] })).read.files).toBe(1);
});

test("the reviewer's own calls, trials and replays are never read, wherever the scan looks", async () => {
  const { home, project, state, write, logClaude, worktree } = world();
  const crash = [{ type: "call-finished", failure: { kind: "crash", message: "it broke" } }];
  for (const loop of ["reflect", "skill", "iterate"]) {
    const entries = journal(loop, loop, crash).replace('"loop":"iterate"', '$&,"input":{"mode":"prove"}');
    write({ [`.pawl/runs/${loop}/journal.jsonl`]: entries });
    write({ ".git": `gitdir: ${project}/.git/worktrees/a\n` }, worktree(loop));
    logClaude(loop, worktree(loop));
  }
  logClaude("reflector", join(state, "scratch/call"));
  const paths = [join(home, ".claude"), join(project, ".pawl")];
  for (const request of [{ projectRoot: project }, { projectRoot: null }, { paths }]) {
    expect(await scan(request)).toMatchObject({ sessions: [], patterns: [] });
  }
});

test("a scan stops when it is told to", async () => {
  const { project, write } = world();
  write({ "a.jsonl": claude(fails("a")) });
  const request = { projectRoot: null, paths: [project], since: 0, until: NOW };
  await expect(scanLogs(request, AbortSignal.abort(new Error("stopped")))).rejects.toThrow("stopped");
});
