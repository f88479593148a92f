import { expect, test } from "vitest";
import { briefOf } from "../../../../src/loops/iterate/job/brief.ts";
import { choose } from "../../../../src/loops/iterate/requirements/order.ts";
import {
  markDone,
  needsReader,
  readRequirements,
  tickedFiles,
} from "../../../../src/loops/iterate/requirements/read.ts";
import { describeDoubts } from "../../../../src/loops/iterate/requirements/remainder.ts";
import { allCriteriaOf } from "../../../../src/loops/iterate/requirements/requirement.ts";
import { summaryOf } from "../../../../src/loops/iterate/requirements/summary.ts";

/** By code, and the same as Windows saves it. */
function read(text: string, path = "t.md") {
  const reading = readRequirements({ path, text });
  expect(reading.doubts).toEqual([]);
  const saved = readRequirements({ path, text: `\ufeff${text.replaceAll("\n", "\r\n")}` });
  expect([saved.requirements, saved.notes, saved.doubts]).toEqual([reading.requirements, reading.notes, []]);
  return reading;
}

function tick(text: string, ids: string[], path = "t.md") {
  const ticked = markDone({ path, text }, ids);
  const onWindows = (lines: string) => `\ufeff${lines.replaceAll("\n", "\r\n")}`;
  expect(markDone({ path, text: onWindows(text) }, ids)).toBe(onWindows(ticked));
  const done = readRequirements({ path, text: ticked }).requirements.flatMap(({ id, done }) => (done ? id : []));
  expect(done).toEqual(expect.arrayContaining(ids));
  return ticked;
}

const said = (text: string, path = "t.md") => summaryOf(path, read(text, path), 0).notes.join("\n");
const brief = (requirement) => briefOf(requirement, { parent: undefined, closes: [], background: "", file: null });

test("an epic's stories share its definition of done, which is ticked with the last of them", () => {
  const text = `# Epic 4: Notes
## Stories
1. Write a note (Story 4.1)
2. **Story 4.2:** Pin a note
   - It stays on top
## Definition of Done
- [ ] Types check
- [ ] Manual test on a phone
`;
  const { requirements } = read(text);
  expect(requirements.map((one) => [one.id, one.title, allCriteriaOf(one)])).toEqual([
    ["4.1", "Write a note", ["Types check"]],
    ["4.2", "Pin a note", ["Types check"]],
  ]);
  expect(brief(requirements[0]).criteria).toEqual([
    "The requirement is delivered in full: Write a note",
    "As far as this requirement goes: Types check",
  ]);
  expect(said(text)).toContain('by hand: "Manual test on a phone"');
  const half = tick(text, ["4.1"]);
  expect(half).toBe(text.replace("4.1)", "4.1) ✅"));
  expect(tick(half, ["4.2"])).toBe(half.replace("Pin a note", "Pin a note ✅").replace("[ ] Types", "[x] Types"));
});

test("each epic's definition of done holds for its own stories", () => {
  const epic = (n: number) =>
    `## Epic ${n}\n### Story ${n}.1: a\nText.\n### Epic ${n} Definition of Done\n- [ ] d${n}\n`;
  expect(read(epic(1) + epic(2)).requirements.map(allCriteriaOf)).toEqual([["d1"], ["d2"]]);
});

const STORY = `# Story 1.3: Export
## Status
Approved
## Acceptance Criteria
1. The file is CSV
   - with a header
2. Commas are quoted
## Tasks / Subtasks
- [ ] Write it (AC: 1)
  - [ ] Add the route
## Dev Notes
### Story 1.2 taught us
Stream it.
## QA Results
- [ ] Consider TSV
`;

test("a BMAD story is one requirement, with its criteria, and its tasks as steps", () => {
  const { requirements, notes } = read(STORY);
  expect(requirements).toMatchObject([
    { id: "1.3", title: "Export", done: false, criteria: ["The file is CSV; with a header", "Commas are quoted"] },
  ]);
  expect(requirements[0].description).toMatch(/Add the route[\s\S]*Stream it/);
  expect(notes).toEqual([expect.stringContaining("boxes on line 15")]);
  expect(tick(STORY, ["1.3"])).toBe(STORY.replace("Approved", "Done").replace(/\[ \] (Write|Add)/g, "[x] $1"));
  const newer = STORY.replace("## Status\nApproved", "Status: ready-for-dev");
  expect(tick(newer, ["1.3"])).toContain("Status: done\n");
  const inFront = `---\nstatus: 'draft'\n---\n${STORY.replace("## Status\nApproved", "")}`;
  expect(tick(inFront, ["1.3"])).toContain("status: 'done'\n");
  expect(read(STORY.replace("Approved", "✅ **Completed** (3 May)")).requirements[0].done).toBe(true);
});

test("a scenario is one criterion, and the notes after it are none", () => {
  const text = `## Epic 1: Cart
### Story 1.1: Add
**Acceptance Criteria:**

**Given** a cart
**When** I add
**Then** it holds:
- one item

**And** it is saved

**Given** a full cart
**Then** it refuses

**Technical Notes:**
- Use a map
### Story 1.2: Remove
#### Acceptance Criteria
##### AC1: Gone
- Given an item
- Then it goes
##### AC2: Undo
It comes back.
`;
  expect(read(text).requirements.map(({ criteria }) => criteria)).toEqual([
    ["Given a cart When I add Then it holds: one item And it is saved", "Given a full cart Then it refuses"],
    ["AC1: Gone; Given an item; Then it goes", "AC2: Undo It comes back."],
  ]);
});

test("a plan's task goes to one builder with its steps, code and text, and a manual step stays open", () => {
  const text = `# Plan
## Commands
- make test
### Task 1: Halve
- [ ] **Step 1: Write the failing test**

\`\`\`make
test:
\thalve 4


\thalve 6
\`\`\`

Export it twice.
- [ ] **Step 2: Manually verify the output**
### Task 2: Let people reorder rows manually
- [ ] Add a manual override
## Success criteria
- [ ] Both work
`;
  const { kind, requirements, background } = read(text);
  expect([kind, background]).toEqual(["plan", "# Plan\n## Commands\n- make test"]);
  expect(requirements.map((one) => [one.id, one.shelved, allCriteriaOf(one)])).toEqual([
    ["1", null, []],
    ["2", null, ["Both work"]],
  ]);
  expect(brief(requirements[0]).description).toContain("test:\n\thalve 4\n\n\n\thalve 6\n```\n\nExport it twice.");
  expect(said(text)).toMatch(/"Commands" \(line 3\)[\s\S]*"Step 2: Manually verify the output" \(1\)\.$/);
  expect(tick(text, ["1", "2"])).toBe(text.replace(/\[ \](?! \*\*Step 2)/g, "[x]"));
});

test("in a checklist, criteria and manual checks are no work", () => {
  const text = `- [ ] Search
  - Acceptance criteria:
    - [ ] Ignores case
- [ ] Test it on a phone (manual)
- [ ] Write the user manual
## Notes
- Use pnpm
`;
  const { requirements } = read(text);
  expect(choose("t.md", requirements, "all").map(({ title, criteria }) => [title, criteria])).toEqual([
    ["Search", ["Ignores case"]],
    ["Write the user manual", []],
  ]);
  expect(said(text)).toContain('"Test it on a phone (manual)" (2)');
  expect(tick(text, ["1"])).toBe(text.replace(/\[ \] (Search|Ignores)/g, "[x] $1"));
});

test("a heading may say that a story is done or dropped, and an epic's may stand at the level of its stories", () => {
  const text =
    "### Epic 1: A\n### Story 1.1: a (Done)\n### Story 1.2: [REMOVED]\n### Epic 2: B\n### Story 2.1: ~~c~~\n### Story 2.2: Show a ✅ on it\n";
  expect(choose("t.md", read(text).requirements, "all").map(({ id }) => id)).toEqual(["2.2"]);
  expect(said(text)).toContain("1.2 (cancelled), 2.1 (cancelled)");
});

test("the text of a section, and code under a box, reach the builders there", () => {
  const [task] = read("## Phase 1\nKeep it small.\n- [ ] a\n```js\nx();\n```\n").requirements;
  expect(task.description).toBe('```js\nx();\n```\n\nFrom the section "Phase 1", which says:\n\nKeep it small.');
  expect(read("## Task 1: Prune\nAsk first.\n### Task 1a: Docs\n").requirements[0].description).toContain("Ask first.");
});

test.each([
  ["Manual: open it in Safari", true],
  ["All pages have been manually tested", true],
  ["Verify the layout by hand.", true],
  ["Manual browser check", true],
  ["T022 [P] [US1] Verify all scenarios manually against the running app", true],
  ["T023 Manual test on a phone", true],
  ["Test that rows can be sorted manually in the list", false],
  ["Manual checkout for phone orders", false],
  ["Manual review queue", false],
  ["Users can sort manually", false],
])("%j is for a person: %s", (words, isManual) => {
  expect(read(`- [ ] ${words}`).requirements[0].shelved === "manual").toBe(isManual);
});

test("checks by hand after a plan's tasks are named, and stay open", () => {
  const text = "### Task 1: a\n- [ ] b\n## At last\n- [ ] Manually test it\n## Post-Completion\n- [ ] Tell support\n";
  expect(read(text).requirements).toMatchObject([{ manual: ["Manually test it", "Tell support"] }]);
  expect(tick(text, ["1"])).toBe(text.replace("[ ] b", "[x] b"));
});

test.each([
  "## US-1: a\n- [ ] b\n## Notes\n- Use pnpm\n## Open\n- Which port?",
  "## Goals\n- Speed\n## US-1: a\n- [ ] b\n## Functional\n- FR-1: b\n## Non-Goals\n- Export",
  "# Epic 1: A\n## Story 1.1: a\n- [ ] b\n## Risk Mitigation\n- Slow",
  "- [ ] 1.1 a\n- [ ] 1.2 b\n## Coverage\n- Albums: tasks 1.1, 1.2",
  "## Phase 1\n- [ ] T001 a\n## Implementation Strategy\n### MVP First\n- Start small",
  "### Task 1: a\n- [ ] b\n## Technical Details\n- A map\n## Post-Completion\n- Tell support",
])("notes, questions and the chapters of a template are named as background: %j", (text) => {
  expect(said(text)).toContain("Left out, as background");
});

test.each([
  ["## Phase 1\n- [ ] T001 a\n## Also needed\n- Export as PDF", 4],
  ["## Phase 1\n- [ ] T001 a\n\nAnd then:\n\n- Export as PDF", 6],
  ["# Epic 1: A\n## Außerdem\n- Export als PDF\n## Story 1.1: a\n- [ ] b", 3],
  ["## US-1: a\n- [ ] b\n## Functional Requirements\n- FR-1: b\n- Export as PDF", 5],
  ["### Task 1: a\n- [ ] b\n## Follow-up\n- Export as PDF\n## Post-Completion\n- Tell support", 4],
])("a list that is not the template's own may be work: %j", (text, line) => {
  expect(readRequirements({ path: "t.md", text }).doubts).toEqual([{ what: "a list", line }]);
});

test("a sentence with bars above the stories is no table", () => {
  expect(read("Split from `a.md`. It runs add | list | drop.\n## US-1: a\n- [ ] b").requirements).toHaveLength(1);
});

const backlogTask = (id: number, status: string, more = "") => `---
id: task-${id}
title: >-
  Part: ${id}
status: ${status}
assignee: @me
${more}---
## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 It adds up
<!-- AC:END -->
`;

test("a task of Backlog.md is one requirement, and its folder is a list of them", () => {
  const text = backlogTask(2, "'To Do'", "dependencies:\n  - TASK-1\n  - task-9\n");
  expect(read(text).requirements).toMatchObject([{ id: "task-2", title: "Part: 2", criteria: ["It adds up"] }]);
  const ticked = text.replace("To Do", "Done").replace("[ ]", "[x]");
  expect(tick(text, ["task-2"])).toBe(ticked);
  for (const lineEnd of ["\r", "  \n"]) {
    const saved = { path: "t.md", text: text.replaceAll("\n", lineEnd) };
    expect(markDone(saved, ["task-2"])).toBe(ticked.replaceAll("\n", lineEnd));
  }

  const texts = [backlogTask(1, "To Do"), text, backlogTask(3, "Done"), backlogTask(4, "Eis"), "# Read me\n- [ ] no"];
  const folder = { path: "b", text: "", files: texts.map((text, index) => ({ path: `b/${index + 1}.md`, text })) };
  const { requirements, notes } = readRequirements(folder);
  expect(choose("b", requirements, "all").map(({ id, needs }) => [id, needs])).toEqual([
    ["task-1", []],
    ["task-2", ["task-1"]],
  ]);
  expect(notes.join("\n")).toMatch(/5\.md[\s\S]*"Eis"[\s\S]*task-9/);
  expect(tickedFiles(folder, ["task-2", "1"])).toEqual([{ path: "b/2.md", text: ticked }]);
});

test("beads' issues keep their links, and only a status is changed", () => {
  const link = (type: string, depends_on_id: string) => ({ type, depends_on_id });
  const text = [
    { id: "a-1", status: "closed" },
    { id: "a-2", status: "open", issue_type: "epic" },
    { id: "a-3", status: "in_progress", dependencies: [link("blocks", "a-4"), link("parent-child", "a-2")] },
    { id: "a-4", status: "open", acceptance_criteria: "- one\n- two", dependencies: [link("related", "a-3")] },
    { id: "a-5", status: "tombstone" },
    { id: "a-6", status: "open", issue_type: "message" },
  ]
    .map((issue) => `${JSON.stringify({ title: '"status":"open"', ...issue })}\n`)
    .join("");
  const { requirements } = read(text, "issues.jsonl");
  expect(choose("i", requirements, "all").map(({ id }) => id)).toEqual(["a-4", "a-3", "a-2"]);
  expect(requirements[3].criteria).toEqual(["one", "two"]);
  expect(tick(text, ["a-3"], "issues.jsonl")).toBe(text.replace("in_progress", "closed"));
  expect(() => read(`${text}{"id":\n`, "issues.jsonl")).toThrow("issues.jsonl:7: this is not valid JSON");
});

test("in a bare list, a status that means done is done, and no field is lost", () => {
  const text = JSON.stringify([
    { title: "a", state: "CLOSED" },
    { title: "b", state: "OPEN", body: "In blue", dependencies: [{ depends_on_id: "1", type: "blocks" }] },
  ]);
  expect(read(text, "t.json").requirements).toMatchObject([
    { done: true },
    { done: false, description: "body: In blue", dependsOn: ["1"] },
  ]);
  expect(tick(text, ["2"], "t.json")).toBe(text.replace("OPEN", "CLOSED"));
});

test.each([
  ["- [ ] a\n\n| Feature | Size |\n|-|-|\n| Export | S |", "a table (lines 3, 5)"],
  ["## Geschichten\n1. Anlegen\n2. Löschen\n## Fertig\n- [ ] Lint", "a list (lines 2-3)"],
  ["## Anlegen\nEin Rezept.\n## Löschen\nWeg damit.\n## Fertig\n- [ ] Lint", "a heading (lines 1, 3)"],
  ["## Tarea 1: Restar\n- [ ] Probar\n- [ ] Hacer", "a heading (line 1)"],
  ["## A\n**Kriterien:**\n- [ ] a\n## B\n**Kriterien:**\n- [ ] b", "boxes (lines 3, 6)"],
  ["- [ ] Step 1: Write the test\n- [ ] Step 2: Pass it", "boxes (lines 1-2)"],
  ["- [ ] T001 a\n- b", "a list (line 2)"],
  ["- [ ] T001 a\n\nLater:\n\n- T002 b", "a list (line 5)"],
  ["## 1. Now\n- [ ] 1.1 a\n## 2. Later\n- b", "a heading (line 3), a list (line 4)"],
  ["## US-1: a\n- [ ] b\n## More\n- [ ] c", "boxes (line 4)"],
  ["## US-1: a\n- [ ] b\n## More\n- BUG-7: c", "a list (line 4)"],
  ["## US-1: a\n- [ ] b\n## More\n| Export | S |", "a table (line 4)"],
  ["## US-1: a\n- [ ] b\n## Also\n- Export", "a list (line 4)"],
  ["## Fehler\n1. Login\n## US-1: a\n- [ ] b", "a list (line 2)"],
  ["### Task 1: a\n- [ ] b\n## Also\n- Export", "a list (line 4)"],
  ["### Task 1: a\n- [ ] b\n## Also\n| Export | S |", "a table (line 4)"],
  ["- [ ] 1.1 a\n## Also\n- Export, after 1.1", "a list (line 3)"],
  ["- [ ] T001 a\n## Also\n- Export", "a list (line 3)"],
  ["## US-1: a\nCritères :\n- b", "a list (line 3)"],
  ["## US-1: a\n**Status:** Erledigt\n- [ ] b", "a status (line 2)"],
  ["### Task 1: a\n- [ ] b\n### Last of all\nShip it.", "a heading (line 3)"],
  ["### Task 1: a\n```md\n```sh\n```\n```\n### Task 2: b\n```", "a task in a code block (line 6)"],
  ['{"tasks": [{"title": "a", "status": "erledigt"}]}', 'the status "erledigt"'],
  ['{"tasks": [{"title": "a", "built": true}]}', 'the flag "built"'],
  ['{"tasks": [{"title": "a"}], "bugs": [{"title": "b"}]}', 'the list "bugs"'],
  ['{"features": [{"name": "a", "tasks": [{"name": "b"}]}]}', 'the list "tasks"'],
  ['{"phases": [{"todo": ["a"]}]}', ""],
  ['{"what": "a"}\n{"what": "b"}', ""],
  ["# Idea\n- a\n## Acceptance criteria\n- [ ] b", ""],
])("what code cannot place goes to the reader: %j", (text, doubts) => {
  const reading = readRequirements({ path: "t", text });
  expect([needsReader(reading), describeDoubts(reading.doubts)]).toEqual([true, doubts]);
});

test.each([
  ["- [ ] ~~Add a cache~~\n  - [ ] Pick one", ["cancelled", "cancelled"]],
  ["- [ ] T002 ~~Cache~~ (no longer needed, since the list is short)", ["cancelled"]],
  ["- [ ] ~~Redis~~ Postgres for the sessions\n- [ ] Use ~~Redis~~ Postgres", [null, null]],
  ["### Task 1: Use ~~Redis~~ Postgres\n- [ ] a\n### Task 2: ~~Cache~~\n- [ ] b", [null, "cancelled"]],
])("only a task that is struck through as a whole is cancelled: %j", (text, shelved) => {
  expect(read(text).requirements.map((requirement) => requirement.shelved)).toEqual(shelved);
});

test("a task that is struck through with its box is named as left out", () => {
  expect(said("~~1. [ ] Add a cache~~\n\n2. [ ] Add search")).toBe("Left out, as background and not work: line 1.");
});

test.each([{ passes: "cancelled" }, { passes: false, state: "wontfix" }])("%j shelves a task", (flags) => {
  const text = JSON.stringify({ userStories: [{ title: "a", ...flags }] });
  expect(read(text, "prd.json").requirements).toMatchObject([{ done: false, shelved: "cancelled" }]);
});
