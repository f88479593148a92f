import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { defaultRubric, parseRubric } from "../../src/judging/rubric.ts";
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
      "# Rubric\n\nThis is what counts.\n\n1. Greets by name [Required] (Weight: 3)\n\n2) Answers (404) well\n\nThe end.",
    ],
    ["r.md", "• Greets by\nname (3 points; must)\n•Answers (404) well (required: no)"],
    ["r.md", "* [ ] Greets by name (**required**) (3%)\n\n+ [x] Answers\n\t(404) well"],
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
      "| # | Criterion | Weight | Required? |\n|-|:--|--|--|\n| 1 | Greets by name | **3** | ✓ |\n| 2 | Answers (404) well | | - |\n| | **Total** | 4 | |",
    ],
    ["r.yaml", "criteria:\n  c1: {description: Greets by name, weight: 3, required: true}\n  c2: Answers (404) well"],
    ["r.json", JSON.stringify({ criteria: CRITERIA })],
    ["r.md", "-\u00a0Greets\u00a0by name\u00a0(weight\u00a03,\u00a0required)\n\u001b[32m- Answers (404) well\u001b[0m"],
    ["r.yaml", "-\u00a0text: Greets by name\n\u00a0 weight:\u00a03\n  required: true\n- Answers (404) well"],
  ])("as %s: %j", (file, text) => {
    expect(parseRubric(text, file).criteria).toEqual(CRITERIA);
  });
});

test("what is indented belongs to its criterion, and ids never collide", () => {
  expect(parseRubric("- Safe:\n  - no eval\n  - no secrets\n- Fast (id: c1)", "r.md").criteria).toMatchObject([
    { id: "c1x", text: "Safe: - no eval - no secrets" },
    { id: "c1", text: "Fast" },
  ]);
});

test.each([
  ["## Safe (40%)\n- A (weight 3)\n- B\n## Fast (60%)\nUnder a second.", { A: 30, B: 10, "Fast: Under a second.": 60 }],
  [
    "# Rubric\nFor the app.\n## Criteria\n### Safe\nNo eval.\n### Fast\nNo wait.",
    { "Safe: No eval.": 1, "Fast: No wait.": 1 },
  ],
  ["# Rubric\nFor the app.\n## Safe\nNo eval.\n## Fast\nNo wait.", { "Safe: No eval.": 1, "Fast: No wait.": 1 }],
  ["# Rubric\n**Safe: 40%**\n- A\n- B\n**Fast: 60%**\n- C", { A: 20, B: 20, C: 60 }],
  ["- Coverage: 80%\n- Email field: required", { "Coverage: 80%": 1, "Email field: required": 1 }],
  ["- **Safe (2 pts)**: no eval", { "**Safe**: no eval": 2 }],
])("%j has the weights %j", (source, weights) => {
  expect(parseRubric(source, "r.md").criteria.map(({ text, weight }) => [text, weight])).toEqual(
    Object.entries(weights),
  );
});

test.each([
  ["r.md", "# Rubric\n\n## Required\n\n## Criteria\n", "line 1: the rubric is empty"],
  ["r.yaml", "criteria:\n  text: x\n  weight: 2", "line 2: the criteria must be a list"],
  ["r.md", "", "line 1: the rubric is empty"],
  ["r.yaml", "criteria: []", "line 1: the rubric is empty"],
  ["r.md", "- Fast\n-\n", "line 2: this criterion has no text"],
  ["r.md", "- Fast (weight 2)\n\n- fast (weight 3)", 'line 3: the criterion "fast" is already on line 1'],
  ["r.md", "- Ok\n- Fast (weight 2) (30%)", "line 2: this criterion has two weights"],
  ["r.md", "- Fast (required, required: no)", "line 1: this criterion is both required and not"],
  ["r.md", "- Fast (weight: high)", 'line 1: "weight: high" gives no number'],
  ["r.md", "- Ok\n- Fast (weight -1)", "line 2: a weight is a number from 0"],
  ["r.md", "\n- Fast (weight 0)", "line 2: every weight is 0"],
  ["r.yaml", "criteria:\n- {id: a, text: x}\n- {id: A, text: y}", 'line 3: the id "A" is already on line 2'],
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

test.each([
  ["a table with other columns", 1, "| Area | Points | What we look for |\n|-|-|-|\n| Search | 50 | Finds it |"],
  ["a table with other columns", 1, "| Criterion | Good | Poor |\n|-|-|-|\n| Tests | Many | None |"],
  ["a table with other columns", 1, "| Kriterium | Punkte |\n|-|-|\n| Tests | 5 |"],
  ["a table with other columns", 5, "| Criterion |\n|-|\n| Fast |\n\n| Grade | Meaning |\n|-|-|\n| A | Good |"],
  ["a row that is no plain criterion", 3, "Criterion | Weight\n--- | ---\nFast | high"],
  ["a row that is no plain criterion", 4, "Criterion | Points\n--- | ---\nFast | 9\nLeaks | -5"],
  ["a table with other columns", 1, "| Criterion | Weight | Pflicht |\n|-|-|-|\n| Tests | 5 | ja |"],
  ["a table with other columns", 1, "| Points | Criteria |\n|-|-|\n| 5 | Has many tests |\n| 0 | Has none |"],
  ["a row that is no plain criterion", 4, "Criterion | Weight\n--- | ---\nFast | 9\nTotal | 20"],
  ["a row that is no plain criterion", 3, "Criterion | Weight\n--- | ---\n**Speed** | 9\nStart | 5\nSearch | 4"],
  ["a heading over what may be grades", 1, "## Tests (100%)\n- Excellent: all\n- Poor: none"],
  ["a heading over what may be grades", 1, "## Tests (60%)\n- Many (60)\n- Few (30)"],
  ["a heading over what may be grades", 1, "## A (60%)\n- All if a\n- Half if b\n## B (40%)\n- All if c\n- Half if d"],
  ["points that do not add up to 100", 1, "- Search (20 points)\n- Export (10 points)\n- Summe (30 points)"],
  ["numbers that may be weights", 1, "- 搜索 30分\n- 导出 20分"],
  ["numbers that may be weights", 2, "- Search (10 points)\n- A secret: minus 5"],
  ["a row of no table", 3, "- Fast\n\n| Safe | yes |"],
  ["a list that may not be criteria", 3, "See also:\n\n- The style guide\n\n## Criteria\n\n- Fast"],
  ["a list that may not be criteria", 4, "## Fast (100%)\n- No wait\n## Zusatz\n- Dark theme"],
  ["a list that may not be criteria", 6, "## Required\n- Fast\n\nNever do this:\n\n- Use eval"],
  ["a list that may not be criteria", 6, "## Safe\nNo eval.\n## Fast\nNo wait.\n## Handing in\n- Push it"],
  ["a list that may not be criteria", 2, "## Avoid\n- Use of eval\n- Secrets"],
  ["a list that may not be criteria", 3, "# Rubric\n## Vermeiden\n- Use of eval"],
  ["a list that may not be criteria", 3, "## Criteria\n**Never**\n- Use eval"],
  ["words that say what a list is", 2, "# Rubric\nNone of these may happen:\n\n- Use of eval"],
  ["a heading that may be no criterion", 1, "## Overview\nThis rubric is for the shop.\n## Safe\nNo eval."],
  ["a heading that may be no criterion", 1, "## Overview\nA shop.\n## 1. Safe\nNo eval.\n## 2. Fast\nNo wait."],
  ["a heading that may be no criterion", 1, "## Overview\nA shop.\n## Criteria\n### Safe\nNo eval."],
  ["a heading that may be no criterion", 3, "# Shop\n## Avoid\n### Eval\nIt is used.\n### Secrets\nIn git."],
  ["a heading that may be no criterion", 2, "# Shop\n## Overview\nA shop.\n## Safe\nNo eval.\n## Fast\nNo wait."],
  ["a note that may say how it counts", 2, "- Rápido\n- Tema oscuro (opcional)"],
  ["a note that may say how it counts", 2, "- Schnell\n- **Zusatz:** dunkles Design"],
  ["a note that may say how it counts", 1, "## Suche (Pflicht) (60%)\n- Titel\n## Export (40%)\n- PDF"],
  ["a note that may say how it counts", 4, "Criterion | Weight\n--- | ---\nFast | 9\nDark (nice to have) | 2"],
  ["a heading with no weight", 3, "## Safe (weight 2)\nNo eval.\n## Fast\nNo wait."],
  ["a grade or a scale", 2, "## Tests (60 pts)\n- **0-20**: none\n- **21-60**: some"],
  ["a grade or a scale", 2, "- Tests\n  - 1: none\n  - 2: some"],
  ["a grade or a scale", 1, "- Tests (0-5)\n- Docs"],
  ["a label that recurs as a grade does", 2, "## A (50%)\n- Gut: a\n- Mies: b\n## B (50%)\n- Gut: c\n- Mies: d"],
  ["points that do not add up to 10", 2, "## Tests (10 points)\n- Many (10 points)\n- Few (5 points)"],
  ["points that do not add up to 100", 1, "## A (30 pts)\n- a\n## B (20 pts)\n- b\n## Stretch (5 pts)\n- c"],
  ["points that do not add up to 100", 1, "- Search (60%)\n- Export (40%)\n- Dark theme (10%)"],
  ["points that are no plain weight", 2, "- Fast (10 points)\n- A secret is committed (-5 points)"],
  ["points that are no plain weight", 2, "- Fast\n- Dark theme (+5)"],
  ["a weight within a criterion", 2, "- Docs\n  - README (2 points)\n  - Comments (1 point)"],
  ["numbers that may be weights", 1, "- Suche (30 Punkte)\n- Export (20 Punkte)"],
  ["a number in a heading", 1, "## Tests, out of 20\nMany.\n## Docs, out of 5\nSome."],
  ["a number outside the criteria", 1, "The first counts 3 times.\n\n- Fast\n- Safe"],
  ["a note on how it counts", 2, "- Fast\n- **Bonus:** a dark theme"],
  ["a note on how it counts", 2, "- Fast\n- A dark theme (optional)"],
  ["a total", 3, "- Search (30 points)\n- Export (20 points)\n- Total (50 points)"],
  ["a link", 2, "- Fast\n- [Style](style.md)"],
  ["a list or table in a quote or in HTML", 3, "- Fast\n\n> - Safe"],
  ["text with no list", 1, "It should be fast and safe."],
  ['an unknown use of the key "points"', 3, "criteria:\n- text: x\n  points: 2"],
  ['an unknown use of the key "weight"', 3, "criteria:\n- text: x\n  weight: -2"],
  ['an unknown use of the key "extras"', 2, "criteria: [x]\nextras: [y]"],
  ["a number in place of a criterion", 2, "criteria:\n  tests: 30"],
])("code does not guess at %s on line %i of %j", (what, line, text) => {
  const { criteria, doubts } = parseRubric(text, "rubric");
  expect(doubts).toContainEqual({ line, what });
  expect(criteria).toEqual([]);
});

test.each([
  "- Every page works without a mouse (weight 3, required)\n- Errors say what to do next (2 points)\n- No page loads more than 200 kB",
  "# Rubric\n\n- Search answers within 2 seconds\n- Export ends within 9 seconds\n- Optional fields may stay empty",
  "- 20% - Tests\n- 30% - Docs\n- 50% - Speed",
  "# Rubric\n- Fast\n\n## Required\n- Safe\n- Right",
  "# Rubric (50 points)\n## 1. Safe (30 points)\n- A\n- B\n## 2. Fast (20 points)\n- C",
  "| Area | Weight | Look for |\n|-|-|-|\n| A | 1 | It is fast |\n| B | 2 | It is safe |\n| C | 3 | |",
  "| Area | Weight |\n|-|-|\n| A | 1 |\n| B | 2 |\n| C | 3 |",
])("code reads the three criteria of %j", (text) => {
  expect(parseRubric(text, "r.md").criteria).toHaveLength(3);
});

test("the lines that are part of no criterion are named", () => {
  expect(parseRubric("# Rubric\nBe strict.\n\n- Fast\n  and small\n\n```\nnpm test\n```", "r.md").leftOut).toEqual([
    2, 8,
  ]);
});

test("a penalty only costs, and a bonus makes up for nothing", () => {
  const text = "- {text: Search, weight: 50}\n- {text: A leak, weight: 10, kind: penalty}\n- {text: Dark, kind: bonus}";
  const { criteria, unscored } = parseRubric(text, "r.yaml");
  const scored = (rubric, verdicts) =>
    scoreOf(
      rubric,
      verdicts.split(" ").map((met, index) => ({ id: rubric[index].id, met, evidence: "" })),
    );

  expect([criteria.map(({ text }) => text), unscored.map(({ text }) => text)]).toEqual([
    ["Search", "Avoid this: A leak"],
    ["Dark"],
  ]);
  expect(["yes yes", "yes partly", "yes no", "no yes", "no no"].map((met) => scored(criteria, met))).toEqual([
    100, 90, 80, 0, 0,
  ]);
  expect(["yes", "no"].map((met) => scored(criteria.slice(1), met))).toEqual([100, 90]);
});

test("any text gives a rubric that can be scored, a doubt, or a message that names a line", () => {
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
      if (rubric.doubts.length > 0) return void expect(rubric.criteria).toEqual([]);
      const all = (met) =>
        scoreOf(
          rubric.criteria,
          rubric.criteria.map(({ id }) => ({ id, met, evidence: "" })),
        );
      expect(["yes", "partly", "no"].map(all)).toEqual([100, 50, 0]);
    }),
    SEEDED,
  );
});

test("the default rubric weighs 100 in all, and an answer given twice counts at its worst", () => {
  const rubric = defaultRubric();
  expect([rubric.length, rubric.reduce((sum, { weight }) => sum + weight, 0)]).toEqual([10, 100]);
  expect(
    scoreOf(
      rubric,
      ["yes", "partly", "yes"].map((met) => ({ id: "meets-prd", met, evidence: "" })),
    ),
  ).toBe(10);
});
