import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startDashboard } from "./dashboard.ts";
import { HELD_RULE, morning, OWN_RULE } from "./morning.ts";

async function dashboardOf(world) {
  const dashboard = await startDashboard(world);
  const post = (action) => dashboard.ask("actions", { method: "POST", body: JSON.stringify(action) });
  /** What the page would send for a button. */
  const actionFor = async (label, path = "matters") => {
    const matter = (await dashboard.read(path)).find(({ offers }) => offers.some((offer) => offer.label === label));
    return { run: matter.run, offer: matter.offers.find((offer) => offer.label === label).id };
  };
  return { ...dashboard, post, actionFor };
}

test("an action is an id that works once, behind the guard, and that no shared file holds", async () => {
  const world = morning();
  const { run } = await world.done();
  const { address, post, actionFor } = await dashboardOf(world);
  const apply = await actionFor("Apply");

  const request = { method: "POST", body: JSON.stringify(apply) };
  const foreign = { ...request, headers: { origin: "http://localhost:1" } };
  expect((await fetch(new URL("/api/actions", address), request)).status).toBe(403);
  expect((await fetch(new URL(`/api/actions${address.search}`, address), foreign)).status).toBe(403);
  expect((await post({ ...apply, command: ["clean"] })).status).toBe(400);
  expect((await post({ ...apply, offer: "apply" })).status).toBe(409);
  expect(world.isApplied()).toBe(false);

  const { file } = await world.built.pawlJson(["show", "--html", "../run.html"]);
  expect(readFileSync(file, "utf8")).not.toContain(apply.offer);

  await Promise.all([post(apply), post(apply)]);
  expect((await post(apply)).status).toBe(409);
  expect(world.read(`.pawl/runs/${run}/journal.jsonl`).match(/"run-applied"/g)).toHaveLength(1);

  // There are two applies to undo, and the same request takes back one.
  await world.command(["apply", "--branch", "mine"]);
  const undo = await actionFor("Undo", `matters/${run}`);
  expect(await (await post(undo)).json()).toMatchObject({ isDone: true, message: expect.stringContaining("mine") });
  expect((await post(undo)).status).toBe(409);
  expect(world.isApplied()).toBe(true);
});

test("what has changed since it was shown is not approved, and what is shown hides nothing", async () => {
  const world = morning();
  await world.holdRule();
  const propose = (...steps) => {
    const waiting = steps.map(([name, text]) => ({
      step: { name, kind: "command", text },
      after: null,
      problem: { text: "Untidy.", quote: "" },
    }));
    world.write({ ".pawl/workflow.json": JSON.stringify({ version: 1, waiting }) });
  };
  propose(["tidy", "npm run format"]);
  const { read, post } = await dashboardOf(world);
  const shown = await read("matters");
  expect(shown).toMatchObject([
    { state: "held", subject: "npm run format" },
    { state: "held", subject: HELD_RULE, facts: [["Replaces", OWN_RULE], expect.anything()] },
  ]);
  expect((await world.command(["lessons"])).stdout).toContain(`in place of: ${OWN_RULE}`);

  propose(["Tidy", "npm run format"], ["tidy", "touch \u202eother\u001b[8m"]);
  world.write({ ".pawl/memory/lessons.md": world.read(".pawl/memory/lessons.md").replace("npm ci", "yarn") });
  for (const { offers } of shown) expect((await post({ offer: offers.at(-1).id })).status).toBe(409);
  expect(await read("matters")).toMatchObject([
    { subject: "touch ‹U+202e›other‹U+001b›[8m" },
    { facts: [["Replaces", "Install with `yarn`."], expect.anything()] },
  ]);

  world.write({ ".pawl/workflow.json": "{" });
  expect(await read("matters")).toMatchObject([{ subject: HELD_RULE }, { state: "unreadable", offers: [] }]);
});

test("a run no longer waits once a later one has taken its place, or its branch is gone", async () => {
  const world = morning();
  await world.blocked();
  const [blocked, first] = [await world.blocked(), await world.exhausted()];
  const second = await world.done("--from", first.run, "--allow-old-failures");
  const { read } = await dashboardOf(world);
  const waiting = async () => (await read("matters")).map(({ run }) => run);
  expect(await waiting()).toEqual([blocked.run, second.run]);

  await world.command(["clean", "--force", second.run]);
  expect(await waiting()).toEqual([blocked.run, first.run]);
  expect((await world.command(["runs"])).stdout).toMatch(RegExp(`${second.run} +goal +\\w+ +discarded`));
});
