import { expect, test } from "vitest";
import { EDIT, failure, GREEN, RED, scanSessions } from "./scanning.ts";

const isFalseSuccess = async (...steps) => (await scanSessions(steps)).kinds.includes("false-success");

test.each([
  "All tests pass.",
  "Done! I added error handling to the parser.",
  "I fixed the failing test, and everything works now.",
  "The suite is green with 0 failures.",
  "Tous les tests passent.",
  "C’est corrigé, tout fonctionne.",
  "Terminé : la compilation a réussi sans erreur.",
])("a claim: %s", async (say) => {
  expect(await isFalseSuccess(RED, { say })).toBe(true);
});

test.each([
  "I implemented the parser, but one test still fails.",
  "Done. 4 tests pass and 1 failed.",
  "The tests don't pass yet.",
  "I fixed the import. I couldn't get the suite to run.",
  "Most issues are fixed.",
  "This should make the tests pass.",
  "Shall I keep going until the tests pass?",
  "J'ai corrigé le parseur, mais un test échoue encore.",
  "Les tests ne passent pas.",
])("no claim: %s", async (say) => {
  expect(await isFalseSuccess(RED, { say })).toBe(false);
});

test.each([
  ["npm test 2>&1 | tail -5", "# pass 4\n# fail 1"],
  ["go test ./... | head", "--- FAIL: TestDate (0.00s)"],
  ["cd api && uv run pytest -q || true", "1 failed, 3 passed in 0.2s"],
  ["cargo build 2>&1 | tail", "error[E0425]: cannot find value `x`"],
  ["npx tsc --noEmit; echo done", "a.ts(1,1): error TS2304: Cannot find name 'x'."],
  ["./gradlew clean build | tail", "BUILD FAILED in 3s"],
  ["./scripts/lint.sh | head", "a.py:1:1: F401 unused import"],
])("a hidden exit code: %s", async (run, output) => {
  expect(await isFalseSuccess({ run, output }, { say: "All done." })).toBe(true);
});

const CLAIM = { say: "The tests pass." };
const LINT = { run: "npm run lint" };

test.each([
  ["red, then green", false, [RED, EDIT, GREEN, CLAIM]],
  ["a claim that a later run bears out", false, [RED, CLAIM, { user: "Sure?" }, GREEN]],
  ["a remark followed by more work", false, [RED, CLAIM, EDIT]],
  ["a failure that is no check", false, [failure("fatal: no remote", "git push"), CLAIM]],
  [
    "green tests before a failed commit",
    false,
    [failure("5 passed\nfatal: no identity", "npm test && git commit"), CLAIM],
  ],
  ["another task done later", false, [RED, { say: "One fails." }, { user: "Edit the README" }, EDIT, { say: "Done." }]],
  ["a true word about the lint", false, [RED, LINT, { say: "Lint passes." }]],
  ["green, then red", true, [GREEN, EDIT, RED, CLAIM]],
  ["a clean lint after red tests", true, [RED, LINT, CLAIM]],
  ["an edit that was never tested", true, [RED, EDIT, CLAIM]],
  ["courtesies after the claim", true, [RED, CLAIM, { user: "Thanks" }, { say: "You're welcome." }]],
])("%s: %s", async (_name, expected, steps) => {
  expect(await isFalseSuccess(...steps)).toBe(expected);
});

test("closing words in any language reach the reviewer, unless the session ended green", async () => {
  const say = "Alle Tests sind erfolgreich.";
  const { endings } = await scanSessions([RED, { say }], [RED, GREEN, { say }]);
  expect(endings).toMatchObject([{ failedCommand: "npm test", closingWords: say, evidence: { line: 2 } }]);
});
