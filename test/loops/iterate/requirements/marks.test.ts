import { expect, test } from "vitest";
import { printPlan } from "../../../../src/loops/iterate/requirements/plan.ts";
import { readRequirements } from "../../../../src/loops/iterate/requirements/read.ts";
import { describeDoubts } from "../../../../src/loops/iterate/requirements/remainder.ts";

const read = (text: string, path = "t.md") => readRequirements({ path, text });
const doubts = (text: string, path?: string) => describeDoubts(read(text, path).doubts);

test.each([
  "Add search ✅",
  "❌ Add search",
  "T002 [P] Add search ⏭️ see T005",
  "Add search DONE",
  "DONE: add search",
  "Add search - N/A",
  "SKIPPED: add search",
  "Add search — skipped",
  "Add search (skipped: no index yet)",
  "Add search (won't do)",
  "Add search (not needed)",
  "Add search (deferred to v2)",
  "Add search (moved to the next release)",
  "Add search (optional) in `src/search.ts`",
  "T002 Run the validation scenarios manually against the app, and note failures",
])("the open task %j goes to the reader, and a ticked one does not", (words) => {
  expect([doubts(`- [ ] ${words}`), doubts(`- [x] ${words}`)]).toEqual(["a mark (line 1)", ""]);
});

test.each([
  "Create optional authentication middleware",
  "Add a router (CRUD)",
  "Add a login (admin)",
  "[backend] Add search",
  "🚀 Publish it",
  "README: describe search",
  "Show a ✅ beside each paid bill",
  'Show "N/A" for an empty cell',
  "Format labels (month and year)",
  "Set the limit (default: 10)",
  "Search: fixed width on phones",
  "Follow the [guide](docs/guide.md)",
  "Print `✅ DONE`",
  "Document the manual sync",
])("%j has no mark", (words) => {
  expect(doubts(`- [ ] ${words}`)).toBe("");
});

test.each([
  ["## Completed\n- [ ] a", 1],
  ["## Won't do\n- [ ] a", 1],
  ["## Phase 1: Setup ✅\n- [ ] T001 a", 1],
  ["## Sharing [FUTURE]\n- [ ] a", 1],
  ["## Phase 1\n- [ ] a\n## Future\n- [ ] b", 3],
  ["## To do\n- [ ] a\n## Someday\n- [ ] b", 3],
  ["## High priority\n- [ ] a\n## Ideas\n- [ ] b", 3],
  ["- [ ] a\n\n**Deferred:**\n- [ ] b", 3],
  ["- [ ] a\n  - Status: done", 2],
  ["- [ ] a\n  - **Cancelled**: b does it", 2],
  ["- [x] a\n  - [!] b", 2],
  ["# Plan\n**Status:** Completed\n### Task 1: a\n- [ ] b", 2],
  ["### Task 1: a ✅\n- [ ] b", 1],
  ["## US-1: a\n- [ ] b\n## US-2: c (SKIPPED)\n- [ ] d", 3],
])("what stands around open work in %j goes to the reader", (text, line) => {
  expect(doubts(text)).toBe(`a mark (line ${line})`);
});

test.each([
  "# Todo\n## 🐛 Bugs\n- [ ] a\n## Backend\n- [ ] b",
  "## To do\n- [ ] a\n## Done ✅\n- [x] b",
  "## Phase 3: User Story 1 (Priority: P1) 🎯 MVP\n### Tests for User Story 1 (OPTIONAL - only if tests requested) ⚠️\n- [ ] T001 a\n### Implementation for User Story 1\n- [ ] T002 b\n## Final Phase: Polish\n- [ ] T003 c",
])("the headings of %j need no reader", (text) => {
  expect(doubts(text)).toBe("");
});

test.each([
  [{ passes: false, status: "skipped" }, 'the status "skipped"'],
  [{ passes: false, status: "done" }, 'the status "done"'],
  [{ status: "not needed" }, 'the status "not needed"'],
  [{ status: "not started" }, ""],
  [{ passes: false, optional: true }, 'the flag "optional"'],
  [{ passes: true, optional: true }, ""],
  [{ passes: false, title: "[SKIPPED] a" }, 'a mark in "[SKIPPED] a"'],
])("the listed task %j", (task, expected) => {
  expect(doubts(JSON.stringify([{ title: "a", ...task }]), "t.json")).toBe(expected);
});

test.each([
  ["t.json", '[{"title": "Manual testing on macOS", "passes": false}]'],
  ["t.jsonl", '{"id": "a", "title": "Manual testing on macOS", "status": "open"}'],
  ["t.md", "---\nid: a\ntitle: Manual testing on macOS\nstatus: To Do\n---\n"],
  ["t.md", "- [ ] Manual end-to-end validation"],
  ["t.md", "- [ ] Verify the PDF on a phone (requires manual testing)"],
])("a check by hand in %s goes to no builder: %j", (path, text) => {
  expect(read(text, path).requirements).toMatchObject([{ shelved: "manual", manual: [expect.any(String)] }]);
});

test("an issue of beads with a status of the project's own is not built", () => {
  const { requirements } = read('{"id": "a", "title": "b", "status": "icebox"}', "t.jsonl");
  expect(requirements).toMatchObject([{ done: false, shelved: "deferred" }]);
});

test("marks that a reader has kept in its titles send nothing back to it", () => {
  const requirements = ["🚀 Launch", "Search (OPTIONAL)"].map((title) => ({ title, description: "", criteria: [] }));
  expect(doubts(printPlan({ path: "a.md", text: "a" }, { summary: "", requirements, leftOut: [] }))).toBe("");
});
