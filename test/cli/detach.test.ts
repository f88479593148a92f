import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import which from "which";
import { parse } from "yaml";
import { PATIENTLY } from "../support/deadline.ts";
import { repositoryRoot } from "../support/sandbox.ts";
import { GOAL, withShellAgent } from "./shell-agent.ts";

/** Bounded, so that a failed test leaves nothing behind for long. */
const WAIT_FOR_GO = 'i=0; until [ -f "$HOME/go" ] || [ $((i+=1)) -gt 1200 ]; do sleep 0.05; done';

const linesOf = (sandbox, name) => readFileSync(join(sandbox.home, name), "utf8").split("\n").slice(0, -1);

test("a detached run outlives its terminal, and can be followed, stopped and resumed", async () => {
  const project = withShellAgent(`${WAIT_FOR_GO}; touch done`, { config: { notify: 'cat >> "$HOME/notices"' } });
  project.write({ notices: "" }, project.home);
  onTestFinished(() => project.run("pawl", ["stop"]));
  // As a terminal does when it closes, this shell hangs up on its whole group.
  const typed = 'pawl goal "Finish the list" --no-judge --detach; kill -HUP 0';
  const options = { cwd: project.project, env: project.env, extendEnv: false, detached: true, reject: false };
  const { stdout: run, signal } = await execa("sh", ["-c", typed], options);
  expect(signal).toBe("SIGHUP");

  expect(await project.pawlJson(["follow", "--for", "1ms"])).toMatchObject({ run, status: "running", exitCode: 75 });
  await project.pawl(["stop", run]);
  await vi.waitUntil(() => linesOf(project, "notices").length === 1, PATIENTLY);
  expect(await project.built.pawlJson(["resume", "--detach"])).toMatchObject({ run, status: "running", exitCode: 0 });

  const following = project.pawl(["follow", run]);
  following.stdout.once("data", () => project.write({ go: "" }, project.home));
  const { stdout, exitCode } = await following;
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^pawl goal: Finish the list.*Resumed.*Kept.*done: .*pawl apply.*Report: .*report\.md/s);
  expect(stdout.match(/Round 1/g)).toHaveLength(1);

  await vi.waitUntil(() => linesOf(project, "notices").length === 2, PATIENTLY);
  expect(linesOf(project, "notices").map((line) => JSON.parse(line))).toMatchObject([
    { event: "ended", run, status: "stopped" },
    { event: "ended", run, status: "done", rounds: 1 },
  ]);
});

test("bad input is told by --detach if it shows at once, and by follow if it shows later", async () => {
  const project = withShellAgent("true", {
    config: { setup: `${WAIT_FOR_GO}; echo no such tool; false`, notify: 'cat >> "$HOME/notices"' },
  });
  project.write({ notices: "" }, project.home);
  expect(await project.built.pawlJson(["goal", "--detach"])).toMatchObject({
    exitCode: 2,
    reason: "There is no objective.",
  });

  const { run } = await project.built.pawlJson([...GOAL, "--detach"]);
  const following = project.pawl(["follow", run]);
  following.stdout.once("data", () => project.write({ go: "" }, project.home));
  const refusal = { exitCode: 2, stderr: expect.stringMatching(/could not start.*no such tool.*Correct `setup`/s) };
  expect(await following).toMatchObject(refusal);
  expect(await project.command(["show", run])).toMatchObject(refusal);
  const notice = await vi.waitUntil(() => linesOf(project, "notices")[0], PATIENTLY);
  expect(JSON.parse(notice)).toMatchObject({ event: "ended", run, status: "failed", next: [] });
});

test.each([
  ["not at all", {}, ["1"]],
  ["one level deep if that is allowed", { PAWL_ALLOW_NESTED: "1" }, ["1", "2"]],
])("an agent that starts pawl again gets %s", async (_, env, depths) => {
  const project = withShellAgent(
    'echo $PAWL_DEPTH >> "$HOME/calls"; pawl goal again --no-judge 2>> "$HOME/errors"; touch done',
  );
  expect(await project.pawlJson(GOAL, { env })).toMatchObject({ status: "done" });
  expect(linesOf(project, "calls")).toEqual(depths);
  expect(linesOf(project, "errors").join()).toContain("a run may not start another");
});

test("notify gets a blocked run's reason as text and without secrets, and its failure changes nothing", async () => {
  const notify = ["echo broken; exit 7", 'echo "$PAWL_EVENT $PAWL_MESSAGE" > "$HOME/notices"; cat >> "$HOME/notices"'];
  const project = withShellAgent("echo 'BLOCKED: $(touch ran) password=hunter2'", { config: { notify } });
  const result = await project.pawlJson(GOAL);

  expect(result).toMatchObject({ exitCode: 1, progress: expect.stringContaining("failed: exit code 7. broken") });
  const [line, notice] = linesOf(project, "notices");
  expect(line).toMatch(/^blocked pawl goal \(Finish the list\) blocked: .*\$\(touch ran\) password=\[redacted\]/);
  expect(JSON.parse(notice)).toMatchObject({ event: "blocked", run: result.run, branch: result.branch });
  expect(project.read(`.pawl/runs/${result.run}/notify.log`)).toBe("exit code 7. broken\n");
  expect(project.exists("ran")).toBe(false);
});

test.skipIf(!which.sync("jq", { nothrow: true }) || !which.sync("curl", { nothrow: true }))(
  "the documented notices reach a desktop's program and a webhook, with the message as text",
  async () => {
    const posts = [];
    const webhook = createServer(async (request, response) => {
      posts.push([request.method, request.headers["content-type"], await json(request)]);
      response.end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void webhook.close());
    await once(webhook, "listening");

    const page = readFileSync(join(repositoryRoot, "docs/runs.md"), "utf8");
    const config = parse(/(?<=```yaml\n)notify:.*?(?=```)/s.exec(page)[0]);
    const project = withShellAgent(`echo 'BLOCKED: "é" $HOME <!channel>'`, { config });
    const standIn = '#!/bin/sh\nfor last; do :; done\nprintf "%s\\n" "$last" >> "$HOME/shown"\n';
    project.write({ "notify-send": standIn, osascript: standIn }, project.bin);
    for (const tool of ["jq", "curl"]) project.link(tool);
    await project.command(GOAL, { env: { CHAT_WEBHOOK: `http://127.0.0.1:${webhook.address().port}/` } });

    const message = 'pawl goal (Finish the list) blocked: The builder gave up: "é" $HOME <!channel>';
    expect(linesOf(project, "shown")).toEqual([message, message]);
    expect(posts).toEqual([["POST", "application/json", { text: message.replace("<", "&lt;") }]]);
  },
);

test("notify hears once of an outage, however many waits it takes", async () => {
  const project = withShellAgent("", { config: { agent: "codex", notify: 'cat >> "$HOME/notices"' } });
  const failure = JSON.stringify({ type: "turn.failed", error: { message: "exceeded retry limit, last status: 429" } });
  project.write({ codex: `#!/bin/sh\necho '${failure}'; exit 1\n` }, project.bin);
  const pawl = project.pawl(GOAL);
  let waits = 0;
  for await (const line of pawl) if (line.includes("Waiting") && ++waits === 2) pawl.kill("SIGINT");

  expect(linesOf(project, "notices").map((line) => JSON.parse(line))).toMatchObject([
    { event: "waiting", status: "running", waiting: { agent: "codex", until: expect.stringMatching(/Z$/) } },
    { event: "ended", status: "stopped" },
  ]);
});

test("runs shows one that waits for a usage limit as waiting", async () => {
  const project = withShellAgent("", { config: { agent: "codex" } });
  const error = { message: "You've hit your usage limit. Try again in 2 hours." };
  project.write(
    { codex: `#!/bin/sh\ncat <<'END'\n${JSON.stringify({ type: "turn.failed", error })}\nEND\nexit 1\n` },
    project.bin,
  );
  let progress = "";
  project.pawl(GOAL).stdout.on("data", (chunk) => {
    progress += chunk;
  });
  await vi.waitUntil(() => progress.includes("Waiting"), PATIENTLY);
  expect((await project.command(["runs"])).stdout).toMatch(/ goal +waiting /);
});
