import { expect, test } from "vitest";
import { createSandbox } from "../../support/sandbox.ts";
import { scriptAgent } from "../../support/scripted.ts";

const serving = (status: number, text: string) => ({
  write: {
    "server.js": `require("node:http")
  .createServer((_, response) => response.writeHead(${status}).end(${JSON.stringify(text)}))
  .listen(process.env.PORT, "127.0.0.1");\n`,
  },
});
const repro = `node -e 'fetch(process.env.PAWL_APP_URL).then((r) => r.text()).then((t) => process.exit(+(t !== "hello")))'`;

function project(script, config = {}) {
  const sandbox = createSandbox();
  const agent = scriptAgent(sandbox, script, config);
  sandbox.commit({ "README.md": "A greeter.\n" });
  return { agent, goal: (...flags: string[]) => sandbox.pawlJson(["goal", "greet", "--check", "true", ...flags]) };
}

test("with --start the app has to start, and a fault found in use is fixed only when its repro passes", async () => {
  const lesser = { title: "It has no icon", severity: "minor" };
  const { agent, goal } = project({
    builder: [serving(500, "oops"), serving(200, "helo"), serving(200, "hullo"), serving(200, "hello")],
    tester: [
      { reply: { findings: [{ title: "The greeting is misspelt", severity: "major", repro }] } },
      { reply: { findings: [lesser] } },
    ],
  });
  const result = await goal("--start", "node server.js");

  expect(result).toMatchObject({ status: "done", rounds: 4, app: { state: "used" } });
  expect(result.findings).toMatchObject([
    { title: expect.stringContaining("does not start"), state: "fixed" },
    { reproduced: true, state: "fixed" },
    { ...lesser, state: "open" },
  ]);
  expect(agent.roles().join(" ")).toBe("builder builder judge tester builder builder judge tester");
  expect(agent.prompts()[1]).toMatch(/does not start.*500/);
  expect(agent.prompts()[2]).toContain(repro);
});

test("of builders side by side, one in whose app the tester finds a fault neither wins nor leaves its finding", async () => {
  const { goal } = project({
    builder: [serving(200, "helo"), serving(200, "hello")],
    tester: [
      { reply: { findings: [{ title: "It is misspelt", severity: "major", repro }] } },
      { reply: { findings: [] } },
    ],
  });
  const result = await goal("--start", "node server.js", "--builders", "2", "--concurrency", "1");

  expect(result).toMatchObject({ status: "done", rounds: 1, app: { state: "used" }, findings: [] });
  expect(result.builders).toMatchObject([
    { fate: "lost", reason: expect.stringContaining("misspelt") },
    { fate: "won" },
  ]);
});

test("a tester that gives no reply has tried nothing, and only --start asks for one", async () => {
  const script = { builder: serving(200, "hello"), tester: { reply: "It is fine." } };
  const { agent, goal } = project(script, { start: "node server.js" });
  expect(await goal()).toMatchObject({ status: "done", calls: 2 });
  expect(await goal("--ready", "3000")).toMatchObject({ exitCode: 2 });
  expect(agent.roles()).not.toContain("tester");

  const result = await goal("--start", "node server.js");
  expect(result).toMatchObject({ status: "blocked", rounds: 1, reason: expect.stringContaining("untried") });
});
