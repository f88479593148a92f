import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorld } from "../loops/skill/world.ts";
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

test("a pull request names the person's commits before it pushes them, and needs a remote", async () => {
  const world = morning();
  world.git("push", "origin", "HEAD");
  await world.done();
  const { read, post, actionFor } = await dashboardOf(world);
  const offers = async () => (await read("matters"))[0].offers;
  const shown = await actionFor("Open a pull request");
  expect((await offers()).filter(({ warning }) => warning)).toEqual([]);

  world.git("commit", "--allow-empty", "-m", "Not for \u202eothers");
  expect((await post(shown)).status).toBe(409);
  expect(world.git("ls-remote", "origin")).not.toContain("pawl/");
  expect((await offers())[1].warning).toMatch(/1 commit of yours that origin .*\n {2}\w{7} Not for \S*others$/);

  world.git("remote", "remove", "origin");
  expect((await post(shown)).status).toBe(409);
  expect(await offers()).toMatchObject([{ label: "Discard" }, { label: "Apply" }]);
});

test("Clean up removes what an applied run has left, and Reject turns a command down for good", async () => {
  const world = morning();
  const { run, branch } = await world.done();
  await world.command(["apply"]);
  const step = { name: "tidy", kind: "command", text: "npm run format" };
  const waiting = [{ step, after: null, problem: { text: "Untidy.", quote: "" } }];
  world.write({ ".pawl/workflow.json": JSON.stringify({ version: 1, waiting }) });
  const { read, post, actionFor } = await dashboardOf(world);

  expect(world.git("branch")).toContain(branch);
  for (const action of [await actionFor("Clean up", `matters/${run}`), await actionFor("Reject")]) {
    expect(await (await post(action)).json()).toMatchObject({ isDone: true });
    expect((await post(action)).status).toBe(409);
  }
  expect(world.git("branch") + world.git("worktree", "list")).not.toContain(run);
  expect(world.isApplied()).toBe(true);
  expect(JSON.parse(world.read(".pawl/workflow.json"))).toMatchObject({ waiting: [], discarded: [step.text] });
  expect(await read("matters")).toEqual([]);
});

test("a run that has no branch can be discarded too, until it is resumed", async () => {
  const world = createWorld({ trial: "exit 127" });
  const { run } = await world.skill();
  const { read, post, actionFor } = await dashboardOf(world);
  const journal = world.read(`.pawl/runs/${run}/journal.jsonl`);

  expect(await (await post(await actionFor("Discard"))).json()).toMatchObject({ isDone: true });
  expect(await read("matters")).toEqual([]);
  expect(world.read(`.pawl/runs/${run}/journal.jsonl`)).toBe(journal);
  await world.command(["resume", run]);
  expect(await read("matters")).toMatchObject([{ run, state: "failed" }]);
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
