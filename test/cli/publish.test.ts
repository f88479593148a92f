import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { GOAL, withShellAgent } from "./shell-agent.ts";

const LIST = "one\n2\n3\n4\n5\n6\n7\n8\nnine\n";
const TWO_ROUNDS = "if grep -q NINE list; then echo yes > done; else sed s/nine/NINE/ list > new; mv new list; fi";
const GH = `#!/bin/sh
[ -f "$HOME/logged-in" ] || { echo "gh auth login" >&2; exit 4; }
printf '%s\\n' "$@" > "$HOME/gh-args"; cat > "$HOME/gh-body"; echo https://example.com/pull/1
`;

/** A project with work of the person's in hand: edited, staged and untracked. */
function busyProject(agent) {
  const project = withShellAgent(agent, { files: { list: LIST } });
  project.write({ ".gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n" }, project.home);
  project.write({ list: LIST.replace("one", "PRIVATE"), staged: "PRIVATE too\n", notes: "PRIVATE notes\n" });
  project.git("add", "staged");
  return project;
}

test("diff and --squash hold only the run's changes, and the person's own work stays as it was", async () => {
  const project = busyProject(TWO_ROUNDS);
  const { run } = await project.pawlJson(GOAL);
  const { stdout: patch } = await project.pawl(["diff"], { stripFinalNewline: false });
  expect(project.run("git", ["apply", "--numstat", "--check"], { input: patch })).toBe("1\t0\tdone\n1\t1\tlist");
  expect(await project.pawlJson(["diff", run.slice(-5)])).toMatchObject({ files: ["done", "list"], patch });

  const status = project.git("status", "--short");
  const applied = await project.built.pawlJson(["apply", "--squash"]);
  expect(applied).toMatchObject({ exitCode: 0, changed: ["done", "list"], commit: project.git("rev-parse", "HEAD") });
  expect(project.git("log", "--format=%an %cn %s")).toBe("Ada Ada Finish the list\nTest Test Commit by the person");
  expect(project.git("show", "HEAD")).not.toContain("PRIVATE");
  expect(project.git("status", "--short")).toBe(status);
  expect(project.read("list")).toBe(LIST.replace("one", "PRIVATE").replace("nine", "NINE"));
  expect((await project.command(["apply", "--squash"])).stdout).toContain("Your commits already hold all");
});

test("--pr replays each round on the newest HEAD, moves no other branch, and goes on after a failure", async () => {
  const project = busyProject(TWO_ROUNDS);
  const remote = join(project.root, "remote.git");
  const inRemote = (...args) => project.git("--git-dir", remote, ...args);
  const atHome = (name) => readFileSync(join(project.home, name), "utf8");
  project.git("init", "--bare", remote);
  project.git("remote", "add", "origin", remote);
  project.git("push", "--set-upstream", "origin", "main", "main:theirs");
  project.git("branch", "--set-upstream-to", "origin/main");
  const { run } = await project.pawlJson(GOAL);
  project.git("commit", "--only", "--allow-empty", "--message", "Later");
  const before = project.git("status", "--short", "--branch");

  expect(await project.pawlJson(["apply", "--pr"])).toMatchObject({
    exitCode: 3,
    reason: expect.stringMatching(/PATH/),
  });
  project.write({ gh: GH }, project.bin);
  expect(await project.pawlJson(["apply", "--branch", "main"])).toMatchObject({ exitCode: 2 });
  expect(await project.pawlJson(["apply", "--pr", "--branch", "theirs"])).toMatchObject({ exitCode: 3 });
  expect(inRemote("rev-parse", "theirs")).toBe(inRemote("rev-parse", "main"));
  expect((await project.pawlJson(["apply", "--pr"])).reason).toContain("gh auth login");
  project.write({ "logged-in": "" }, project.home);

  const branch = `pawl/finish-the-list-${run.slice(-5)}`;
  const pullRequest = "https://example.com/pull/1";
  expect(await project.pawlJson(["apply", "--pr"])).toMatchObject({ exitCode: 0, branch, commits: 2, pullRequest });
  expect(inRemote("log", "--format=%an %s", `main..${branch}`)).toBe(`${"Ada Finish the list\n".repeat(2)}Test Later`);
  expect(inRemote("cat-file", "--batch-all-objects", "--batch")).not.toContain("PRIVATE");
  expect(atHome("gh-args")).toBe(
    `pr\ncreate\n--head\n${branch}\n--base\nmain\n--title\nFinish the list\n--body-file\n-\n`,
  );
  expect(atHome("gh-body")).toMatch(/^# pawl goal: done.*Finish the list.*test -f done \| passes.*### Round 2/s);
  expect(project.git("status", "--short", "--branch")).toBe(before);
  expect((await project.command(["runs"])).stdout).toMatch(/ done +on a branch /);
});

test("a pull request tells a reviewer what was changed and checked, and nothing that only this machine has", async () => {
  const project = withShellAgent(
    `[ -f "$HOME/../tried" ] || { touch "$HOME/../tried" broken; echo LOST; exit; }
    touch done; seq 1000; printf '\\nIt fixes #7 for @ada, <b>with</b> gh%s_a8F3kLm9Qw2Xz7Vb4Nc6Rt1Yu5Io0Pp3Dd8E.\\n\\n## Next' p`,
    { config: { checks: ["test -f done", "test ! -f broken"], sandbox: false } },
  );
  project.git("init", "--bare", "../remote.git");
  project.git("remote", "add", "origin", "../remote.git");
  project.write(
    { "logged-in": "", "../bin/gh": GH, ".gitconfig": "[user]\nname = A\nemail = a@example.com\n" },
    project.home,
  );
  const { run } = await project.pawlJson(["goal", "Finish it\n```\n## Why\n## What happened", "--no-judge"]);
  expect(project.read(`.pawl/runs/${run}/report.md`)).toMatch(/pawl apply.*builder's words.*Limits:.*refs\/pawl/s);

  await project.command(["apply", "--pr"]);
  const body = readFileSync(join(project.home, "gh-body"), "utf8");
  const [shown, folded] = body.split("<details>");
  expect(shown).toContain(
    "words\n\n> Round 2: It fixes (see) #7 for @\u200bada, \\<b>with\\</b> [redacted]. ## Next\n\n## Checks\n",
  );
  expect(shown).toContain("Before: 1/2 checks hold. After: 2/2 checks hold.");
  expect(folded).toMatch(/2 rounds.*Rolled back.*Kept.*<\/details>/s);
  expect(body.match(/## Why/g)).toHaveLength(1);
  expect(body).not.toMatch(/LOST|pawl (diff|apply)|pawl\/|Limits:|andbox/);
});

test("a pull request's body does not quote an uncommitted file that a review has read", async () => {
  const found = (file, quote, severity) =>
    JSON.stringify({ findings: [{ title: "Wrong", severity, file, quote, fix: "Mend it." }] });
  const project = busyProject(`case $PAWL_ROLE in
    builder) sed s/nine/NINE/ list > new; mv new list ;;
    orchestrator) echo '{"rulings":[]}' ;;
    *) grep -q nine list && echo '${found("list", "nine", "major")}' || echo '${found("notes", "PRIVATE notes", "minor")}' ;;
  esac`);
  project.git("init", "--bare", "../remote.git");
  project.git("remote", "add", "origin", "../remote.git");
  project.write({ "logged-in": "", "../bin/gh": GH }, project.home);
  const { run } = await project.pawlJson(["review", "list", "notes", "--critics", "facts"]);
  expect(project.read(`.pawl/runs/${run}/report.md`)).toContain("PRIVATE");

  await project.command(["apply", "--pr"]);
  const body = readFileSync(join(project.home, "gh-body"), "utf8");
  expect(body).toContain("# pawl review: done");
  expect(body).not.toContain("PRIVATE");
});

test("--squash after a resume commits the rest, over lines that the first commit changed", async () => {
  const project = busyProject("if [ -f step ]; then echo two > step; touch done; else echo one > step; fi");
  await project.command([...GOAL, "--max-rounds", "1"]);
  await project.command(["apply", "--squash"]);
  await project.command(["resume", "--max-rounds", "2"]);
  expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 0, changed: ["done", "step"] });
  expect(project.git("show", "HEAD~:step", "HEAD:step")).toBe("one\ntwo");
});

test("an unfinished run is on a branch until it goes on, and a later apply still brings all of it", async () => {
  const project = busyProject(TWO_ROUNDS);
  await project.command([...GOAL, "--max-rounds", "1"]);
  await project.command(["apply", "--branch"]);
  expect((await project.command(["runs"])).stdout).toMatch(/ exhausted +on a branch /);
  await project.command(["resume", "--max-rounds", "2"]);
  expect((await project.command(["runs"])).stdout).toMatch(/ done +unapplied /);
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0, changed: ["done", "list"] });

  await project.command(["clean"]);
  const cleaned = await project.pawlJson(["resume"]);
  expect(cleaned).toMatchObject({ exitCode: 0, status: "done", next: [] });
  expect(cleaned.progress).not.toContain("Branch");
  const { run } = await project.pawlJson([...GOAL.slice(0, 2), "--no-judge", "--check", "false", "--max-rounds", "1"]);
  expect((await project.pawlJson(["runs"])).runs).toMatchObject([
    { next: expect.arrayContaining([expect.stringMatching(`pawl (clean|apply) ${run}`)]) },
    { run: cleaned.run, next: [] },
  ]);
});

test("work that builds on uncommitted files is refused until those are committed", async () => {
  const project = busyProject(
    "mv notes moved; cp staged copied; sed s/PRIVATE/PRIVATE!/ list > new; mv new list; touch done",
  );
  await project.command(GOAL);
  const refs = project.git("for-each-ref");
  const refusal = await project.command(["apply", "--branch"]);
  expect(refusal).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("in:\n  list\n  notes\n  staged\n") });
  expect(project.git("for-each-ref")).toBe(refs);

  project.commit();
  expect(await project.pawlJson(["apply", "--branch", "mine", "-m", "My words"])).toMatchObject({ exitCode: 0 });
  expect(project.git("log", "--format=%s", "main..mine")).toBe("My words");
});

test.skipIf(!which.sync("ssh-keygen", { nothrow: true }))(
  "the commit is signed as the person's are, and without their identity or key nothing changes",
  async () => {
    const project = withShellAgent("touch done");
    await project.command(GOAL);
    const key = join(project.home, "key");
    const configure = (settings) => Object.entries(settings).map((setting) => project.git("config", ...setting));
    configure({ "user.useConfigOnly": "true", "commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": key });
    project.link("ssh-keygen");
    expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 2 });
    configure({ "user.name": "Ada", "user.email": "ada@example.com" });
    expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 3 });
    expect(project.exists("done")).toBe(false);

    project.run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    project.write({ signers: `ada@example.com ${readFileSync(`${key}.pub`, "utf8")}` }, project.home);
    configure({ "gpg.ssh.allowedSignersFile": join(project.home, "signers") });
    await project.command(["apply", "--squash"]);
    expect(project.git("log", "-1", "--format=%G? %GS")).toBe("G ada@example.com");
  },
);
