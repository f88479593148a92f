import { chmodSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { withShellAgent } from "../cli/shell-agent.ts";
import { GOAL, publishable } from "./project.ts";

const LIST = "one\n2\n3\n4\n5\n6\n7\n8\nnine\n";
const EDIT = "sed s/nine/NINE/ list > new; mv new list; touch done";
const DATABASE = Buffer.from([0, 1, 2, 255, 13, 10]);

test.each(["repository", "plain folder"])(
  "in a %s, what apply destroys is named, and back after clean",
  async (kind) => {
    const project = withShellAgent("rm dev.sqlite; echo old > notes; mkdir -p a/b; touch a/b/c done", {
      files: { notes: "old\n" },
    });
    if (kind === "plain folder") rmSync(join(project.project, ".git"), { recursive: true });
    const database = join(project.project, "dev.sqlite");
    project.write({ "dev.sqlite": DATABASE, notes: "my edit\n" });
    for (const name of ["dev.sqlite", "notes"]) chmodSync(join(project.project, name), 0o600);
    await project.command(GOAL);

    const { stdout } = await project.command(["apply"]);
    expect(stdout).toContain("Deleted 1 file, uncommitted:\n  dev.sqlite\n");
    expect(stdout).toContain("in no commit:\n  dev.sqlite (deleted)\n  notes (overwritten)\n");
    expect(statSync(join(project.project, "notes")).mode & 0o777).toBe(0o600);
    await project.command(["clean", "--force"]);
    if (kind === "repository") {
      project.git("gc", "--prune=now");
      rmSync(join(project.project, ".pawl"), { recursive: true });
    }

    expect(await project.pawlJson(["apply", "--undo"])).toMatchObject({ exitCode: 0, undone: true, status: "done" });
    expect([readFileSync(database), statSync(database).mode & 0o777]).toEqual([DATABASE, 0o600]);
    expect([project.read("notes"), project.exists("a"), project.exists("done")]).toEqual(["my edit\n", false, false]);
    expect(await project.pawlJson(["apply", "--undo"])).toMatchObject({ exitCode: 0, undone: false });
  },
);

test("--undo keeps later edits, changes nothing where they conflict, and leaves the run to be applied again", async () => {
  const project = withShellAgent(`${EDIT}; rm -r folder file; mkdir file; touch file/new`, {
    files: { list: LIST, "folder/old": "old\n", file: "file\n" },
  });
  await project.command(GOAL);
  expect(await project.pawlJson(["apply"])).toMatchObject({ deleted: ["file", "folder/old"], overwritten: [] });
  await project.command(["clean"]);
  project.write({ list: project.read("list").replace("one", "MINE") });

  for (const [path, conflict] of [
    ["done", "done"],
    ["folder", "folder"],
    ["file/mine", "file"],
  ]) {
    project.write({ [path]: "mine\n" });
    expect(await project.pawlJson(["apply", "--undo"])).toMatchObject({ exitCode: 1, conflicts: [conflict] });
    expect([project.read(path), project.exists("file/new")]).toEqual(["mine\n", true]);
    rmSync(join(project.project, path));
  }
  expect((await project.command(["apply", "--undo"])).exitCode).toBe(0);
  expect(project.git("status", "--short")).toBe(" M list");
  expect(project.read("list")).toBe(LIST.replace("one", "MINE"));
  expect((await project.command(["runs"])).stdout).toMatch(/ done +unapplied /);
});

test("--undo takes back a commit that is the last and not pushed, and a branch that is as it was made", async () => {
  const project = publishable(EDIT, { files: { list: LIST } });
  await project.command(GOAL);
  project.write({ staged: "mine\n" });
  project.git("add", "staged");
  const before = project.world();

  await project.command(["apply", "--branch", "topic"]);
  await project.command(["apply", "--squash"]);
  project.git("commit", "--only", "--allow-empty", "--message", "Later");
  expect(await project.pawlJson(["apply", "--undo"])).toMatchObject({
    exitCode: 2,
    hint: expect.stringContaining("git revert"),
  });
  project.git("reset", "--soft", "HEAD~");
  project.git("update-ref", "refs/remotes/origin/pushed", "HEAD");
  expect((await project.pawlJson(["apply", "--undo"])).reason).toContain("has been pushed");
  project.git("update-ref", "-d", "refs/remotes/origin/pushed");

  expect((await project.command(["apply", "--undo"])).stdout).toMatch(/^Took commit \w+ off your branch/);
  expect((await project.command(["apply", "--undo"])).stdout).toMatch(/^Deleted the branch topic/);
  expect(project.world()).toEqual(before);
  expect((await project.command(["apply", "--undo", "--squash"])).exitCode).toBe(2);
});

test.each(["--skip-worktree", "--assume-unchanged"])("a file with %s is merged, or is a conflict", async (flag) => {
  const project = publishable(EDIT, { files: { list: LIST } });
  project.git("update-index", flag, "list");
  const tag = project.git("ls-files", "-v", "list");
  project.write({ list: LIST.replace("nine", "local") });
  await project.command(GOAL);
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 1, conflicts: ["list"] });

  project.write({ list: LIST.replace("one", "local") });
  expect(await project.pawlJson(["apply", "--squash"])).toMatchObject({ exitCode: 0 });
  expect(project.read("list")).toBe(LIST.replace("one", "local").replace("nine", "NINE"));
  expect(project.git("show", "HEAD:list")).not.toContain("local");
  expect([project.git("ls-files", "-v", "list"), project.git("status", "--short")]).toEqual([tag, ""]);
});

test("a file that a sparse checkout leaves out is applied", async () => {
  const project = withShellAgent("echo new > far/file; touch done", {
    files: { "far/file": "old\n", "near/file": "" },
  });
  project.git("sparse-checkout", "set", "near");
  await project.command(GOAL);
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0, changed: ["done", "far/file"] });
  expect(project.read("far/file")).toBe("new\n");
});

test("apply tells of a run that is not done, and show --html overwrites only its own page", async () => {
  const project = withShellAgent("touch half", { files: { "index.html": "<!doctype html>\n<p>mine\n" } });
  await project.command([...GOAL, "--max-rounds", "1"]);
  expect(await project.pawlJson(["apply"])).toMatchObject({ exitCode: 0, status: "exhausted" });
  expect((await project.command(["apply"])).stdout).toContain("not done: it is exhausted");

  expect((await project.command(["show", "--html", "index.html"])).exitCode).toBe(2);
  expect(project.read("index.html")).toContain("mine");
  for (const _ of [1, 2]) expect((await project.pawl(["show", "--html", "page.html"])).exitCode).toBe(0);
});
