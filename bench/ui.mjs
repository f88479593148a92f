import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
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

    // From asking for the address until the content is drawn. Each time the server is new, and has read nothing.
    const opening = async (route, content) => {
      const times = [];
      while (times.length < 5) {
        const page = await browser.newPage();
        const ms = await withDashboard(scratch, async (address) => {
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

    try {
      for (let copy = 1; copy < RUNS; copy++) cpSync(journalOf(run), journalOf(`${run}-${copy}`));
      const many = await opening("", ".run-row");
      lengthenJournal(journalOf(run), EVENTS);
      const long = await opening(`#/runs/${run}`, ".chapter");
      const megabytes = (statSync(journalOf(run)).size / 1e6).toFixed(0);
      return [
        { what: "the dashboard opens 1,000 runs", target: "< 1 s", measured: many },
        { what: `it opens a run of 100,000 events (${megabytes} MB)`, target: "< 1 s", measured: long },
      ];
    } finally {
      await browser.close();
    }
  });
}
