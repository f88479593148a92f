import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lastNight } from "../../../src/loops/reflect/memory/last-night.ts";
import { createSandbox } from "../../support/sandbox.ts";
import {
  CORRECTIONS,
  createWorld,
  DATABASE,
  FINE,
  filesIn,
  LESSONS,
  nightOf,
  PERSONAL,
  PYTHON,
  RULES,
  START_DATABASE,
  textsOf,
  USE_PYTHON3,
} from "./world.ts";

const isMemory = (path) => !path.startsWith(".pawl/runs");

test("one session gives a correction, with its evidence, and running again changes nothing", async () => {
  const world = createWorld();
  const file = world.session(1, [DATABASE, FINE]);
  const night = await world.builtNight(1);

  expect(night, night.progress).toMatchObject({ exitCode: 0, loop: "reflect", status: "done", calls: 1, sessions: 1 });
  expect(night.patterns).toMatchObject([{ kind: "error", sessions: 1, evidence: [{ file, line: 3 }] }]);
  expect(night).toMatchObject({ lessons: [], corrections: [{ id: night.patterns[0].id, rule: START_DATABASE }] });
  const [call] = world.calls();
  expect(call).toMatchObject({ role: "reflector", files: [] });
  expect(call.schema.properties.corrections.items.properties.pattern.enum).toEqual([night.patterns[0].id]);
  expect(world.read(CORRECTIONS)).toMatch(/db:start.*\n {2}> Evidence: `~\/.*session-1.jsonl:3` `.*ECONNREFUSED/);
  expect(world.read(".pawl/memory/daily/2026-03-02.md")).toMatch(/ECONNREFUSED.*New correction/s);
  expect(world.delivered()).toContain(START_DATABASE);
  expect(world.git("status", "--porcelain", "--untracked-files=all")).toBe(`?? ${CORRECTIONS}\n?? ${LESSONS}`);

  const before = filesIn(world.project, isMemory);
  expect(await world.night(1)).toMatchObject({ exitCode: 0, calls: 0 });
  expect(await world.night(1, "--since", "7d")).toMatchObject({ calls: 0, patterns: night.patterns });
  expect(filesIn(world.project, isMemory)).toEqual(before);
});

test("a session that spans nights is one occurrence, and no recurrence of a rule that it never had", async () => {
  const world = createWorld({ config: { reflect: { promoteAfter: 2 } } });
  world.session(1, [DATABASE, FINE], { id: "long" });
  await world.night(1);
  world.session(2, [DATABASE, FINE], { id: "long", task: "" });
  expect(await world.night(2)).toMatchObject({ sessions: 1, calls: 0, lessons: [], corrections: [{ recurrences: 0 }] });

  world.session(3, [DATABASE, FINE]);
  expect(await world.night(3)).toMatchObject({ corrections: [], lessons: [{ rule: START_DATABASE, recurrences: 0 }] });
  expect(world.read(LESSONS)).toContain(START_DATABASE);
  expect(world.read(CORRECTIONS)).not.toContain("db:start");
});

test("two nights at once make one call", async () => {
  const world = createWorld();
  world.session(1, [DATABASE, FINE]);
  const nights = await Promise.all([world.builtNight(1), world.builtNight(1)]);
  expect(nights).toMatchObject(Array(2).fill({ exitCode: 0, corrections: [{ rule: START_DATABASE }] }));
  expect(world.calls()).toHaveLength(1);
});

test("--dry-run writes nothing, and neither it nor --no-model moves the window", async () => {
  const world = createWorld();
  world.session(1, [DATABASE, FINE]);
  const isPawls = (path) => !/^(reflector|bin)\//.test(path);
  const before = filesIn(world.root, isPawls);
  expect(await world.builtNight(1, "--dry-run")).toMatchObject({ calls: 1, corrections: [{ rule: START_DATABASE }] });
  expect(filesIn(world.root, isPawls)).toEqual(before);

  rmSync(join(world.project, "pawl.yaml"));
  expect(await world.night(1, "--no-model")).toMatchObject({ exitCode: 0, calls: 0, patterns: [{ sessions: 1 }] });
  expect(world.exists(".pawl/memory")).toBe(false);
  world.git("restore", "pawl.yaml");
  expect(await world.night(1)).toMatchObject({ calls: 1, corrections: [{ rule: START_DATABASE }] });
});

test("a night whose call fails exits 3, changes no rule, is noted for the doctor, and is taken up again", async () => {
  const world = createWorld();
  world.session(1, [PYTHON, FINE]);
  await world.night(1);
  world.session(2, [DATABASE, FINE]);
  const isRules = (path) => isMemory(path) && !path.endsWith("last-night.json");
  const before = filesIn(world.project, isRules);

  world.answer(null);
  expect(await world.night(2)).toMatchObject({ exitCode: 3, status: "failed", patterns: [{ sessions: 1 }] });
  expect(filesIn(world.project, isRules)).toEqual(before);
  expect(lastNight(world.project)).toEqual({ at: nightOf(2), failure: expect.stringContaining("call failed") });
  expect((await world.command(["doctor"])).stdout).toMatch(/✗ last night: failed at .*call failed/);

  world.answer(RULES);
  expect(textsOf((await world.night(5)).corrections)).toEqual([USE_PYTHON3, START_DATABASE]);
  expect(lastNight(world.project)).toEqual({ at: nightOf(5), failure: undefined });
});

test("a very first night that fails loses nothing either", async () => {
  const world = createWorld();
  world.session(1, [DATABASE, FINE]);
  expect(await world.night(1, "--agent", "codex")).toMatchObject({ exitCode: 3 });
  expect(lastNight(world.project).failure).toContain("no program codex");
  expect(await world.night(4)).toMatchObject({ corrections: [{ rule: START_DATABASE }] });
});

test("neither a short --since nor a look at other logs makes the next night skip a day", async () => {
  const world = createWorld();
  expect(await world.night(1)).toMatchObject({ exitCode: 0, calls: 0, sessions: 0 });
  world.session(2, [DATABASE, FINE]);
  await world.night(3, "--since", "1h");
  await world.night(4, "--logs", join(world.root, "tmp"));
  expect(await world.night(5)).toMatchObject({ since: nightOf(1), corrections: [{ rule: START_DATABASE }] });
});

test("a flag is taken up once, by the next night", async () => {
  const world = createWorld();
  const text = 'refactored when I asked for a "fix"';
  expect(await world.command(["flag", text])).toMatchObject({ exitCode: 0 });
  world.answer({ refactored: "When asked for a fix, change only the lines that it needs." });
  const night = await world.night(1);

  expect(night).toMatchObject({ sessions: 0, patterns: [{ kind: "flag", title: text }], corrections: [{}] });
  const [{ line, quote }] = night.patterns[0].evidence;
  expect(world.read(".pawl/memory/state/flags.md").split("\n")[line - 1]).toContain(quote);
  expect(night.reason).toContain("Found 0 patterns in 0 sessions, and 1 flag;");
  expect(night.progress).toContain("flag, 1 time: ");
  expect(await world.night(2)).toMatchObject({ calls: 0, patterns: [], progress: expect.stringContaining("--since") });
});

test("a flag belongs to the session that it was raised in", async () => {
  const world = createWorld();
  for (const id of ["one", "two"]) world.session(1, [FINE], { id, task: `Task ${id}.` });
  await world.built.pawlJson(["flag", "talked too much"], { env: { CLAUDE_CODE_SESSION_ID: "one" } });
  const { patterns } = await world.night(1);
  expect(patterns).toMatchObject([
    { title: "talked too much", observations: [expect.stringMatching(/claude:one.*Task one/)] },
  ]);
  expect(world.calls()[0].entries).toMatchObject([{ examples: [{ session: "s1" }] }]);
});

test("a rule that the person adds is in force at once, and one that they keep is a lesson", async () => {
  const world = createWorld();
  expect((await world.lessons("add", "Install", "with `pnpm`.")).lessons).toMatchObject([{ delivered: true }]);
  expect(world.delivered()).toContain("Install with `pnpm`.");
  world.session(1, [DATABASE, FINE]);
  const [{ id }] = (await world.night(1)).corrections;
  expect(await world.lessons("keep", id)).toMatchObject({ corrections: [], lessons: [{}, { rule: START_DATABASE }] });
  expect(await world.lessons("undo")).toMatchObject({ lessons: [{}, {}] });
});

test("before any night, an added rule goes to the agents that have run on the machine", async () => {
  const world = createWorld();
  mkdirSync(join(world.home, ".codex"));
  await world.lessons("add", "Install with `pnpm`.");
  expect(filesIn(world.project)["AGENTS.md"]).toContain("Install with `pnpm`.");
  expect(world.exists(PERSONAL)).toBe(false);
});

test("--global learns from every project, into the user's own files", async () => {
  const world = createWorld();
  world.session(1, [PYTHON, FINE], { cwd: join(world.root, "elsewhere") });
  expect(await world.night(1)).toMatchObject({ sessions: 0 });
  await world.command(["flag", "--global", "talked too much"]);
  expect(await world.night(1, "--global")).toMatchObject({ sessions: 1, corrections: [{ rule: USE_PYTHON3 }] });

  expect(world.calls()[0].prompt).toMatch(/all of the person's projects.*talked too much/s);
  const home = filesIn(world.home);
  expect(home[CORRECTIONS]).toContain(USE_PYTHON3);
  expect(home[".claude/rules/pawl.md"]).toContain(USE_PYTHON3);
  expect([CORRECTIONS, PERSONAL].filter(world.exists)).toEqual([]);
  expect(textsOf((await world.lessons("--global")).corrections)).toEqual([USE_PYTHON3]);
});

test("bad usage and a ledger of another version exit 2, and say what is wrong", async () => {
  const world = createWorld({ files: { ".pawl/memory/state/ledger.json": '{"version":2}' } });
  const cases = {
    "--now cannot be": ["reflect", "--now", "01/02/2026"],
    "--since cannot be": ["reflect", "--since", "24"],
    "no file or folder": ["reflect", "--logs", "nowhere"],
    "Say what the agent did wrong": ["flag", " "],
    "is no command": ["lessons", "delete"],
    "needs a rule's id": ["lessons", "forget"],
    "Give the rule": ["lessons", "add"],
    "newer pawl": ["reflect"],
  };
  for (const [message, args] of Object.entries(cases)) {
    expect(await world.command(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
});

test("the demo shows a rule fail, be replaced, become a lesson and work, and leaves nothing behind", async () => {
  const sandbox = createSandbox();
  const demo = await sandbox.pawlJson(["demo", "reflect"]);
  expect(demo, demo.progress).toMatchObject({ exitCode: 0, lessons: [{ verdict: "working" }], corrections: [{}] });
  expect(demo.progress).toMatch(/New correction.*came back.*New wording.*Promoted.*working: 2 of 2 sessions/s);
  expect(filesIn(sandbox.root, (path) => !path.startsWith("bin"))).toEqual({});
});
