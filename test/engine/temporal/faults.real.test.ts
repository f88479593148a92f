import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox, isRunning } from "../../support/sandbox.ts";
import { createFleet, eventually, follow, startServer, temporalProgram } from "./fleet.ts";

/** Each call notes its process, waits for the test to let it go, and adds a line to the work. */
const AGENT = `echo "$$" >> "$DESK/calls"; until [ -e "$DESK/go-$$" ]; do sleep 0.1; done; echo line >> work.txt; echo Added.`;

const NOT_CANCELLED = "could not be cancelled";

const goalOf = (lines) => ["goal", "write lines", "--no-judge", "--check", `test $(grep -c . work.txt) = ${lines}`];

/** A server and a project of their own. Workers are still to be hired, and their agent is `AGENT`. */
async function slowFleet(settings = {}) {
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
  const config = fleet.enlist(project, settings);
  const calls = () => desk.read("calls").split("\n").filter(Boolean).map(Number);
  return {
    server,
    fleet,
    project,
    desk,
    calls,
    hire: () => fleet.hire(config, { DESK: desk.project, PAWL_WRITABLE: desk.project }),
    call: (number) => eventually(() => calls()[number - 1]),
    release: (pid) => desk.write({ [`go-${pid}`]: "" }),
  };
}

test.skipIf(!temporalProgram)(
  "one run outlasts no worker, a stop, and a killed worker, coordinator and server",
  // It waits out five faults in a row.
  async () => {
    const { server, fleet, project, desk, hire, calls, call, release } = await slowFleet();
    // A worker that could not fetch must not take a step.
    desk.write({ "pawl.yaml": JSON.stringify({ executor: { ...fleet.executor, remote: "origin" } }) });
    expect(await desk.pawl(["worker"])).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("its address") });

    let pawl = project.pawl(goalOf(3));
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
    expect(progress()).toContain("cost unknown");
    expect(progress()).not.toContain(NOT_CANCELLED);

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

test.skipIf(!temporalProgram)("a run that is stopped while the server is away says so, and ends cleanly", async () => {
  const { server, project } = await slowFleet();
  const pawl = project.pawl([...goalOf(1), "--json"]);
  const progress = follow(pawl.stderr);
  await eventually(() => progress().includes("Waiting for a worker"));
  await server.kill();
  await eventually(() => progress().includes("Waiting for the Temporal server"));
  await project.pawl(["stop"]);

  const { exitCode, stdout, stderr } = await pawl;
  expect(exitCode, stderr).toBe(130);
  expect(JSON.parse(stdout).status).toBe("stopped");
  expect(stderr).toContain(NOT_CANCELLED);
});

test.skipIf(!temporalProgram)(
  "a finished call outlasts an absent remote, and a server that freezes and forgets",
  async () => {
    const { server, fleet, project, hire, calls, call, release } = await slowFleet({ heartbeat: "5m" });
    hire();
    const pawl = project.pawl([...goalOf(2), "--json"]);
    const progress = follow(pawl.stderr);

    const first = await call(1);
    renameSync(fleet.hub.project, `${fleet.hub.project}-away`);
    release(first);
    // Longer than pawl bears with a remote that has never answered.
    await sleep(6000);
    renameSync(`${fleet.hub.project}-away`, fleet.hub.project);
    await eventually(() => calls().length === 2 || progress().includes("failed:"));
    expect(progress()).not.toContain("failed:");

    const results = () => fleet.hub.git("for-each-ref").match(/-result$/gm).length;
    const before = results();
    server.freeze();
    release(await call(2));
    await eventually(() => results() > before && progress().includes("Waiting for the Temporal server"));
    await server.kill();
    server.loseDatabase();
    await server.start();

    await eventually(() => calls().length > 2 || progress().includes("done:"));
    expect(calls()).toHaveLength(2);
    expect(JSON.parse((await pawl).stdout)).toMatchObject({ status: "done", calls: 2 });
  },
);

test.skipIf(!temporalProgram)("a step that loses five workers ends the run, which says so", async () => {
  const { project, hire, call } = await slowFleet({ heartbeat: "5m" });
  const result = project.pawlJson(goalOf(1));
  for (const number of [1, 2, 3, 4, 5]) {
    const worker = hire();
    await call(number);
    worker.process.kill();
    expect(await worker.process).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Ending.") });
  }
  expect(await result).toMatchObject({
    exitCode: 3,
    reason: expect.stringMatching(/^The step \S+ lost its worker 5 times/),
    usage: { costUsd: null },
  });
});
