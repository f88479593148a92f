import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, isRunning } from "../../support/sandbox.ts";
import { createFleet, eventually, follow, startServer, temporalProgram } from "./fleet.ts";

/** Each call notes its process, waits for the test to let it go, and adds a line to the work. */
const AGENT = `echo "$$" >> "$DESK/calls"; until [ -e "$DESK/go-$$" ]; do sleep 0.1; done; echo line >> work.txt; echo Added.`;

test.skipIf(!temporalProgram)(
  "one run outlasts no worker, a stop, and a killed worker, coordinator and server",
  // It waits out five faults in a row.
  async () => {
    const server = await startServer();
    onTestFinished(server.remove);
    const fleet = createFleet(server);
    const [project, desk] = [createSandbox(), createSandbox()];
    desk.write({ calls: "", notices: "" });
    project.write({
      "pawl.yaml": JSON.stringify({
        agent: "sh",
        notify: [`cat >> ${desk.project}/notices`],
        agents: { sh: { type: "command", command: ["sh", "-c", AGENT] } },
      }),
    });
    const config = fleet.enlist(project);
    const hire = () => fleet.hire(config, { DESK: desk.project });
    // A worker that could not fetch must not take a step.
    desk.write({ "pawl.yaml": JSON.stringify({ executor: { ...fleet.executor, remote: "origin" } }) });
    expect(await desk.pawl(["worker"])).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("its address") });
    const calls = () => desk.read("calls").split("\n").filter(Boolean).map(Number);
    const call = (number) => eventually(() => calls()[number - 1]);
    const release = (pid) => desk.write({ [`go-${pid}`]: "" });

    let pawl = project.pawl(["goal", "write three lines", "--no-judge", "--check", "test $(grep -c . work.txt) = 3"]);
    let progress = follow(pawl.stdout);
    await eventually(() => progress().includes("Waiting for a worker"));
    expect((await project.pawl(["runs"])).stdout).toMatch(/ goal +waiting /);
    await eventually(() => desk.read("notices").includes('"reason":"Waiting for a worker'));
    const first = hire();

    // A stop reaches through to the agent.
    const stopped = await call(1);
    await eventually(async () => / goal +running /.test((await project.pawl(["runs"])).stdout));
    await project.pawl(["stop"]);
    expect([(await pawl).exitCode, isRunning(stopped)]).toEqual([130, false]);

    // A killed worker leaves no agent, and its step goes to another.
    pawl = project.pawl(["resume"]);
    const orphaned = await call(2);
    const second = hire();
    first.process.kill("SIGKILL");
    release(await call(3));
    expect(isRunning(orphaned)).toBe(false);

    // A new coordinator joins the call that is in flight.
    const inFlight = await call(4);
    pawl.kill("SIGKILL");
    await pawl;
    pawl = project.pawl(["resume", "--json"]);
    progress = follow(pawl.stderr);
    await eventually(() => progress().includes("Resumed"));
    release(inFlight);

    // What finishes while the server is away is not done again.
    const last = await call(5);
    await server.kill();
    release(last);
    expect((await hire().process).stderr).toMatch(/lets pawl in at [\d.:]+: Connection refused\n/);
    await eventually(() => progress().includes("Waiting for the Temporal server"));
    await server.start();

    const { exitCode, stdout, stderr } = await pawl;
    expect(exitCode, stderr).toBe(0);
    const result = JSON.parse(stdout);
    expect(result).toMatchObject({ status: "done", rounds: 3, calls: 3 });
    expect(calls()).toHaveLength(5);
    const report = project.read(`.pawl/runs/${result.run}/report.md`);
    expect(report.match(/What the first spent is unknown/g)).toHaveLength(1);
    expect(project.git("show", `${result.branch}:work.txt`)).toBe("line\nline\nline");
    expect(project.read(`.pawl/runs/${result.run}/transcripts/round-3-build-1/reply.md`)).toBe("Added.\n");

    second.process.kill();
    expect((await second.process).exitCode).toBe(0);
    expect(readdirSync(join(second.home, ".local/state/pawl/worktrees"))).toEqual([]);
  },
);

test.skipIf(!temporalProgram)("a run that is stopped while the server is away ends cleanly", async () => {
  const server = await startServer();
  onTestFinished(server.remove);
  const project = createSandbox();
  project.write({ "pawl.yaml": JSON.stringify({ agent: "sh", agents: { sh: {} } }) });
  createFleet(server).enlist(project);

  const pawl = project.pawl(["goal", "anything", "--no-judge", "--check", "false", "--json"]);
  const progress = follow(pawl.stderr);
  await eventually(() => progress().includes("Waiting for a worker"));
  await server.kill();
  await eventually(() => progress().includes("Waiting for the Temporal server"));
  await project.pawl(["stop"]);

  const { exitCode, stdout, stderr } = await pawl;
  expect(exitCode, stderr).toBe(130);
  expect(JSON.parse(stdout).status).toBe("stopped");
});
