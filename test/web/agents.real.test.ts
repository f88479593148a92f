import { describe, expect, test } from "vitest";
import { GOAL } from "../agents/conformance/goal.ts";
import { LOGINS } from "../agents/logins.ts";
import { USAGE } from "../agents/model/script.ts";
import { realAgent } from "../agents/real-agents.ts";
import { chromiumProgram } from "./chromium.mjs";
import { onBothPages, reads } from "./dashboard.ts";

const TURNS = [{ run: "echo fixed > fixed.txt; echo made-$((6 * 7))" }, { say: "Added <b>it</b>." }];
const TOKENS = TURNS.length * (USAGE.inputTokens + USAGE.outputTokens);

describe.skipIf(!chromiumProgram)("in Chromium, on the dashboard and in the file to share", () => {
  test.each(Object.keys(LOGINS))("the transcript, tokens and cost of %s", async (name) => {
    const { sandbox } = await realAgent(name, TURNS);
    const { run, status, usage, progress } = await sandbox.pawlJson([...GOAL, "--no-judge"]);
    expect(status, progress).toBe("done");
    const cost = usage.costUsd === null ? "unknown" : `\\$${usage.costUsd.toFixed(4)}`;

    await onBothPages(sandbox, run, async (page) => {
      await reads(page, ".stats > :last-child", RegExp(`^Cost (about )?${cost} ${TOKENS} tokens$`));
      await reads(page, ".roles small", RegExp(`^1 call · ${TOKENS} tokens`));
      await page.locator(".call").click();
      await reads(
        page,
        "dialog .facts",
        RegExp(`${TOKENS} tokens ${usage.costUsd === null ? "" : `(about )?${cost} `}round/1/build`),
      );
      await reads(page, ".turn", [/ .*echo fixed > fixed.txt/, /made-42/, "Added <b>it</b>."]);
    });
  });
});
