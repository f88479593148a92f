import { join } from "node:path";
import { expect, test } from "vitest";
import { createSandbox, pawlProgram, repositoryRoot } from "../support/sandbox.ts";

/** Runs a program that imports the built package, from another folder than the project's. Gives what it returns. */
function inProgram(sandbox, body) {
  sandbox.write(
    {
      "program.mjs": `import * as pawl from ${JSON.stringify(join(repositoryRoot, "dist/index.js"))};
import { scriptedAgent } from ${JSON.stringify(join(repositoryRoot, "dist/testing.js"))};
const cwd = ${JSON.stringify(sandbox.project)};
console.log(JSON.stringify(await (async () => { ${body} })()));`,
    },
    sandbox.home,
  );
  return JSON.parse(sandbox.run("node", ["program.mjs"], { cwd: sandbox.home }));
}

test("all loops run from a program, and alike as a person's own, with only what is exported", () => {
  const sandbox = createSandbox();
  const taken = JSON.parse(sandbox.run("node", [join(import.meta.dirname, "copy-out.mjs"), sandbox.home]));
  expect(taken).toContain("judging/scorer.ts");
  // What reflect reads of each agent: its profile, its settings and its logs.
  const isProfile = (path) => /^agents\/[^/]+\/(index|account|version|models|settings|logs|log-\w+)\.ts$/.test(path);
  expect(taken.filter((path) => /^(engine|ratchet|agents|library)\//.test(path) && !isProfile(path)).sort()).toEqual([
    // Constants and helpers of the profiles, which give no way to the engine.
    "agents/home.ts",
    "agents/index.ts",
    "agents/log-calls.ts",
    "agents/plain-files.ts",
    "agents/skill-signs.ts",
    "agents/version.ts",
    "ratchet/finding.ts",
  ]);

  sandbox.commit({
    "objective.md": "Add a.txt",
    "tasks.md": "- [ ] Add a.txt\n",
    "rubric.md": "- It is there\n",
    "notes/SKILL.md": "---\nname: notes\ndescription: Writes notes.\n---\nBe brief.\n",
    "notes/evals/evals.json": JSON.stringify({ evals: [{ id: 1, prompt: "Write.", check: "true" }] }),
    "logs/app.log": "all is well\n",
  });
  const { results, copies } = inProgram(
    sandbox,
    `const { agent } = scriptedAgent({
      builder: { write: { "a.txt": "a" } },
      judge: { reply: { done: true, missing: [] } },
      critic: { reply: { findings: [] } },
      scorer: { reply: { criteria: [{ id: "c1", met: "yes", evidence: "" }], findings: [] } },
    });
    const check = ["test -f a.txt"];
    const starts = [];
    const common = { cwd, agent, onEvent: (event) => event.type === "run-started" && starts.push(event) };
    const results = [
      await pawl.goal("", { ...common, check, file: "objective.md", maxTime: "5m" }),
      await pawl.review("tasks.md", { ...common, critics: ["style"], fix: false }),
      await pawl.verify({ ...common, prd: "tasks.md", rubric: "rubric.md" }),
      await pawl.skill("notes", { ...common, measure: true, maxTrials: 2 }),
      await pawl.iterate("all", { ...common, check, prd: "tasks.md", rubric: "rubric.md", target: 0, optimize: false, maxRounds: 1 }),
      await pawl.reflect({ cwd, onEvent: common.onEvent, logs: ["logs"], model: false }),
      await pawl.optimize("more text files", { ...common, metric: "ls | grep -c txt", maximize: true, target: 1 }),
    ];
    const copies = [];
    for (const { loop: name, objective, input } of starts) {
      const copy = (await import("./loops/" + name + ".mjs"))[name + "Loop"];
      const own = pawl.defineLoop({ ...copy, name: "my-" + name, roles: copy.roles(input), run: (run) => copy.run(run, input) });
      copies.push({ ...(await pawl.runLoop(own, [objective], { cwd, agent, maxRounds: 1 })), loop: name });
    }
    return { results, copies };`,
  );
  const expected = [
    { loop: "goal", status: "done", calls: 2, tested: true },
    { loop: "review", status: "done", findings: [] },
    { loop: "verify", status: "done", score: 100 },
    { loop: "skill", status: "done", trials: 2, passRate: { withSkill: 1 } },
    { loop: "iterate", calls: 2, requirements: [{ title: "Add a.txt" }] },
    { loop: "reflect", status: "done", patterns: [] },
    { loop: "optimize", status: "done", calls: 2, metric: { before: 0, after: 1 } },
  ];
  expect(results).toMatchObject(expected);
  expect(copies).toMatchObject(expected);
});

test("a signal stops a run, which resumes, and a mistyped option is refused", () => {
  const sandbox = createSandbox();
  sandbox.commit();
  const [stopped, resumed, lines, refusal, thrown] = inProgram(
    sandbox,
    `const { agent } = scriptedAgent({ builder: { shell: "echo line >> a.txt" } });
    const loop = pawl.defineLoop({ name: "twice", roles: [pawl.builderRole], async run(run, { rules }) {
      const builder = new pawl.Builder(run, await pawl.Ratchet.start(run, rules));
      for (const round of [1, 2]) {
        run.startRound(round);
        await builder.build(round, { objective: "add a line" });
      }
      return { status: "done", reason: "Twice." };
    } });
    const [stop, lines] = [new AbortController(), []];
    const onEvent = (event) => {
      lines.push(...event.lines);
      if (event.type === "checkpoint") stop.abort();
    };
    const stopped = await pawl.runLoop(loop, [], { cwd, agent, signal: stop.signal, onEvent });
    const refusal = await pawl.goal("x", { cwd, agent, checks: ["true"] }).catch((error) => error instanceof pawl.PawlError && error.message);
    const fail = () => { throw new Error("Not listening."); };
    const thrown = await pawl.runLoop(loop, [], { cwd, agent, onEvent: fail }).catch(({ message }) => message);
    return [stopped, await pawl.resume(stopped.run, { cwd, loop }), lines, refusal, thrown];`,
  );
  expect([stopped, resumed]).toMatchObject([{ status: "stopped" }, { status: "done", calls: 2 }]);
  expect(sandbox.git("show", `${resumed.commit}:a.txt`)).toBe("line\nline");
  expect(lines).toContain("Round 1");
  expect(refusal).toContain('Unrecognized key: "checks"');
  expect(thrown).toBe("Not listening.");
});

test("the result of a run that has been cleaned leads to no branch", () => {
  const sandbox = createSandbox();
  sandbox.commit();
  const [before, after] = inProgram(
    sandbox,
    `const { agent } = scriptedAgent({ builder: { write: { "a.txt": "a" } } });
    const done = await pawl.goal("x", { cwd, agent, check: ["ls a.txt"], judge: false });
    const { execFileSync } = await import("node:child_process");
    execFileSync("node", [${JSON.stringify(pawlProgram)}, "clean", "--force", done.run], { cwd });
    return [done, await pawl.resume(done.run, { cwd })];`,
  );
  expect(before.next).toContain(`pawl apply ${before.run}`);
  expect(after).toMatchObject({ status: "done", next: [] });
});

test("`pawl stop` ends a program's run, and not the program", () => {
  const sandbox = createSandbox();
  sandbox.commit();
  const [result, answer] = inProgram(
    sandbox,
    `const execFile = (await import("node:util")).promisify((await import("node:child_process")).execFile);
    const { agent } = scriptedAgent({ builder: { hang: true } });
    let stopping;
    const onEvent = ({ type }) => {
      if (type === "call-started") stopping = execFile("node", [${JSON.stringify(pawlProgram)}, "stop"], { cwd });
    };
    return [await pawl.goal("x", { cwd, agent, check: ["false"], onEvent }), (await stopping).stdout];`,
  );
  expect(result.status).toBe("stopped");
  expect(answer).toContain(`Stopped run ${result.run}`);
});

test("a program's slips are refused as bad usage, with what to do", () => {
  const sandbox = createSandbox();
  sandbox.commit();
  const refusals = inProgram(
    sandbox,
    `const { agent } = scriptedAgent({});
    const task = { name: "one", run: async () => 1 };
    const role = pawl.defineRole({ name: "reader", access: "read", instructions: "Read." });
    const wordy = pawl.defineRole({ name: "wordy", access: "read", instructions: "Read.", brief: "{{ absent }}" });
    const loop = (run, more) => pawl.defineLoop({ name: "slip", needsWorkspace: false, run, ...more });
    const start = (...definition) => pawl.runLoop(loop(...definition), [], { cwd, agent });
    const refusals = [];
    for (const slip of [
      () => pawl.goal("x", { cwd, checks: [] }),
      () => pawl.goal("x", { cwd: cwd + "/gone" }),
      () => pawl.goal("x", { cwd, signal: new AbortController() }),
      () => pawl.runLoop({}, [], { cwd }),
      () => pawl.runLoop(loop(async () => {}), "word", { cwd }),
      () => start(async () => {}, { limits: { maxTime: "soon" } }),
      () => start((run) => run.step("a", async () => 1)),
      () => start((run) => run.step("a", task, {}).then(() => run.step("a", task, {}))),
      () => start((run) => run.ask("a", role, {}, null, pawl.z.string())),
      () => start((run) => run.ask("a", role, {}, null), { roles: [role] }),
      () => start((run) => run.ask("a", wordy, {}, null, pawl.z.string()), { roles: [wordy] }),
    ]) await slip().catch(({ code, message, hint }) => refusals.push([code, message, hint].join(" ")));
    return refusals;`,
  );
  expect(refusals).toEqual(
    [
      /nearest known key is "check"/,
      /no folder .*gone/,
      /`signal`.*AbortSignal/,
      /no loop.*defineLoop/,
      /list of strings/,
      /`maxTime`/,
      /Step a needs a task.*name/,
      /Two steps have the key "a"/,
      /role "reader".*`roles`/,
      /and then a schema/,
      /role "wordy".*absent.*start a new run/,
    ].map(({ source }) => expect.stringMatching(new RegExp(`^usage .*${source}`))),
  );
});
