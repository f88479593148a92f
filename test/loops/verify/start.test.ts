import { expect, test } from "vitest";
import { app, finding, scores } from "./app.ts";

const MARK = 'touch "$HOME/started"; echo Usage';
const manifest = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });
const withConfig = (project, lines) => project.commit({ "pawl.yaml": `${project.read("pawl.yaml")}${lines}` });

test("the command of the config is used, unless --no-start or --start says otherwise", async () => {
  const project = app({ scorer: scores("nnn") });
  withConfig(project, `start: '${MARK}'\nready: Usage\n`);
  const appWith = async (...flags) => (await project.verify("--max-rounds", "1", ...flags)).app;

  expect(await appWith("--no-start")).toBeNull();
  expect(await appWith("--start", "echo Other")).toMatchObject({ command: "echo Other", state: "started" });
  expect(project.exists("../home/started")).toBe(false);
  expect(await appWith()).toMatchObject({ command: MARK, state: "started" });
});

test("a start script from before the run is not run, even once the run has changed it, and the run says so", async () => {
  const project = app(
    { scorer: [scores("nnn"), scores("yyy")], builder: { write: manifest({ start: `${MARK} anew` }) } },
    manifest({ start: MARK }),
  );
  const reason = expect.stringMatching(/app was not tried.*--start "npm start"/);
  expect(await project.verify()).toMatchObject({ status: "done", reason, app: { state: "not-tried" } });
  expect(project.exists("../home/started")).toBe(false);
});

test("one that the run has written is used unasked, and a tester with no valid reply has approved nothing", async () => {
  const builder = { write: manifest({ start: MARK }) };
  const project = app({ scorer: [scores("nnn"), scores("yyy")], builder, tester: { reply: "Fine." } });
  const result = await project.verify();

  expect(result).toMatchObject({ status: "blocked", rounds: 2, app: { command: "npm start", state: "started" } });
  expect(result.app.untried.map(({ id }) => id)).toEqual(["c1", "c2", "c3"]);
  expect(project.exists("../home/started")).toBe(true);
});

test("what has changed is shown to the tester that is asked about its finding, and not to a scorer that is asked nothing", async () => {
  const tester = [
    { reply: { findings: [finding("It greets nobody", "major")] } },
    { reply: { findings: [], fixed: ["F1"] } },
  ];
  const project = app({ scorer: scores("yyy"), tester });

  expect(await project.verify("--start", "echo Usage")).toMatchObject({ status: "done", rounds: 2 });

  const seesChange = (role) => project.agent.calls(role).map(({ prompt }) => prompt.includes("What has changed since"));
  expect(seesChange("tester")).toEqual([false, true]);
  expect(seesChange("scorer")).toEqual([false, false, false, false]);
});
