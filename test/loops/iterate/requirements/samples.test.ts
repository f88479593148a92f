import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { choose } from "../../../../src/loops/iterate/requirements/order.ts";
import { loadTaskFile, markDone, readRequirements } from "../../../../src/loops/iterate/requirements/read.ts";
import { describeDoubts } from "../../../../src/loops/iterate/requirements/remainder.ts";
import { hasSamples, samples } from "../../../support/samples.ts";

const manifest = hasSamples ? JSON.parse(readFileSync(join(samples, "manifest.json"), "utf8")) : [];
/** Lists that are not their template's own, for which the file goes to the reader. */
const ADDED_CHAPTERS = { "prds/prose-user-stories.prd.md": "a list (lines 19-25, 55-58)" };
const doneAmong = (requirements) => requirements.filter(({ done }) => done).length;

describe.skipIf(!hasSamples)("other projects' task files", () => {
  const prds = manifest.filter(({ path }) => path.startsWith("prds/"));

  test("are there", () => expect(prds.length).toBeGreaterThan(7));

  test.each(prds)("$path gives its true counts, and each tick changes its own marks alone", ({ path, truth }) => {
    const source = { path, text: loadTaskFile(join(samples, path)) };
    const { requirements, kind, doubts } = readRequirements(source);
    expect(describeDoubts(doubts)).toBe(ADDED_CHAPTERS[path] ?? "");
    const criteria = requirements.flatMap((requirement) => requirement.criteria);

    expect(requirements).toHaveLength(truth.user_story_headings || truth.total);
    expect(doneAmong(requirements)).toBe(truth.done);
    expect(kind === "prose").toBe(truth.total === 0);
    if (truth.user_story_headings) expect(criteria).toHaveLength(truth.total);
    if (truth.subtasks_total) expect(criteria).toHaveLength(truth.subtasks_total);
    if (truth.unindented_total < truth.total) {
      const outermost = requirements.filter(({ parent }) => parent === null);
      expect([outermost.length, doneAmong(outermost)]).toEqual([truth.unindented_total, truth.unindented_done]);
    }

    const unticked = (text: string) =>
      text.replace(/\[x\]/g, "[ ]").replace(/: (true|false|"(done|pending|in-progress)")/g, ": ?");
    const open = choose(path, requirements, "all");
    expect(open).toHaveLength(requirements.length - truth.done);
    for (const { id } of open) {
      const text = markDone(source, [id]);
      expect(readRequirements({ path, text }).requirements.map(({ done }) => done)).toEqual(
        requirements.map((requirement) => requirement.done || requirement.id === id),
      );
      expect(unticked(text)).toBe(unticked(source.text));
    }
  });
});
