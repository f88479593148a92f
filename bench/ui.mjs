import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../test/web/chromium.mjs";
import { playDemo, withDashboard } from "../test/web/demo-run.mjs";
import { lengthenJournal } from "../test/web/journals.mjs";
import { inScratch, median } from "./support.mjs";

const RUNS = 1000;
const EVENTS = 100_000;

export function measure() {
  return inScratch(async (scratch) => {
    const run = playDemo(scratch);
    const journalOf = (id) => join(scratch.project, ".pawl/runs", id, "journal.jsonl");
    const browser = await launchChromium();

    // From asking for the address until the content is drawn. Each time the server is new.
    const opening = async (route, content, pauseMs) => {
      const times = [];
      while (times.length < 5) {
        const page = await browser.newPage();
        const ms = await withDashboard(scratch, async (address) => {
          await sleep(pauseMs);
          await page.goto(address + route, { waitUntil: "commit" });
          return (
            await page.waitForFunction((all) => document.querySelector(all) && performance.now(), content)
          ).jsonValue();
        });
        times.push(ms);
        await page.close();
      }
      return `${median(times).toFixed(0)} ms`;
    };
    // The server reads ahead, which helps a person who takes a moment to open the address, and not a script.
    const coldAndLater = async (route, content) =>
      `${await opening(route, content, 0)} at once, ${await opening(route, content, 2000)} two seconds after the start`;

    try {
      const journal = readFileSync(journalOf(run));
      lengthenJournal(journalOf(run), EVENTS);
      const megabytes = (statSync(journalOf(run)).size / 1e6).toFixed(0);
      const long = await coldAndLater(`#/runs/${run}`, ".round");
      for (let copy = 0; copy < RUNS; copy++)
        scratch.write({ [`.pawl/runs/${run}${copy || ""}/journal.jsonl`]: journal });
      const many = await coldAndLater("", ".run-row");
      return [
        { what: "the dashboard opens 1,000 runs", target: "< 1 s", measured: many },
        { what: `it opens a run of 100,000 events (${megabytes} MB)`, target: "< 1 s", measured: long },
      ];
    } finally {
      await browser.close();
    }
  });
}
