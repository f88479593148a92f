import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rulesIn, updateRuleFile } from "../../../../src/loops/reflect/memory/rule-list.ts";
import { idOf, tidy } from "../../../../src/loops/reflect/memory/wording.ts";
import { findBlock, withBlock } from "../../../../src/system/marked-block.ts";

const SEEDED = { seed: 4, numRuns: 300 };
const textsIn = (file) => rulesIn(file.toString()).map(({ text }) => text);

const lineEnd = fc.constantFrom("\n", "\r\n");
const awkward = fc.constantFrom(
  "<!--",
  "-->",
  "<!-- id:1 -->",
  "<!-- pawl:end -->",
  "```",
  "\n",
  "- ",
  "> Evidence: ",
  "$&",
);
const ruleText = fc
  .array(fc.oneof(fc.string({ unit: "grapheme", maxLength: 8 }), awkward), { minLength: 1, maxLength: 5 })
  .map((parts) => tidy(parts.join(""), { home: "/project" }))
  .filter(Boolean);
const rules = fc
  .uniqueArray(ruleText, { maxLength: 4 })
  .map((texts) =>
    texts.map((text, index) => ({ id: `r${index}`, text, evidence: index % 2 ? ["`log:1` `oops`"] : [] })),
  );

const LINES = [
  "",
  "# Our rules",
  "Prose, café.",
  "* Own rule",
  "1. Numbered",
  "   wrapped on",
  "```",
  "---",
  "<!-- note",
];
const handWritten = fc
  .tuple(fc.constantFrom("", "\uFEFF"), fc.array(fc.constantFrom(...LINES), { maxLength: 8 }), lineEnd)
  .map(([bom, lines, end]) => Buffer.from(bom + lines.join(end) + end));
const ownRules = (file) => [...new Set(textsIn(file))].map((text) => ({ id: idOf(text), text, evidence: [] }));

describe("a file of rules", () => {
  test("holds exactly the rules written to it, and writing them again changes nothing", () => {
    fc.assert(
      fc.property(handWritten, rules, rules, (file, first, second) => {
        const [earlier, wanted] = [first, second].map((added) => [...ownRules(file), ...added]);
        const updated = updateRuleFile(updateRuleFile(file, earlier), wanted);
        expect(new Set(textsIn(updated))).toEqual(new Set(wanted.map(({ text }) => text)));
        expect(updateRuleFile(updated, wanted).toString()).toBe(updated.toString());
      }),
      SEEDED,
    );
  });

  test("is the person's own again, byte for byte, once pawl's rules are gone", () => {
    fc.assert(
      fc.property(handWritten, rules, (file, added) => {
        const updated = updateRuleFile(file, [...ownRules(file), ...added]);
        expect(updateRuleFile(updated, ownRules(file)).toString()).toBe(file.toString());
        if (file.includes("\r\n")) expect(updated.toString()).not.toMatch(/(?<!\r)\n/);
      }),
      SEEDED,
    );
  });

  test("keeps bytes that are not UTF-8, and ends a last line before it adds one", () => {
    const updated = updateRuleFile(Buffer.from("Caf\xE9", "latin1"), [{ id: "a", text: "Tea.", evidence: [] }]);
    expect(updated.toString("latin1")).toBe("Caf\xE9\n- Tea. <!-- id:a -->\n");
  });

  test.for([
    "\uFEFF- One\r\n- Two words\r\n",
    "- One\r- Two words",
    "Title\n=====\n\n* One  \n\n\n+\tTwo\u00a0 words\n",
    "  1. One\n  2) Two\n     words\n",
    "• One\n– Two words\n\n* * *\n",
    "● One\n▪ Two words\n",
    "---\ntags:\n  - no\n---\n- One\n```\n- no\n```\n<!--\n- no <!-- id:a -->\n-->\n- Two words <!-- why -->\n",
    "One <!-- id:a -->\n- Two\nwords <!-- id:b -->\n  > Evidence: `log:1`\nProse.\n",
  ])("is read as people type it: %j", (text) => {
    expect(textsIn(text)).toEqual(["One", "Two words"]);
  });
});

describe("the marked block", () => {
  const bytes = fc.oneof(
    handWritten,
    fc.uint8Array({ min: 1, maxLength: 40 }).map((array) => Buffer.from(array)),
  );
  const body = fc.array(ruleText, { minLength: 1, maxLength: 3 }).map((texts) => texts.join("\n"));

  test("comes, changes and goes without touching a byte around it", () => {
    fc.assert(
      fc.property(bytes, bytes, body, body, (before, after, first, second) => {
        const added = withBlock(before, first, "file");
        expect(withBlock(added, "", "file")).toEqual(before);

        const changed = withBlock(Buffer.concat([added, after]), second, "file");
        const block = findBlock(changed, "file");
        expect(block.body.trim().replace(/\r\n?/g, "\n")).toBe(second);
        expect(changed.subarray(0, before.length)).toEqual(before);
        expect(changed.subarray(changed.length - after.length)).toEqual(after);
        expect(withBlock(changed, second, "file")).toEqual(changed);
      }),
      SEEDED,
    );
  });

  test("takes the file's line ends", () => {
    expect(withBlock(Buffer.from("Ours\r\n"), "a\nb", "file").toString()).not.toMatch(/(?<!\r)\n/);
  });

  test("is not guessed at when a mark is missing or doubled, or the file is UTF-16", () => {
    const whole = withBlock(Buffer.from("Ours\n"), "a", "file").toString();
    for (const text of [whole.replace("<!-- pawl:end -->", ""), whole + whole]) {
      expect(() => withBlock(Buffer.from(text), "b", "AGENTS.md")).toThrow("its block in AGENTS.md");
    }
    expect(() => withBlock(Buffer.from("Ours", "utf16le"), "b", "file")).toThrow("not UTF-8");
  });
});
