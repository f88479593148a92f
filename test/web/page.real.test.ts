import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { calc, calculator, fix } from "../support/calculator.ts";
import { createSandbox, isRunning, repositoryRoot } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";
import { chromiumProgram } from "./chromium.mjs";
import { demoSandbox, fitsTheWindow, reads, startDashboard, visit } from "./dashboard.ts";
import { lengthenJournal } from "./journals.mjs";

const MARKUP = `</script><img src=x onerror="document.title='ran'">`;
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const UNMARKED_SECRET = "plum7orchard9lantern";

const OWN_LOOP = `import { defineLoop } from "pawl-loops";
export default defineLoop({ name: "haiku", roles: [], async run(run) {
  run.report("count", { type: "notice", level: "good", text: "It has 17 syllables." });
  run.fields = { syllables: 17 };
  return { status: "done", reason: "It scans." };
} });`;

describe.skipIf(!chromiumProgram)("in Chromium", () => {
  test("a run tells its rounds, diffs and calls, as text, on the server and in a file to share", async () => {
    const reply = `\u001b[31m${MARKUP}\u001b[0m ${TOKEN} ${UNMARKED_SECRET}`;
    const broken = { write: { "src/calc.js": `${calc.brokenAdd}// ${TOKEN} \u202e\n` }, reply };
    const world = calculator({ builder: [broken, fix] });
    const { run } = await world.pawlJson(["goal", `subtract ${MARKUP}`, "--check", "node --test"]);
    const { address } = await startDashboard(world);
    const env = { SHOP_API_KEY: UNMARKED_SECRET };
    const { file } = await world.pawlJson(["show", "--html", run.slice(-5)], { env });

    for (const [url, secrets] of [
      [`${address}#/runs/${run}`, `[redacted] ${UNMARKED_SECRET}`],
      [pathToFileURL(file), "[redacted] [redacted]"],
    ]) {
      const page = await visit(url, { viewport: { width: 380, height: 800 } });
      await reads(page, "h1", `subtract ${MARKUP}`);
      await reads(page, ".stats dd", ["2/2 pass", "2 of at most 10", /3 calls$/, "unknown"]);
      await reads(page, ".round .badge", ["rolled back", "kept"]);
      await reads(page, ".line.bad", /^Rolled back: "adds" passed and now fails/);
      await reads(page, ".roles small", [/calls?$/, /calls?$/]);
      expect(await page.getByRole("img", { name: "Tests passing" }).getAttribute("aria-label")).toBe(
        "Tests passing: at the start, 1 of 2; round 1, 1 of 2, rolled back; round 2, 2 of 2",
      );

      await page.locator("summary").first().click();
      await reads(page, ".added", [/a \* b/, /a - b/, /‹U\+202e›$/]);
      expect(await fitsTheWindow(page)).toBe(true);
      await page.locator(".call").first().click();
      await reads(page, ".turn", `${MARKUP} ${secrets}`);
      await page.getByRole("button", { name: "Prompt" }).click();
      await reads(page, "dialog pre", /subtract <\/script>/);
      await page.keyboard.press("Escape");
      await reads(page, "dialog", []);
      await page.keyboard.press("2");
      await reads(page, ".added", "export const subtract = (a, b) => a - b;");
      expect(await page.locator("img").count()).toBe(0);
    }
    const shared = readFileSync(file, "utf8");
    for (const hidden of [TOKEN, UNMARKED_SECRET, world.home, world.project]) expect(shared).not.toContain(hidden);
  });

  test("runs show up as they start, can be steered and stopped, and are interrupted when killed", async () => {
    const world = calculator({ builder: { hang: true, reply: "thinking it over" } });
    const dashboard = await startDashboard(world);
    const page = await visit(dashboard.address);
    await reads(page, ".empty h2", "No runs yet");

    const running = world.pawl(["goal", "make subtract work", "--check", "false"]);
    const builder = await world.agent.hanging();
    await reads(page, ".run-row", /^running make subtract work goal/);
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "builder running" }).click();
    await reads(page, ".turn", "thinking it over");
    await page.getByRole("button", { name: "Close" }).click();

    await page.keyboard.press("s");
    await page.getByRole("textbox").fill("--mind the sign");
    for (const _ of [1, 2]) await page.keyboard.press("Control+Enter");
    await reads(page, ".outcome .detail", "Your note waits for the next round: --mind the sign");
    await page.getByRole("button", { name: "Stop" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Stop" }).click();
    await reads(page, ".outcome .badge", "stopped");
    expect((await running).exitCode).toBe(130);
    expect(isRunning(builder.pid)).toBe(false);

    const resumed = world.pawl(["resume"]);
    await reads(page, ".call", [/^builder interrupted/, /^builder running/]);
    await reads(page, ".line:has-text('Your note')", "Your note: --mind the sign");
    await reads(page, ".line:has-text('Ended')", "Ended as stopped: The run was told to stop.");
    await page.locator(".call.interrupted").click();
    await reads(page, "dialog .callout", /^This call was made again after a resume/);
    await page.getByRole("button", { name: "Close" }).click();
    resumed.kill("SIGKILL");
    await resumed;
    await page.keyboard.press("r");
    await reads(page, ".run-row .badge", "interrupted");

    dashboard.process.kill("SIGINT");
    expect((await dashboard.process).exitCode).toBe(0);
    await reads(page, ".offline", /^pawl does not answer/);
  });

  test("findings stand in their context, and the list filters, pages and shows any loop", async () => {
    const world = demoSandbox("review");
    const { run } = await world.pawlJson(["review", "backups.md"]);
    const journal = world.read(`.pawl/runs/${run}/journal.jsonl`);
    world.write({ ".pawl/runs/long/journal.jsonl": journal });
    world.write({ ".pawl/runs/damaged/journal.jsonl": "{}\n" });
    lengthenJournal(join(world.project, ".pawl/runs/long/journal.jsonl"), 2000);
    const unscored = { rubric: [{ id: "safe", text: "Nothing is lost.", weight: 2 }], rounds: [] };
    world.write({ ".pawl/runs/long/scores.json": JSON.stringify(unscored) });
    world.write({ "haiku.mjs": OWN_LOOP });
    const haiku = await world.pawlJson(["run", "haiku.mjs", "write three lines"]);
    world.write({ [`.pawl/runs/${haiku.run}/notes/1-1.txt`]: "rhyme" });

    const page = await visit((await startDashboard(world)).address, { colorScheme: "dark" });
    await reads(page, ".run-row .badge", ["done", "unreadable", "done", "done"]);
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    expect(await background()).toBe("rgb(17, 18, 21)");
    await page.keyboard.press("t");
    expect(await background()).toBe("rgb(247, 247, 245)");
    await page.getByRole("button", { name: "Not done" }).click();
    await reads(page, ".objective", /run damaged is damaged at line 1/);
    await page.keyboard.press("/");
    await page.keyboard.type("three haiku");
    await page.getByRole("link", { name: "Show all 4 runs" }).click();
    await page.getByLabel("Loop").selectOption("haiku");
    await reads(page, ".objective", "write three lines");

    await page.getByLabel("Filter").press("Enter");
    await page.keyboard.press("Enter");
    await reads(page, ".outcome .detail", "The run ended without reading your note: rhyme");
    await reads(page, ".line.good", "It has 17 syllables.");
    await page.getByRole("link", { name: "Result" }).click();
    await reads(page, "main pre", '{ "syllables": 17 }');

    await page.evaluate(() => location.assign("#/runs/long"));
    await page.getByRole("link", { name: "Last" }).first().click();
    await reads(page, ".pager b", [/^Page (\d) of \1$/, /^Page (\d) of \1$/]);
    await page.getByRole("link", { name: "Rubric" }).click();
    await reads(page, ".list li", "not scored Nothing is lost. safe weight 2");
    await page.evaluate(() => location.assign("#/runs/gone"));
    await reads(page, ".empty", /There is no run "gone" in this project. Show all runs$/);

    await page.evaluate((id) => location.assign(`#/runs/${id}/findings`), run);
    await reads(page, ".entry .badge", ["fixed", "fixed", "unverified", "rejected"]);
    // The last version no longer holds these two quotes.
    await reads(page, ".entry:has(.badge.good) mark", ["rsync -a --delete /media/backup/ ~/", "which holds 100 GB"]);
    await page.getByRole("button", { name: "Rejected" }).click();
    await reads(page, ".entry", /style.*1\. Buy a 1 TB drive.*Do it again.*Ruling reject: Plain words suit a beginner/);
  });

  test("iterate shows its requirements, its workflow's steps and its scorer's findings", async () => {
    const world = demoSandbox("iterate");
    const { run } = await world.pawlJson(["iterate", "1", "--check", "true"]);
    const { address, read } = await startDashboard(world);
    const page = await visit(`${address}#/runs/${run}/requirements`);
    await reads(page, ".list .badge", ["done", "open", "open", "open"]);
    await reads(page, ".list li:first-child", "done 1 mean gives the average score 100 · 2 rounds");
    await page.getByRole("link", { name: "Timeline" }).click();
    await reads(page, ".round .badge", ["fell short", "kept"]);
    await page.getByRole("link", { name: "Workflow" }).click();
    await reads(page, ".list li:has(.active)", /^on trial 3 try-empty Try the change with empty input/);
    await page.getByRole("link", { name: "Findings 1" }).click();
    await reads(
      page,
      ".entry",
      /^An empty list does not give null fixed major F1 scorer requirement 1, round 1 src\/mean/,
    );
    // As the scorer saw it, before the second round.
    await reads(page, ".entry mark", /^export const mean = \(numbers\) => numbers\.reduce/);

    // Without a ledger, as 0.1.0 left it: one that is repeated is told once, and an unscored round settles nothing.
    rmSync(join(world.project, `.pawl/runs/${run}/findings.json`));
    const scores = `.pawl/runs/${run}/scores.json`;
    const [first] = JSON.parse(world.read(scores)).rounds;
    const invented = { ...first.findings[0], quote: "not there", line: null, isVerified: false };
    const repeated = { ...first, round: 2, findings: [...first.findings, invented] };
    world.write({
      [scores]: JSON.stringify({ rounds: [first, repeated, { ...first, round: 3, score: null, findings: [] }] }),
    });
    expect(await read(`runs/${run}/findings`)).toMatchObject([
      { id: "F1", state: "open", scoring: { round: 2 } },
      { id: "F2", state: "unverified", context: null },
    ]);
  });

  test("memory shows a rule's days and evidence, and approves and forgets", async () => {
    const world = createSandbox();
    const [logs, night] = [join(world.root, "logs"), "2025-03-10T02:00:00Z"];
    world.run("node", [
      join(repositoryRoot, "demo/reflect/day.mjs"),
      logs,
      `${Date.parse(night) - 16 * 3_600_000}`,
      "2",
    ]);
    scriptAgent(world, {});
    const { patterns } = await world.pawlJson(["reflect", "--logs", logs, "--now", night, "--no-model", "--dry-run"]);
    const rules = { error: "Start the database first.", "false-success": "Read https://example.com/tests first." };
    const corrections = patterns.map(({ id, kind }) => ({ pattern: id, rule: rules[kind] }));
    scriptAgent(world, { reflector: { reply: { corrections } } });
    const learned = await world.pawlJson(["reflect", "--logs", logs, "--now", night]);
    expect(learned.status, learned.progress).toBe("done");

    const page = await visit(`${(await startDashboard(world)).address}#/memory`);
    await reads(page, ".entry header", [`${rules["false-success"]} held`, `${rules.error} too early`]);
    const [held, adopted] = await page.locator(".entry").all();
    expect(await adopted.getByRole("img").getAttribute("aria-label")).toMatch(
      /^Occurrences: \d+ Mar, 2 of 2 sessions$/,
    );
    expect(await adopted.locator(".notes").innerText()).toMatch(
      /Before\s+2 of 2 sessions \(100%\)\s+After\s+no session/,
    );
    expect(await adopted.locator("text.event").textContent()).toBe("adopted");
    const [line, bar] = await Promise.all(
      ["line.event", "rect.hits:not([height='0'])"].map((part) => adopted.locator(part).boundingBox()),
    );
    expect(line.x).toBeGreaterThan(bar.x + bar.width);
    await adopted.getByText("Evidence").click();
    await reads(page, "figure pre", [/ECONNREFUSED/, /ECONNREFUSED/]);

    for (const [entry, name, after] of [
      [adopted, "Forget", [/held$/]],
      [held, "Approve", [/too early$/]],
    ]) {
      await entry.getByRole("button", { name }).click();
      await page.getByRole("dialog").getByRole("button", { name }).click();
      await reads(page, ".entry > header", after);
    }
    const { lessons, corrections: left } = await world.pawlJson(["lessons"]);
    expect([...lessons, ...left].map(({ rule }) => rule)).toEqual([rules["false-success"]]);
    expect(learned.reason).toContain("Waiting for your approval");
    await page.evaluate((id) => location.assign(`#/runs/${id}`), learned.run);
    await reads(page, ".summary", /1 rule changed\. Settled since: 1 held rule\.(?!.*approve)/);
  });
});
