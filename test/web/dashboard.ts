import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { PATIENTLY, WAIT_DEADLINE_MS } from "../support/deadline.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";
import { launchChromium } from "./chromium.mjs";

/** Starts `pawl ui` in a sandbox's project. */
export async function startDashboard(sandbox) {
  const process = sandbox.pawl(["ui"]);
  const address = new URL(String((await once(process.stdout, "data"))[0]).split("\n")[0]);
  const ask = (path, init?) => fetch(new URL(`/api/${path}${address.search}`, address), init);
  return { process, address, ask, read: async (path) => (await ask(path)).json() };
}

/** A sandbox that holds a demo's files, with its scripted agent in every role. */
export function demoSandbox(loop, { files = "project", agent = "agent.mjs" } = {}) {
  const sandbox = createSandbox();
  const demo = join(repositoryRoot, "demo", loop);
  cpSync(join(demo, files), sandbox.project, { recursive: true });
  const scripted = { type: "command", command: ["node", join(demo, agent)] };
  sandbox.commit({ "pawl.yaml": JSON.stringify({ agent: "scripted", agents: { scripted } }) });
  return sandbox;
}

let browser: ReturnType<typeof launchChromium> | undefined;
afterAll(async () => (await browser)?.close());

/** Opens an address in the file's one browser. Any error in the page, or request for another site, fails the test. */
export async function visit(address, options = {}) {
  browser ??= launchChromium();
  const page = await (await browser).newPage(options);
  page.setDefaultTimeout(WAIT_DEADLINE_MS);
  const faults = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(String(address).split(/[?#]/)[0]) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(String(address));
  return page;
}

/** Holds a run's page to the same test on the dashboard and in the file to share. Resolves to that file's text. */
export async function onBothPages(sandbox, run, check, options = {}) {
  const [{ address }, { file }] = await Promise.all([
    startDashboard(sandbox),
    (sandbox.built ?? sandbox).pawlJson(["show", run, "--html", join(sandbox.root, "shared.html")]),
  ]);
  for (const url of [address, pathToFileURL(file)]) await check(await visit(`${url}#/runs/${run}`, options));
  return readFileSync(file, "utf8");
}

export const openTab = (page, name) => page.locator(".tabs a", { hasText: name }).click();

export const fitsTheWindow = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);

/** Waits until what a selector finds reads so, with its whitespace made even. */
export function reads(page, selector, expected) {
  return vi.waitFor(async () => {
    const texts = await page.locator(selector).allInnerTexts();
    expect(texts.map((text) => text.replace(/\s+/g, " ").trim())).toEqual([expected].flat().map(matcher));
  }, PATIENTLY);
}

function matcher(expected) {
  return expected instanceof RegExp ? expect.stringMatching(expected) : expected;
}
