import { readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readConfigFile } from "../../src/config/file.ts";
import { Journal } from "../../src/engine/records/journal.ts";
import { stateOf } from "../../src/engine/records/state.ts";
import { resultOf } from "../../src/engine/views/result.ts";
import { loadWorkflowFiles, workflowPath } from "../../src/loops/iterate/workflow/store.ts";
import { Workflow } from "../../src/loops/iterate/workflow/workflow.ts";
import { lastNight, recordNight } from "../../src/loops/reflect/memory/last-night.ts";
import { loadMemory, saveMemory } from "../../src/loops/reflect/memory/memory.ts";
import { resultOfUpdate } from "../../src/loops/reflect/memory/update.ts";
import { locateSkill } from "../../src/loops/skill/source/skill.ts";
import { readLearning } from "../../src/loops/skill/store/learning.ts";
import { Store } from "../../src/loops/skill/store/store.ts";
import { PawlError } from "../../src/system/errors.ts";
import { stateFolder } from "../../src/system/files.ts";
import { sha256 } from "../../src/system/hash.ts";
import { useEnvironment } from "../support/environment.ts";
import { createSandbox } from "../support/sandbox.ts";

/** A folder for each generation, with the formats that changed in it as pawl wrote them then. Never edit one. */
const FIXTURES = join(import.meta.dirname, "fixtures");
const GENERATIONS = readdirSync(FIXTURES).sort();
const NEWEST = GENERATIONS.at(-1);
const RULE = "Start the database before a migration.";

const openMemory = ({ home }) => loadMemory({ home }, 0).rules;
const RULES = [{ text: RULE, standing: "correction", evidence: [{ line: 3 }, { line: 3 }] }, { standing: "lesson" }];
const openWorkflow = ({ home }) => new Workflow(workflowPath(home), loadWorkflowFiles(workflowPath(home)));
const nextVersion = (text) =>
  text.replace(/(?<="version": ?|"format": |, format |pawl:learning |pawl:rules |^version: )1/, "2");

/** For each fixture: where it belongs, what opens it, what that must find, and what a newer pawl might make of it. */
const FORMATS = {
  "journal.jsonl": {
    path: "journal.jsonl",
    open: ({ home }) => resultOf(stateOf(new Journal(join(home, "journal.jsonl")).entries, "run")),
    holds: { loop: "goal", status: "done", rounds: 3, calls: 4, checks: { tests: { passed: 3 } } },
    newer: nextVersion,
  },
  "memory-ledger.json": { path: ".pawl/memory/state/ledger.json", open: openMemory, holds: RULES, newer: nextVersion },
  "corrections.md": { path: ".pawl/memory/corrections.md", open: openMemory, holds: RULES, newer: nextVersion },
  "lessons.md": { path: ".pawl/memory/lessons.md", open: openMemory, holds: RULES, newer: nextVersion },
  "delivered.md": { path: ".claude/rules/pawl.md", open: openMemory, holds: RULES },
  "last-night.json": {
    path: ".pawl/memory/state/last-night.json",
    open: ({ home }) => lastNight(home),
    holds: { at: "2026-03-02T02:00:00.000Z" },
  },
  "memory-update.json": {
    path: ({ home }) => join(stateFolder(), "memory", `${sha256(home, 16)}.json`),
    open: (world) => resultOfUpdate(world, "20260302-020000-000aa"),
    holds: { changes: [] },
    newer: nextVersion,
  },
  "learning.md": {
    path: "notes/learning.md",
    open: ({ skill }) => readLearning(skill).rounds,
    holds: [{ verdict: "measured" }, { verdict: "proven", withSkill: "100%" }],
    newer: nextVersion,
  },
  "skill-ledger.json": {
    path: ({ skill }) => join(new Store(skill).folder, "ledger.json"),
    open: ({ skill }) => new Store(skill).catalogue(),
    holds: { adopted: [{ verdict: "proven", wins: 8 }] },
    newer: nextVersion,
  },
  "workflow.md": {
    path: ".pawl/workflow.md",
    open: (world) => openWorkflow(world).steps,
    holds: [{ name: "plan" }, { name: "implement" }, { name: "verify" }],
    newer: nextVersion,
  },
  "workflow.json": {
    path: ".pawl/workflow.json",
    open: (world) => openWorkflow(world).ledger,
    holds: { showings: [{ firstScore: 100 }, { firstScore: 100 }] },
    newer: nextVersion,
  },
  "pawl.yaml": {
    path: "pawl.yaml",
    open: ({ home }) => readConfigFile(join(home, "pawl.yaml"), ["judge"]),
    holds: { agent: "mine", checks: ["npm test"], limits: { maxRounds: 5 } },
    newer: (text) => `${nextVersion(text)}settingOfTheFuture: true\n`,
  },
};

/** A project that holds every fixture as it was in a generation, and the path of one of them. */
function furnish(generation, name) {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  sandbox.write({ "notes/SKILL.md": "Be brief.\n" });
  const world = { home: sandbox.project, skill: locateSkill(join(sandbox.project, "notes")) };
  const pathOf = ({ path }) => (typeof path === "string" ? join(world.home, path) : path(world));
  const put = (name, content) => sandbox.write({ [pathOf(FORMATS[name])]: content }, "/");
  for (const folder of GENERATIONS.slice(0, GENERATIONS.indexOf(generation) + 1).map((one) => join(FIXTURES, one))) {
    for (const one of readdirSync(folder)) put(one, readFileSync(join(folder, one)));
  }
  const path = pathOf(FORMATS[name]);
  return { ...world, path, text: readFileSync(path, "utf8"), replace: (content) => put(name, content) };
}

describe.each(GENERATIONS)("generation %s", (generation) => {
  test.each(readdirSync(join(FIXTURES, generation)))("%s opens", (name) => {
    expect(FORMATS[name].open(furnish(generation, name))).toMatchObject(FORMATS[name].holds);
  });
});

test.each(Object.keys(FORMATS).filter((name) => FORMATS[name].newer))("a newer %s is refused unharmed", (name) => {
  const world = furnish(NEWEST, name);
  const newer = FORMATS[name].newer(world.text);
  world.replace(newer);
  expect(() => FORMATS[name].open(world)).toThrow("newer pawl");
  expect(readFileSync(world.path, "utf8")).toBe(newer);
});

test("a damaged ledger of a skill is not taken for a newer one", () => {
  const world = furnish(NEWEST, "skill-ledger.json");
  world.replace(world.text.slice(0, 40));
  expect(() => FORMATS["skill-ledger.json"].open(world)).toThrow(/ledger\.json is damaged\.$/);
});

test.each(["lessons.md", "corrections.md"])("a new %s is written with its version", (name) => {
  const world = furnish(NEWEST, name);
  const ledger = loadMemory(world, 0);
  rmSync(world.path);
  saveMemory(world, ledger, { shared: false }, 0);
  expect(readFileSync(world.path, "utf8").split("\n- ")[0]).toBe(world.text.split("\n- ")[0]);
});

test("a newer record of the last night is not written over", () => {
  const world = furnish(NEWEST, "last-night.json");
  world.replace(nextVersion(world.text));
  recordNight(world, 0);
  expect(readFileSync(world.path, "utf8")).toBe(nextVersion(world.text));
});

test.each(Object.keys(FORMATS))("a huge %s is refused unread", (name) => {
  const world = furnish(NEWEST, name);
  // Sparse, so it takes no room.
  truncateSync(world.path, 2 ** 30);
  expect(() => FORMATS[name].open(world)).toThrow("pawl reads at most");
});

const damage = fc.record({
  at: fc.nat(),
  lost: fc.nat(40),
  added: fc.oneof(
    fc.uint8Array({ maxLength: 20 }),
    fc.json(),
    fc.constantFrom("", "\n", "<!--", "-->", "|", '"', "```", "- ", "[".repeat(2000)),
  ),
});

test.each(Object.keys(FORMATS))("a damaged %s is read, or refused with a reason", (name) => {
  const world = furnish(NEWEST, name);
  const bytes = Buffer.from(world.text);
  const property = fc.property(damage, ({ at, lost, added }) => {
    const start = at % bytes.length;
    world.replace(Buffer.concat([bytes.subarray(0, start), Buffer.from(added), bytes.subarray(start + lost)]));
    try {
      FORMATS[name].open(world);
    } catch (error) {
      expect(error).toBeInstanceOf(PawlError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
