import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readConfigFile } from "../../src/config/file.ts";
import { Journal } from "../../src/engine/journal.ts";
import { resultOf } from "../../src/engine/result.ts";
import { stateOf } from "../../src/engine/state.ts";
import { lastNight, recordNight } from "../../src/memory/last-night.ts";
import { loadMemory } from "../../src/memory/memory.ts";
import { readLearning } from "../../src/skills/learning.ts";
import { locateSkill } from "../../src/skills/skill.ts";
import { Store } from "../../src/skills/store.ts";
import { PawlError } from "../../src/system/errors.ts";
import { loadWorkflowFiles, workflowPath } from "../../src/workflow/store.ts";
import { Workflow } from "../../src/workflow/workflow.ts";
import { createSandbox } from "../support/sandbox.ts";
import { useEnvironment } from "../transcripts/scanning.ts";

/** A folder for each generation of the formats, as pawl wrote them then. They are added to, and never edited. */
const FIXTURES = join(import.meta.dirname, "fixtures");
const RULE = "Start the database before a migration.";

const openMemory = ({ home }) => loadMemory({ home }, 0).rules;
const RULES = [{ text: RULE, standing: "correction", evidence: [{ line: 3 }, { line: 3 }] }, { standing: "lesson" }];
const openWorkflow = ({ home }) => new Workflow(workflowPath(home), loadWorkflowFiles(workflowPath(home)));
const nextVersion = (text) => text.replace(/(?<="version": ?|"format": |, format |pawl:learning )1/, "2");

/** For each fixture: where it belongs, what opens it, what that must find, and what a newer pawl might make of it. */
const FORMATS = {
  "journal.jsonl": {
    path: "journal.jsonl",
    open: ({ home }) => resultOf(stateOf(new Journal(join(home, "journal.jsonl")).entries, "run")),
    holds: { loop: "goal", status: "done", rounds: 3, calls: 4, checks: { tests: { passed: 3 } } },
    newer: nextVersion,
  },
  "memory-ledger.json": { path: ".pawl/memory/state/ledger.json", open: openMemory, holds: RULES, newer: nextVersion },
  "corrections.md": { path: ".pawl/memory/corrections.md", open: openMemory, holds: RULES },
  "lessons.md": { path: ".pawl/memory/lessons.md", open: openMemory, holds: RULES },
  "delivered.md": { path: ".claude/rules/pawl.md", open: openMemory, holds: RULES },
  "last-night.json": {
    path: ".pawl/memory/state/last-night.json",
    open: ({ home }) => lastNight(home),
    holds: { at: "2026-03-02T02:00:00.000Z" },
  },
  "learning.md": {
    path: "notes/learning.md",
    open: ({ skill }) => readLearning(skill).rounds,
    holds: [{ verdict: "measured" }, { verdict: "proven", withSkill: "100%" }],
    newer: nextVersion,
  },
  "skill-ledger.json": {
    path: ({ skill }) => join(new Store(skill).folder, "ledger.json"),
    open: ({ skill }) => new Store(skill).ledger(),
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
    newer: (text) => `${text}settingOfTheFuture: true\n`,
  },
};

/** A project that holds every fixture of a generation, and the path of one of them. */
function furnish(generation, name) {
  const sandbox = createSandbox();
  useEnvironment(sandbox.env);
  sandbox.write({ "notes/SKILL.md": "Be brief.\n" });
  const world = { home: sandbox.project, skill: locateSkill(join(sandbox.project, "notes")) };
  const pathOf = ({ path }) => (typeof path === "string" ? join(world.home, path) : path(world));
  const put = (name, content) => sandbox.write({ [pathOf(FORMATS[name])]: content }, "/");
  for (const one of readdirSync(join(FIXTURES, generation))) put(one, readFileSync(join(FIXTURES, generation, one)));
  const path = pathOf(FORMATS[name]);
  return { ...world, path, text: readFileSync(path, "utf8"), replace: (content) => put(name, content) };
}

describe.each(readdirSync(FIXTURES))("generation %s", (generation) => {
  test.each(readdirSync(join(FIXTURES, generation)))("%s opens", (name) => {
    expect(FORMATS[name].open(furnish(generation, name))).toMatchObject(FORMATS[name].holds);
  });
});

test.each(Object.keys(FORMATS).filter((name) => FORMATS[name].newer))("a newer %s is refused unharmed", (name) => {
  const world = furnish("1", name);
  const newer = FORMATS[name].newer(world.text);
  world.replace(newer);
  expect(() => FORMATS[name].open(world)).toThrow(/newer pawl|unknown key/);
  expect(readFileSync(world.path, "utf8")).toBe(newer);
});

test("a newer record of the last night is not written over", () => {
  const world = furnish("1", "last-night.json");
  world.replace(nextVersion(world.text));
  recordNight(world, 0);
  expect(readFileSync(world.path, "utf8")).toBe(nextVersion(world.text));
});

test.each(Object.keys(FORMATS))("a huge %s is refused unread", (name) => {
  const world = furnish("1", name);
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
  const world = furnish("1", name);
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
