import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { builders, fates } from "../../loops/goal/builders.ts";
import { independent, world } from "../../loops/iterate/world.ts";
import { costing, world as costly } from "../../loops/optimize/world.ts";
import { BOILING, CORRECTION, finds, post, statesOf } from "../../loops/review/post.ts";
import { ADD_RULE, createWorld, evalsOf, RULE } from "../../loops/skill/world.ts";
import { app, scores } from "../../loops/verify/app.ts";
import { AT_HOME, confinedProject } from "../../sandbox/world.ts";
import { isRunning } from "../../support/sandbox.ts";
import { createFleet, startServer, temporalProgram } from "./fleet.ts";

const VERIFY = ["verify", "--rubric", "rubric.md"];

describe.skipIf(!temporalProgram)("on a worker that shares no disk with the coordinator", () => {
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    server = await startServer();
    return server.remove;
  });

  test("review runs with the worker's own setup, no key travels, and clean empties the remote", async () => {
    const fleet = createFleet(server);
    const builder = { ...CORRECTION, shell: 'test -e "$HOME/set-up" && echo "$WORKER_KEY"' };
    const project = post(
      { "critic:facts": [finds({ ...BOILING, repro: 'ls "$HOME"; grep -q 100 post.md' }), finds()], builder },
      { files: { ".gitignore": ".env", ".env": "ours-0123456789" } },
    );
    const config = fleet.enlist(project, { shareUncommitted: true });
    fleet.hire(
      { ...config, setup: 'touch "$HOME/set-up"', passEnv: ["WORKER_KEY"] },
      { WORKER_KEY: "theirs-0123456789" },
      "--concurrency",
      "2",
    );
    project.write({ "draft.md": "Not committed.\n" });
    const result = await project.built.pawlJson(["review", "post.md", "draft.md", "--critics", "facts,style"]);

    expect([result.status, ...statesOf(result)]).toEqual(["done", "fixed"]);
    expect(result.findings[0].reproRuns.before).toMatchObject({
      outcome: "fails",
      output: expect.stringContaining("set-up"),
    });
    const travelled = fleet.hub.git("cat-file", "--batch-all-objects", "--batch");
    expect(travelled).toMatch(/Not committed\./);
    expect(travelled).toContain("[redacted]");
    expect(travelled).not.toContain("-0123456789");
    expect(fleet.hub.git("for-each-ref", "--format=%(refname)")).toMatch(/^(refs\/pawl\/.*\n?)+$/);
    await project.pawl(["clean"]);
    expect(fleet.hub.git("for-each-ref")).toBe("");
  });

  test("the builder that is verified first ends the other on its worker", async () => {
    const fleet = createFleet(server);
    const project = builders({ a: "hang", b: "await hangs-a; fix" });
    fleet.hire(fleet.enlist(project), {}, "--concurrency", "2");
    const result = await project.built.pawlJson(project.args);

    expect(result, result.progress).toMatchObject({ status: "done", calls: 3 });
    expect(fates(result)).toEqual(["a ended", "b won"]);
    expect(result.builders[0].usage.costUsd).toBeNull();
    expect(project.pidsOf("a").filter(isRunning)).toEqual([]);
  });

  test("a worker confines its calls and checks, whatever the coordinator has waived", async () => {
    const fleet = createFleet(server);
    const project = confinedProject({});
    const reach = "cat ~/.ssh/id_ed25519 >> built.txt; rm ~/notes.txt; touch built.txt";
    const agents = { own: { type: "command", command: ["sh", "-c", reach] } };
    const worker = fleet.hire({ ...fleet.enlist(project), agents }, { PAWL_WRITABLE: "" });
    worker.write(AT_HOME, worker.home);
    const result = await project.built.pawlJson([
      "goal",
      "x",
      "--check",
      "cat ~/.ssh/id_ed25519; rm ~/notes.txt; test -f built.txt",
      "--no-judge",
      "--no-sandbox",
    ]);
    expect(result.status, result.progress).toBe("done");
    expect(project.git("show", `${result.commit}:built.txt`)).toBe("");
    expect(worker.read("../home/notes.txt")).toBe("mine\n");
    expect(worker.printed()).toContain("`readable: [~/.ssh]`");
  });

  test("the work of a call that crashed there is kept here, and named to the next", async () => {
    const fleet = createFleet(server);
    const project = confinedProject({});
    const builder = `ref=$(grep -o 'refs/pawl/[^\`]*') || { echo work > half; exit 1; }; git cherry-pick -n $ref`;
    fleet.hire({ ...fleet.enlist(project), agents: { own: { type: "command", command: ["sh", "-c", builder] } } });
    const result = await project.built.pawlJson(["goal", "x", "--check", "test -f half", "--no-judge"]);
    expect(result.status, result.progress).toBe("done");
    const ref = project.git("for-each-ref", "--format=%(refname)", `refs/pawl/${result.run}/unfinished`);
    expect(project.git("show", `${ref}:half`)).toBe("work");
  });

  test("verify starts the app there, and a worker's own fault ends the run with its cause", async () => {
    const fleet = createFleet(server);
    const project = app({ scorer: scores("yyy") });
    fleet.hire(fleet.enlist(project), { GREETING: "ready" });
    expect(await project.built.pawlJson([...VERIFY, "--start", "echo $GREETING", "--ready", "ready"])).toMatchObject({
      status: "done",
    });
    expect(await project.built.pawlJson([...VERIFY, "--agent", "claude", "--model", "x"])).toMatchObject({
      exitCode: 3,
    });
  });

  test("a remote that refuses a result is not waited for as if it were away", async () => {
    const fleet = createFleet(server);
    fleet.hub.write({
      refusals: "",
      "hooks/pre-receive": '#!/bin/sh\nif grep -e "-result$" >> refusals; then echo "Over quota."; exit 1; fi\n',
    });
    const project = app({ scorer: scores("yyy") });
    fleet.hire(fleet.enlist(project));

    expect(await project.built.pawlJson(VERIFY)).toMatchObject({
      exitCode: 3,
      reason: expect.stringContaining("Over quota."),
    });
    expect(fleet.hub.read("refusals").trim().split("\n")).toHaveLength(3);
  });

  test("iterate builds requirements side by side there, and they are merged here", async () => {
    const fleet = createFleet(server);
    const project = world({ "prd.json": independent({ a: [], b: [] }) });
    fleet.hire(fleet.enlist(project), {}, "--concurrency", "2");
    const result = await project.built.pawlJson(["iterate", "all", "--concurrency", "2", "--no-optimize"]);
    expect([result.status, ...project.changedIn(result)]).toEqual(["done", "out/a", "out/b", "prd.json"]);
  });

  test("a person's own task travels, to a worker that was given its loop", async () => {
    const fleet = createFleet(server);
    const project = post();
    const source = `import { defineLoop } from "pawl-loops";
      const where = { name: "where", luggage: () => ({}), run: async () => process.env.MACHINE };
      export default defineLoop({ name: "far", tasks: [where], needsWorkspace: false,
        run: async (run) => ({ status: "done", reason: await run.step("where", where, null) }) });`;
    project.commit({ "far.mjs": source });
    fleet.hire(fleet.enlist(project), { MACHINE: "the worker" }, join(project.project, "far.mjs"));
    expect(await project.built.pawlJson(["run", "far.mjs"])).toMatchObject({ status: "done", reason: "the worker" });
  });

  test("optimize builds and measures on the worker", async () => {
    const fleet = createFleet(server);
    const project = costly({ builder: costing(50) });
    fleet.hire(fleet.enlist(project), { OFFSET: "7" });
    const flags = ["--build", "cp src/cost dist", "--metric", "echo $(($(cat dist) + OFFSET))", "--target", "60"];
    const result = await project.built.pawlJson(project.args(...flags));
    expect(result, result.progress).toMatchObject({ status: "done", metric: { before: 107, after: 57 } });
  });

  test("skill's trials and edits travel with their files", async () => {
    const fleet = createFleet(server);
    const evals = evalsOf(4, () => ({
      files: ["evals/in.txt"],
      check: "grep -q good out.txt && grep -q given in.txt",
    }));
    const project = createWorld({ improver: [ADD_RULE], evals, files: { "notes/evals/in.txt": "given" } });
    fleet.hire(fleet.enlist(project), {}, "--concurrency", "4");

    expect(await project.built.pawlJson(["skill", "notes", "--max-trials", "50"])).toMatchObject({
      status: "done",
      adopted: true,
    });
    expect(project.instructions()).toContain(RULE);
    await project.pawl(["clean"]);
    expect(fleet.hub.git("for-each-ref")).toBe("");
  });
});
