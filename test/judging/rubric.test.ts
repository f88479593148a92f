import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseRubric, readRubric } from "../../src/judging/rubric.ts";
import { scoreOf } from "../../src/judging/score.ts";
import { PawlError } from "../../src/system/errors.ts";

const SEEDED = { seed: 5, numRuns: 300 };
const CRITERIA = [
  { id: "c1", text: "Greets by name", weight: 3, required: true },
  { id: "c2", text: "Answers (404) well", weight: 1, required: false },
];

describe("a rubric reads the same", () => {
  test.each([
    ["r.md", "- Greets by name (weight 3, required)\n- Answers (404) well"],
    [
      "r.md",
      "# Rubric\n\nWhat counts:\n\n1. Greets by name [Required] (Weight: 3)\n\n2) Answers (404) well\n\nThe end.",
    ],
    ["r.md", "• Greets by\nname (3 points; mandatory)\n•Answers (404) well (optional)"],
    ["r.md", "* [ ] Greets by name (**required**) (3%)\n\n* * *\n## More\n+ [x] Answers\n\t(404) well"],
    [
      "r.md",
      "---\ntags:\n- no\n---\n<!--\n- no\n-->\n  - Greets by name (weight=3, required: yes)\n```\n- no\n```\n  – Answers (404) well",
    ],
    [
      "r.yaml",
      "criteria:\n  - {text: Greets by name, weight: 3, required: true}\n  - text: Answers (404) well\n    weight:",
    ],
    ["r.YML", '- Text: Greets by name\n  WEIGHT: "3"\n  required: Yes\n- Answers (404) well'],
    ["r", "title: Mine\nCriteria:\n- {text: Greets by name, weight: 3%, required: y}\n- Answers (404) well"],
    ["r.md", "- Greets by name — 3 points, required\n- Answers (404) well"],
    ["r.md", "- **Required:** Greets by name. **Weight:** 3\n- Answers (404) well"],
    ["r.md", "- Greets by name **(must)** (x3)\n- Answers (404) well"],
    ["r.md", "- Greets by name\n  - weight: 3\n  - required: yes\n- Answers (404) well"],
    ["r.md", "- Greets by name: 3% (required)\n- Answers (404) well: 1%"],
    ["r.md", "## Required\n- [3] Greets by name\n\n## Others\n- [1] Answers (404) well"],
    ["r.md", "# Rubric\n## Greets by name (3 points, required)\n## Answers (404) well (1 point)"],
    [
      "r.md",
      "| # | Criterion | Weight | Required? |\n|-|:--|--|--|\n| 1 | Greets by name | **3** | ✓ |\n| 2 | Answers (404) well | | - |\n| | **Total** | 4 | |\n\n| Grade | Meaning |\n|-|-|\n| A | Good |",
    ],
    ["r.yaml", "criteria:\n  c1: {description: Greets by name, weight: 3, required: true}\n  c2: Answers (404) well"],
    ["r.json", JSON.stringify({ criteria: CRITERIA })],
    ["r.md", "-\u00a0Greets\u00a0by name\u00a0(weight\u00a03,\u00a0required)\n\u001b[32m- Answers (404) well\u001b[0m"],
    ["r.yaml", "-\u00a0text: Greets by name\n\u00a0 weight:\u00a03\n  required: true\n- Answers (404) well"],
  ])("as %s: %j", (file, text) => {
    expect(parseRubric(text, file)).toEqual(CRITERIA);
  });
});

test("what is indented belongs to its criterion, and ids never collide", () => {
  expect(parseRubric("- Safe:\n  - no eval\n  - no secrets\n- Fast (id: c1)", "r.md")).toMatchObject([
    { id: "c1x", text: "Safe: - no eval - no secrets" },
    { id: "c1", text: "Fast" },
  ]);
});

test.each([
  ["## Safe (40%)\n- A (weight 3)\n- B\n## Fast (60%)\nUnder a second.", { A: 30, B: 10, "Fast: Under a second.": 60 }],
  ["# Rubric\nFor the app.\n## Safe\nNo eval.\n## Fast\nNo wait.", { "Safe: No eval.": 1, "Fast: No wait.": 1 }],
  ["# Rubric\n**Safe: 40%**\n- A\n- B\n**Fast: 60%**\n- C", { A: 20, B: 20, C: 60 }],
  ["- Coverage: 80%\n- Email field: required", { "Coverage: 80%": 1, "Email field: required": 1 }],
  ["- **Safe (2 pts)**: no eval", { "**Safe**: no eval": 2 }],
])("%j has the weights %j", (source, weights) => {
  expect(parseRubric(source, "r.md").map(({ text, weight }) => [text, weight])).toEqual(Object.entries(weights));
});

test.each([
  ["r.md", "# Rubric\n\n## Required\n\n## Criteria\n\nTo do.", "line 1: the rubric is empty"],
  ["r.md", "Criterion | Weight\n--- | ---\nFast | high", 'line 3: "high" gives no number'],
  ["r.yaml", "criteria:\n  text: x\n  weight: 2", "line 2: the criteria must be a list"],
  ["r.md", "", "line 1: the rubric is empty"],
  ["r.yaml", "criteria: []", "line 1: the rubric is empty"],
  ["r.md", "- Fast\n-\n", "line 2: this criterion has no text"],
  ["r.md", "- Fast (weight 2)\n\n- fast (weight 3)", 'line 3: the criterion "fast" is already on line 1'],
  ["r.md", "- Ok\n- Fast (weight 2) (30%)", "line 2: this criterion has two weights"],
  ["r.md", "- Fast (required, optional)", "line 1: this criterion is both required and optional"],
  ["r.md", "- Fast (weight: high)", 'line 1: "weight: high" gives no number'],
  ["r.md", "- Ok\n- Fast (weight -1)", "line 2: a weight is a number from 0"],
  ["r.md", "\n- Fast (weight 0)", "line 2: every weight is 0"],
  ["r.yaml", "criteria:\n- {id: a, text: x}\n- {id: A, text: y}", 'line 3: the id "A" is already on line 2'],
  ["r.yaml", "criteria:\n- text: x\n  wieght: 2", 'line 3: unknown key "wieght"'],
  ["r.yaml", "criteria:\n- text: x\n  required: maybe", 'line 3: "maybe" is not true or false'],
  ["r.yaml", "criteria:\n- text: x\n  weight: 1\n  weight: 2", "line 4: this is not valid YAML"],
  [
    "r.md",
    Array.from({ length: 101 }, (_, index) => `- Rule ${index}`).join("\n"),
    "line 101: a rubric holds at most 100",
  ],
])("%s %j is refused", (file, text, message) => {
  expect(() => parseRubric(text, file)).toThrow(`${file}, ${message}`);
});

test("any text gives a rubric that can be scored, or a message that names a line", () => {
  const pieces = [
    "- ",
    "\n",
    "  ",
    "criteria:",
    "text: ",
    "weight: ",
    "(",
    ")",
    "[",
    "{",
    "2",
    "%",
    "a",
    "required",
    "```",
    "*a",
    "&a ",
    "## ",
    "|",
    "**",
    ", ",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((some) => some.join(""));
  fc.assert(
    fc.property(text, fc.constantFrom("r.md", "r.yaml"), (source, file) => {
      let rubric: ReturnType<typeof parseRubric>;
      try {
        rubric = parseRubric(source, file);
      } catch (error) {
        expect(error).toBeInstanceOf(PawlError);
        expect(error.message).toMatch(/, line \d+: /);
        return;
      }
      const all = (met) =>
        scoreOf(
          rubric,
          rubric.map(({ id }) => ({ id, met, evidence: "" })),
        );
      expect(["yes", "partly", "no"].map(all)).toEqual([100, 50, 0]);
    }),
    SEEDED,
  );
});

test("the default rubric weighs 100 in all, and an answer given twice counts at its worst", () => {
  const rubric = readRubric(undefined);
  expect([rubric.length, rubric.reduce((sum, { weight }) => sum + weight, 0)]).toEqual([10, 100]);
  expect(
    scoreOf(
      rubric,
      ["yes", "partly", "yes"].map((met) => ({ id: "meets-prd", met, evidence: "" })),
    ),
  ).toBe(10);
});
