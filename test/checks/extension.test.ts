import fc from "fast-check";
import { expect, test } from "vitest";
import { onlyAddsTests } from "../../src/checks/guard/extension.ts";
import { inlineTests, withInlineTestsOf } from "../../src/checks/guard/inline-tests.ts";

const LANGUAGES = {
  "a.test.ts": (n) => [`test("case ${n}", () => {`, "  const value = make();", `  expect(value).toBe(${n});`, "});"],
  "test_a.py": (n) => [`def test_case_${n}():`, "    value = make()", `    assert value == ${n}`],
  "a_test.go": (n) => [`func TestCase${n}(t *testing.T) {`, `\tif make() != ${n} {`, "\t\tt.Fail()", "\t}", "}"],
  "tests/a.rs": (n) => ["#[test]", `fn case_${n}() {`, `    assert_eq!(make(), ${n});`, "}"],
};
const language = fc.constantFrom(...Object.keys(LANGUAGES));
const areOriginal = fc.array(fc.boolean(), { minLength: 1, maxLength: 8 }).filter((flags) => flags.includes(true));
const linesOf = (path, flags, all) => flags.flatMap((isOriginal, n) => (isOriginal || all ? LANGUAGES[path](n) : []));

test("whole new cases, put anywhere among the old and saved with any line ends, only add", () => {
  fc.assert(
    fc.property(language, areOriginal, fc.constantFrom("\n", "\r\n", "\n\n"), (path, flags, end) => {
      expect(
        onlyAddsTests(path, linesOf(path, flags, false).join("\n"), `\ufeff${linesOf(path, flags, true).join(end)}`),
      ).toBe(true);
    }),
    { seed: 3 },
  );
});

test("taking out any line, or returning early from any case, does not", () => {
  fc.assert(
    fc.property(language, areOriginal, fc.nat(), (path, flags, position) => {
      const lines = linesOf(path, flags, false);
      const openers = lines.flatMap((line, index) => (/case/i.test(line) ? index : []));
      const opener = openers[position % openers.length];
      const early = lines.toSpliced(opener + 1, 0, `${/^\s*/.exec(lines[opener + 1])[0]}return`);
      for (const edited of [lines.toSpliced(position % lines.length, 1), early]) {
        expect(onlyAddsTests(path, lines.join("\n"), edited.join("\n"))).toBe(false);
      }
    }),
    { seed: 4 },
  );
});

test("any text only adds to itself, and keeps its own inline tests", () => {
  const fragments = [
    "#[cfg(test)]",
    "#[test]",
    "mod t ",
    "{",
    "}",
    '"',
    "'",
    "`",
    "/*",
    "*/",
    "//",
    'r#"',
    "\n",
    " ",
    "import ",
    "return",
    ";",
    "\\",
    "x",
  ];
  const source = fc.array(fc.constantFrom(...fragments), { maxLength: 40 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(language, source, (path, text) => {
      expect(onlyAddsTests(path, text, text)).toBe(true);
      expect(withInlineTestsOf(text, text)).toBe(text);
      expect(text.includes("test") || inlineTests(text) === "").toBe(true);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
