import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { checklist, world as iterateWorld } from "../loops/iterate/world.ts";
import { ADD_RULE, createWorld, RULE, SKILL } from "../loops/skill/world.ts";
import { calc } from "../support/calculator.ts";
import { PATIENTLY } from "../support/deadline.ts";
import { chromiumProgram } from "./chromium.mjs";
import { reads, startDashboard, visit } from "./dashboard.ts";
import { lengthenJournal } from "./journals.mjs";
import { HELD_RULE, morning, OWN_RULE, QUESTION } from "./morning.ts";

const button = (within, name) => within.getByRole("button", { name, exact: true });
const matter = (page, text) => page.locator(".matters li", { hasText: text });
const go = (page, route) => page.evaluate((hash) => location.assign(hash), route);

/** Both clicks are double, as an impatient person's are. */
async function decide(page, within, label, shown) {
  await button(within, label).dblclick();
  await reads(page, "dialog form", shown);
  await button(page.getByRole("dialog"), label).dblclick();
}

async function acknowledge(page, said) {
  await reads(page, "dialog .said.good", said);
  await page.keyboard.press("Enter");
  await reads(page, "dialog", []);
}

describe.skipIf(!chromiumProgram)("in Chromium", () => {
  test("the first page leads with what needs the person, and each button is its command", async () => {
    const world = morning();
    const [exhausted, done, blocked] = [await world.exhausted(), await world.done(), await world.blocked()];
    await world.holdRule();
    const dashboard = await startDashboard(world);
    const page = await visit(dashboard.address);
    await reads(page, "h1", ["Needs you 4", "Runs"]);
    await reads(page, ".matters li", [
      RegExp(`^blocked ask first .*${QUESTION}.* Discard Answer$`),
      /^held Install with pnpm i\. Replaces: Install with npm ci\. rule Forget Approve$/,
      /^done make subtract work .* Discard Open a pull request Apply$/,
      /^exhausted work in two rounds .* test -f whole\.txt fails .* Discard Resume$/,
    ]);

    await decide(page, matter(page, "pnpm"), "Approve", /Replaces Install with npm ci\. Held It would replace/);
    await acknowledge(page, /^Approved: .* In place of: Install with npm ci\.$/);
    expect(world.read(".pawl/memory/lessons.md")).toContain(HELD_RULE);
    expect(world.read(".pawl/memory/lessons.md")).not.toContain(OWN_RULE);

    world.write({ "src/calc.js": calc.start.replaceAll("+", "%") });
    await decide(
      page,
      matter(page, "subtract work"),
      "Apply",
      /2\/2 tests pass .*pawl apply \S+ src\/calc\.js \+1 −1 .*a - b/,
    );
    const refusal = await page.locator(".said.warning").innerText();
    expect(refusal).toContain("Your own changes conflict");
    expect(refusal).toBe((await world.command(["apply", done.run])).stderr);
    world.write({ "src/calc.js": calc.start });
    await button(page.getByRole("dialog"), "Apply").click();
    await acknowledge(page, /^Changed 1 file, uncommitted: src\/calc\.js /);
    await reads(page, ".matters .badge", ["blocked", "exhausted"]);
    expect(world.isApplied()).toBe(true);

    await go(page, `#/runs/${done.run.slice(-5)}`);
    await reads(page, ".outcome .tag", "applied");
    await decide(page, page, "Undo", /changes to src\/calc\.js are taken back/);
    await acknowledge(page, /^Undid the changes to 1 file/);
    await reads(page, ".outcome .tag", "unapplied");
    expect(world.isApplied()).toBe(false);

    await decide(page, page, "Open a pull request", /The push takes along 1 commit of yours .*pawl apply --pr/);
    await acknowledge(page, /^The push takes along 1 commit of yours .* Opened https:\/\/example\.com\/pull\/1$/);
    expect(world.read("../home/gh-calls").match(/^pr create/gm)).toHaveLength(1);
    await reads(page, ".outcome .tag", "on a branch");
    await reads(page, ".outcome a[href='https://example.com/pull/1'][rel=noreferrer]", "https://example.com/pull/1");
    await reads(page, ".decisions button", ["Clean up", "Undo", "Apply"]);

    await button(page, "Clean up").click();
    await reads(page, "dialog h2", "Clean up after this run?");
    await page.goBack();
    await reads(page, "dialog", []);

    await go(page, `#/runs/${exhausted.run}`);
    await decide(page, page, "Apply unfinished", /The run was not done: it is exhausted/);
    await acknowledge(page, /The run was not done: it is exhausted, and this is its best checkpoint\.$/);
    await decide(page, page, "Resume", /pawl resume --max-rounds \d+ --detach/);
    await reads(page, ".outcome .badge", "done");
    await decide(page, page, "Discard", /whole\.txt/);
    await reads(page, ".outcome .tag", "discarded");
    await reads(page, ".decisions button", "Undo");

    // By keyboard, and with every slip that could lose the note or send it twice.
    await page.keyboard.press("r");
    await reads(page, ".matters .badge", "blocked");
    for (const key of ["j", "Enter"]) await page.keyboard.press(key);
    await reads(page, ".decisions button", ["Discard", "Answer"]);
    await page.keyboard.press("s");
    await page.getByRole("textbox").fill("Do not round");
    await page.mouse.click(5, 300);
    expect(await page.getByRole("textbox").inputValue()).toBe("Do not round");
    await page.keyboard.press("Escape");
    await page.reload();
    await button(page, "Answer").click();
    expect(await page.getByRole("textbox").inputValue()).toBe("Do not round");
    await page.mouse.click(5, 300);
    for (const _ of [1, 2]) await page.keyboard.press("Control+Enter");
    await reads(page, ".toast", /^Running in the background/);
    dashboard.process.kill("SIGKILL");
    expect(await world.pawlJson(["follow", blocked.run])).toMatchObject({ status: "done", rounds: 2 });
    expect(readdirSync(join(world.project, ".pawl/runs", blocked.run, "notes"))).toHaveLength(1);
  });

  test("iterate shows the present after a kill, and after its command is approved", async () => {
    const text = "echo `date` >> log";
    const optimizer = `() => ({ edits: [{ action: "add", step: "log", kind: "command", text: "${text}", problem: "No log.", quote: "The builder said" }] })`;
    const builder = async ({ id, write, signal, waitFor }) => {
      if (id === "2") await waitFor(signal("building") ?? "never");
      write(`out/${id}`, "x");
      return "Built.";
    };
    const app = iterateWorld({ "PRD.md": checklist("first", "second") }, { builder, optimizer });
    const { run } = await app.iterate("1");
    const page = await visit(`${(await startDashboard(app)).address}#/runs/${run}/workflow`);
    await reads(page, ".list li:has(.warning)", /^held log/);
    await decide(page, matter(page, "No log."), "Approve", /^echo `date` >> log Against No log\./);
    await reads(page, ".list li:has(.active)", /^on trial \d log/);
    await reads(page, ".badge:text-is('held')", []);
    await reads(page, ".summary", /You have since approved the command "log"\.(?!.*--approve)/);
    expect(app.read(".pawl/workflow.md")).toContain(text);
    expect((await app.pawlJson(["show", run])).next.join()).not.toContain("--approve");

    const running = app.pawl(["iterate", "2"]);
    await app.signalled("building");
    await go(page, `#/runs/${(await app.pawlJson(["show"])).run}/requirements`);
    await reads(page, ".list .badge", ["open", "building"]);
    running.kill("SIGKILL");
    await reads(page, ".list li:last-child", /^open 2 second The run ended in the middle of it/);
    await reads(page, ".decisions button", ["Discard", "Steer", "Resume"]);
  });

  test("a saved candidate is adopted from its diff, and a run says what has become of it", async () => {
    const world = createWorld({ improver: [ADD_RULE] });
    const { run, candidates } = await world.skill("--max-trials", "11");
    const [{ id }] = candidates;
    const page = await visit((await startDashboard(world)).address);
    await reads(page, ".matters li", /^saved Says to lead .* It is inconclusive: 4 won, 0 lost/);
    await decide(page, page, "Reject", RegExp(`pawl skill --reject ${id}`));
    await reads(page, "h1", "Runs");
    expect(world.instructions()).toBe(SKILL);

    await go(page, `#/runs/${run}`);
    await reads(page, ".matters li", /^rejected Says to lead .* \w+ Adopt$/);
    await reads(page, ".commands li", []);
    await decide(page, page, "Adopt", RegExp(`recorded as unproven.*SKILL.md \\+1 −0 .*${RULE}`));
    await reads(page, ".matters .badge", "adopted");
    expect(world.instructions()).toContain(RULE);
    await reads(page, ".outcome p:first-child", `Candidate ${id} was inconclusive, and has since been adopted.`);
    await decide(page, page, "Undo", /pawl skill --undo/);
    await reads(page, ".matters .badge", "undone");
    expect(world.instructions()).toBe(SKILL);

    const proof = await world.skill("--prove", id);
    await go(page, `#/runs/${proof.run}/skill`);
    await reads(page, ".summary", /^done Adopted 1 proven candidate.*--undo/);
    await world.skill("--undo");
    await reads(page, ".summary", RegExp(`^done Candidate ${id} was proven, and you have since undone it(?!.*--undo)`));
    await reads(page, ".matters .badge", "undone");
  });

  test("Back and reload keep the place, and failed and damaged runs can be found", async () => {
    const world = morning();
    const { run } = await world.done();
    const folder = (id) => join(world.project, ".pawl/runs", id);
    const copyAs = (id) => cpSync(join(folder(run), "journal.jsonl"), join(folder(id), "journal.jsonl"));
    copyAs("1-105");
    lengthenJournal(join(folder("1-105"), "journal.jsonl"), 200);
    await world.command(["apply", run]);
    for (let copy = 100; copy < 220; copy++) if (copy !== 105) copyAs(`1-${copy}`);
    const { file } = await world.built.pawlJson(["show", run, "--html", "../run.html"]);
    world.write({ builder: "#!/bin/sh\nexit 127\n" }, world.bin);
    expect(await world.blocked()).toMatchObject({ status: "failed" });

    const page = await visit((await startDashboard(world)).address, { viewport: { width: 900, height: 500 } });
    const top = () => page.evaluate(() => Math.round(scrollY));
    const isAt = (expected) => vi.waitFor(async () => expect(await top()).toBe(expected), PATIENTLY);
    await button(page, "Failed 1").click();
    await reads(page, ".run-row", /^failed ask first/);
    await page.getByLabel("Exact status").selectOption("done");
    await page.getByRole("button", { name: "Show more (21 left)" }).click();
    const row = page.locator(".run-row[href$='1-105']");
    await row.focus();
    const inList = await top();
    expect(inList).toBeGreaterThan(5000);
    await page.keyboard.press("Enter");
    await page.locator(".round summary", { hasText: "Diff" }).nth(6).click();
    await reads(page, ".added", /a - b/);
    const inRun = await top();
    await page.reload();
    await reads(page, ".added", /a - b/);
    await isAt(inRun);

    for (const [index, close] of [
      () => page.keyboard.press("Escape"),
      () => button(page, "Close").click(),
      () => page.goBack(),
    ].entries()) {
      await page.locator(".call").nth(index).click();
      await button(page, "Prompt").click();
      if (index === 1) await page.reload();
      await reads(page, "dialog [aria-pressed=true]", "Prompt");
      await close();
      await reads(page, "dialog", []);
    }
    for (const comeBack of [() => page.goBack(), () => page.reload()]) {
      await comeBack();
      await reads(page, ".run-row:focus", /105/);
      await isAt(inList);
      await reads(page, ".choice [aria-pressed=true]", "Done 121");
    }
    await go(page, "#/runs/1-10");
    await reads(page, ".empty", /"1-10" fits 1-100, 1-101, .* Give more of the id/);

    const journal = join(folder(run), "journal.jsonl");
    writeFileSync(journal, readFileSync(journal, "utf8").replace('"round-started"', '"round-stArted"'));
    await go(page, `#/runs/${run}`);
    await reads(page, ".outcome", /^damaged The journal of run \S+ is damaged at line \d+, .* pawl has a whole copy/);
    await reads(page, ".stats > :last-child", "Cost unknown");
    await decide(page, page, "Restore", /pawl resume --detach/);
    await reads(page, ".outcome .badge", "done");

    const shared = await visit(pathToFileURL(file));
    await shared.getByRole("link", { name: "Changes" }).click();
    await shared.reload();
    await reads(shared, ".added", /a - b/);
    await reads(shared, "main button", []);
  });
});
