import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { PATIENTLY } from "../support/deadline.ts";
import { jsonResultOf, repositoryRoot } from "../support/sandbox.ts";
import { GH, onGitHub, statusesOf } from "./project.ts";
import { HOST } from "./server.ts";

const ready = (...numbers) => numbers.map((number) => ({ number, labels: ["ready"] }));
const QUEUE = ["goal", "--no-judge", "--label", "ready", "--pr"];
const HANGS_ONCE = '[ -f "$HOME/../hung-$N" ] || { touch "$HOME/../hung-$N"; sleep 600; }';
const hanging = (project, number) => vi.waitUntil(() => existsSync(join(project.root, `hung-${number}`)), PATIENTLY);

describe.skipIf(!GH)("a queue of issues", () => {
  test("gives each a pull request from what is pushed, and a second time does only what is left", async () => {
    const project = await onGitHub(ready(1, 2, 3, 4), {
      builder: `[ $N = 2 ] && ! echo "$prompt" | grep -q "The blue one" && { echo "BLOCKED: which one?"; exit; }
        cat notes unpushed >> "$HOME/../seen"`,
    });
    const { github } = project;
    github.pulls.push({ body: "Fixes #4" });
    project.commit({ unpushed: "PRIVATE" });
    project.write({ notes: "PRIVATE" });
    // The person turns to other work in the night.
    github.before.PullRequestCreate = () => void project.git("switch", "--force-create", "other");
    const first = await project.goal("--issue", "3", "--label", "ready", "--pr");
    expect(statusesOf(first)).toEqual(["3 done", "1 done", "2 blocked", "4 skipped"]);
    expect(first).toMatchObject({ exitCode: 1, status: "blocked", calls: 3, tested: true });
    expect(first.progress).toContain("without your 1 later commit and uncommitted changes");
    expect(first.progress).toMatch(/^#1 +done .* Add file 1 +http:\S+\/pull\/502\n#2 +blocked .* which one\?/m);
    for (const [index, number] of [3, 1].entries()) {
      const { body, headRefName, baseRefName } = github.pulls[index + 1];
      expect([body.split("\n")[0], baseRefName]).toEqual([`Closes #${number}`, "main"]);
      expect(project.inRemote(["log", "--format=%s", "--name-only", `main..${headRefName}`])).toBe(
        `Add file ${number}\n\ndone\nfile${number}`,
      );
    }
    expect(project.noted("seen") + project.inRemote(["cat-file", "--batch-all-objects", "--batch"])).not.toContain(
      "PRIVATE",
    );

    github.pulls[2].state = "CLOSED";
    const again = await project.goal("--label", "ready", "--pr");
    expect(statusesOf(again)).toEqual(["1 skipped", "2 blocked", "3 skipped", "4 skipped"]);
    expect([project.calls(), again.usage.costUsd]).toEqual([[3, 1, 2], 0]);
    github.issues[1].comments = [{ by: "reporter", body: "The blue one" }];
    expect(await project.goal("--issue", "2", "--pr")).toMatchObject({
      exitCode: 0,
      pullRequest: expect.stringContaining("503"),
    });
  });

  test("shares one budget and one start, and a program can go on with it", async () => {
    const answer = JSON.stringify({ type: "result", subtype: "success", result: "Done.", total_cost_usd: 0.4 });
    const project = await onGitHub(ready(1, 2, 3), {
      type: "claude",
      builder: `echo edited >> "$HOME/../project/notes"; echo '${answer}'
        [ $N = 2 ] && [ ! -f half ] && { touch half; exit; }`,
      config: { sandbox: false },
    });
    project.write({ notes: "Mine\n" });
    const first = await project.goal("--label", "ready", "--max-cost", "0.7", "--max-rounds", "1");
    expect(statusesOf(first)).toEqual(["1 done", "2 exhausted", "3 waiting"]);
    expect(first).toMatchObject({ exitCode: 1, status: "exhausted", usage: { costUsd: 0.8 } });
    expect(first.issues.slice(0, 2).map(({ branch }) => project.git("show", `${branch}:notes`))).toEqual([
      "Mine",
      "Mine",
    ]);

    const program = `import { goal } from ${JSON.stringify(join(repositoryRoot, "dist/index.js"))};
      console.log(JSON.stringify(await goal("", { issue: [1, 2, "3"], judge: false, maxCost: 0.4, maxRounds: 1 })));`;
    const options = { cwd: project.project, env: project.env, extendEnv: false };
    const second = jsonResultOf(await execa(process.execPath, ["--input-type=module", "--eval", program], options));
    expect(statusesOf(second)).toEqual(["1 skipped", "2 done", "3 waiting"]);
    expect(second.issues[1]).toMatchObject({ run: first.issues[1].run, usage: { costUsd: expect.closeTo(0.4) } });
    expect(project.calls()).toEqual([1, 2, 2]);
  });

  test("an issue that uses up the budget again and again lets the others go first", async () => {
    const answer = JSON.stringify({ type: "result", subtype: "success", result: "Done.", total_cost_usd: 1 });
    const project = await onGitHub(ready(1, 2), {
      type: "claude",
      builder: `echo '${answer}'; [ $N = 1 ] && { echo more >> tries; exit; }`,
      config: { sandbox: false },
    });
    const night = () => project.goal("--label", "ready", "--max-cost", "1");
    await night();
    const second = await night();
    expect(statusesOf(second)).toEqual(["1 exhausted", "2 waiting"]);
    expect(second.issues[0].reason).toBe("The limit of $1 was reached.");
    expect(statusesOf(await night())).toEqual(["2 done", "1 waiting"]);
    expect(project.calls()).toEqual([1, 1, 2]);
  });

  test("publishes neither work that had no sandbox nor a secret", async () => {
    const project = await onGitHub(ready(1), {
      builder: `echo "$GH_TOKEN" >> "$HOME/../tokens"; printf 'key=gh%s_a8F3kLm9Qw2Xz7Vb4Nc6Rt1Yu5Io0Pp3Dd8E' p > key`,
    });
    const unconfined = await project.goal("--issue", "1", "--no-sandbox");
    const refused = await project.goal("--issue", "1", "--pr");
    expect([unconfined.sandbox, project.calls(), project.noted("tokens")]).toEqual([null, [1, 1], "\n\n"]);
    const unopened = { status: "blocked", reason: expect.stringContaining("a secret, in key") };
    expect(refused).toMatchObject({ exitCode: 1, status: "done", pullRequest: null, unopened });
    expect(project.inRemote(["branch", "--list", "pawl/*"])).toBe("");
  });

  test("goes on after a kill, in the background, where it can be followed and stopped", async () => {
    const project = await onGitHub(ready(1, 2, 3), { builder: HANGS_ONCE });
    const killed = project.pawl(QUEUE);
    await hanging(project, 1);
    killed.kill("SIGKILL");
    await killed;

    const { stdout: run } = await project.pawl([...QUEUE, "--detach"]);
    try {
      await hanging(project, 2);
      expect(await project.pawlJson(["follow", "--for", "1ms"])).toMatchObject({ exitCode: 75, run });
    } finally {
      expect(await project.pawlJson(["stop"])).toMatchObject({ run, stopped: true });
    }
    const stopped = await project.pawlJson(["follow", run]);
    expect([stopped.exitCode, ...statusesOf(stopped)]).toEqual([130, "1 done", "2 stopped", "3 waiting"]);
    expect((await project.pawlJson(["runs"])).runs.map(({ run }) => run)).toEqual([
      stopped.issues[1].run,
      stopped.issues[0].run,
    ]);

    expect(await project.pawlJson(["resume", "--no-sandbox"])).toMatchObject({ exitCode: 2 });
    expect(await project.pawlJson(["resume", run])).toMatchObject({
      exitCode: 2,
      reason: expect.stringContaining("is a queue"),
    });
    expect(await project.pawlJson(["resume"])).toMatchObject({
      exitCode: 0,
      progress: expect.stringContaining("Its queue left 1 issue waiting."),
      pullRequest: expect.stringContaining("501"),
    });
    expect(project.github.pulls.map(({ body }) => body.split("\n")[0])).toEqual(["Closes #1", "Closes #2"]);
  });

  test("ends on Ctrl-C between two runs, and once GitHub has failed three times", async () => {
    const project = await onGitHub(ready(1, 2, 3, 4));
    const pawl = project.pawl([...QUEUE, "--json"]);
    project.github.before.IssueByNumber = () => pawl.kill("SIGINT") && new Promise(() => {});
    const stopped = jsonResultOf(await pawl);
    expect([stopped.exitCode, ...statusesOf(stopped)]).toEqual([
      130,
      "1 waiting",
      "2 waiting",
      "3 waiting",
      "4 waiting",
    ]);

    project.github.before.IssueByNumber = () => "API rate limit exceeded";
    const failed = await project.pawlJson(QUEUE);
    expect([failed.exitCode, ...statusesOf(failed)]).toEqual([3, "1 failed", "2 failed", "3 failed", "4 waiting"]);
    expect(failed.issues[0].reason).toContain("rate limit");
  });
});

describe.skipIf(!GH)("--pr for an objective of the person's", () => {
  test("waits for a run that is done, and a resume tries a push again", async () => {
    const project = await onGitHub([], { builder: "[ -f half ] || { touch half; exit; }" });
    project.commit({ mine: "" });
    const unfinished = await project.goal("Finish it, which fixes #7", "--pr", "--max-rounds", "1");
    expect(unfinished).toMatchObject({ exitCode: 1, pullRequest: null });
    expect(unfinished.progress).toMatch(/^The push takes along 1 commit of yours/);

    const hook = join(project.root, "remotes/acme/app.git/hooks/pre-receive");
    project.write({ [hook]: "#!/bin/sh\necho Not today; exit 1\n" }, "/");
    const unpushed = await project.pawlJson(["resume", "--max-rounds", "2"]);
    const unopened = { status: "failed", reason: expect.stringContaining("Not today") };
    expect(unpushed).toMatchObject({
      exitCode: 3,
      status: "done",
      unopened,
      next: [`pawl resume ${unpushed.run}`, `pawl apply --pr ${unpushed.run}`],
    });
    expect(await project.pawlJson(["follow"])).toMatchObject({ exitCode: 3, unopened });
    expect(project.github.pulls).toEqual([]);

    rmSync(hook);
    project.commit({ later: "" });
    const pullRequest = `http://${HOST}/acme/app/pull/500`;
    expect(await project.pawlJson(["resume"])).toMatchObject({ exitCode: 0, pullRequest });
    expect(await project.pawlJson(["resume"])).toMatchObject({ exitCode: 0, pullRequest });
    expect(project.github.pulls).toMatchObject([{ title: "Finish it, which fixes #7" }]);
    expect(project.inRemote(["diff", "--name-only", "main", project.github.pulls[0].headRefName])).toBe(
      "done\nfile\nhalf\nmine",
    );
  });

  test("from a fork, `pawl apply` offers OWNER:BRANCH to the original, once", async () => {
    const project = await onGitHub([]);
    project.git("remote", "rename", "origin", "upstream");
    project.addRemote("origin", "ada/app");
    await project.goal("Finish it");
    const apply = () => project.pawlJson(["apply", "--pr", "--branch", "fix"]);
    for (const result of [await apply(), await apply()]) {
      expect(result).toMatchObject({ exitCode: 0, pullRequest: `http://${HOST}/acme/app/pull/500` });
    }
    expect(project.github.pulls).toMatchObject([
      { repositoryId: "acme/app", headRefName: "ada:fix", baseRefName: "main" },
    ]);
    expect([
      project.inRemote(["branch", "--list", "fix"], "ada/app"),
      project.inRemote(["branch", "--list", "fix"]),
    ]).toEqual(["  fix", ""]);
  });
});
