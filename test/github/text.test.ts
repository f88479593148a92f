import fc from "fast-check";
import { expect, test } from "vitest";
import { SharedBudget } from "../../src/library/queue/shared-budget.ts";
import { addressOf, defused, issuesClosedBy, referenceTo } from "../../src/workspace/github/references.ts";
import { visibleText } from "../../src/workspace/github/visible-text.ts";

const HOME = "github.com/acme/app";

test.each([
  ["https://github.com/acme/app/issues/12", { repository: HOME, number: 12, isPullRequest: false }],
  [" http://www.GitHub.com/Acme/App/issues/12/#issuecomment-5\r\n", { repository: HOME, number: 12 }],
  ["https://github.com/acme/app/pull/3/files?w=1", { number: 3, isPullRequest: true }],
])("%j is an address", (text, address) => expect(addressOf(text)).toMatchObject(address));

test.each([
  "fix https://github.com/acme/app/issues/12",
  "https://github.com/acme/app/issues/12 but only the parser",
  "https://github.com/acme/app/issues/12x",
  "https://github.com@example.com/acme/app/issues/12",
  "https://gitlab.com/acme/app/-/issues/12",
])("%j is none", (text) => expect(addressOf(text)).toBeUndefined());

test("a pull request closes what follows a keyword, in its own repository unless it names another", () => {
  const body = `Closes #1, FIXED: #2 and resolves Acme/App#3. See #4, prefix #5. fix GH-6
    close https://github.com/acme/app/issues/7, fixes other/app#8, closes #90`;
  expect(issuesClosedBy(body, HOME)).toEqual(["#1", "#2", "#3", "#6", "#7", "other/app#8", "#90"]);
  expect(referenceTo({ repository: "git.example.com/a/b", number: 1 }, HOME)).toBe(
    "https://git.example.com/a/b/issues/1",
  );
});

test("defused text closes nothing, however it is put together, and plain words stay", () => {
  const parts = [
    "fixes",
    "Close",
    "resolved",
    ":",
    " ",
    "\n",
    "#",
    "7",
    "#7",
    "GH-7",
    "a/b",
    "https://github.com/a/b/issues/7",
  ];
  const marks = /[*_`~]/g;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts, "**", "_", "`"), { maxLength: 10 }), (pieces) => {
      const text = defused(pieces.join(""));
      for (const read of [text, text.replace(marks, " ")]) expect(issuesClosedBy(read, HOME)).toEqual([]);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(defused("[skip ci] @bot merge f&#105;xes #7")).toBe("(skip ci) @\u200bbot merge f&\u200b#105;xes #7");
  for (const plain of ["Fix the colour #123456", "Fix src/a/b.ts", "Write to ada@example.com & wait"])
    expect(defused(plain)).toBe(plain);
});

test.each([
  ["a comment", "Do it.<!-- and more -->\r\n\r\n<!--\r\nand\r\n\r\nmore\r\n-->", "Do it."],
  ["one that is never closed", "Do it.\n\n<!-- and\n\nmore", "Do it."],
  ["one behind a false fence", "\u0001```\n<!-- more -->", "```"],
  ["a link that nothing uses", "See [it].\n\n[it]: /a\n[//]: # (and more)", "See [it].\n\n[it]: /a"],
  ["characters with no shape", "\ufeffDo\u{e0041}\u200b \u001b[2J\u202eit. 👩‍💻", "Do it. 👩‍💻"],
  ["one in a text too long to parse", `${"a\n".repeat(6000)}<!-- more -->`, "a\n".repeat(6000).trim()],
  ["nothing in code", "`<!-- a -->`\n\n```\n<!-- b -->\n```", "`<!-- a -->`\n\n```\n<!-- b -->\n```"],
])("what the page hides is left out: %s", (_, text, shown) => expect(visibleText(text)).toBe(shown));

test("a purse counts as one run would: tokens, and by default neither a subscription nor only known cost", () => {
  const spent = (usage, unpricedTokens = 0) => ({
    usage: { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0, knownCostUsd: 0, ...usage },
    unpricedTokens,
  });
  const subscription = spent({ knownCostUsd: 12, subscriptionCostUsd: 12 });
  const [usual, asked, tokens] = [
    new SharedBudget({}),
    new SharedBudget({ maxCost: 10 }),
    new SharedBudget({ maxTokens: 100 }),
  ];
  for (const purse of [usual, asked]) purse.charge(subscription);
  expect([usual.reached, asked.reached]).toEqual([undefined, "$10"]);
  usual.charge(spent({}, 2_000_000));
  expect(usual.reached).toBe("2,000,000 tokens of unknown cost");

  tokens.charge(spent({ inputTokens: 540 }), spent({ inputTokens: 500 }));
  expect(tokens.allowanceFor(spent({ outputTokens: 7 }))).toMatchObject({
    maxTokens: 67,
    maxUnpricedTokens: undefined,
  });
});
