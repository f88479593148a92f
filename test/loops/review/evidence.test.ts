import { describe, expect, test } from "vitest";
import {
  BOILING,
  CORRECTION,
  confirms,
  finding,
  finds,
  ONE_CRITIC,
  POST,
  post,
  rewrite,
  rules,
  statesOf,
} from "./post.ts";

const endOf = (result) => [result.status, ...statesOf(result)];
const TWO_ROUNDS = [...ONE_CRITIC, "--max-rounds", "2"];
const ELSEWHERE = { write: { "other.md": "Changed.\n" } };
const DELETION = [{ remove: ["post.md"] }, {}];
const IS_RIGHT = "grep -q 100 post.md";

describe("a critical finding whose quote is not there", () => {
  const slip = finding("Water boils at fifty", { title: "Wrong heat", severity: "critical" });

  test("counts once its author has mended it", async () => {
    const mended = { ...slip, quote: "Water ... 50 degrees" };
    const project = post({ "critic:facts": [finds(slip), finds(mended), finds()], builder: CORRECTION });
    const result = await project.review(...ONE_CRITIC);
    expect(result).toMatchObject({ status: "done", findings: [{ state: "fixed", line: 3 }] });
    expect(project.agent.prompts("critic:facts")[1]).toMatch(/A second look.*Wrong heat.*did not find this quote/s);
  });

  test("is dropped if its author withdraws it", async () => {
    const project = post({ "critic:facts": [finds(slip), { reply: { findings: [], withdrawn: ["D1"] } }] });
    expect(await project.review(...ONE_CRITIC)).toMatchObject({ status: "done", findings: [] });
  });

  test("otherwise rules out done, until the person has it dropped", async () => {
    const project = post({ "critic:facts": finds(slip), orchestrator: rules(["F1", "reject"]) });
    const result = await project.review(...ONE_CRITIC);
    expect(result).toMatchObject({ exitCode: 1, status: "blocked", calls: 2, reason: expect.stringContaining("F1") });
    expect((await project.review(...ONE_CRITIC, "--no-fix", "--fail-on", "critical")).exitCode).toBe(1);

    await project.command(["steer", "Drop it.", result.run]);
    expect(endOf(await project.pawlJson(["resume", result.run]))).toEqual(["done", "rejected"]);
  });
});

describe("silence is no fix", () => {
  test.each([
    ["its file is unchanged", ELSEWHERE],
    ["its file has changed around it", rewrite("# Tea", "# Chai")],
    ["its file is deleted", DELETION],
    ["its file is emptied", { write: { "post.md": "\n" } }],
    ["its text has moved to a new file", { write: { "post.md": "# Tea\n", "water.md": POST } }],
  ])("where %s", async (_, builder) => {
    const project = post({ "critic:facts": [finds(BOILING), finds()], builder });
    expect(endOf(await project.review(...TWO_ROUNDS))).toEqual(["exhausted", "open"]);
  });

  test.each([
    ["where its text has moved to an old file", "Milk.\n", POST, "open"],
    ["unless the same text elsewhere is old too", POST, `${POST}Milk.\n`, "fixed"],
  ])("%s", async (_, before, after, state) => {
    const builder = { write: { "post.md": "# Tea\n", "other.md": after } };
    const project = post({ "critic:facts": [finds(BOILING), finds()], builder }, { files: { "other.md": before } });
    expect(statesOf(await project.review(...TWO_ROUNDS))).toEqual([state]);
  });

  test("of an omission whose file is deleted", async () => {
    const project = post({ "critic:facts": [finds(finding("")), finds()], builder: DELETION });
    expect(endOf(await project.review(...TWO_ROUNDS))).toEqual(["exhausted", "open"]);
  });

  test.each([
    ["a slip in the quote", { ...BOILING, quote: "boils at fifty" }, ELSEWHERE],
    ["a milder severity", { ...BOILING, severity: "minor" }, ELSEWHERE],
  ])("and nor is a second report with %s", async (_, again, builder) => {
    const project = post({ "critic:facts": [finds(BOILING), finds(again)], builder });
    expect(endOf(await project.review(...TWO_ROUNDS))).toEqual(["exhausted", "open"]);
  });

  test("a critic that repeats its old quote after a fix that missed is asked for the new one", async () => {
    const project = post({
      "critic:facts": [finds(BOILING), finds(BOILING), finds({ ...BOILING, quote: "boils at 60" })],
      builder: rewrite("50", "60"),
    });
    expect((await project.review(...TWO_ROUNDS)).findings).toMatchObject([{ state: "open", quote: "boils at 60" }]);
  });

  test("but its own critic's word is, once that has seen the change", async () => {
    const project = post({
      "critic:facts": [finds(BOILING, finding("# Tea")), confirms("F1")],
      "critic:style": confirms("F2"),
      builder: ELSEWHERE,
    });
    const result = await project.review("--critics", "facts,style", "--max-rounds", "2");
    expect(statesOf(result)).toEqual(["fixed", "open"]);
    const { prompt, schema } = project.agent.calls("critic:facts")[1];
    expect(prompt).toMatch(/F1 major.*builder has changed.*Changed/s);
    expect(schema.properties.fixed.items.enum).toEqual(["F1", "F2"]);
  });

  test("and it is asked even where only an unread file has changed", async () => {
    const builder = { write: { "dist/a.js": "1" } };
    const project = post({ "critic:facts": [finds(BOILING), confirms("F1")], builder });
    expect(await project.review("--critics", "facts,style")).toMatchObject({ status: "done", calls: 5 });
  });
});

test("work that goes back to files that were read has its findings back, with no new reading", async () => {
  const project = post({
    "critic:facts": [finds(BOILING), finds(finding("100 degrees"))],
    builder: [CORRECTION, { write: { "post.md": POST } }],
  });
  const result = await project.review(...ONE_CRITIC, "--max-rounds", "3");
  expect(result.findings).toMatchObject([{ state: "open", returns: 1 }, { state: "fixed" }]);
  expect(project.agent.calls("critic:facts")).toHaveLength(2);
});

test("after a one-line fix the critics read that line, and not all of the work", async () => {
  const chapter = (name) =>
    Array.from({ length: 2000 }, (_, line) => `Line ${line} of ${name} says little.\n`).join("");
  const long = POST + chapter("the post");
  const project = post(
    { "critic:facts": [finds(BOILING), finds()], builder: rewrite("50", "100", long) },
    { files: { "post.md": long, "more.md": chapter("the rest") } },
  );
  // Two parts for four critics, the orchestrator, the builder, and then one part.
  expect(await project.review()).toMatchObject({ status: "done", calls: 14 });
  for (const { prompt } of project.agent.calls().slice(-4)) {
    expect(prompt).toContain("+Water boils at 100");
    expect(prompt.length).toBeLessThan(5000);
  }
});

describe("the exit code", () => {
  test("is 1 for a deferred critical finding, until the person decides", async () => {
    const project = post({
      "critic:facts": [finds({ ...BOILING, severity: "critical" }), finds()],
      orchestrator: [rules(["F1", "defer"]), rules(["F1", "fix"])],
      builder: CORRECTION,
    });
    expect(await project.review(...ONE_CRITIC)).toMatchObject({ exitCode: 1, status: "blocked", calls: 2 });
    await project.command(["steer", "Use sea level."]);
    expect(endOf(await project.pawlJson(["resume"]))).toEqual(["done", "fixed"]);
  });

  test.each([[[]], [["--no-fix"]]])("is 1 when every file was skipped %j", async (flags) => {
    const project = post();
    project.commit();
    project.write({ "package-lock.json": "{}", "logo.png": Buffer.from([0]) });
    const result = await project.review(...flags);
    expect(result).toMatchObject({ exitCode: 1, calls: 0, reason: expect.stringContaining("logo.png (binary)") });
  });

  test.each([[[]], [["--no-fix"]]])("is 1 when the work fails the --check %j", async (flags) => {
    const project = post();
    const result = await project.review(...ONE_CRITIC, "--check", IS_RIGHT, ...flags);
    expect(result).toMatchObject({ exitCode: 1, status: "blocked", reason: expect.stringContaining(IS_RIGHT) });
    expect(project.agent.calls("builder")).toHaveLength(1 - flags.length);
  });

  test("is 0 once the person has excused a check that the builder left failing", async () => {
    const project = post();
    const { next } = await project.review(...ONE_CRITIC, "--check", IS_RIGHT);
    expect(next[0]).toMatch(/^pawl resume .*--allow-old-failures/);
    expect(await project.pawlJson(next[0].split(" ").slice(1))).toMatchObject({ exitCode: 0 });
    expect(project.agent.calls("builder")).toHaveLength(1);
  });

  test("is 0 once a builder has mended a check that the change broke", async () => {
    const project = post({ builder: CORRECTION }, { config: { checks: [IS_RIGHT] } });
    project.commit(CORRECTION.write);
    project.write({ "post.md": POST });
    expect(await project.review(...ONE_CRITIC)).toMatchObject({ exitCode: 0, rounds: 2 });
    expect(project.agent.prompts()[0]).toContain(`fails these checks, which is one of the findings: ${IS_RIGHT}`);
  });

  test("is 0 where the project's own check fails without the change too", async () => {
    const project = post({}, { config: { checks: [IS_RIGHT] } });
    project.commit();
    project.write(ELSEWHERE.write);
    const old = { exitCode: 0, calls: 1, reason: expect.stringContaining("as they did before") };
    expect(await project.review(...ONE_CRITIC)).toMatchObject(old);
    expect(await project.review(...ONE_CRITIC, "other.md")).toMatchObject(old);
    expect(await project.review(...ONE_CRITIC, "--check", IS_RIGHT, "--allow-old-failures")).toMatchObject({
      exitCode: 0,
      progress: expect.stringContaining(`may go on failing: ${IS_RIGHT}`),
    });
  });
});

describe("a duplicate", () => {
  const twin = finding("Water boils", { title: "Lukewarm tea", severity: "critical" });

  test("is one finding, as grave as the graver, for the builder and the person", async () => {
    const project = post({
      "critic:facts": [finds(BOILING), finds()],
      "critic:domain": [finds(twin), finds()],
      orchestrator: rules(["F1", "duplicate", "One fault.", "F2"]),
      builder: CORRECTION,
    });
    const result = await project.review("--critics", "facts,domain");
    expect(result.findings).toMatchObject([
      { state: "duplicate", duplicateOf: "F2" },
      { state: "fixed", severity: "critical", critics: ["facts", "domain"] },
    ]);
    expect(project.agent.prompts()[0].match(/^### .*/gm)).toHaveLength(1);
    expect(project.agent.prompts()[0]).toContain("Lukewarm tea");
    expect(result.progress).toContain("F1 duplicate of F2");
  });

  test("can be ruled by a council's chair, though nobody disputes it", async () => {
    const silent = { reply: { opinions: [] } };
    const project = post({
      "critic:facts": [finds(BOILING), silent],
      "critic:domain": [finds(twin), silent],
      chair: rules(["F2", "duplicate", "One fault.", "F1"]),
    });
    const result = await project.review("--critics", "facts,domain", "--council", "--no-fix");
    expect(statesOf(result)).toEqual(["open", "duplicate"]);
  });
});

test("a second critic does not reopen a rejected finding", async () => {
  const project = post({
    "critic:facts": [finds(BOILING, finding("for an hour")), finds()],
    "critic:style": [finds(), finds(finding("for an hour", { title: "Nobody waits so long" }))],
    orchestrator: [rules(["F2", "reject"]), rules()],
    builder: CORRECTION,
  });
  expect(endOf(await project.review("--critics", "facts,style"))).toEqual(["done", "fixed", "rejected"]);
  expect(project.agent.calls("orchestrator")).toHaveLength(1);
});
