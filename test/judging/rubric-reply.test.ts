import { expect, test } from "vitest";
import { parseRubric } from "../../src/judging/rubric.ts";
import { describeRubric } from "../../src/judging/rubric-file.ts";
import { faultsOfReply, replySchema } from "../../src/judging/rubric-reply.ts";

const at = (line: number, more = {}) => ({ text: `Line ${line}`, line, lastLine: line, quote: "", ...more });

/** The same as Windows saves the file. */
function faultsOf(text: string, criteria: object[], sums: object[] = []): string[] {
  const reply = replySchema.parse({ criteria, sums });
  const faults = faultsOfReply({ path: "r.md", text }, reply);
  expect(faultsOfReply({ path: "r.md", text: `\ufeff${text.replaceAll("\n", "\r\n")}` }, reply)).toEqual(faults);
  return faults;
}

test("a heading that is marked required holds for each criterion under it", () => {
  const text = "## Stage 1 (required)\n- a\n- b, if you like\n### Polish (required: no)\n- c\n## Stage 2\n- d";
  const rest = [at(3, { kind: "bonus" }), at(5), at(7)];
  expect(faultsOf(text, [at(2), ...rest])).toEqual([expect.stringContaining("line 1 marks its criteria as required")]);
  expect(faultsOf(text, [at(2, { required: true }), ...rest])).toEqual([]);
});

test("sections weigh what their headings say, though the reply gives no sums", () => {
  const text = "# Project (20%)\n## Code (60%)\n- a, 6 or 3\n- b\n## Hosting (40%)\n- c, 2\n- d";
  const read = (...points: number[]) =>
    [3, 4, 6, 7].map((line, index) => at(line, { points: points[index], kind: line === 7 ? "manual" : "criterion" }));
  expect(faultsOf(text, read(3, 3, 2, 2))).toEqual([]);
  expect(faultsOf(text, read(6, 6, 2, 2))).toContain(
    "The heading on line 2 gives 60, and the points under it come to 12.",
  );
  expect(faultsOf(text, read(3, 3, 2, 2).slice(0, 3))).toContain(
    "The heading on line 5 gives 40, and the points under it come to 2.",
  );
});

test("an item with points is not dropped from a list that is read", () => {
  const text = "- Search (10 points)\n- Is live (5 points)\n- Ask if stuck\n\nIn short:\n\n- All of it (15 points)";
  const search = at(1, { points: 10 });
  expect(faultsOf(text, [search])).toEqual([expect.stringContaining("left out line 2")]);
  expect(faultsOf(text, [search, at(2, { kind: "manual", points: 5 })])).toEqual([]);
});

test("the person is told how many of the points no scorer can see", () => {
  const text = "- {text: Search, weight: 70}\n- {text: A talk, weight: 30, kind: manual}\n- {text: Late, kind: manual}";
  expect(describeRubric("r", parseRubric(text, "r.yaml"))).toContain(
    '"Late". So the score covers 70 of the 100 points.',
  );
});
