import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { createSandbox, repositoryRoot } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

const examples = join(repositoryRoot, "examples");

test("burn-down gets the ratchet, the budget, steering and resume for free", async () => {
  const project = inProcess(createSandbox());
  const agent = scriptAgent(project, { builder: [{ write: { "a.txt": "a" } }, { remove: ["keep.txt"] }] });
  agent.playInMemory();
  project.commit({ "keep.txt": "" });
  const flags = ["--check", "ls | grep -q keep", "--max-rounds", "1"];
  const first = await project.pawlJson(["run", join(examples, "burn-down.ts"), "add a", "tidy up", ...flags]);
  expect(first).toMatchObject({ loop: "burn-down", exitCode: 1, status: "exhausted" });

  await project.command(["steer", "mind the sign"]);
  const second = await project.pawlJson(["resume", "--max-rounds", "2"]);
  expect(second).toMatchObject({ status: "blocked", left: ["tidy up"], commit: first.commit });
  expect(second.progress).toContain("Rolled back");
  // It ends without listening, so a note could not reach it.
  expect(second.progress).not.toContain("pawl steer");
  expect(agent.calls()).toHaveLength(2);
  expect(agent.prompts("builder")[1]).toContain("mind the sign");
});

test("second-opinion renders its own role, and has its replies validated", async () => {
  const project = inProcess(createSandbox());
  const yes = { reply: { yes: true, evidence: "a.js:1" } };
  const agent = scriptAgent(
    project,
    { reader: [{ reply: { yes: "maybe" } }, yes] },
    { roles: { reader: { agent: "scripted" } } },
  );
  const result = await project.built.pawlJson(["run", join(examples, "second-opinion.ts"), "Is it {{ safe }}?"]);

  expect(result).toMatchObject({ exitCode: 0, reason: "All say yes.", calls: 4, answers: Array(3).fill(yes.reply) });
  expect(agent.prompts("reader")[0]).toMatch(/^Answer the question.*```\nIs it \{\{ safe \}\}\?\n```/s);
});

test("a loop that listens before it ends can be steered on, and a venue reads what its call left", async () => {
  const project = inProcess(createSandbox());
  const agent = scriptAgent(project, { poet: [{ reply: "Nothing comes." }, { write: { poem: "Roses." } }] });
  const source = `import { existsSync, readFileSync } from "node:fs";
    import { defineLoop, defineRole, defineVenue } from "pawl-loops";
    const poet = defineRole({ name: "poet", access: "write", instructions: "Write.", brief: "{{ notes | join }}" });
    const desk = defineVenue("desk", async (file, { cwd, call }) => {
      await call();
      return existsSync(cwd + file) ? readFileSync(cwd + file, "utf8") : "";
    });
    export default defineLoop({ name: "verse", roles: [poet], needsWorkspace: false, async run(run) {
      for (let round = 1; ; round++) {
        const notes = run.heard.flatMap(({ notes }) => notes);
        const poem = await run.callIn("poem/" + round, poet, { notes }, desk, "/poem");
        if (poem) return { status: "done", reason: poem };
        if (!run.listen("after/" + round)) return { status: "stalled", reason: "No poem." };
      }
    } });`;
  project.write({ "loop.mjs": source });
  expect((await project.command(["run", "loop.mjs"])).stdout).toContain("pawl steer");

  await project.command(["steer", "try flowers"]);
  expect(await project.pawlJson(["resume"])).toMatchObject({ status: "done", reason: "Roses.", calls: 2 });
  expect(agent.prompts("poet")[1]).toContain("try flowers");
});

test("the docs' builders work side by side, and a loop's fields do not replace pawl's", async () => {
  const project = inProcess(createSandbox());
  scriptAgent(project, { builder: [{}, { write: { "a.txt": "a" } }, {}] }).playInMemory();
  const snippet = /const drafts = .*?(?=```)/s.exec(readFileSync(join(repositoryRoot, "docs/library.md"), "utf8"));
  const source = `import { Builder, builderRole, defineLoop, Ratchet } from "pawl-loops";
    export default defineLoop({ name: "three", roles: [builderRole], async run(run, { rules }) {
      const ratchet = await Ratchet.start(run, rules);
      ${snippet[0].replace('"a"', '"draft one"')}
      run.fields = { commit: "mine", tried: drafts.length };
      return { status: "done", reason: "Taken." };
    } });`;
  project.commit({ "loop.mjs": source });
  const result = await project.pawlJson(["run", "loop.mjs", "add a", "--check", "test -f a.txt"]);

  expect(result).toMatchObject({ status: "done", calls: 3, tried: 3, checks: { holds: true } });
  expect(project.git("show", `${result.commit}:a.txt`)).toBe("a");
  expect(result.progress).toMatch(/(draft one|b|c): Built/);
});

test("each example is under 40 lines", () => {
  const loops = readdirSync(examples).filter((name) => name.endsWith(".ts"));
  expect(loops.map((name) => readFileSync(join(examples, name), "utf8").split("\n").length < 40)).toEqual([true, true]);
});

test.each([
  ["export const x: number = ;", 2, "could not be loaded"],
  ["export default {};", 2, "holds no loop"],
  ['export default defineLoop({ name: "goal", async run() {} });', 2, 'cannot be named "goal"'],
  ['export default defineLoop({ name: "mute", async run() {} });', 3, "must return a status and a reason"],
])("the file `%s` gets a clear error", async (source, exitCode, cause) => {
  const project = inProcess(createSandbox());
  project.write({ "loop.mjs": `import { defineLoop } from "pawl-loops";\n${source}` });
  expect(await project.pawlJson(["run", "loop.mjs"])).toMatchObject({
    exitCode,
    reason: expect.stringContaining(cause),
  });
});

test("a loop's own error names its line, and what it logs stays out of the JSON", async () => {
  const project = createSandbox();
  const source = `import { defineLoop } from "pawl-loops";
    interface Unused { n: number }; console.log("loading");
    export default defineLoop({ name: "slip", async run() {
      console.log("thinking");
      throw new Error("Oops.");
    } });`;
  project.write({ "loop.ts": source });
  const { stdout, stderr } = await project.pawl(["run", "loop.ts", "--json"]);

  expect(JSON.parse(stdout)).toMatchObject({ reason: "Oops.", hint: expect.stringMatching(/loop\.ts:5\.$/) });
  expect(stderr).toMatch(/loading.*thinking/s);
});
