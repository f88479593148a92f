import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finding, finds, ONE_CRITIC, post, rules, statesOf } from "./post.ts";

const source = (body) => `exports.mean = (all) => ${body};\n`;
const FAULTY = source("all.reduce((a, b) => a + b) / all.length");
const FIXED = source("all.reduce((a, b) => a + b, 0) / (all.length || 1)");
const REPRO = `node -e 'require("./mean.js").mean([])'`;

const crash = (more = {}) =>
  finding("all.reduce((a, b) => a + b)", { title: "An empty list crashes", file: "mean.js", repro: REPRO, ...more });
const writes = (text, more = {}) => ({ write: { "mean.js": text, ...more } });
const library = (script, { files, config } = {}) => post(script, { files: { "mean.js": FAULTY, ...files }, config });
const endOf = (result) => [result.status, ...statesOf(result)];

test("a reproduced finding cannot be rejected, reaches the builder with its output, and is fixed by its repro", async () => {
  const project = library({
    "critic:facts": [finds(crash()), finds()],
    orchestrator: rules(["F1", "reject", "It cannot happen."]),
    builder: writes(FIXED),
  });
  const result = await project.review(...ONE_CRITIC);

  expect(result).toMatchObject({ status: "done", findings: [{ state: "fixed", repro: REPRO, reproduced: true }] });
  expect(project.agent.prompts("critic:facts")[0]).toContain("Give a `repro`");
  expect(project.agent.prompts("orchestrator")[0]).toMatch(/Reproduced.*mean\(\[\]\).*/s);
  expect(project.agent.prompts()[0]).toMatch(/regression test.*mean\(\[\]\).*TypeError: Reduce of empty/s);
  expect(result.findings[0].reproRuns.before.output).toMatch(/^mean\.js:1\n/);
  expect(project.record(result, "report.md")).toMatch(/Reproduced.*It now passes.*mean\(\[\]\).*TypeError/s);
});

describe("whatever its critic then says, a reproduced finding", () => {
  test("is open while its repro fails, though its quote has gone", async () => {
    const project = library({
      "critic:facts": [finds(crash()), { reply: { findings: [], fixed: ["F1"] } }],
      builder: writes(FAULTY.replaceAll("all", "list")),
    });
    expect(endOf(await project.review(...ONE_CRITIC, "--max-rounds", "2"))).toEqual(["exhausted", "open"]);
  });

  test("is fixed once it passes, though its quote stands", async () => {
    const project = library({
      "critic:facts": [finds(crash()), finds(crash({ repro: "" }))],
      builder: writes(FAULTY.replace("=> all", "=> all.length && all")),
    });
    expect(endOf(await project.review(...ONE_CRITIC))).toEqual(["done", "fixed"]);
  });

  test("is open again when a later fix brings it back", async () => {
    const project = library({
      "critic:facts": [finds(crash(), finding("# Tea")), finds()],
      builder: [writes(FIXED), writes(FAULTY, { "post.md": "# Chai\n" }), writes(FIXED)],
    });
    const result = await project.review(...ONE_CRITIC);
    expect(result).toMatchObject({ status: "done", rounds: 4, findings: [{ returns: 1 }, { state: "fixed" }] });
  });

  test("is not fixed by one lucky pass", async () => {
    const repro = `echo >> "$HOME/runs"; [ $(grep -c '' "$HOME/runs") = 2 ]`;
    const project = library({ "critic:facts": [finds(crash({ repro })), finds()], builder: writes(FIXED) });
    expect(endOf(await project.review(...ONE_CRITIC, "--max-rounds", "2"))).toEqual(["exhausted", "open"]);
  });
});

test("a reproduced finding that is deferred waits for the person, who can have it rejected", async () => {
  const project = library({
    "critic:facts": finds(crash()),
    orchestrator: [rules(["F1", "defer"]), rules(["F1", "reject"])],
  });
  expect(endOf(await project.review(...ONE_CRITIC))).toEqual(["blocked", "deferred"]);
  await project.command(["steer", "It is meant to throw."]);
  expect(endOf(await project.pawlJson(["resume"]))).toEqual(["done", "rejected"]);
});

test("a repro may be written for bash", async () => {
  const project = library({
    "critic:facts": finds(crash({ repro: `set -o pipefail; [[ -f mean.js ]] && ${REPRO} | cat` })),
  });
  const { findings } = await project.review(...ONE_CRITIC, "--no-fix");
  expect(findings[0].reproRuns.before).toMatchObject({
    outcome: "fails",
    output: expect.stringContaining("TypeError"),
  });
});

test("a repro that fails needs no quote, and a finding with none is neither reproduced nor not", async () => {
  const project = library({ "critic:facts": finds(crash({ quote: "not in the file" }), finding("# Tea")) });
  expect((await project.review(...ONE_CRITIC, "--no-fix")).findings).toMatchObject([
    { state: "open", reproduced: true },
    { state: "open", repro: "", reproduced: null },
  ]);
});

describe("a repro goes back to its author once", () => {
  test.each([
    ["passes", "true", "passes, so it shows no fault"],
    ["names no program", "no-such-program mean.js", "the shell could not run it"],
    ["hides that behind a pipe", "no-such-program | grep ok", "the shell could not run it"],
    ["does not parse", "if then (", "the shell could not run it"],
    ["needs a script that its author wrote", "node /nowhere/repro.js", "there is no /nowhere/repro.js"],
    ["is too long", `false ${"x".repeat(9000)}`, "it is too long"],
  ])("if it %s, and the finding then stands on its quote", async (_, repro, complaint) => {
    const project = library({ "critic:facts": finds(crash({ repro })), orchestrator: rules(["F1", "reject"]) });
    const result = await project.review(...ONE_CRITIC);
    expect(result).toMatchObject({ status: "done", findings: [{ state: "rejected", reproduced: false }] });
    expect(project.agent.prompts("critic:facts")).toEqual([expect.anything(), expect.stringContaining(complaint)]);
  });

  test("and not again in a later round", async () => {
    const project = library({ "critic:facts": finds(crash({ repro: "true" })), builder: writes(`${FAULTY}\n`) });
    await project.review(...ONE_CRITIC, "--max-rounds", "2");
    expect(project.agent.calls("critic:facts")).toHaveLength(3);
    expect(project.agent.prompts()[0]).not.toContain("regression test");
  });

  test("and counts once it is mended", async () => {
    const project = library({ "critic:facts": [finds(crash({ repro: "true" })), finds(crash())] });
    const result = await project.review(...ONE_CRITIC, "--no-fix");
    expect(result.findings).toMatchObject([{ repro: REPRO, reproduced: true }]);
  });
});

test("a critic and a repro have the dependencies, and nothing that either changes reaches the next", async () => {
  const spoil = `echo 'module.exports = 0' > node_modules/two/index.js; echo > left.txt; echo > mean.js`;
  const isClean = `[ $(node -p 'require("two")') = 2 ] && [ ! -e left.txt ] && grep -q reduce mean.js`;
  const repro = (name) => `${isClean} && { ${spoil}; echo clean ${name}; false; }`;
  const project = library(
    {
      "critic:facts": {
        shell: `${isClean} && { ${spoil}; }`,
        ...finds(crash({ repro: repro("one") }), finding("# Tea", { repro: repro("two") })),
      },
    },
    {
      files: {
        ".gitignore": "node_modules\n",
        "package.json": "{}",
        "node_modules/two/index.js": "module.exports = 2",
      },
    },
  );
  project.commit();
  const { findings } = await project.review("mean.js", ...ONE_CRITIC, "--no-fix");

  expect(findings.map(({ reproRuns }) => reproRuns.before.output)).toEqual(["clean one", "clean two"]);
  expect([project.read("node_modules/two/index.js"), project.read("mean.js")]).toEqual(["module.exports = 2", FAULTY]);
});

test("a repro runs in the folder of the review, and cannot write to the person's files", async () => {
  const project = library({
    "critic:facts": () =>
      finds(crash({ repro: `echo spoilt > ${project.project}/new.txt; cat here.txt; false` })).reply,
  });
  project.commit({ "sub/here.txt": "in sub" });
  const options = { cwd: join(project.project, "sub"), env: { PAWL_WRITABLE: undefined } };
  const { findings } = await project.pawlJson(["review", ".", ...ONE_CRITIC, "--no-fix"], options);
  expect(findings[0].reproRuns.before.output).toContain("in sub");
  expect(project.exists("new.txt")).toBe(false);
});

test("without a sandbox a repro is shown, and not run", async () => {
  const repro = `touch "$HOME/ran"; false`;
  const project = library({ "critic:facts": [finds(crash({ repro })), finds()], builder: writes(FIXED) });
  const result = await project.review(...ONE_CRITIC, "--no-sandbox");

  expect(result).toMatchObject({ status: "done", calls: 4, findings: [{ repro, reproduced: false }] });
  expect(existsSync(join(project.home, "ran"))).toBe(false);
  expect(project.record(result, "report.md")).toMatch(/not run: there is no sandbox.*touch "\$HOME/s);
});
