import { expect, test } from "vitest";
import { app, finding, scores } from "./app.ts";

const BOWS = "grep -q bow app.js";
const rude = (more = {}) => ({ ...finding("Rude", "critical"), repro: BOWS, ...more });
const endOf = ({ status, findings }) => [status, ...findings.map(({ state }) => state)];
const writes = (text) => ({ write: { "app.js": `// ${text}\n` } });

test("a reproduced finding rules out done at any score, until its repro passes", async () => {
  const project = app({
    scorer: [scores("yyy", rude()), scores("yyy")],
    builder: [writes("good day"), writes("hello, with a bow")],
  });
  const result = await project.verify();
  expect(result).toMatchObject({ status: "done", rounds: 3, findings: [{ state: "fixed", reproduced: true }] });
  expect(project.agent.prompts()[1]).toMatch(/regression test.*grep -q bow/s);
});

test("a fault that was fixed cannot come back unseen", async () => {
  const project = app({
    scorer: [scores("nnn", rude()), scores("ynn"), scores("yyy")],
    builder: [writes("bow"), writes("hello again")],
  });
  const result = await project.verify("--max-rounds", "3");
  expect(result).toMatchObject({ status: "exhausted", score: 60, scores: [0, 60, 100] });
  expect(result.progress).toMatch(/F1 fixed.*F1 open, reproduced/s);
});

test("what was reproduced in a version that is rolled back counts against the best, if that has it too", async () => {
  const own = { ...finding("Shouts", "major", "HEY"), repro: "grep -q hush app.js" };
  const project = app({
    scorer: [scores("ynn"), scores("nnn", rude(), own), scores("yyy")],
    builder: [writes("hello HEY"), writes("hello again"), writes("bow")],
  });
  const result = await project.verify();
  expect(result).toMatchObject({ status: "done", rounds: 4, findings: [{ title: "Rude", state: "fixed" }] });
  expect(project.agent.prompts()[1]).toMatch(/rolled back.*Rude/s);
});

test("a repro that passes goes back to the scorer, who can mend it", async () => {
  const project = app({ scorer: [scores("ynn", rude({ repro: "true" })), { reply: { findings: [rude()] } }] });
  expect((await project.verify("--max-rounds", "1")).findings).toMatchObject([{ repro: BOWS, reproduced: true }]);
  expect(project.agent.prompts("scorer")[1]).toContain("passes, so it shows no fault");
});

test.each([
  ["an ellipsis", "// he ... llo", "open"],
  ["a slip", "// hullo", "unverified"],
])("a critical finding with %s in its quote rules out done", async (_, quote, state) => {
  const project = app({ scorer: scores("yyy", finding("Rude", "critical", quote)) });
  expect(endOf(await project.verify("--max-rounds", "1"))).toEqual(["exhausted", state]);
});

test("a scorer's silence does not fix a finding whose text stands, and its word does", async () => {
  const confirms = { reply: { ...scores("yyy").reply, fixed: ["F1"] } };
  const project = app({ scorer: [scores("yyy", finding("Rude", "critical")), scores("yyy"), confirms] });
  const result = await project.verify();
  expect([result.rounds, ...endOf(result)]).toEqual([3, "done", "fixed"]);
  expect(project.agent.prompts("scorer")[1]).toMatch(/Your earlier findings.*F1.*What has changed since.*versions/s);
});
