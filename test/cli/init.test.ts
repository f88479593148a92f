import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProcess } from "../support/in-process.ts";
import { createSandbox } from "../support/sandbox.ts";

function projectWith(script, ignored = {}, folder = ".") {
  const sandbox = inProcess(createSandbox());
  sandbox.commit({
    ".gitignore": ".env\nversion.js\n",
    [`${folder}/package.json`]: JSON.stringify({ scripts: { test: script } }),
    [`${folder}/a.test.js`]:
      "require('./version.js'); require('node:test')('holds', () => require('fs').writeFileSync('litter', ''));",
  });
  sandbox.write(ignored);
  return sandbox;
}

test.each([".", "packages/app"])(
  "init in %s runs the checks in a worktree, reports, and leaves only its file",
  async (folder) => {
    const project = projectWith("node --test a.test.js", { [`${folder}/version.js`]: "" }, folder);

    const { stdout, exitCode } = await project.command(["init"], { cwd: join(project.project, folder) });

    expect(stdout).toMatch(/Taken along.*version\.js.*\nBaseline: 1\/1 checks hold, 1\/1 tests pass\nThen: /);
    expect(exitCode).toBe(0);
    expect(project.git("status", "--porcelain")).toBe(`?? ${join(folder, "pawl.yaml")}`);
    expect(project.exists(join(folder, ".pawl"))).toBe(false);
    expect(project.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
    expect(readdirSync(join(project.home, ".local/state/pawl/worktrees"))).toEqual([]);
  },
);

test.each([
  ["cat .env", "add `copy: [.env]` to pawl.yaml"],
  ["no-such-runner", "runs a program that does not exist"],
])("init tells what would stop a run whose check is `%s`", async (script, remedy) => {
  const project = projectWith(script, { ".env": "API_KEY=k3yk3yk3y9a8b7c6\n" });

  const { stdout, exitCode } = await project.command(["init"]);

  expect(stdout.split("A run would stop here.")[1]).toContain(remedy);
  expect(stdout).not.toContain("k3yk3y");
  expect(exitCode).toBe(0);
});

test("init leaves out a linter that is not installed, which would stop every run", async () => {
  const project = projectWith("true");
  project.commit({ "package.json": JSON.stringify({ scripts: { test: "true", lint: "no-such-linter" } }) });

  const { stdout } = await project.command(["init"]);

  expect(stdout).toContain("as not installed: npm run lint\n");
  expect(project.read("pawl.yaml")).toContain("\nchecks: [npm test]\n");
});
