import { join } from "node:path";
import { expect, test } from "vitest";
import { LOGINS } from "../agents/logins.ts";
import { USAGE } from "../agents/model/script.ts";
import { startModel } from "../agents/model/server.ts";
import { createSandbox } from "../support/sandbox.ts";
import { chromiumProgram } from "./chromium.mjs";
import { onBothPages, openTab, reads } from "./dashboard.ts";

const CLIS = ["claude", "codex", "gemini", "opencode", "opencode2"];
const TURNS = [{ run: "echo made-$((6 * 7)) > made.txt; cat made.txt" }, { say: "Added <b>it</b>." }];
const TOKENS = TURNS.length * (USAGE.inputTokens + USAGE.outputTokens);

test.skipIf(!chromiumProgram)("each CLI's transcript, tokens and cost, on the dashboard and in the file", async () => {
  const { url } = await startModel(TURNS);
  const sandbox = createSandbox();
  const agents = CLIS.map((name) => {
    const { type = name, path, env, home = {} } = LOGINS[name](url);
    sandbox.write(home, sandbox.home);
    // The two versions of OpenCode cannot share a database.
    return [name, { type, command: [path], env: { ...env, XDG_DATA_HOME: join(sandbox.root, name) } }];
  });
  sandbox.commit({ "pawl.yaml": JSON.stringify({ agent: CLIS[0], agents: Object.fromEntries(agents) }) });
  // One run serves for all: the check never passes, so no builder ends another.
  const flags = ["--check", "false", "--builders", CLIS.join(), "--max-rounds", "1", "--no-judge"];
  const { run, builders, progress } = await sandbox.pawlJson(["goal", "Add made.txt", ...flags]);
  expect(
    builders?.map(({ diffLines }) => diffLines),
    progress,
  ).toEqual(CLIS.map(() => 1));
  const costs = builders.map(({ usage }) => usage.costUsd && `\\$${usage.costUsd.toFixed(4)}`);
  expect(costs.map(Boolean)).toEqual([true, false, false, true, true]);

  await onBothPages(sandbox, run, async (page) => {
    await reads(page, ".stats > :last-child", /^Cost at least \$0\.\d+ 1\.6K tokens$/);
    await openTab(page, "Builders");
    for (const [index, name] of CLIS.entries()) {
      const card = `.builders .entry:nth-child(${index + 1})`;
      await reads(
        page,
        `${card} .notes > :has-text('Cost')`,
        RegExp(`^Cost ${costs[index] ?? "unknown"} · ${TOKENS} tokens$`),
      );
      await page.locator(`${card} .call`).click();
      await reads(page, "dialog .facts", RegExp(`^${name} .* ${TOKENS} tokens ${costs[index] ?? ""} ?round/1/`));
      await reads(page, ".turn", [/ .*cat made.txt/, /made-42/, "Added <b>it</b>."]);
      await page.keyboard.press("Escape");
    }
  });
});
