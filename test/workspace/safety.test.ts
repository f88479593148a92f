import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calc, calculator, calculatorIn, FILES, fix } from "../support/calculator.ts";
import { inProcess } from "../support/in-process.ts";
import { CHECK, quickCalculator, SHELL_FILES } from "../support/quick-calculator.ts";
import { createSandbox } from "../support/sandbox.ts";

/** Everything of the person's that a run must leave alone. */
function belongings(project) {
  const files = readdirSync(project.project, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !/\/\.git\/(?!index$|config$|HEAD$|info\/)|\/\.pawl\/runs\//.test(path));
  return {
    files: Object.fromEntries(files.map((path) => [path, readFileSync(path, "latin1")])),
    status: project.git("--no-optional-locks", "status", "--porcelain"),
    stash: project.git("stash", "list"),
    refs: project
      .git("for-each-ref")
      .split("\n")
      .filter((line) => line !== "" && !line.includes("pawl/")),
  };
}

/** As `quickCalculator`, but each call gets its worktree and its process: what those do to a repository is the subject. */
function withRealCalls(script, { files = {}, folderName = "project", ...options } = {}) {
  const sandbox = inProcess(createSandbox({ folderName }));
  return calculatorIn(sandbox, script, { check: CHECK, files: { ...SHELL_FILES, ...files }, ...options });
}

function inTheMiddleOfWork(project) {
  project.commit({ "README.md": "committed\n", "old.txt": "old\n" });
  project.git("branch", "feature");
  project.write({ "README.md": "stashed\n" });
  project.git("stash");
  project.write({ "README.md": "staged\n" });
  project.git("add", "README.md");
  project.git("rm", "--quiet", "old.txt");
  project.write({ "README.md": "unstaged\n", "draft.txt": "untracked\n", ".env": "SECRET=1\n" });
}

describe("a run", () => {
  test("starts from the person's files as they are, in a worktree elsewhere, and changes nothing of theirs", async () => {
    const shell =
      "grep -q unstaged README.md && test -e draft.txt && test ! -e old.txt && test ! -e .env && git branch --show-current | grep -q ^pawl/";
    const project = calculator({ builder: { ...fix, shell } });
    inTheMiddleOfWork(project);
    const before = belongings(project);
    const result = await project.goal();

    expect(result.status).toBe("done");
    expect(belongings(project)).toEqual(before);
    expect(project.changedIn(result)).toEqual(["src/calc.js"]);
    const { cwd } = project.agent.calls()[0];
    expect(cwd.startsWith(join(project.home, ".local/state/pawl"))).toBe(true);
    expect(project.git("worktree", "list")).toMatch(new RegExp(`${cwd} +\\w+ \\[${result.branch}\\]`));
    expect(project.git("-C", cwd, "status", "--porcelain")).toBe("");
  });

  test.each([
    ["commits", "git commit -qam mine"],
    [
      "commits on one of the person's branches",
      "git stash -q && git checkout -q feature && git stash pop -q && git commit -qam mine && git checkout -q - -- README.md || git checkout -q @{-1} -- README.md",
    ],
    ["switches to a new branch", "git checkout -qb mine && git commit -qam mine"],
    ["resets", "git commit -qam mine && git reset -q --soft HEAD~2"],
    [
      "pops a stash, deletes a branch and sets config",
      "git stash pop; git stash clear; git branch -D feature; git config core.hooksPath x; git tag v9",
    ],
    ["removes .git", "rm -rf .git && git init -q"],
    ["leaves a repository with no commit", "git init -q nested"],
  ])("is not confused, nor the person's repository changed, by an agent that %s", async (_, shell) => {
    const project = withRealCalls({ builder: { ...fix, shell } });
    inTheMiddleOfWork(project);
    const before = belongings(project);
    const result = await project.goal();

    expect(result).toMatchObject({ status: "done", calls: 2 });
    expect(project.git("rev-parse", `${result.branch}^`)).toBe(result.base);
    expect(project.fileAt(result, "src/calc.js")).toBe(calc.fixed);
    expect(belongings(project)).toEqual(before);
  });

  test("gives each round a fresh repository, whatever the last one did to its own", async () => {
    const spoil = `git tag mine && git config a.b c && git stash -q && cd "$(git rev-parse --git-dir)/objects" && rm -r info
      ln -s "$HOME/theirs" info && ln -sf "$HOME/theirs/file" ../HEAD`;
    const isFresh = `git status && test -z "$(git tag; git stash list; git config a.b)" &&
      test "$(git config core.precomposeUnicode)" = true`;
    const project = withRealCalls({
      builder: [
        { write: { "src/calc.js": "" }, shell: spoil },
        { ...fix, shell: isFresh },
      ],
    });
    project.link("ln");
    project.git("config", "core.precomposeUnicode", "true");
    project.write({ "theirs/file": "theirs" }, project.home);

    expect(await project.goal("--no-judge")).toMatchObject({ status: "done", calls: 2 });
    expect(readdirSync(join(project.home, "theirs"))).toEqual(["file"]);
    expect(readFileSync(join(project.home, "theirs/file"), "utf8")).toBe("theirs");
  });

  test("starts although a file goes away while git reads the person's files", async () => {
    const project = withRealCalls({ builder: fix });
    // The filter runs after git has listed both files, and before it reaches the second.
    project.git("config", "filter.editor.clean", "rm -f notes.txt.swp; cat");
    project.write({ ".git/info/attributes": "notes.txt filter=editor\n", "notes.txt": "mine", "notes.txt.swp": "" });
    const result = await project.goal("--no-judge");

    expect(result).toMatchObject({ status: "done" });
    expect(project.git("diff", "--name-only", "HEAD", result.base)).toBe("notes.txt");
  });

  test("survives an agent that deletes its worktree", async () => {
    const project = withRealCalls({ builder: [{ shell: 'rm -rf "$PWD"' }, fix] });
    expect(await project.goal()).toMatchObject({ status: "done", rounds: 1 });
  });

  test("needs no git identity, and neither runs hooks nor signs", async () => {
    const project = withRealCalls({ builder: fix });
    const hooks = ["pre-commit", "commit-msg", "post-checkout", "reference-transaction", "post-index-change"];
    project.write(
      { ".gitconfig": "[user]\nuseConfigOnly = true\n[commit]\ngpgsign = true\n[gpg]\nprogram = false\n" },
      project.home,
    );
    project.write(
      Object.fromEntries(hooks.map((hook) => [`.git/hooks/${hook}`, `#!/bin/sh\ntouch "$HOME/hooked"\nexit 1\n`])),
    );

    expect(await project.goal()).toMatchObject({ status: "done" });
    expect(existsSync(join(project.home, "hooked"))).toBe(false);
  });

  test("started from a git hook leaves the index that the hook was given alone", async () => {
    const project = withRealCalls({ builder: { ...fix, shell: "git add -A" } });
    const before = belongings(project);
    const env = { GIT_DIR: join(project.project, ".git"), GIT_INDEX_FILE: join(project.project, ".git/index") };

    expect(await project.pawlJson(["goal", "x", "--check", CHECK], { env })).toMatchObject({ status: "done" });
    expect(belongings(project)).toEqual(before);
  });

  test("works from a subfolder, with spaces and accents in the path", async () => {
    const files = Object.fromEntries(
      Object.entries({ ...FILES, ...SHELL_FILES }).map(([path, text]) => [`paquets/été 2/${path}`, text]),
    );
    const project = withRealCalls({ builder: fix }, { files, folderName: "mes projets/café" });
    const cwd = join(project.project, "paquets/été 2");

    expect(await project.pawlJson(["goal", "x", "--check", CHECK], { cwd })).toMatchObject({ status: "done" });
    expect(await project.pawlJson(["apply"], { cwd })).toMatchObject({ changed: ["paquets/été 2/src/calc.js"] });
    expect(project.read("src/calc.js")).toBe(calc.start);
  });

  test("works in a folder that is no repository, and does not make it one", async () => {
    const project = withRealCalls({ builder: fix }, { commit: false });
    expect(await project.goal()).toMatchObject({ status: "done" });
    expect(project.read("src/calc.js")).toBe(calc.start);

    await project.command(["apply"]);
    expect(project.read("src/calc.js")).toBe(calc.fixed);
    expect(project.exists(".git")).toBe(false);
  });

  test("works in a repository with no commit yet", async () => {
    const project = withRealCalls({ builder: fix }, { commit: false });
    project.git("init");
    const before = belongings(project);

    expect(await project.goal()).toMatchObject({ status: "done" });
    expect(belongings(project)).toEqual(before);
  });

  test("works in the person's own linked worktree", async () => {
    const project = withRealCalls({ builder: fix });
    const cwd = join(project.root, "linked");
    project.git("worktree", "add", cwd);

    expect(await project.pawlJson(["goal", "x", "--check", CHECK], { cwd })).toMatchObject({ status: "done" });
    await project.command(["apply"], { cwd });
    await project.command(["clean"], { cwd });
    expect(project.git("-C", cwd, "status", "--porcelain")).toBe(" M src/calc.js");
  });
});

describe("pawl apply", () => {
  const lines = (...replaced) =>
    `${["one", "two", "three", "four", "five"].map((line, index) => replaced[index] ?? line).join("\n")}\n`;
  const builder = { write: { ...fix.write, "list.txt": lines("ONE"), "new/file.txt": "new\n" }, remove: ["gone.txt"] };
  const files = { "list.txt": lines(), "gone.txt": "x" };

  test("brings the run's changes, and only those, beside the person's later ones", async () => {
    const project = quickCalculator({ builder }, { files });
    inTheMiddleOfWork(project);
    await project.goal();
    project.write({ "list.txt": lines(null, null, null, null, "FIVE"), "draft.txt": "edited since\n" });
    const before = belongings(project);

    expect(await project.built.pawlJson(["apply"])).toMatchObject({
      exitCode: 0,
      changed: ["gone.txt", "list.txt", "new/file.txt", "src/calc.js"],
    });
    const at = (path) => join(project.project, path);
    const { [at("gone.txt")]: _, ...rest } = before.files;
    expect(belongings(project).files).toEqual({
      ...rest,
      [at("list.txt")]: lines("ONE", null, null, null, "FIVE"),
      [at("new/file.txt")]: "new\n",
      [at("src/calc.js")]: calc.fixed,
    });
    expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0, changed: [] });
  });

  test("says so and changes nothing on a conflict", async () => {
    const project = quickCalculator({ builder }, { files });
    await project.goal();
    const ignored = { ".git/info/exclude": "new\n" };

    for (const [over, mine, path] of [
      ["the same line", { "list.txt": lines("mine") }, "list.txt"],
      ["a file that the run deleted", { "gone.txt": "mine" }, "gone.txt"],
      ["an ignored file where a new one goes", { "new/file.txt": "mine", ...ignored }, "new/file.txt"],
      ["an ignored file where a new folder goes", { new: "mine", ...ignored }, "new/file.txt"],
    ]) {
      rmSync(join(project.project, "new"), { recursive: true, force: true });
      project.write({ ...files, ...mine });
      const before = belongings(project);

      expect(await project.command(["apply"]), over).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(`conflict with the run's in:\n  ${path}\n(?!  )`),
      });
      expect(belongings(project), over).toEqual(before);
    }
  });

  test("puts a file in a folder's place and the reverse, unless an ignored file would be lost", async () => {
    const shell = "rm -r folder file && echo new >folder && mkdir file && echo new >file/a";
    const project = quickCalculator({ builder: { ...fix, shell } }, { files: { "folder/deep/a": "old", file: "old" } });
    await project.goal("--no-judge");
    project.write({ "folder/deep/.env": "mine" });
    expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 1, conflicts: ["folder"] });

    project.run("rm", ["folder/deep/.env"]);
    expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0 });
    expect([project.read("folder"), project.read("file/a")]).toEqual(["new\n", "new\n"]);
  });

  test("on a conflict, gives a git command that does not bring back a draft dropped since", async () => {
    const project = quickCalculator({ builder }, { files });
    project.write({ "draft.txt": "uncommitted at the start" });
    await project.goal();
    project.git("clean", "--force", "draft.txt");
    project.commit({ "list.txt": lines("mine") });
    const command = (await project.command(["apply"])).stderr.split("\n").at(-1);

    expect(() => project.git(...command.trim().split(" ").slice(1))).toThrow(/conflict in list\.txt/);
    expect(project.read("src/calc.js")).toBe(calc.fixed);
    expect(project.exists("draft.txt")).toBe(false);
  });
});

describe("pawl clean", () => {
  const branches = (project) => project.git("for-each-ref", "--format=%(refname)", "refs/heads/pawl", "refs/pawl");

  test("removes the worktree but keeps unapplied work, which can still be applied", async () => {
    const project = withRealCalls({ builder: fix });
    const { branch } = await project.goal();
    expect((await project.pawl(["clean"])).stdout).toContain(`Kept ${branch}: you have not applied it`);

    expect(existsSync(project.agent.calls()[0].cwd)).toBe(false);
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
    await project.command(["apply"]);
    expect(project.read("src/calc.js")).toBe(calc.fixed);
    await project.command(["clean"]);
    expect(branches(project)).toBe("");
    expect((await project.command(["clean", "--all"])).stdout).toBe("There is nothing to clean.");
    for (const command of ["show", "follow", "resume"]) {
      const result = await project.pawlJson([command]);
      expect(result, command).toMatchObject({ branch, next: [] });
      expect(result.progress, command).not.toContain("Next:");
    }
  });

  test("deletes unapplied work when told to", async () => {
    const project = quickCalculator({ builder: [{ write: { "src/calc.js": calc.brokenAdd } }, fix] });
    await project.goal();
    await project.goal();
    await project.command(["clean", "--all", "--force"]);
    expect(branches(project)).toBe("");
  });

  test("keeps what the person has edited in the worktree", async () => {
    const project = withRealCalls({ builder: fix });
    await project.goal();
    await project.command(["apply"]);
    project.write({ "mine.txt": "by hand" }, project.agent.calls()[0].cwd);
    const { cleaned } = await project.pawlJson(["clean"]);
    expect(project.git("show", `${cleaned[0].kept[0]}:mine.txt`)).toBe("by hand");
  });

  test("does not keep a run from being resumed", async () => {
    const project = quickCalculator({ builder: [{}, fix] });
    await project.goal("--max-rounds", "1");
    await project.command(["clean"]);
    const result = await project.pawlJson(["resume", "--max-rounds", "2"]);

    expect(result.status).toBe("done");
    expect(project.git("rev-parse", result.branch)).toBe(result.commit);
  });
});
