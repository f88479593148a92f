import fc from "fast-check";
import { expect, test } from "vitest";
import { closedFindingsText } from "../../src/judging/findings-text.ts";
import { afterRound, ruled } from "../../src/judging/ledger.ts";
import { quoteFinder, spansOfQuote } from "../../src/judging/quote.ts";

const seen = (critic, title, quote, more = {}) => ({
  ...{ critic, title, quote, severity: "major", file: "a.md", fix: "", source: "", line: 1, isVerified: true },
  ...more,
});
const after = (ledger, ...sightings) => afterRound(ledger, sightings, () => true);
const rejected = (...sightings) =>
  after([], ...sightings).map((known) => ruled(known, { action: "reject", reason: "No." }));
const statesOf = (ledger) => ledger.map(({ state }) => state);

const locateQuote = (text, quote) => quoteFinder(text)(quote);
const matchOf = (text, quote) => spansOfQuote(text, quote).map(({ start, end }) => text.slice(start, end));

test.each(["> ", "> > ", "  // ", "/// ", " * ", "# ", "-- "])(
  "a sentence is found where %j begins its lines",
  (lead) => {
    const text = `Tea.\r\n${lead}Note. The kettle must\r\n${lead}be empty\r\n${lead}at night.`;
    for (const quote of ["The kettle must be empty at", `${lead}The kettle\n${lead}must be empty at`]) {
      expect(locateQuote(text, quote)).toBe(2);
      expect(matchOf(text, quote)).toEqual([`The kettle must\r\n${lead}be empty\r\n${lead}at`]);
    }
    expect(locateQuote(text, "The kettle must be full")).toBeUndefined();
  },
);

test("a quote is found on its line whatever its whitespace, and never with a word changed", () => {
  const space = fc.constantFrom(" ", "\t", "  ", "\u00a0", "\n", "\r\n", "\r", "\n\n  ");
  const spaces = fc.array(space, { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(spaces, spaces, fc.nat(8), (ours, theirs, start) => {
      const words = (gaps) => gaps.map((gap, index) => `${gap}é${index};`);
      const text = `\uFEFF${words(ours).join("")}`;
      const quote = words(theirs)
        .slice(start, start + 3)
        .join("");
      const line = text.slice(0, text.indexOf(`é${start};`)).split(/\r\n|\r|\n/).length;
      expect(locateQuote(text, quote.normalize("NFD"))).toBe(line);
      const whole = words(ours)
        .slice(start, start + 3)
        .join("")
        .trim();
      expect(matchOf(text, quote)).toEqual([whole]);
      expect(matchOf(text.normalize("NFD"), quote)).toEqual([whole.normalize("NFD")]);
      expect(locateQuote(text, quote.replace(/;$/, "!"))).toBeUndefined();
    }),
    { seed: 5, numRuns: 200 },
  );
});

test("a diff's marks are forgiven, and a blank quote is nowhere", () => {
  expect(["+b\n+c", " \n"].map((quote) => locateQuote("a\nb\nc", quote))).toEqual([2, undefined]);
});

test("a quote is found with its typographic punctuation straightened", () => {
  expect(locateQuote("a\nIt’s “free” – well…", `It's "free" - well...`)).toBe(2);
  expect(matchOf("a\nIt’s “free” – well… 😀 cafe\u0301!", "well... 😀 café")).toEqual(["well… 😀 cafe\u0301"]);
  expect(matchOf("a 😀😀 b", "😀")).toEqual(["😀"]);
});

test.each([
  ["function total(items) { ... return sum;", 2],
  ["function total(items) {\n  // ... the rest\n}", 2],
  ["function total(items) { /* … */ }", 2],
  ["let sum = 0; [...] return sum", 3],
  ["... sum += item.price ...", 4],
  ["const all = [...items];", 1],
  ["return sum; ... let sum = 0;", undefined],
  ["let sum = 0; ... return total;", undefined],
  ["( ... )", undefined],
  ["... ...", undefined],
])("an ellipsis in %j leaves out text, in order", (quote, line) => {
  const lines = [
    "const all = [...items];",
    "function total(items) {",
    "let sum = 0;",
    "sum += item.price;",
    "return sum;",
    "}",
  ];
  expect(locateQuote(lines.join("\n"), quote)).toBe(line);
});

test("a quote is found wherever an ellipsis cuts it", () => {
  const lines = Array.from({ length: 30 }, (_, index) => `call${index}(...rest, "é…");`);
  const text = lines.join("\r\n");
  fc.assert(
    fc.property(fc.nat(19), fc.nat(9), fc.constantFrom("...", " … ", " [...] ", "\n// ...\n"), (from, gap, mark) => {
      expect(locateQuote(text, lines[from] + mark + lines[from + gap + 1])).toBe(from + 1);
      expect(matchOf(text, lines[from] + mark + lines[from + gap + 1])).toEqual([lines[from], lines[from + gap + 1]]);
    }),
    { seed: 16, numRuns: 100 },
  );
});

test.each([
  ["two critics on one quote", seen("b", "Unclear", "x = y"), 1],
  ["the same words on a longer quote", seen("b", "SQL injection here", "let x = y;"), 1],
  ["one critic with two things to say", seen("a", "Unclear", "x = y"), 2],
  ["another matter on a longer quote", seen("b", "Unclear", "let x = y;"), 2],
  ["the same words elsewhere", seen("b", "SQL injection here", "z"), 2],
  ["the same in another file", seen("b", "SQL injection here", "x = y", { file: "b.md" }), 2],
])("%s", (_, other, cases) => {
  expect(after([], seen("a", "SQL injection here", "x = y"), other)).toHaveLength(cases);
});

test("a merged finding is as severe as its most worried critic says", () => {
  const sightings = [seen("a", "Odd", "x", { severity: "minor" }), seen("b", "Fatal", "x", { severity: "critical" })];
  expect(after([], ...sightings)).toMatchObject([{ title: "Fatal", severity: "critical", echoes: [{ title: "Odd" }] }]);
});

test.each([
  ["the same critic in new words", seen("a", "Wordy", "x = y"), ["rejected"]],
  ["another critic in the same words", seen("b", "Too long", "x = y"), ["rejected"]],
  ["another critic in new words", seen("b", "Wordy", "x = y"), ["rejected"]],
  ["another critic with a graver charge", seen("b", "Unsafe", "x = y", { severity: "critical" }), ["rejected", "open"]],
  ["the same words elsewhere", seen("a", "Too long", "z"), ["rejected", "open"]],
  ["the claim that it is critical", seen("a", "Too long", "x = y", { severity: "critical" }), ["open"]],
])("after a rejection comes %s", (_, sighting, states) => {
  expect(statesOf(after(rejected(seen("a", "Too long", "x = y")), sighting))).toEqual(states);
});

test("a fix that only changes the quote has fixed nothing", () => {
  const ledger = after(after([], seen("a", "Wrong year", "1990")), seen("a", "Wrong year", "1991"));
  expect(ledger).toMatchObject([{ id: "F1", state: "open", quote: "1991" }]);
});

test("the orchestrator's history is bounded, and keeps rulings before fixes", () => {
  const many = Array.from({ length: 500 }, (_, index) => seen("a", `Fault ${index}`, `quote ${index};`));
  const history = closedFindingsText(after(after(rejected(seen("b", "Taste", "x")), ...many)));
  expect(history).toHaveLength(40);
  expect(history.at(-1)).toContain("F1 rejected");
});
